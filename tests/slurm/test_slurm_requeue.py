"""How nqueens.job stops, and when it runs again."""

import json
import shlex
import time
from pathlib import Path

import pytest
from batch import FAULTY, journal_status, wait_for, with_fault
from harness import run

SIZE, COUNT = 12, "14200"
ENDLESS = "delay:all:1000000000"


def set_fault(fault):
    Path("fault").write_text(fault)


def submit_slow(slurm, *options, **settings):
    return submit_slow_command(slurm, SIZE, "-k", 6, *options, **settings)


def submit_slow_command(slurm, *words, fault="delay:all:300", sbatch="-N 2 -n 4", env=None):
    """Each start takes the fault that is set then. With the first, the count takes minutes."""
    set_fault(fault)
    program = Path("slow").resolve()
    program.write_text(
        "#!/bin/bash\n"
        'echo $$ >"pid-${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-none}}"\n'
        f'NQUEENS_FAULT=$(<fault) exec {shlex.quote(str(FAULTY))} "$@"\n'
    )
    program.chmod(0o755)
    env = {"NQUEENS_PROGRAM": str(program), **(env or {})}
    return slurm.submit(*words, sbatch=sbatch, env=env)


def assert_finishes(job, restarts):
    assert job.ends().result["solutions"] == COUNT
    assert COUNT in job.log.splitlines()
    assert job.restarts == restarts
    assert job.log.count(f" of job {job.id},") == restarts + 1


@pytest.mark.every_mpi
def test_interrupted_by_the_warning_and_by_a_killed_worker(slurm):
    """The user's filters for squeue must not hide the job from its script."""
    job = submit_slow(slurm, env={"SQUEUE_PARTITION": "urgent", "SQUEUE_USERS": "nobody"})
    job.wait_for_progress(start=1)
    job.warn()
    job.wait_for_progress(start=2)
    assert "stopped by SIGUSR1" in job.log and not job.result_file.exists()
    set_fault("")
    slurm.run("bash", "-c", "kill -KILL $(<pid-3)")
    assert_finishes(job, restarts=2)


def test_no_progress_ends_the_requeueing(slurm):
    job = submit_slow(slurm, fault=ENDLESS, sbatch="-n 2")
    job.wait_until(lambda: journal_status(job.journal))
    job.warn()
    assert "no progress" in job.ends(75).log
    assert job.restarts == 0 and not job.result_file.exists()


@pytest.mark.full
def test_a_frozen_rank_0_is_requeued(slurm):
    job = submit_slow(slurm, env={"NQUEENS_HANG_SECONDS": "8"})
    job.wait_for_progress(start=1)
    set_fault("")
    slurm.run("bash", "-c", "kill -STOP $(<pid-0)")
    assert_finishes(job, restarts=1)
    assert "rank 0 on node1 has been silent" in job.log


@pytest.mark.full
def test_a_suspended_job_is_not_taken_for_a_hung_one(slurm):
    job = submit_slow(slurm, env={"NQUEENS_HANG_SECONDS": "8"})
    job.wait_for_progress(start=1)
    slurm.run("scontrol", "suspend", job.id)
    time.sleep(15)
    slurm.run("scontrol", "resume", job.id)
    for _ in range(3):
        job.wait_for_progress(start=1)
    assert "silent" not in job.log and job.restarts == 0


@pytest.mark.full
def test_a_hang_before_any_progress_gets_one_more_try(slurm):
    program = Path("freezes").resolve()
    program.write_text(
        "#!/bin/sh\n"
        '[ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" != 1 ] || kill -STOP $$\n'
        f'exec {shlex.quote(str(FAULTY))} "$@"\n'
    )
    program.chmod(0o755)
    env = {"NQUEENS_PROGRAM": str(program), "NQUEENS_HANG_SECONDS": "1"}
    job = slurm.submit(8, env=env).ends(75)
    assert job.restarts == 1 and job.log.count("for the other ranks to start") == 2
    assert not list(Path().glob("*.state"))


@pytest.mark.full
@pytest.mark.every_mpi
def test_a_rank_that_is_killed_before_any_progress_gets_one_more_try(slurm):
    """MPICH's launcher then ends with 9, and Open MPI's with 137."""
    job = submit_slow(slurm, fault=ENDLESS)
    job.wait_until(lambda: journal_status(job.journal))
    set_fault("")
    slurm.run("bash", "-c", "kill -KILL $(<pid-3)")
    assert_finishes(job, restarts=1)


@pytest.mark.full
@pytest.mark.every_mpi
@pytest.mark.parametrize("rank, signal", [(3, "KILL"), (0, "KILL"), (2, "STOP")])
def test_a_job_outlives_a_rank_where_the_launcher_lets_it(slurm, rank, signal):
    """An abort then ends no other rank. A job that loses rank 0 needs a second start."""
    library = run("--version").stdout
    if "Open MPI" not in library:
        pytest.skip("only Open MPI's launcher can outlive a rank")
    launcher = "mpiexec --enable-recovery" if "MPI v4" in library else "mpiexec --with-ft ulfm"
    env = {"NQUEENS_LAUNCHER": launcher, "NQUEENS_HANG_SECONDS": "8"}
    job = submit_slow_command(slurm, SIZE, "-k", 4, fault="delay:all:50", env=env)
    job.wait_until(lambda: journal_status(job.journal).get("tasks_done"))
    set_fault("")
    slurm.run("bash", "-c", f"kill -{signal} $(<pid-{rank})")
    assert_finishes(job, restarts=0 if rank else 1)
    assert f"rank {rank} on node" in job.log


