"""publish, confirm, and the plain script that computes a record again."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import journals
import pytest
from harness import TOP, run, run_json, shared_data
from jobs import Job
from kit import (
    CHECK_FAILED,
    METHODS,
    SOLUTIONS,
    STOPPED,
    UNPUBLISHED,
    fault,
    full,
    kernels,
    lasting,
    refusal,
)

RECORD = Path("record")


def publish(*arguments, **options):
    run(*arguments, "--journal", "j", **options)
    run("publish", "j", "-o", RECORD)
    return RECORD.read_text()


def values(name):
    return re.findall(rf"^{name} (.*)$", RECORD.read_text(), re.M)


def parts():
    return [int(value.split()[1]) for value in values("part")]


def shift(part, by):
    line = f"\npart {part} {parts()[part]}\n"
    RECORD.write_text(RECORD.read_text().replace(line, f"\npart {part} {parts()[part] + by}\n"))


def recompute(*wanted):
    script = TOP / "docs/examples/recompute.py"
    return subprocess.run([sys.executable, script, RECORD, *wanted], capture_output=True, text=True)


def test_a_part_is_a_shard():
    arguments = [13, "--no-symmetry", "-k", 4]
    publish(*arguments)
    assert values("parts") == ["4096"] and sum(parts()) == int(*values("total")) == SOLUTIONS[13]
    for part in (0, 1234, 4095):
        assert run(*arguments, "--shard", f"{part}/4096").stdout.split()[2] == str(parts()[part])
    assert RECORD.stat().st_size < 100_000
    assert run_json("confirm", RECORD, "--fraction", 0.1, ranks=2)["parts_agreeing"] == 410


def test_a_record_says_how_the_count_came_about():
    result = run_json(12, "--method", "halves", "--journal", "j")
    audit = run_json("audit", "j", "--fraction", 0.5)
    journals.edit("j", lambda body: re.sub(r"^end \d+ \d+", "end 5400000 2000000000", body))
    run("publish", "j", "-o", RECORD)
    assert "method=halves numbering=1" in values("plan")[0] and values("scale") == ["3"]
    assert values("counted-by") == values("published-by") == [result["version"]]
    assert (values("core-hours"), values("ended")) == (["3.000000"], ["2033-05-18T03:33:20Z"])
    assert set(values("kernel")) == {result["kernel"], audit["kernel"]} and len(values("cpu")) == 1
    checked = audit["tasks_audited"] if len(kernels()) > 1 else 0
    assert values("audited")[0].startswith(f"{checked} of {result['tasks']} tasks")
    assert "the total equals the published count" in values("check")


def test_a_check_that_was_not_made_is_not_claimed():
    text = publish(*UNPUBLISHED)
    assert "published count" not in text and "8 divides" not in text and "each audited" not in text


def test_only_a_finished_and_undoubted_count_is_published():
    journals.half_finished("half", 12)
    assert "incomplete" in refusal("publish", "half", "-o", RECORD, status=STOPPED)
    run(12, "--journal", "wrong", status=CHECK_FAILED, **fault("wrong-once:0"))
    assert "published 14200" in refusal("publish", "wrong", "-o", RECORD, status=CHECK_FAILED)
    assert not RECORD.exists()


@pytest.mark.parametrize(
    "arguments",
    [f"{n} --method {method}" for n in (0, 1, 2, 7, 8) for method in METHODS]
    + ["9 --method colours", "10 --method colours"]
    + ["9 -k 2", "9 -k 5", "8 -k 6", "7 --no-symmetry -k 3", "8 --queen 3,2 --block 0,0"],
)
def test_the_program_and_a_plain_script_confirm_a_record(arguments):
    publish(*arguments.split())
    result = run_json("confirm", RECORD)
    assert result["confirmed"] and result["parts_agreeing"] == result["parts"] == len(parts())
    assert [int(part["computed"]) for part in result["results"]] == parts()
    assert recompute().stdout == f"OK: {len(parts())} of {len(parts())} parts agree\n"


def test_a_wrong_count_that_was_published_is_found_out():
    publish(*UNPUBLISHED, **fault("wrong-once:0:4"))
    assert "part 3 differs" in run("confirm", RECORD, status=CHECK_FAILED).stdout
    assert (recompute().returncode, recompute().stdout) == (1, "part 3 differs\n")
    assert run("confirm", RECORD, "--part", 2, "--part", 4).stdout.startswith("OK: 2 of ")
    result = run_json("confirm", RECORD, "--part", 3, status=CHECK_FAILED)
    assert (result["confirmed"], result["parts_differing"]) == (False, 1)


def test_the_arithmetic_is_checked_whichever_parts_are_computed():
    publish(10, "--method", "halves")
    shift(1, 3)
    assert "add up" in run_json("confirm", RECORD, "--part", 0, status=CHECK_FAILED)["total_error"]
    RECORD.write_text(RECORD.read_text().replace("total 724", "total 725"))
    assert "published 724" in run("confirm", RECORD, "--part", 0, status=CHECK_FAILED).stdout


def test_a_stopped_confirm_does_not_pass_and_resumes_its_draw():
    publish(14)
    arguments = ["confirm", RECORD, "--fraction", 0.5, "--journal", "k"]
    with Job(*arguments, **lasting(600, 14)) as job:
        job.wait_for(lambda: journals.tasks("k"))
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        assert job.stdout == ""
    kept = len(journals.tasks("k"))
    result = run_json(*arguments)
    assert result["confirmed"] and journals.solved(result) == result["parts_chosen"] - kept
    assert journals.solved(run_json(*arguments)) == 0
    late = run_json("confirm", RECORD, "--time-limit", "0.2s", status=STOPPED, **lasting(600, 14))
    assert (late["confirmed"], late["complete"]) == (False, False)
    shift(result["results"][0]["part"], 8)
    assert run_json(*arguments, status=CHECK_FAILED)["parts_differing"] == 1


def test_confirm_takes_no_answers_from_a_count_or_another_plan():
    publish(9)
    assert "folder of its own" in refusal("confirm", RECORD, "--journal", "j")
    run("confirm", RECORD, "--journal", "k")
    run(9, "-k", 5, "--journal", "other")
    run("publish", "other", "-o", RECORD)
    assert "depth" in refusal("confirm", RECORD, "--journal", "k")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("# from a friend\n\n" + text.replace(" ", " \t").rstrip()).encode(),
    ],
    ids=["windows", "utf-16", "edited"],
)
def test_a_record_as_people_save_it(change):
    RECORD.write_bytes(change(publish(*UNPUBLISHED)))
    assert run_json("confirm", RECORD)["total"] == "88"


@pytest.mark.parametrize(
    "pattern, new, cause",
    [
        ("record 1", "record 2", "line 1: this format of record needs a newer"),
        ("^nqueens.*", "hello", "line 1: this is neither"),
        ("total 92", "total 92x", "line 2: a record has one total"),
        ("total 92", f"total {2**128 + 92}", "line 2: a record has one total"),
        ("method=prefix", "method=magic", "line 3: the plan uses the method 'magic'"),
        ("tasks=", "tasks=1", "tasks, where its method gives"),
        ("constraints=", "constraints=blocked,0,10;", "not one that the prefix method takes"),
        ("depth=", "depth=-", "not one that the prefix method takes"),
        ("depth=", "depth=99999", "depth must be"),
        ("scale 1", "scale 3", "line 4: the scale"),
        ("parts .*", "parts 5000", "from 1 to 4096"),
        ("part 3 .*\n", "", "ends without part 3"),
        ("part 3 ", "part 3 -", "a part reads"),
        ("part 3 .*", "part 2 999", "another sum"),
        ("part 3 ", "part 4095 ", "not below"),
        ("part 3 (?s:.*)", "part 3 1", "cut short"),
        ("^end$", "end\ntotal 93", "after its end"),
        ("(?s:.+)", "\n", "holds no partial sums"),
    ],
)
def test_a_broken_record_is_refused(pattern, new, cause):
    RECORD.write_text(re.sub(pattern, new, publish(8), count=1, flags=re.M))
    assert cause in refusal("confirm", RECORD)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("", "needs a file"),
        ("nowhere", "nowhere"),
        ("record -n 9", "N is 9"),
        ("record --part 4096", "does not list a part 4096"),
        ("record --part 1 --fraction 1", "exclude each other"),
    ],
)
def test_bad_usage_of_confirm(arguments, cause):
    publish(8)
    assert cause in refusal("confirm", *arguments.split())


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("sums.ckpt", "4080 88 2 ok\n", "give -n N"),
        ("n11.ckpt", "4080 88 2 ok\n", "N of 12 or more"),
        ("n33.ckpt", "4080 88 2 ok\n", "N up to 32"),
        ("n25.ckpt", "4080 88 2 ok\n4082 384 2\n", "line 2: a line of a ColorSplit"),
        ("n25.ckpt", "4080 88 2 ok\n\n4096 0 2 ok\n", "line 3: chunks are numbered"),
        ("n25.ckpt", "4080 88 2 ok\n4080 80 2 ok\n", "line 2: an earlier line"),
    ],
)
def test_a_broken_checkpoint_is_refused(name, text, cause):
    Path(name).write_text(text)
    assert cause in refusal("confirm", name)


@pytest.mark.parametrize(
    "n, lines", [(25, 5), (26, 1), (27, 1), (28, 1), *(full(n, None) for n in (25, 26, 27, 28))]
)
def test_the_checkpoints_of_colorsplit(n, lines):
    """With the line ends of Windows."""
    published = shared_data(f"colorsplit/colorsplit_n{n}.ckpt")
    rows = [line.split() for line in published.read_text().splitlines()][-(lines or 0) :]
    path = Path(published.name)
    path.write_text("".join(" ".join(row) + "\r\n" for row in rows))
    result = run_json("confirm", path, ranks=None if lines else 2)
    assert (result["n"], result["kind"], result["total"]) == (n, "colorsplit", None)
    assert {(str(p["part"]), p["computed"]) for p in result["results"]} == {(*r[:2],) for r in rows}

    chunk, value = min(rows, key=lambda row: int(row[1]))[:2]
    Path("changed").write_text(f"{chunk} {int(value) + 8} 1 ok\n")
    done = run("confirm", "changed", "-n", n, status=CHECK_FAILED)
    assert f"part {chunk} differs: stated {int(value) + 8}, computed {value}" in done.stdout


def test_a_whole_checkpoint_has_a_total_to_check():
    publish(12, "--method", "colorsplit")
    path = Path("colorsplit_n12.ckpt")
    lines = [f"{chunk} {value} 1 ok\n" for chunk, value in enumerate(parts())]
    path.write_text("".join(reversed(lines)))
    result = run_json("confirm", path, "--journal", "k")
    assert (result["total"], result["parts_agreeing"]) == (str(SOLUTIONS[12]), 4096)
    path.write_text("".join(["0 8 1 ok\n", *lines[1:]]))
    assert "published 14200" in run("confirm", path, "--part", 1, status=CHECK_FAILED).stdout


@pytest.mark.parametrize(
    "problem, ending",
    [
        ([], "92 solutions"),
        (["--block", "0,0"], "88 solutions of a board with constraints"),
        (["--symmetric", "half"], "4 solutions that a half turn leaves unchanged"),
    ],
)
def test_confirm_says_which_solutions_a_record_counts(problem, ending):
    publish(8, *problem)
    assert run("confirm", RECORD).stdout.endswith(f" {ending}\n")
    assert run_json("confirm", RECORD)["constrained"] == ("--block" in problem)
