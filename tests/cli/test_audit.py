"""Audits, disputes and distrusted hosts."""

import json
import math
import os
import shutil
import signal
from collections import defaultdict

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
    UNPUBLISHED,
    UNPUBLISHED_SOLUTIONS,
    count,
    fault,
    kernels,
    lasting,
    refusal,
    resume_command,
)

J = ["--journal", "j"]
AUDIT_ALL = ["audit", "j", "--fraction", 1]


def answers_by_task(folder):
    found = defaultdict(list)
    for task, *answer in journals.answers(folder):
        found[task].append(answer)
    return found


def audited(folder):
    return {task for task, answers in answers_by_task(folder).items() if len(answers) > 1}


@pytest.mark.parametrize("method", METHODS)
def test_an_audit_solves_a_share_again_on_another_kernel(method):
    tasks = run_json(14, "--method", method, *J)["tasks"]
    result = run_json("audit", "j", "--fraction", 0.25, ranks=2)
    assert result["tasks_audited"] == len(audited("j")) == math.ceil(tasks / 4)
    answers = answers_by_task("j").values()
    (first,) = {first[2] for first, *_ in answers}
    next_best = next((name for name in kernels() if name != first), first)
    assert {answer[2] for _, *later in answers for answer in later} == {next_best}
    assert count(14, *J) == SOLUTIONS[14]


def test_the_share_is_random_unless_seeded():
    run(14, *J)
    for copy, seed in [("a", ["--seed", 1]), ("b", ["--seed", 1]), ("c", []), ("d", [])]:
        shutil.copytree("j", copy)
        run("audit", copy, "--fraction", "10%", *seed)
    assert audited("a") == audited("b") and audited("c") != audited("d")


def test_an_audit_takes_only_recorded_work():
    journals.half_finished("j", 12)
    recorded = journals.tasks("j")
    assert "agree" in run(*AUDIT_ALL).stdout
    assert audited("j") == journals.tasks("j") == recorded
    run("merge", "j", status=STOPPED)


def test_the_smallest_share_is_one_task():
    run(12, *J)
    assert run_json("audit", "j", "--fraction", "0.000001")["tasks_audited"] == 1


def test_an_audit_prefers_another_host():
    cluster = on_hosts("node1", "node2")
    run(12, *J, "--schedule", "cyclic", ranks=2, **cluster)
    run(*AUDIT_ALL, ranks=2, **cluster)
    for answers in answers_by_task("j").values():
        assert {host for _, host, _ in answers} == {"node1", "node2"}


def test_a_stopped_audit_does_not_pass():
    run(12, *J)
    assert "stopped" in refusal(
        *AUDIT_ALL, "--time-limit", "0.2s", status=STOPPED, **lasting(60, 12)
    )
    assert count(12, *J) == SOLUTIONS[12]


@pytest.mark.parametrize("culprit", ["count", "audit"])
@pytest.mark.parametrize(
    "problem, solutions",
    [(UNPUBLISHED, UNPUBLISHED_SOLUTIONS), ([12, "--method", "halves"], SOLUTIONS[12])],
    ids=["prefix", "halves"],
)
def test_a_mismatch_blocks_the_total_until_a_resume(problem, solutions, culprit):
    options = {"count": {}, "audit": {}, culprit: fault("wrong-once:0:6")}
    run(*problem, *J, status=None, **options["count"])
    done = run(*AUDIT_ALL, status=CHECK_FAILED, **options["audit"])
    by_task = answers_by_task("j")
    (task,) = [task for task in by_task if len({answer[0] for answer in by_task[task]}) > 1]
    host = by_task[task][0][1]
    assert any(f"task {task} " in line and host in line for line in messages(done.stderr))

    assert run("merge", "j", status=CHECK_FAILED).stdout == ""
    status = run_json("status", "j", status=CHECK_FAILED)
    assert (status["solutions"], status["tasks_disputed"]) == (None, 1)
    run(*AUDIT_ALL, status=CHECK_FAILED)

    result = run_json(*problem, *J)
    assert (int(result["solutions"]), journals.solved(result)) == (solutions, 1)
    assert count("merge", "j") == solutions
    run(*AUDIT_ALL)


