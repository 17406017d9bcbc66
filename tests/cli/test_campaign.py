"""A folder of shard journals, judged as a whole."""

import gzip
import json
import os
import re
import shutil
import signal
import time
from pathlib import Path

import journals
import pytest
from harness import TOP, messages, run, run_json
from hosts import on_hosts, without_privileges
from jobs import Job
from kit import (
    CHECK_FAILED,
    SOLUTIONS,
    STOPPED,
    UNPUBLISHED,
    UNPUBLISHED_SOLUTIONS,
    count,
    fault,
    kernels,
    lasting,
    refusal,
    resume_command,
)

BOARD, TRUTH = [12, "--block", "0,0"], 13700


def folder(index, of):
    return f"c/shard-{index}-of-{of}.journal"


def shard(index, of, *arguments, **options):
    return run(*arguments, "--shard", f"{index}/{of}", "--journal", folder(index, of), **options)


def liar(name="bad"):
    return on_hosts(name, **fault("wrong:all"))


def prove_wrong_in_shard_0():
    for index in (0, 1):
        shard(index, 2, *BOARD, **liar())
    run("audit", folder(0, 2), "--fraction", 0.1, status=CHECK_FAILED, **on_hosts("good"))
    shard(0, 2, *BOARD, ranks=2, **on_hosts("third", "fourth"))


def test_a_host_proven_wrong_in_one_shard_counts_in_none():
    prove_wrong_in_shard_0()
    for paths in (["c"], [folder(0, 2), folder(1, 2)], [folder(1, 2), folder(0, 2)]):
        for command in ("merge", "status"):
            done = run(command, *paths, "--json", status=CHECK_FAILED)
            result = json.loads(done.stdout)
            assert (result["solutions"], result["complete"]) == (None, False)
            assert any("a suspect alone (bad)" in warning for warning in result["warnings"])
            assert resume_command(done.stderr) == [*map(str, BOARD), "--journal", "c"]
    refusal("publish", "c", status=CHECK_FAILED)
    result = run_json(*BOARD, "--journal", "c", ranks=2, **on_hosts("good", "third"))
    assert (int(result["solutions"]), result["warnings"]) == (TRUTH, [])
    assert count("merge", folder(0, 2), folder(1, 2)) == TRUTH


def test_a_host_proven_wrong_cannot_come_back_through_another_shard():
    prove_wrong_in_shard_0()
    shard(1, 2, *BOARD, "--distrust", "bad", status=None, **liar())
    assert run("merge", "c", status=CHECK_FAILED).stdout == ""
    assert "a host that has not answered" in refusal(*BOARD, "--journal", "c", status=1, **liar())


