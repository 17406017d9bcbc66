"""MPI starts if, and only if, something launched the program."""

import re
import resource
from pathlib import Path

import pytest
from harness import PROGRAM, run, run_json
from jobs import Job, cpu_seconds
from kit import USAGE, count, refusal

SRUN = {"SLURM_JOB_ID": "1", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"}

# The dynamic linker binds a function at its first call, and can log that.
TRACE = {"LD_DEBUG": "bindings"}
BINDING = r"nqueens-mpi \[0\] to .*`{}'"


def starts_mpi(*arguments, env=None):
    """MPI need not get far, since there is no launcher behind a made-up variable."""
    trace = run("--version", env=TRACE).stderr
    if "`MPI_Get_library_version'" not in trace or re.search(BINDING.format("MPI_Abort"), trace):
        pytest.skip("this program does not bind its functions lazily")
    with Job(8, *arguments, env={**TRACE, **(env or {})}) as job:

        def has_started():
            return bool(re.search(BINDING.format("P?MPI_Init_thread"), job.stderr))

        job.wait_for(lambda: not job.is_running() or has_started())
        return has_started()


def test_no_launcher_means_no_mpi():
    assert not starts_mpi()
    assert run_json(8)["ranks"] == 1


def test_mpi_can_be_forced():
    assert starts_mpi("--mpi")
    assert count(8, "--mpi") == 92


@pytest.mark.parametrize(
    "variable",
    ["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID", "ALPS_APP_PE", "PALS_RANKID"],
)
def test_a_rank_variable_means_a_launcher(variable):
    assert starts_mpi(env={variable: "0"})


def test_an_allocation_alone_is_no_launcher():
    assert not starts_mpi(env={"SLURM_JOB_ID": "1", "SLURM_NTASKS": "4"})


def test_copies_from_bare_srun_are_told_what_to_use():
    message = refusal(8, env=SRUN)
    assert "mpirun" in message and "--mpi=" in message


def test_the_other_copies_from_bare_srun_are_silent():
    done = run(8, env={**SRUN, "SLURM_PROCID": "1"}, status=USAGE)
    assert done.stdout == done.stderr == ""


def test_one_copy_from_srun_runs():
    assert count(8, env={**SRUN, "SLURM_STEP_NUM_TASKS": "1"}) == 92


def test_waiting_ranks_sleep():
    """One endless task for two ranks: a rank that spun would use as much CPU time as the other."""
    with Job(24, "-k", 0, "--no-symmetry", ranks=2) as job:
        pids = [job.pid_of(0), job.pid_of(1)]
        job.wait_for(lambda: max(map(cpu_seconds, pids)) >= 0.5)
        before = {pid: cpu_seconds(pid) for pid in pids}
        job.wait_for(lambda: any(cpu_seconds(pid) >= before[pid] + 1 for pid in pids))
        assert min(cpu_seconds(pid) - before[pid] for pid in pids) < 0.5


def test_copies_started_by_another_mpis_launcher_are_refused():
    assert "separate copies" in refusal(8, env={"PMI_RANK": "0", "PMI_SIZE": "4", "PMI_ID": "0"})


def test_a_rank_of_another_job_can_call_the_command():
    """The shell stands for that rank, and the command's MPI_Init would take its place."""
    call = ["-c", '"$0" 8 --no-mpi -q && "$0" --no-mpi 6 -q', PROGRAM]
    assert sorted(run(*call, program="sh", ranks=2).stdout.split()) == ["4", "4", "92", "92"]


def test_no_mpi_holds_for_a_bad_command_line_too():
    assert "--wrong" in refusal(8, "--wrong", "--no-mpi", env={**SRUN, "PMIX_RANK": "1"})


@pytest.mark.full
def test_rank_0_may_hold_a_socket_for_every_rank():
    if "Open MPI" not in run("--version").stdout:
        pytest.skip("the test knows only how to make Open MPI use TCP")
    env = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "tcp,self", "OMPI_MCA_btl_tcp_if_include": "lo"}
    call = ["-c", 'ulimit -Sn 32 && exec "$0" 10', PROGRAM]
    assert count(*call, program="sh", ranks=24, env=env) == 724


def test_the_limit_of_open_files_is_raised_before_mpi_starts():
    call = ["-c", 'ulimit -Sn 64 && exec "$0" 22 --journal j', PROGRAM]
    with Job(*call, program="sh", ranks=1) as job:
        job.wait_for(Path("j").exists)
        soft, hard = resource.prlimit(job.pid_of(0), resource.RLIMIT_NOFILE)
    assert soft == hard
