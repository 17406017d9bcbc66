"""What an audit takes, and how it solves it."""

import json
import math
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
        assert {answer[1] for answer in answers} == {"node1", "node2"}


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

    result = run_json(*problem, *J, **on_hosts("another"))
    assert int(result["solutions"]) == solutions and result["tasks_checked"] == result["tasks"]
    assert count("merge", "j") == solutions
    run(*AUDIT_ALL)


@pytest.mark.parametrize("command", ["audit", "confirm"])
def test_on_another_host_a_second_count_takes_the_mirror_image_and_some_plain_checks(command):
    first = run_json(17, "--method", "colours", *J, **on_hosts("node1"))
    run("publish", "j", "-o", "record")
    for name, fraction, most in [("few", 0.002, 1), ("many", 1, first["tasks"] / 20)]:
        how = ["--fraction", fraction, "--seed", 1, "--journal", name]
        run(command, "j" if command == "audit" else "record", *how, **on_hosts("node2"))
        answers = [answer[3:] for answer in journals.answers(name)]
        plain = [kernel for kernel, route in answers if route == "plain"]
        assert 0 < len(plain) <= most
        assert {answer for answer in answers if answer[1] != "plain"} <= {(first["kernel"], "mirrored")}
        assert all(kernel[:6] != first["kernel"][:6] for kernel in plain) or len(kernels()) == 1


def test_the_shards_of_an_audit_add_up_and_are_done_once():
    tasks = run_json(12, *J, **on_hosts("node1"))["tasks"]
    for solved in (True, False):
        for index in range(3):
            result = run_json(*AUDIT_ALL, "--shard", f"{index}/3", **on_hosts("node2"))
            assert result["tasks_drawn"] == list(range(index, tasks, 3))
            assert journals.solved(result) == solved * len(result["tasks_drawn"])
    assert run_json("status", "j")["twice_on_another_host"] == tasks


def test_a_shard_of_an_audit_that_came_too_early_takes_its_tasks_later():
    run(*UNPUBLISHED, *J, "--shard", "0/2")
    arguments = [*AUDIT_ALL, "--seed", 0, "--shard", "1/2"]
    assert "none to take" in run(*arguments).stdout
    run(*UNPUBLISHED, *J, **fault("wrong-once:0:5"))
    run(*arguments, status=CHECK_FAILED)


def test_a_dispute_fails_only_the_shard_of_the_audit_that_has_it():
    run(*UNPUBLISHED, *J, **fault("wrong-once:0:4"))
    for index, status in [(1, CHECK_FAILED), (0, 0)]:
        assert "disputed" in run(*AUDIT_ALL, "--shard", f"{index}/2", status=status).stderr


def test_an_audit_that_is_outvoted_at_once_fails():
    run(*UNPUBLISHED, *J, **on_hosts("node1"))
    run(*AUDIT_ALL, **on_hosts("node2"))
    liar = on_hosts("node3", **fault("wrong-once:0"))
    assert run_json(*AUDIT_ALL, status=CHECK_FAILED, **liar)["answers_outvoted"] == 1
    assert count("merge", "j") == UNPUBLISHED_SOLUTIONS


def test_audits_add_up():
    tasks = run_json(14, *J)["tasks"]
    auditor = {} if len(kernels()) > 1 else on_hosts("another")
    first = run_json("audit", "j", "--fraction", 0.75, **auditor)["tasks_audited"]
    assert run_json(*AUDIT_ALL, **auditor)["tasks_audited"] == tasks - first
    assert len(audited("j")) == tasks


def test_wrong_symmetric_counts_are_not_recorded_and_make_a_suspect():
    run(10, *J)
    run(10, *J, "--unique", status=CHECK_FAILED, **fault("wrong:all"))
    assert "a suspect" in refusal("merge", "j", "-q", status=CHECK_FAILED)
    assert count(10, *J, "--unique", **on_hosts("another")) == 92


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
    assert [path.name for path in journals.files("j")] == [*before]
    assert run_json("merge", "j", "mine", status=CHECK_FAILED)["tasks_disputed"] == 1


def test_an_audit_reaches_the_symmetric_counts():
    run(12, *J, "--unique")
    shutil.copytree("j", "sound")
    assert run_json("audit", "sound")["symmetric_disputed"] is False
    journals.edit("j", lambda body: body.replace("symmetric 80 ", "symmetric 88 "))
    assert count("merge", "j", "--unique") == 1787
    assert "symmetric counts differ" in run("audit", "j", status=CHECK_FAILED).stdout
    assert count(12, *J, "--unique") == 1787
