"""Where a job cannot be requeued, another goes on in its place."""

import json
from pathlib import Path

import pytest
from batch import Job, in_place_of, with_fault
from test_slurm_requeue import COUNT, assert_finishes, set_fault, submit_slow
from test_slurm_shards import FOLDER, TOTAL, submit


def with_scontrol(first_line):
    return in_place_of("scontrol", f'{first_line}\nexec "$real" "$@"')


def warn_after_progress(job):
    job.wait_for_progress(start=1)
    set_fault("")
    job.warn()


def waiting_for(job):
    words = ["--parsable", f"--dependency=afterok:{job.id}", f"--wrap=test -s {job.result_file}"]
    return Job(job.slurm, job.slurm.run("sbatch", *words).stdout.strip())


def assert_successor_finishes(job):
    successor = job.successor().ends()
    assert successor.result["solutions"] == job.result["solutions"] == COUNT
    assert COUNT in job.log.splitlines() and job.restarts == 0
    assert not Path(f"nqueens-{successor.id}.journal").exists()


def test_a_site_that_forbids_requeueing(slurm):
    job = submit_slow(slurm, sbatch="-n 2 -p once --mail-type=ALL --mail-user=me@example.org")
    dependent = waiting_for(job)
    warn_after_progress(job)
    assert_successor_finishes(job)
    assert job.successor().fact("MailType") == job.fact("MailType")
    assert job.successor().fact("MailUser") == "me@example.org"
    dependent.ends()


@pytest.mark.full
def test_the_users_no_requeue_holds_at_such_a_site_too(slurm):
    """The sandbox has no accounting database to keep the command line."""
    env = in_place_of("sacct", "echo sbatch --no-requeue nqueens.job")
    job = submit_slow(slurm, sbatch="-n 2 -p once --no-requeue", env=env)
    warn_after_progress(job)
    assert "goes on" not in job.ends(75).log


@pytest.mark.full
def test_a_requeue_that_fails_once_is_tried_again(slurm):
    job = submit_slow(slurm, env=with_scontrol("[[ $1 == requeue ]] && mkdir failed && exit 1"))
    warn_after_progress(job)
    assert_finishes(job, restarts=1)


@pytest.mark.full
def test_a_requeue_that_always_fails(slurm):
    job = submit_slow(slurm, env=with_scontrol("[[ $1 == requeue ]] && exit 1"))
    warn_after_progress(job)
    assert_successor_finishes(job)


@pytest.mark.full
def test_a_new_slurm_gets_a_fresh_job_after_a_grace_time(slurm):
    env = with_scontrol("[[ $1 == --version ]] && echo slurm 24.05.0 && exit")
    job = submit_slow(slurm, sbatch="-N 2 -n 4 -p grace", env=env)
    dependent = waiting_for(job)
    job.wait_for_progress(start=1)
    set_fault("")
    slurm.run("sbatch", "-N2", "--exclusive", "-p", "urgent", "--wrap=true")
    assert_successor_finishes(job)
    dependent.ends()


@pytest.mark.full
def test_the_merge_waits_for_the_successors_of_shards(slurm):
    slow = with_fault("delay:all:1000")
    array, merge = submit(slurm, 2, 8, "-k", 4, sbatch=["-p", "once"], env=slow)
    shards = [Job(slurm, f"{array}_{index}") for index in (0, 1)]
    for index, shard in enumerate(shards):
        shard.journal = FOLDER / f"shard-{index}-of-2.journal"
        shard.log_file = shard.journal.with_suffix(".log")
        shard.wait_for_progress(start=1)
        shard.warn()
    merge.ends()
    assert json.loads(TOTAL.read_text())["solutions"] == "92"
    for shard in shards:
        shard.successor().ends()