def test_the_wrong_host_cannot_settle_its_own_dispute():
    """It would give its wrong answer again, and so outvote the audit."""
    bad, good = on_hosts("bad", **fault("wrong:all")), on_hosts("good")
    run(*UNPUBLISHED, *J, **bad)
    done = run(*AUDIT_ALL, status=CHECK_FAILED, **good)
    assert "from bad" in done.stderr
    assert run(*UNPUBLISHED, *J, status=CHECK_FAILED, **bad).stdout == ""
    assert count(*UNPUBLISHED, *J, **on_hosts("third")) == UNPUBLISHED_SOLUTIONS


def test_distrust_does_not_settle_a_dispute_without_a_recount():
    """The auditor was at fault here, and the user blames the other host."""
    tasks = run_json(*UNPUBLISHED, *J, **on_hosts("node1"))["tasks"]
    run("audit", "j", status=CHECK_FAILED, **on_hosts("node2", **fault("wrong:all")))
    result = run_json(*UNPUBLISHED, *J, "--distrust", "node1", **on_hosts("node3"))
    assert (int(result["solutions"]), journals.solved(result)) == (UNPUBLISHED_SOLUTIONS, tasks)


@pytest.mark.parametrize("method", METHODS)
def test_distrust_counts_all_of_a_hosts_work_again(method):
    arguments = [12, "--method", method, *J]
    run(*arguments, "--shard", "0/3", **on_hosts("bad", **fault("wrong:all")))
    suspect = journals.tasks("j")
    run(*arguments, status=CHECK_FAILED, **on_hosts("good"))
    result = run_json(*arguments, "--distrust", "bad", **on_hosts("good"))
    assert (int(result["solutions"]), journals.solved(result)) == (SOLUTIONS[12], len(suspect))
    assert count("merge", "j") == SOLUTIONS[12]


def test_distrust_outlasts_a_stop_and_is_not_repeated():
    host = run_json(14, *J)["workers"][0]["host"]
    with Job(14, *J, "--distrust", host, **lasting(60, 14)) as job:
        job.wait_for(lambda: audited("j"))
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        resume = resume_command(job.stderr)
    recounted = len(audited("j"))
    assert run_json("merge", "j", status=STOPPED)["tasks_done"] == recounted
    result = run_json(*resume)
    assert int(result["solutions"]) == SOLUTIONS[14]
    assert journals.solved(result) == result["tasks"] - recounted


def test_a_misspelt_host_is_refused():
    run(12, *J)
    assert "nod1" in refusal(12, *J, "--distrust", "nod1")


def test_a_host_that_is_wrong_twice_has_all_its_work_counted_again():
    run(*UNPUBLISHED, *J, **on_hosts("bad", **fault("wrong:all")))
    run("audit", "j", "--fraction", 0.1, status=CHECK_FAILED, **on_hosts("good"))
    assert count(*UNPUBLISHED, *J, **on_hosts("third")) == UNPUBLISHED_SOLUTIONS
    assert count("merge", "j") == UNPUBLISHED_SOLUTIONS


def test_a_host_that_is_wrong_once_is_warned_of():
    run(*UNPUBLISHED, *J, "--shard", "0/1000", **on_hosts("odd", **fault("wrong:all")))
    run(*AUDIT_ALL, status=CHECK_FAILED, **on_hosts("good"))
    run(*UNPUBLISHED, *J, "--shard", "0/1000", **on_hosts("third"))
    (warning,) = messages(run(*UNPUBLISHED, *J, "-q", **on_hosts("odd")).stderr)
    assert "odd got 1 task wrong" in warning


def test_a_distrusted_host_gets_no_work_beside_a_trusted_one():
    run(*UNPUBLISHED, *J, **on_hosts("bad", **fault("wrong:all")))
    cluster = on_hosts("bad", "good", **fault("wrong:0"))
    result = run_json(*UNPUBLISHED, *J, "--distrust", "bad", ranks=2, **cluster)
    assert (int(result["solutions"]), result["workers"][0]["tasks"]) == (UNPUBLISHED_SOLUTIONS, 0)


def test_distrust_stays_in_the_advice_until_it_is_recorded():
    arguments = [18, "-k", 7, "--shard", "0/10000", *J]
    host = run_json(*arguments)["workers"][0]["host"]
    done = run(*arguments, "--distrust", host, "--time-limit", "0.000001s", status=STOPPED)
    assert "--distrust" in messages(done.stderr)[-1]


