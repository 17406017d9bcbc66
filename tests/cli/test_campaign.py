"""A folder of shard journals, judged as a whole."""

import gzip
import os
import random
import shutil
import signal
from collections import Counter
from pathlib import Path

import journals
import pytest
from harness import TOP, messages, run, run_json
from hosts import on_hosts
from jobs import Job
from kit import (
    CHECK_FAILED,
    SOLUTIONS,
    STOPPED,
    UNPUBLISHED,
    UNPUBLISHED_SOLUTIONS,
    count,
    fault,
    full,
    lasting,
    refusal,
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
    shard(0, 2, *BOARD, **on_hosts("third"))


def test_a_host_proven_wrong_in_one_shard_counts_in_none():
    prove_wrong_in_shard_0()
    for paths in (["c"], [folder(0, 2), folder(1, 2)], [folder(1, 2), folder(0, 2)]):
        for command in ("merge", "status"):
            result = run_json(command, *paths, status=CHECK_FAILED)
            assert (result["solutions"], result["complete"]) == (None, False)
            assert any("bad has been wrong" in warning for warning in result["warnings"])
    assert "--distrust bad" in run("merge", "c", status=CHECK_FAILED).stderr
    refusal("publish", "c", status=CHECK_FAILED)

    result = run_json(*BOARD, "--journal", "c", **on_hosts("good"))
    assert (int(result["solutions"]), result["warnings"]) == (TRUTH, [])
    assert journals.solved(result) == result["tasks"] // 2
    assert count("merge", folder(0, 2), folder(1, 2)) == TRUTH


def test_a_host_proven_wrong_cannot_come_back_through_another_shard():
    prove_wrong_in_shard_0()
    shard(1, 2, *BOARD, "--distrust", "bad", **liar())
    assert run("merge", "c", status=CHECK_FAILED).stdout == ""
    done = run(*BOARD, "--journal", "c", status=CHECK_FAILED, **liar())
    assert done.stdout == "" and "run it elsewhere" in done.stderr
    cluster = on_hosts("bad", "good", **fault("wrong:0"))
    assert count(*BOARD, "--journal", "c", ranks=2, **cluster) == TRUTH


def test_distrust_in_one_shard_holds_for_the_others():
    for index in (0, 1):
        shard(index, 2, *BOARD, **(liar() if index else on_hosts("bad")))
    shard(0, 2, *BOARD, "--distrust", "bad", **on_hosts("good"))
    assert "bad is distrusted" in run("merge", "c", status=CHECK_FAILED).stderr
    result = run_json("merge", "c", "--distrust", "bad", status=STOPPED)
    assert result["missing_shards"] == ["1/2"]
    shard(1, 2, *BOARD, **on_hosts("good"))
    assert count("merge", "c") == TRUTH


def test_a_single_machine_can_distrust_itself_shard_by_shard():
    host = run_json(8)["workers"][0]["host"]
    for index in (0, 1):
        shard(index, 2, *BOARD, **fault("wrong:all"))
    for index in (0, 1):
        run("merge", "c", status=CHECK_FAILED if index else 0)
        shard(index, 2, *BOARD, "--distrust", host)
    result = run_json("merge", "c")
    assert int(result["solutions"]) == TRUTH
    (warning,) = result["warnings"]
    assert host in warning and "unchecked" in warning


def test_a_single_machine_recovers_from_being_wrong_twice():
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


def test_a_warning_shows_in_the_json_of_every_command():
    shard(0, 1000, *UNPUBLISHED, **liar("node2"))
    run("audit", "c", status=CHECK_FAILED, **on_hosts("node1"))
    shard(0, 1000, *UNPUBLISHED, **on_hosts("node3"))
    shard(1, 2, *UNPUBLISHED, **on_hosts("node2"))
    for command in ([*UNPUBLISHED, "--journal", "c"], ["merge", "c"], ["status", "c"], ["audit", "c"]):
        done = run(*command, "--json")
        (warning,) = messages(done.stderr)
        assert "node2 got 1 task wrong" in warning
        assert f'"warnings": ["{warning.partition("warning: ")[2]}"]' in done.stdout
    assert "\nwarning node2 got 1 task wrong" in run("publish", "c").stdout


def failing(nth):
    return {"status": CHECK_FAILED, **on_hosts("bad", **fault(f"self-check:0:{nth}"))}


def test_a_failed_self_check_counts_against_the_host_once_for_each_task():
    shard(0, 2, *BOARD, **failing(5))
    shard(0, 2, *BOARD, **failing(1))
    assert [host["wrong"] for host in run_json("status", "c")["hosts"]] == [1]
    result = run_json(*BOARD, "--journal", "c", **on_hosts("good"))
    assert int(result["solutions"]) == TRUTH and "bad got 1 task wrong" in result["warnings"][0]
    assert "\nwarning bad got 1 task wrong" in run("publish", "c").stdout


def test_a_host_that_fails_two_self_checks_has_its_work_counted_again():
    for index in (0, 1):
        shard(index, 2, *BOARD, **failing(5))
    result = run_json(*BOARD, "--journal", "c", **on_hosts("good"))
    assert (int(result["solutions"]), journals.solved(result)) == (TRUTH, result["tasks"])


def test_an_audit_takes_a_task_again_that_failed_its_self_check():
    run(*BOARD, "--journal", "j", **on_hosts("node1"))
    run("audit", "j", "--fraction", 1, **failing(5))
    result = run_json("audit", "j", "--fraction", 1, **on_hosts("node2"))
    assert run_json("status", "j")["tasks_checked"] == result["tasks"]


def disputed_journal():
    """The file that alone knows of the dispute."""
    run(*UNPUBLISHED, "--journal", "c/a.journal", **fault("wrong-once:0:5"))
    run("audit", "c/a.journal", "--fraction", 1, status=CHECK_FAILED)
    return journals.files("c/a.journal")[-1]


@pytest.mark.parametrize(
    "suffix, pack",
    [(".gz", gzip.compress), ("~", bytes), (".1.bak", bytes), ("", gzip.compress)]
    + [("", lambda text: text.decode().encode("utf-16")), ("", lambda text: text.replace(b"journal", b""))],
    ids=["gzip", "backup", "renamed", "gzip-in-place", "utf-16", "no-header"],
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
    assert count(*UNPUBLISHED, "--journal", "c") == UNPUBLISHED_SOLUTIONS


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
    for line in ("2 of 5 finished: 0-1", "1 of 5 running: 2", "stalled: 3", "not begun: 4"):
        assert line in text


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


def test_journals_two_folders_deep_get_a_warning():
    run(8, "--shard", "0/2", "--journal", "c/a.journal")
    run(8, "--shard", "1/2", "--journal", "c/copy/b.journal")
    run(9, "--journal", "c/another-problem/c.journal")
    assert "c/copy lie too deep" in run("merge", "c", status=STOPPED).stderr
    assert messages(run("merge", "c", "./c/copy").stderr) == []
    (warning,) = messages(run(8, "--journal", "c").stderr)
    assert "c/copy lie too deep" in warning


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


def evidence():
    """From the files alone: the answers that are not void, and the hosts with two that are."""
    answers, void = set(), set()
    for path in Path("c").glob("*/*.nqj"):
        lines = [line[:-9] for line in path.read_text().splitlines()]
        lines = [line.split() for line in lines if line]
        workers = {words[1]: tuple(words[2:4]) for words in lines if words[0] == "worker"}
        for kind, *records in (words for words in lines if words[0] in ("done", "void")):
            for at, (task, subtotal, worker, _) in enumerate(r.split(",") for r in records):
                answer = (int(task), int(subtotal), *workers[worker])
                (void if kind == "void" and at == 0 else answers).add(answer)
    wrong = Counter(answer[3] for answer in void)
    return answers - void, {host for host in wrong if wrong[host] >= 2}


@pytest.mark.parametrize("seed", [*range(4), *map(full, range(4, 20))])
def test_no_total_counts_a_host_proven_wrong_twice(seed):
    chance = random.Random(seed)
    of, problem = chance.choice([2, 3, 4]), [*UNPUBLISHED, "-k", 2]
    liars = ["bad1", "bad2"][: chance.choice([1, 1, 2])]
    hosts = {name: liar(name) for name in liars}
    hosts |= {name: on_hosts(name) for name in ("good1", "good2", "good3")}

    def anywhere():
        return {"status": None, **hosts[chance.choice([*hosts, *liars])]}

    def place():
        return chance.choice(["c", *(folder(index, of) for index in range(of))])

    def any_file():
        return chance.choice(sorted(Path("c").glob("*/*.nqj")))

    def audit_and_settle_one_shard():
        index, (auditor, third) = chance.randrange(of), chance.sample(["good1", "good2", "good3"], 2)
        how = ["--fraction", 0.3, "--seed", chance.randrange(99)]
        run("audit", folder(index, of), *how, status=None, **hosts[auditor])
        shard(index, of, *problem, status=None, **hosts[third])

    steps = [
        audit_and_settle_one_shard,
        lambda: shard(chance.randrange(of), of, *problem, **anywhere()),
        lambda: shard(chance.randrange(of), of, *problem, "--distrust", "bad1", **anywhere()),
        lambda: run(*problem, "--journal", "c", **anywhere()),
        lambda: run("audit", place(), "--fraction", 0.3, "--seed", chance.randrange(99), **anywhere()),
        lambda: shutil.copy(any_file(), f"{folder(chance.randrange(of), of)}/{chance.random()}.nqj"),
        lambda: any_file().unlink(),
    ]

    def checked_total():
        total = run("merge", "c", status=None).stdout
        answers, proven = evidence()
        usable = {answer[:2] for answer in answers if answer[3] not in proven & set(liars)}
        if total:
            assert sorted(task for task, _ in usable) == list(range(tasks))
            assert int(total) == sum(subtotal for _, subtotal in usable)
        return total, proven

    tasks = run_json(*problem)["tasks"]
    for index in range(of):
        shard(index, of, *problem, **(anywhere() if index > 1 else hosts["bad1"]))
    for step in chance.choices(steps, [5, 3, 1, 1, 2, 1, 1], k=10):
        step()
        checked_total()

    # Fresh, sound hosts can always bring it to an end.
    run(*problem, "--journal", "c", status=None, **on_hosts("new1"))
    run("audit", "c", "--fraction", 1, status=None, **on_hosts("new2"))
    run(*problem, "--journal", "c", status=None, **on_hosts("new3"))
    total, proven = checked_total()
    assert total and (len(liars) > 1 or "bad1" not in proven or int(total) == UNPUBLISHED_SOLUTIONS)
