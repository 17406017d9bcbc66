"""A cut or damaged journal costs work, and never gives a wrong total."""

import itertools
import random
import shutil
from pathlib import Path

import journals
import pytest
from harness import FULL, messages, run, run_json
from kit import SOLUTIONS, STOPPED, UNPUBLISHED, UNPUBLISHED_SOLUTIONS, count, full

COUNTS = {
    "prefix": ([*UNPUBLISHED, "-k", 2], UNPUBLISHED_SOLUTIONS),
    "halves": ([8, "--method", "halves"], SOLUTIONS[8]),
}


def resume_each(method, spoil):
    """`spoil` turns the bytes of a finished journal into many damaged ones."""
    arguments, solutions = COUNTS[method]
    run(*arguments, "--journal", "whole")
    ((name, whole),) = journals.contents("whole").items()
    # The unit tests take every byte, without the cost of a process for each.
    for damaged in itertools.islice(spoil(whole), 0, None, 1 if FULL else 13):
        path = Path("j", name)
        path.parent.mkdir()
        path.write_bytes(damaged)
        yield damaged, run_json(*arguments, "--journal", "j"), solutions
        assert path.read_bytes() == damaged
        assert not FULL or count("merge", "j") == solutions, damaged
        shutil.rmtree("j")


@pytest.mark.parametrize("method", ["prefix", full("halves")])
def test_cut_at_every_byte(method):
    def cuts(whole):
        return (whole[:length] for length in range(len(whole)))

    for cut, result, solutions in resume_each(method, cuts):
        whole_lines = cut.splitlines()[: None if cut.endswith(b"\n") else -1]
        kept = sum(line.count(b",") // 3 for line in whole_lines if line.startswith(b"done"))
        assert int(result["solutions"]) == solutions, cut
        assert journals.solved(result) <= result["tasks"] - kept, cut


@pytest.mark.parametrize(
    "method, seed", [("prefix", 1), full("prefix", 2), full("halves", 3), full("halves", 4)]
)
def test_each_byte_changed(method, seed):
    chance = random.Random(seed)

    def changes(whole):
        """Digits stay digits, since only the checksum can notice that."""
        for at, old in enumerate(whole):
            others = b"0123456789" if chr(old).isdigit() else b"\0\n\r ,07a\xff"
            new = chance.choice([byte for byte in others if byte != old])
            yield whole[:at] + bytes([new]) + whole[at + 1 :]

    for changed, result, solutions in resume_each(method, changes):
        assert int(result["solutions"]) == solutions, changed
        assert journals.solved(result) <= 32, changed


def test_damage_in_the_middle_is_reported_and_counted_again():
    run(12, "--journal", "j")
    (path,) = journals.files("j")
    lines = path.read_text().split("\n")
    at = [i for i, line in enumerate(lines) if line.startswith("done")][3]
    lost = lines[at].count(",") // 3
    lines[at] = lines[at].replace(",", ",1", 1)
    path.write_text("\n".join(lines))
    assert run_json("merge", "j", status=STOPPED)["tasks_missing"] == lost
    done = run(12, "--journal", "j")
    assert int(done.stdout) == SOLUTIONS[12]
    assert any(path.name in line and f"line {at + 1}" in line for line in messages(done.stderr))


def test_other_files_in_the_folder_are_left_alone():
    journals.half_finished("j", 12)
    Path("j/notes.txt").write_text("done 0,1,0,0\n")
    shutil.copy(journals.files("j")[0], "j/copy.nqj")
    assert count(12, "--journal", "j") == SOLUTIONS[12]
    assert Path("j/notes.txt").read_text() == "done 0,1,0,0\n"
