"""publish, confirm, and the plain script that computes a record again."""

import json
import math
import re
import signal
import subprocess
import sys
from pathlib import Path

import journals
import pytest
from harness import TOP, run, run_json, shared_data
from hosts import on_hosts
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
    resume_command,
    version_line,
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
    assert values("build") == [version_line("build")]
    if len(kernels()) > 1:
        share = f"{audit['tasks_audited']} of {result['tasks']} tasks (50."
        assert [line.startswith(share) for line in values("counted-twice")] == [True]
    assert "the total equals the published count" in values("check")


def test_a_check_that_was_not_made_is_not_claimed():
    text = publish(*UNPUBLISHED)
    assert "published count" not in text and "modulo" not in text and "divides" not in text
    assert values("counted-twice") == ["nothing"] and not values("unique") and not values("error")


def test_two_plain_counts_do_not_read_as_an_audit():
    for host in ("node1", "node2"):
        done = run(12, "--block", "0,0", "--method", "colours", "--journal", f"j/{host}", **on_hosts(host))
        assert "counted twice: nothing" in done.stderr
    run("publish", "j", "-o", RECORD)
    (twice,) = values("counted-twice")
    assert twice.endswith("(100.00%) on another host")
    assert twice in run("status", "j").stdout and twice in run("merge", "j").stderr
    run("audit", "j", "--fraction", 1, **on_hosts("node3"))
    assert "(100.00%) by another route" in run("publish", "j").stdout


def test_a_record_has_the_unique_count_and_the_settled_errors_and_confirm_shows_them():
    run(10, "--journal", "j", status=CHECK_FAILED, **on_hosts("bad", **fault("wrong-once:0:3")))
    run("audit", "j", "--fraction", 1, status=CHECK_FAILED, **on_hosts("node1"))
    publish(10, "--unique", **on_hosts("node2"))
    host, task = values("error")
    assert host.startswith("host bad gave 1 wrong") and task.startswith("prefix task 2: bad (")
    done = run("confirm", RECORD, "--json")
    result = json.loads(done.stdout)
    assert (result["unique"], result["errors"], result["builds"]) == ("92", [host, task], values("build"))
    assert all(words in done.stderr for words in ("unique 92", host, task, *values("build")))
    RECORD.write_text(RECORD.read_text().replace("unique 92", "unique 93"))
    assert "unique count 93" in run("confirm", RECORD, status=CHECK_FAILED).stdout


def test_two_methods_confirm_each_other():
    for method in ("colours", "prefix"):
        run(*UNPUBLISHED, "--method", method, "--journal", f"both/{method}")
    for paths in (["both"], ["both/colours", "both/prefix"]):
        run("publish", *paths, "-o", RECORD)
        assert "method=colours" in values("plan")[0] and values("total") == ["88"]
        assert values("counted-twice") == ["the whole total by another method, prefix"]
        assert run_json("status", *paths)["twice_by_another_method"] == "prefix"
    run("confirm", RECORD)
    run(*UNPUBLISHED, "--method", "constrained", "-k", 3, "--shard", "0/2", "--journal", "half")
    assert "two whole counts" in refusal("publish", "both/prefix", "half")


def test_methods_that_differ_give_no_record_even_one_by_one():
    run(*UNPUBLISHED, "--method", "colours", "--journal", "right", **on_hosts("node1"))
    run(*UNPUBLISHED, "--journal", "wrong", **on_hosts("node2", **fault("wrong-once:0")))
    for paths in (["right", "wrong"], ["wrong"], ["right"]):
        assert "differs from the 8" in refusal("publish", *paths, status=CHECK_FAILED)
    run(*resume_command(run("merge", "wrong", status=1).stderr), status=1, **on_hosts("node3"))
    run(*UNPUBLISHED, "--journal", "wrong", **on_hosts("node1"))
    run("publish", "right", "wrong", "-o", RECORD)
    assert values("total") == ["88"] and any("once gave 89" in line for line in values("error"))