def test_audits_add_up():
    tasks = run_json(14, *J)["tasks"]
    auditor = {} if len(kernels()) > 1 else on_hosts("another")
    first = run_json("audit", "j", "--fraction", 0.75, **auditor)["tasks_audited"]
    assert run_json(*AUDIT_ALL, **auditor)["tasks_audited"] == tasks - first
    assert len(audited("j")) == tasks


def test_wrong_symmetric_counts_are_not_recorded():
    run(10, *J)
    run(10, *J, "--unique", status=CHECK_FAILED, **fault("wrong:all"))
    assert count(10, *J, "--unique") == 92


def test_a_journal_with_no_finished_task_cannot_pass_an_audit():
    run(8, "--shard", "1000/1001", *J)
    assert "no finished task" in refusal("audit", "j")


def test_an_answer_repeated_by_one_host_and_kernel_checks_nothing():
    tasks = run_json(12, *J, "--kernel", "portable", **on_hosts("node1"))["tasks"]
    run("audit", "j", "--fraction", 0.5, "--kernel", "portable", **on_hosts("node1"))
    assert run_json("status", "j")["tasks_checked"] == 0
    assert run_json(*AUDIT_ALL, "--kernel", "portable", **on_hosts("node2"))["tasks_audited"] == tasks
    assert run_json("status", "j")["tasks_checked"] == tasks


def test_an_audit_lists_its_tasks():
    run(12, *J)
    done = run("audit", "j", "--fraction", 0.01, "--json")
    drawn = json.loads(done.stdout)["tasks_drawn"]
    assert drawn == sorted(audited("j")) and ", ".join(map(str, drawn)) in done.stderr


@pytest.mark.parametrize("kernel", ["auto", "portable"])
def test_the_same_command_finishes_a_stopped_audit(kernel):
    run(14, *J, "--kernel", "portable")
    arguments = ["audit", "j", "--fraction", 0.5, "--kernel", kernel]
    with Job(*arguments, "--json", **lasting(600, 14)) as job:
        job.wait_for(lambda: audited("j"))
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        first = json.loads(job.stdout)
    second = run_json(*arguments)
    assert second["tasks_drawn"] == first["tasks_drawn"] == sorted(audited("j"))
    assert journals.solved(second) == second["tasks_audited"] - first["tasks_audited"] > 0
    third = run_json(*arguments)
    assert third["seed"] != first["seed"] and journals.solved(third) == third["tasks_audited"] > 0


def test_an_audit_can_write_to_another_folder():
    run(*UNPUBLISHED, *J, **fault("wrong-once:0:5"))
    before = journals.contents("j")
    for _ in range(2):
        run(*AUDIT_ALL, "--journal", "mine", status=CHECK_FAILED)
    assert journals.contents("j") == before
    assert run_json("merge", "j", "mine", status=CHECK_FAILED)["tasks_disputed"] == 1


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_an_audit_of_a_read_only_journal():
    run(10, *J)
    os.chmod("j", 0o555)
    assert "--journal DIR" in refusal("audit", "j", status=3)
    run("audit", "j", "--journal", "mine")


def symmetric_lines():
    bodies = (body for path in journals.files("j") for body in journals.bodies(path))
    return [body for body in bodies if body.startswith("symmetric")][::2]


def test_distrust_reaches_the_symmetric_counts():
    run(10, *J, **on_hosts("node1"))
    run(10, *J, "--unique", **on_hosts("node2"))
    run(10, *J, "--unique", "--distrust", "node1", **on_hosts("node3"))
    assert len(symmetric_lines()) == 1
    assert count(10, *J, "--unique", "--distrust", "node2", **on_hosts("node3")) == 92
    assert len(symmetric_lines()) == 2


def test_an_audit_reaches_the_symmetric_counts():
    run(12, *J, "--unique")
    shutil.copytree("j", "sound")
    assert run_json("audit", "sound")["symmetric_disputed"] is False
    journals.edit("j", lambda body: body.replace("symmetric 80 ", "symmetric 88 "))
    assert count("merge", "j", "--unique") == 1787
    assert "symmetric counts differ" in run("audit", "j", status=CHECK_FAILED).stdout
    assert count(12, *J, "--unique") == 1787