def test_distrust_in_one_shard_holds_for_the_others():
    for index in (0, 1):
        shard(index, 2, *BOARD, **on_hosts("doubted"))
    shard(0, 2, *BOARD, "--distrust", "doubted", **on_hosts("good"))
    result = run_json("merge", "c", status=CHECK_FAILED)
    assert (result["missing_shards"], result["tasks_unconfirmed"]) == (["1/2"], result["tasks"] // 2)
    shard(1, 2, *BOARD, **on_hosts("good"))
    assert count("merge", "c") == TRUTH


@pytest.mark.skipif(len(kernels()) < 2, reason="one host needs two kernels")
def test_a_single_machine_recovers_with_another_kernel():
    run(*BOARD, "--journal", "j", **fault("wrong:all"))
    run("audit", "j", "--fraction", 0.1, status=CHECK_FAILED)
    assert count(*BOARD, "--journal", "j") == count("merge", "j") == TRUTH


def test_an_audit_of_a_campaign_writes_to_the_journal_of_each_task():
    shard(0, 3, *BOARD, **on_hosts("node1"))
    shard(1, 3, *BOARD, **on_hosts("node2", **fault("wrong-once:0:3")))
    shard(2, 3, *BOARD, **on_hosts("node1"))
    result = run_json("audit", "c", "--fraction", 1, status=CHECK_FAILED, **on_hosts("node3"))
    assert result["tasks_drawn"] == list(range(result["tasks"]))
    for index in range(3):
        assert {task % 3 for task in journals.tasks(folder(index, 3))} == {index}
        run("status", folder(index, 3), status=CHECK_FAILED if index == 1 else 0)
    shard(1, 3, *BOARD, **on_hosts("node4"))
    assert count("merge", "c") == TRUTH


def failing(nth):
    return {"status": CHECK_FAILED, **on_hosts("bad", **fault(f"self-check:0:{nth}"))}


def test_a_failed_self_check_makes_a_suspect():
    shard(0, 2, *BOARD, **failing(5))
    status = run_json("status", "c", status=CHECK_FAILED)
    assert (status["tasks_disputed"], status["tasks_unconfirmed"]) == (1, 4)
    assert [(host["wrong"], host["suspect"]) for host in status["hosts"]] == [(1, True)]
    assert count(*BOARD, "--journal", "c", ranks=2, **on_hosts("good", "third")) == TRUTH
    assert "bad (" in run("publish", "c").stdout.partition("\nerror prefix task 8: ")[2]


def test_a_resume_settles_a_task_that_failed_its_self_check_in_an_audit():
    run(*BOARD, "--journal", "j", **on_hosts("node1"))
    run("audit", "j", "--fraction", 1, **failing(5))
    run("audit", "j", "--fraction", 1, status=CHECK_FAILED, **on_hosts("node2"))
    result = run_json(*BOARD, "--journal", "j", **on_hosts("node2"))
    assert (int(result["solutions"]), result["tasks_checked"]) == (TRUTH, result["tasks"])


def disputed_journal():
    """The audit's file."""
    run(*UNPUBLISHED, "--journal", "c/a.journal", **fault("wrong-once:0:5"))
    run("audit", "c/a.journal", "--fraction", 1, status=CHECK_FAILED)
    return journals.files("c/a.journal")[-1]


@pytest.mark.parametrize(
    "suffix, pack",
    [(".gz", gzip.compress), ("~", bytes), (".1.bak", bytes), ("", gzip.compress)]
    + [("", lambda text: bytes(len(text)))]
    + [("", lambda text: text.decode().encode("utf-16")), ("", lambda text: text.replace(b"journal", b""))],
    ids=["gzip", "backup", "renamed", "gzip-in-place", "zeros", "utf-16", "no-header"],
)
def test_a_file_that_cannot_be_read_blocks_the_total(suffix, pack):
    path = disputed_journal()
    plain, packed = path.read_bytes(), Path(f"{path}{suffix}")
    path.unlink()
    packed.write_bytes(pack(plain))
    before = sorted(os.listdir(path.parent))
    for place in ("c", "c/a.journal"):
        for command in (["merge"], ["status"], ["audit"], ["publish"], [*UNPUBLISHED, "--journal"]):
            assert packed.name in refusal(*command, place)
    assert sorted(os.listdir(path.parent)) == before
    path.write_bytes(plain)
    assert count(*UNPUBLISHED, "--journal", "c", **on_hosts("another")) == UNPUBLISHED_SOLUTIONS


@pytest.mark.parametrize("name, mode", [("audit", 0o000), ("audit", 0o444), ("deep/audit", 0o111)])
def test_a_subfolder_that_cannot_be_opened_blocks_the_total(name, mode):
    run(8, "--journal", "c/a.journal")
    os.makedirs(f"c/{name}")
    os.makedirs("c/lost+found", 0o000)
    assert count("merge", "c", **without_privileges()) == 92
    os.chmod(f"c/{name}", mode)
    for command in (["merge"], ["publish"], [8, "--journal"]):
        assert f"c/{name} may be part" in refusal(*command, "c", **without_privileges())


def test_a_packed_journal_in_a_campaign_blocks_the_total():
    run(*UNPUBLISHED, "--journal", "c/a.journal", **fault("wrong-once:0:5"))
    run("audit", "c", "--fraction", 1, "--journal", "c/audit.journal", status=CHECK_FAILED)
    shutil.make_archive("c/audit.journal", "gztar", "c", "audit.journal")
    run("merge", "c", status=CHECK_FAILED)
    shutil.rmtree("c/audit.journal")
    assert "audit.journal.tar.gz" in refusal("merge", "c")


def replace(path, change):
    Path("copy").write_bytes(change(path.read_bytes()))
    os.replace("copy", path)


@pytest.mark.parametrize(
    "spoil, survives",
    [
        (lambda path: replace(path, bytes), True),
        (lambda path: replace(path, lambda text: text[: len(text) // 2]), False),
        (lambda path: path.write_bytes(b""), False),
        (lambda path: path.rename("elsewhere"), False),
    ],
    ids=["copied", "older-copy", "emptied", "moved"],
)
def test_work_is_never_lost_in_silence_when_the_live_file_changes(spoil, survives):
    with Job(12, "--journal", "j", **fault("hang:0:20")) as job:
        job.wait_for_hang()
        spoil(*journals.files("j"))
        job.signal(signal.SIGCONT)
        job.finish(0 if survives else 3)
        assert survives or (job.stdout == "" and "cannot write the journal" in job.stderr)
    if survives:
        assert count("merge", "j") == SOLUTIONS[12]


def test_status_shows_each_kind_of_shard():
    shard(0, 5, 14)
    shard(1, 5, 14)
    journals.half_finished(folder(3, 5), 14, "--shard", "3/5")
    os.mkdir(folder(4, 5))
    Path("c/shard-0-of-5.log").write_text("a log\n")
    with Job(14, "--shard", "2/5", "--journal", folder(2, 5), **lasting(600, 14)) as job:
        job.wait_for(lambda: journals.tasks(folder(2, 5)))
        result, text = run_json("status", "c"), run("status", "c").stdout
    states = ["finished", "finished", "running", "stalled", "not begun"]
    assert [entry["state"] for entry in result["shards"]] == states
    assert sum(entry["tasks_done"] for entry in result["shards"]) == result["tasks_done"]
    assert (result["state"], result["shard"], result["running"]) == ("incomplete", None, True)
    for line in ("2 of 5 finished: 0-1", "1 of 5 running: 2", "stalled: 3 (not", "not begun: 4"):
        assert line in text


@pytest.mark.parametrize("ahead, age", [(3600, 0), (0, 3600)], ids=["at-once", "an-hour-later"])
def test_a_killed_run_whose_clock_was_ahead_is_not_running(ahead, age):
    journals.half_finished("j", 12)
    for offset, file_age, running in [(0, 0, True), (ahead, age, False)]:
        now = int(time.time())
        journals.edit("j", lambda body: re.sub(r"^(end|clock) .*", f"clock 5 {now + offset}", body))
        os.utime(*journals.files("j"), (now - file_age, now - file_age))
        assert run_json("status", "j")["running"] == running


@pytest.mark.parametrize("method", ["prefix", "halves"])
def test_the_share_done_is_that_of_all_tasks(method):
    for index in (0, 1):
        run(12, "--method", method, "--shard", f"{index}/4", "--journal", "j")
    result = run_json("status", "j")
    share = result["tasks_done"] / result["tasks"]
    assert 0.49 < share < 0.51 and result["share_done"] == pytest.approx(share, abs=1e-4)
    words = f"{100 * share:.1f}% done, {result['tasks_done']} of {result['tasks']} tasks"
    assert words in run("status", "j").stdout and words in run("merge", "j", status=STOPPED).stderr


def test_a_list_that_is_cut_short_says_so():
    shard(0, 2, 12)
    assert run_json("merge", "c", status=STOPPED)["missing_ranges_truncated"] is True
    shard(1, 2, 12, **fault("wrong:all"))
    result = run_json("audit", "c", "--fraction", 1, status=CHECK_FAILED)
    assert result["disputes_truncated"] and len(result["disputes"]) < result["tasks_disputed"]
    result = run_json("merge", folder(0, 2), folder(0, 2), "c", status=CHECK_FAILED)
    assert (result["missing_ranges"], result["missing_ranges_truncated"]) == ([], False)


def test_a_count_of_a_campaign_finishes_every_shard():
    shard(0, 3, 12)
    left = journals.half_finished(folder(1, 3), 12, "--shard", "1/3")
    result = run_json(12, "--journal", "c")
    assert int(result["solutions"]) == SOLUTIONS[12]
    assert journals.solved(result) == left + len(range(2, result["tasks"], 3))
    assert run_json("status", folder(1, 3))["state"] == "shard-complete"
    assert count("merge", *Path("c").glob("*.journal")) == SOLUTIONS[12]


def test_journals_are_read_however_deep_they_lie():
    run(*UNPUBLISHED, "--journal", "c/a.journal")
    run(9, "--journal", "c/another-problem/c.journal")
    os.symlink("..", "c/another-problem/circle")
    assert count("merge", "c") == UNPUBLISHED_SOLUTIONS
    run(*UNPUBLISHED, "--journal", "c/copy/of/b.journal", **fault("wrong-once:0"))
    assert "disputed" in run("merge", "c", status=CHECK_FAILED).stderr


def test_a_journal_may_lie_above_those_of_other_problems():
    run(9, "--journal", "j/nine")
    assert count(8, "--journal", "j") == count("merge", "j") == SOLUTIONS[8]


@pytest.mark.parametrize("how", ["--method halves", "-k 6", "--no-symmetry"])
def test_a_new_shard_takes_the_plan_of_its_neighbours(how):
    run(11, "--shard", "0/3", "--journal", "c/another-problem")
    shard(0, 3, 12, *how.split())
    (message,) = messages(shard(1, 3, 12).stderr)
    assert "takes method" in message and folder(0, 3) in message
    assert messages(shard(2, 3, 12, *how.split()).stderr) == []
    assert count("merge", *Path("c").glob("*.journal")) == SOLUTIONS[12]
    assert run_json(12, "--journal", "c/whole")["depth"] == run_json(12)["depth"]


def test_a_merge_of_mixed_methods_says_what_to_count_again():
    for index, method in enumerate(["halves", "prefix", "prefix", "halves", "prefix"]):
        shard(index, 5, 12, "--method", method)
    message = refusal("merge", "c")
    assert f"{folder(0, 5)} (--shard 0/5), {folder(3, 5)} (--shard 3/5);" in message
    for index in (0, 3):
        shutil.rmtree(folder(index, 5))
        shard(index, 5, 12, *message.rpartition("again with ")[2].split())
    assert count("merge", "c") == SOLUTIONS[12]


def test_journals_of_both_formats_merge():
    shutil.copytree(TOP / "tests/fixtures/journal-v1/halves-even", "c/old.journal")
    old = journals.contents("c/old.journal")
    for index in (0, 1):
        shard(index, 2, 12, "--method", "halves")
    assert count("merge", "c") == SOLUTIONS[12]
    assert journals.contents("c/old.journal") == old
    assert "counted-by unknown" in run("publish", "c").stdout