@pytest.mark.full
def test_a_count_that_lost_a_worker_under_srun_is_completed(slurm):
    env = {"NQUEENS_LAUNCHER": "srun --mpi=pmix", **with_fault("hang:3")}
    job = slurm.submit(14, sbatch="-N 2 -n 4", env=env).ends()
    assert job.result["solutions"] == "365596" and job.restarts == 0


@pytest.mark.full
def test_the_programs_time_limit_bounds_each_start(slurm):
    job = submit_slow(slurm, "--time-limit", "10s", sbatch="-n 2")
    job.wait_for_progress(start=1)
    set_fault(ENDLESS)
    assert "no progress" in job.ends(75).log
    assert job.restarts == 1 and job.log.count("stopped by the time limit") == 2


def test_scancel_is_final_and_the_count_resumes(slurm):
    job = submit_slow(slurm)
    job.wait_for_progress(start=1)
    slurm.run("scancel", job.id)
    wait_for(job.has_ended)
    assert (job.fact("JobState"), job.restarts) == ("CANCELLED", 0)
    assert job.resume().ends().result["solutions"] == COUNT
    assert journal_status(job.journal)["starts"] == 2


@pytest.mark.full
def test_no_requeue_makes_one_start(slurm):
    job = submit_slow(slurm, sbatch="-n 2 --no-requeue")
    job.wait_for_progress(start=1)
    job.warn()
    assert job.ends(75).restarts == 0
    assert not slurm.run("squeue", "--noheader", "--states=PENDING,RUNNING").stdout


@pytest.mark.full
@pytest.mark.parametrize("partition", ["cancel", "requeue", "grace"])
def test_preemption(slurm, partition):
    job = submit_slow(slurm, sbatch=f"-N 2 -n 4 -p {partition}")
    job.wait_for_progress(start=1)
    set_fault("")
    slurm.run("sbatch", "-N2", "--exclusive", "-p", "urgent", "--wrap=true")
    assert_finishes(job, restarts=1)


@pytest.mark.full
def test_scancel_is_final_after_a_preemption(slurm):
    job = submit_slow(slurm, sbatch="-N 2 -n 4 -p cancel")
    job.wait_for_progress(start=1)
    slurm.run("sbatch", "-N2", "--exclusive", "-p", "urgent", "--wrap=true")
    job.wait_for_progress(start=2)
    slurm.run("scancel", job.id)
    wait_for(job.has_ended)
    assert (job.fact("JobState"), job.restarts) == ("CANCELLED", 1)


@pytest.mark.full
def test_slurms_own_warning_comes_in_every_start(slurm):
    job = submit_slow(slurm, sbatch="-n 2 --time=1")
    job.wait_for_progress(start=2)
    set_fault("")
    assert_finishes(job, restarts=2)
    assert job.log.count("stopped by SIGUSR1") == 2 and "TIME LIMIT" not in job.log


@pytest.mark.full
def test_a_time_limit_that_comes_without_warning(slurm):
    job = submit_slow(slurm, sbatch="-n 2 --time=1 --signal=B:CONT@1")
    job.wait_for_progress(start=1)
    set_fault("")
    assert_finishes(job, restarts=1)
    assert "TIME LIMIT" in job.log


@pytest.mark.full
def test_the_warning_reaches_ranks_under_srun(slurm):
    job = submit_slow(slurm, env={"NQUEENS_LAUNCHER": "srun --mpi=pmix"})
    job.wait_for_progress(start=1)
    set_fault("")
    job.warn()
    assert_finishes(job, restarts=1)
    assert "stopped by SIGUSR1" in job.log


@pytest.mark.full
def test_a_failed_node(slurm):
    job = submit_slow(slurm)
    job.wait_for_progress(start=1)
    set_fault("")
    slurm.run("scontrol", "update", "NodeName=node2", "State=DOWN", "Reason=test")
    # The node may have come back by itself.
    slurm.run("scontrol", "update", "NodeName=node2", "State=RESUME", check=False)
    assert_finishes(job, restarts=1)


def interrupt_once(job, journal):
    """Warns the job once it has added to the journal, and lets its next start run at full speed."""

    def hosts():
        return {host["host"] for host in journal_status(journal).get("hosts", []) if host["tasks"]}

    job.wait_until(lambda: "node2" in hosts())
    set_fault("")
    job.warn()
    assert job.ends().restarts == 1 and "stopped by SIGUSR1" in job.log
    result = json.loads(Path("result.json").read_text())
    assert result["complete"] is True and not job.result_file.exists()
    return result


AGAIN = ["--fraction", 1, "--json", "-o", "result.json"]


@pytest.mark.full
def test_an_audit_is_requeued_and_goes_on_where_it_was(slurm):
    run(SIZE, "-k", 6, "--journal", "j")
    job = submit_slow_command(slurm, "audit", "j", *AGAIN, sbatch="-w node2 -n 2")
    result = interrupt_once(job, "j")
    assert result["tasks_audited"] == result["tasks_recorded"]
    assert sum(worker["tasks"] for worker in result["workers"]) < result["tasks_audited"]


@pytest.mark.full
def test_a_confirmation_with_a_journal_is_requeued(slurm):
    run(SIZE, "-k", 6, "--journal", "j")
    run("publish", "j", "-o", "record")
    words = ["confirm", "record", "--journal", "again", *AGAIN]
    job = submit_slow_command(slurm, *words, sbatch="-w node2 -n 2")
    assert interrupt_once(job, "again")["confirmed"] is True


@pytest.mark.full
def test_an_audit_into_another_folder_is_requeued(slurm):
    run(SIZE, "-k", 6, "--journal", "j")
    words = ["audit", "j", "--journal", "audits", *AGAIN]
    job = submit_slow_command(slurm, *words, sbatch="-w node2 -n 2")
    result = interrupt_once(job, "audits")
    assert result["tasks_audited"] == result["tasks_recorded"]
