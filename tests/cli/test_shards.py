"""Shards, and the commands that read journals: merge and status."""

import os
import re
import signal

import journals
import pytest
from harness import messages, run, run_json
from hosts import on_hosts
from jobs import Job
from kit import (
    CHECK_FAILED,
    METHODS,
    SOLUTIONS,
    STOPPED,
    count,
    csv_rows,
    fault,
    lasting,
    refusal,
)


def shard(index, of, *arguments, **options):
    """Counts one shard into a journal of its own, whose name it returns."""
    folder = f"shard-{index}-of-{of}"
    run(*arguments, "--shard", f"{index}/{of}", "--journal", folder, **options)
    return folder


@pytest.mark.parametrize("of", [1, 3, 50])
@pytest.mark.parametrize("method, scale", [("prefix", 1), ("halves", 3), ("colours", 3)])
def test_subtotals_are_never_bare_and_add_up(method, scale, of):
    total = 0
    for index in range(of):
        printed = run(9, "--method", method, "--shard", f"{index}/{of}").stdout
        total += int(re.fullmatch(rf"subtotal {index}/{of} (\d+)\n", printed)[1])
    assert total == scale * SOLUTIONS[9]


@pytest.mark.parametrize("part", ["0/1", "1/3"])
def test_a_shard_has_no_solutions_in_json_or_csv(part):
    result = run_json(12, "--shard", part)
    assert result["solutions"] is None and result["complete"] is False
    assert run(12, "--shard", part).stdout == f"subtotal {part} {result['subtotal']}\n"
    assert csv_rows(run(12, "--shard", part, "--csv").stdout)[0]["solutions"] == ""


@pytest.mark.parametrize("schedule", ["dynamic", "block", "cyclic"])
def test_a_shard_is_interleaved(schedule):
    folder = shard(1, 3, 12, "--schedule", schedule, ranks=2)
    assert journals.tasks(folder) == set(range(1, run_json(12)["tasks"], 3))


def test_a_shard_resumes():
    arguments = [14, "--shard", "2/3"]
    left = journals.half_finished("j", *arguments)
    assert journals.solved(run_json(*arguments, "--journal", "j")) == left
    assert run(*arguments, "--journal", "j").stdout == run(*arguments).stdout


def test_a_stopped_shard_prints_no_subtotal():
    refusal(24, "-k", 0, "--shard", "0/2", "--time-limit", "0.1s", status=STOPPED)


@pytest.mark.parametrize("method", METHODS)
def test_merge_gives_the_count_once_every_shard_is_there(method):
    arguments = [12, "--method", method]
    folders = [shard(index, 4, *arguments) for index in (3, 0, 2)]
    done = run("merge", *folders, status=STOPPED)
    assert done.stdout == "" and "1, 5, 9" in done.stderr and "1/4" in done.stderr
    result = run_json("merge", *folders, status=STOPPED)
    assert (result["solutions"], result["complete"]) == (None, False)
    assert result["tasks_missing"] == len(range(1, result["tasks"], 4))

    folders.append(shard(1, 4, *arguments))
    before = [journals.contents(folder) for folder in folders]
    assert count("merge", *folders) == SOLUTIONS[12]
    assert count("merge", *folders, "--unique") == 1787
    result = run_json("merge", *folders)
    assert (result["solutions"], result["complete"]) == (str(SOLUTIONS[12]), True)
    assert [journals.contents(folder) for folder in folders] == before


def test_overlap_is_counted_once():
    folders = [shard(0, 2, 12), shard(1, 4, 12), shard(3, 4, 12), shard(0, 3, 12)]
    assert count("merge", *folders, folders[0], ranks=2) == SOLUTIONS[12]


def test_shards_can_share_a_journal():
    for index in range(3):
        printed = run(12, "--shard", f"{index}/3", "--journal", "j").stdout
        assert printed == run(12, "--shard", f"{index}/3").stdout
    assert count("merge", "j") == count(12, "--journal", "j") == SOLUTIONS[12]


def test_a_merge_that_is_incomplete_writes_no_file():
    run("merge", shard(0, 2, 12), "-o", "total", status=STOPPED)
    assert not os.path.exists("total")


@pytest.mark.parametrize("other", ["11", "12 -k 5", "12 --method halves", "12 --block 0,0"])
def test_journals_of_different_problems_do_not_merge(other):
    message = refusal("merge", shard(0, 2, 12), shard(1, 2, *other.split()))
    assert "shard-1-of-2" in message


def test_a_disagreement_names_the_tasks_and_hosts():
    run(12, "--journal", "sound", **on_hosts("node1"))
    wrong = shard(1, 2, 12, **on_hosts("node2", **fault("wrong-once:0:4")))
    done = run("merge", "sound", wrong, status=CHECK_FAILED)
    (dispute,) = [line for line in messages(done.stderr) if "node1" in line]
    assert done.stdout == "" and "task 7 " in dispute and "node2" in dispute
    result = run_json("merge", wrong, "sound", status=CHECK_FAILED)
    assert result["solutions"] is None and [d["task"] for d in result["disputes"]] == [7]


def test_status_of_a_running_then_stopped_then_finished_count():
    with Job(14, "--journal", "j", **lasting(60, 14)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        running = run_json("status", "j")
        assert "running" in run("status", "j").stdout
        job.signal(signal.SIGTERM)
        job.finish(STOPPED)
    assert running["running"] and running["solutions"] is None and running["seconds_left"] > 0

    before = journals.contents("j")
    stopped, text = run_json("status", "j"), run("status", "j").stdout
    assert (stopped["running"], stopped["complete"], stopped["solutions"]) == (False, False, None)
    assert 0 < running["tasks_done"] <= stopped["tasks_done"] == len(journals.tasks("j"))
    assert "stopped" in text and f"{stopped['tasks_done']} of {stopped['tasks']}" in text
    assert journals.contents("j") == before

    run(14, "--journal", "j")
    finished = run_json("status", "j")
    assert (int(finished["solutions"]), finished["complete"]) == (SOLUTIONS[14], True)
    assert (finished["starts"], finished["seconds_left"]) == (2, 0)
    assert str(SOLUTIONS[14]) in run("status", "j").stdout


def test_status_of_a_finished_shard_has_no_count():
    folder = shard(1, 2, 12)
    assert run_json("status", folder)["solutions"] is None
    assert run(12, "--shard", "1/2").stdout in run("status", folder).stdout
