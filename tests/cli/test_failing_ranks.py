"""Ranks that are slow, frozen, dead or wrong."""

import json
import os
import re
import signal
import socket
from pathlib import Path

import journals
import pytest
from harness import messages, run, run_json
from hosts import on_hosts
from jobs import Job
from kit import (
    CHECK_FAILED,
    FAULTY,
    METHODS,
    SOLUTIONS,
    STOPPED,
    SYSTEM,
    count,
    fault,
    full,
    lasting,
    refusal,
    version_line,
)

ENDLESS = [22, "-k", 8]


def named(rank):
    return f"rank {rank} on {socket.gethostname()}"


@pytest.mark.parametrize(
    "how", ["--method prefix", full("--method halves"), full("--schedule block")]
)
def test_a_frozen_worker_is_named_and_the_count_is_right(how):
    arguments = [14, *how.split()]
    with Job(*arguments, "--journal", "j", "--json", ranks=3, **lasting(4, *arguments)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGSTOP, rank=1)
        job.finish()
        result = json.loads(job.stdout.splitlines()[0])
        assert named(1) in job.stderr and named(2) not in job.stderr
    assert int(result["solutions"]) == count("merge", "j") == SOLUTIONS[14]


@pytest.mark.full
def test_a_frozen_worker_does_not_hold_back_the_result_file():
    run(14, "-o", "result", ranks=2, **fault("hang:1"))
    with open("result") as result:
        assert int(result.read()) == SOLUTIONS[14]


@pytest.mark.full
def test_a_frozen_worker_does_not_hold_back_a_stop():
    with Job(*ENDLESS, ranks=3, **fault("hang:2")) as job:
        job.wait_for_hang(2)
        job.signal(signal.SIGUSR1, rank=0)
        job.finish(STOPPED)
        assert named(2) in job.stderr


@pytest.mark.full
def test_a_list_with_a_frozen_worker_ends():
    with Job("list", 20, "-o", "/dev/null", ranks=2) as job:
        job.wait_for_work(1, seconds=1)
        job.signal(signal.SIGSTOP, rank=1)
        job.finish(STOPPED)
        assert named(1) in job.stderr


def test_the_tasks_of_a_slow_worker_go_to_another():
    result = run_json(12, ranks=2, **fault("delay:1:3600000"))
    assert int(result["solutions"]) == SOLUTIONS[12]
    assert [worker["tasks"] for worker in result["workers"]] == [result["tasks"], 0]


def freeze_until_another_has_its_tasks(job):
    job.wait_for_work(1, seconds=1)
    job.signal(signal.SIGSTOP, rank=1)
    job.wait_for(lambda: named(1) in job.stderr)
    job.wait_for_work(0, seconds=1)
    job.signal(signal.SIGCONT, rank=1)


def test_second_answers_that_differ_fail_the_run():
    with Job(*ENDLESS, "-q", ranks=2, **fault("wrong:1")) as job:
        freeze_until_another_has_its_tasks(job)
        job.finish(CHECK_FAILED)
        assert job.stdout == ""
        assert re.search(rf"task \d+ .*{re.escape(socket.gethostname())}", job.stderr)


@pytest.mark.full
def test_second_answers_are_not_added():
    with Job(*ENDLESS, "--journal", "j", "--json", ranks=2) as job:
        freeze_until_another_has_its_tasks(job)
        job.wait_for(lambda: len(journals.answers("j")) > len(journals.tasks("j")))
        job.signal(signal.SIGUSR1, rank=0)
        job.finish(STOPPED)
        result = json.loads(job.stdout)
    subtotals = dict(answer[:2] for answer in journals.answers("j"))
    assert int(result["subtotal"]) == sum(subtotals.values())
    assert not any(worker["lost"] for worker in result["workers"])


@pytest.mark.parametrize("rank", [2, full(0)])
def test_a_killed_rank_ends_the_job_and_the_journal_resumes(rank):
    with Job(14, "--journal", "j", ranks=3, **lasting(60, 14)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGKILL, rank=rank)
        job.finish(None)
        assert job.process.returncode != 0 and not re.search(r"^\d+$", job.stdout, re.M)
    assert count(14, "--journal", "j") == SOLUTIONS[14]


def recovery():
    """The settings under which this launcher keeps a job going when a rank dies."""
    library = version_line("MPI library")
    if not library.startswith("Open MPI"):
        pytest.skip("only Open MPI's launcher can outlive a rank")
    return ["--enable-recovery"] if library.startswith("Open MPI v4") else ["--with-ft", "ulfm"]


@pytest.mark.full
@pytest.mark.parametrize("rank", [1, 0])
def test_a_count_outlives_a_worker_but_not_rank_0_where_the_launcher_lets_it(rank):
    env = {**lasting(9, 12)["env"], "NQUEENS_HANG_SECONDS": "5"}
    words = [*recovery(), FAULTY, 12, "--journal", "j", "-o", "result"]  # the launcher's come first
    with Job(*words[1:], ranks=3, program=words[0], env=env) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGKILL, rank=rank)
        job.finish(0 if rank else None)
        assert named(rank) in job.stderr
    if rank:
        assert int(Path("result").read_text()) == SOLUTIONS[12]
    else:
        assert not Path("result").exists()


@pytest.mark.parametrize("method", METHODS)
def test_a_count_that_differs_from_the_published_one_is_withheld(method):
    arguments, wrong = [12, "--method", method], fault("wrong-once:0:9")
    message = refusal(*arguments, "-o", "result", status=CHECK_FAILED, **wrong)
    assert "14201" in message and "14200" in message and not os.listdir()
    result = run_json(*arguments, "--journal", "j", status=CHECK_FAILED, **wrong)
    assert result["solutions"] is None and result["complete"] is False
    for again in [[12, "--journal", "j"], ["merge", "j"]]:
        done = run(*again, status=CHECK_FAILED)
        assert done.stdout == "" and "published" in messages(done.stderr)[-1]
    assert run_json("status", "j", status=CHECK_FAILED)["solutions"] is None


def test_thirds_that_leave_a_remainder_are_a_failed_check():
    run(8, "--method", "halves", "--journal", "j")
    journals.edit(
        "j", lambda body: re.sub(r"^done 0,(\d+)", lambda m: f"done 0,{int(m[1]) + 1}", body)
    )
    assert run("merge", "j", status=CHECK_FAILED).stdout == ""


@pytest.mark.parametrize("ranks, rank", [(1, 0), (3, 2)])
def test_a_failed_self_check_ends_the_count_and_gives_no_answer(ranks, rank):
    how = [12, "-k", 2, "--no-symmetry", "--schedule", "cyclic", "--journal", "j"]
    message = refusal(*how, "--json", status=CHECK_FAILED, ranks=ranks, **fault("self-check:all:3"))
    task = re.search(r"task (\d+) failed on rank \d+ on (\S+): an injected", message)
    assert task[2] == socket.gethostname()
    assert int(task[1]) not in journals.tasks("j")
    message = refusal(*how[:-2], status=CHECK_FAILED, ranks=ranks, **fault(f"self-check:{rank}"))
    assert named(rank) in message
    assert count(*how, ranks=2, **on_hosts("second", "third")) == SOLUTIONS[12]


@pytest.mark.parametrize("command", ["12", "list 8", "solve 8 --queen b4", "estimate 12", "scale 8"])
def test_a_solver_without_memory_ends_the_command(command):
    done = run(*command.split(), status=SYSTEM, **fault("no-memory:0"))
    assert done.stdout == "" and messages(done.stderr)[-1].endswith(f"{named(0)}: out of memory")