@pytest.mark.parametrize("excess, stands", [(8, True), (1, False)])
def test_a_total_that_was_counted_twice_may_differ_from_the_published_one(excess, stands):
    """Both hosts make the same mistake here, as they would if the published value were wrong."""
    problem, liar = [9, "--no-symmetry", "-k", 1], fault(f"wrong:all:{excess}")
    run(*problem, "--journal", "j", status=CHECK_FAILED, **on_hosts("node1", **liar))
    run("audit", "j", "--fraction", 0.5, **on_hosts("node2", **liar))
    assert "published 352" in refusal("publish", "j", status=CHECK_FAILED)
    run("audit", "j", "--fraction", 1, **on_hosts("node2", **liar))
    if not stands:
        assert "symmetry classes" in refusal("publish", "j", status=CHECK_FAILED)
        return
    result = run_json("merge", "j")
    assert (result["solutions"], result["matches_published"]) == ("424", False)
    run("publish", "j", "-o", RECORD)
    assert "published 352" in values("differs")[0] and "equals" not in RECORD.read_text()
    assert run_json("confirm", RECORD, **liar)["matches_published"] is False
    assert run_json("confirm", RECORD, status=CHECK_FAILED)["parts_differing"] == 9


def test_the_shards_of_a_confirmation_are_parts_of_one_sample():
    publish(12)
    how = ["confirm", RECORD, "--fraction", 0.5, "--seed", 3]
    chosen = [part["part"] for part in run_json(*how)["results"]]
    for index in range(3):
        result = run_json(*how, "--shard", f"{index}/3", "--journal", f"k/{index}.journal")
        assert [part["part"] for part in result["results"]] == [p for p in chosen if p % 3 == index]
    result = run_json(*how, "--journal", "k")
    assert (result["parts_agreeing"], journals.solved(result)) == (len(chosen), 0)


def test_records_of_format_1():
    sound, suspect = (TOP / f"tests/fixtures/record-v1/{name}.record" for name in ("sound", "suspect"))
    assert run_json("confirm", sound, "--fraction", 0.5)["total"] == "724"
    assert "a suspect" in run("confirm", suspect, "--part", 0, status=CHECK_FAILED).stdout
    assert run_json("confirm", suspect)["total"] == "88"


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
    how = ["--part", 0, "--time-limit", "0.1s"]
    assert "with 0 of 1 parts computed;" in refusal("confirm", RECORD, *how, status=75, **lasting(600, 14))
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
        ("record 2", "record 3", "line 1: this format of record needs a newer"),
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
        ("n25.ckpt", "4080 88 2 ok\n4082 384 2 bad\n", "line 2: a line of a ColorSplit"),
        ("n25.ckpt", "1 3 0 2\n2 0 3 1\n", "line 1: this is neither"),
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


@pytest.mark.parametrize("cut", ["9", "99 16", "99 16 1 o", "99 1699 16 1 ok 1"])
def test_a_cut_line_of_a_checkpoint_is_passed_over(cut):
    Path("torn_n12.ckpt").write_text(f"78 24 1 ok\n{cut}\n99 16 1 ok\n108 48 1 ok\n{cut}")
    done = run("confirm", "torn_n12.ckpt")
    assert done.stdout.startswith("OK: 3 of 3 ") and "line 2: this line is cut off" in done.stderr


def test_a_whole_checkpoint_has_a_total_to_check():
    publish(12, "--method", "colorsplit")
    path = Path("colorsplit_n12.ckpt")
    lines = [f"{chunk} {value} 1 ok\n" for chunk, value in enumerate(parts())]
    path.write_text("".join(reversed(lines)))
    result = run_json("confirm", path, "--journal", "k")
    assert (result["total"], result["parts_agreeing"]) == (str(SOLUTIONS[12]), 4096)
    work = sum(value > 0 for value in parts())
    assert run("confirm", path).stdout.startswith(f"OK: {work} of {work} listed chunks")
    result = run_json("confirm", path, "--fraction", 0.001)
    assert result["parts_agreeing"] - result["parts_empty"] == math.ceil(work / 1000)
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
def test_confirm_and_merge_say_which_solutions_a_record_counts(problem, ending):
    publish(8, *problem)
    assert run("confirm", RECORD).stdout.endswith(f" {ending}\n")
    assert f"N=8: {ending};" in run("merge", "j").stderr
    assert run_json("confirm", RECORD)["constrained"] == ("--block" in problem)
