"""A job ends by itself when start-up or rank 0 hangs, and only then."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import journals
import pytest
from harness import FULL, PROGRAM, TOP, messages, run
from hosts import on_hosts
from jobs import Job
from kit import FAULTY, SOLUTIONS, STOPPED, USAGE, count, full, lasting, refusal

PATIENCE = 3
IMPATIENT = {"NQUEENS_HANG_SECONDS": str(PATIENCE)}
HOST = socket.gethostname()


def impatient(fault):
    return {"program": FAULTY, "env": {**IMPATIENT, "NQUEENS_FAULT": fault}}


def freezing_at_start(rank):
    script = Path("freezes").resolve()
    script.write_text(
        "#!/bin/sh\n"
        f'[ "${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}" != {rank} ] || kill -STOP $$\n'
        f'exec {shlex.quote(str(PROGRAM))} "$@"\n'
    )
    script.chmod(0o755)
    return script


def last_words(job):
    """The first message of a job that fails with no result. Hydra makes up its own status."""
    job.finish(None)
    assert job.process.returncode and not any(map(str.isdigit, job.stdout.splitlines()))
    return messages(job.stderr)[0]


@pytest.mark.parametrize("rank", [0, 1])
def test_start_up_has_a_deadline(rank):
    env = {"NQUEENS_HANG_SECONDS": "1"}
    with Job(8, ranks=2, program=freezing_at_start(rank), env=env) as job:
        message = last_words(job)
    assert f"rank {1 - rank} on {HOST} has waited" in message and "to start" in message


def test_the_time_limit_holds_during_start_up():
    env = {"NQUEENS_HANG_SECONDS": "40"}
    with Job(8, "--time-limit", "0.1s", ranks=2, program=freezing_at_start(1), env=env) as job:
        message = last_words(job)
    assert "stopped by the time limit" in message and "waited 40" not in message


def test_a_frozen_rank_0_ends_the_job_and_the_journal_resumes():
    options = lasting(600, 14)
    options["env"].update(IMPATIENT)
    with Job(14, "--journal", "j", ranks=3, **options) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGSTOP, rank=0)
        job.finish(STOPPED)
        (message,) = [line for line in messages(job.stderr) if "silent" in line]
    assert f"rank 0 on {HOST} has been silent" in message
    assert count(14, "--journal", "j") == SOLUTIONS[14]


@pytest.mark.full
def test_another_host_notices_when_all_of_rank_0s_freezes():
    with Job(22, "-k", 7, ranks=3, **on_hosts("a", "a", "b", env=IMPATIENT)) as job:
        job.wait_for_work(2, seconds=1.5)
        for rank in 1, 0:
            job.signal(signal.SIGSTOP, rank=rank)
        job.finish(STOPPED)
        assert "rank 0 on a has been silent" in job.stderr and "rank 2 ends" in job.stderr


@pytest.mark.parametrize("ranks", [2, full(1)])
def test_a_save_that_never_ends_is_a_hang(ranks):
    """Opening a named pipe is an ordinary sleep, as the wait for a dead Lustre server can be."""
    with Job(14, "--journal", "j", ranks=ranks, **impatient("delay:all:100")) as job:
        job.wait_for(lambda: journals.tasks("j"))
        (file,) = Path("j").glob("*.nqj")
        os.mkfifo("pipe")
        held = Path(f"/proc/{job.pid_of(0)}/fd")
        job.wait_for(lambda: str(file.resolve()) not in map(os.path.realpath, held.iterdir()))
        os.replace("pipe", file)
        assert "for a save to end" in last_words(job)


def test_only_a_library_that_is_safe_gets_calls_from_a_second_thread():
    """The version comes from a shim, which also names any send of another thread."""
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    shim = Path("shim.so").resolve()
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, TOP / "tests/cli/mpi_shim.c"], check=True)
    versions = {"4.1.6": False, "4.1.7a1": False, "4.1.7": True, "5.0.3": False, "5.0.4": True}
    for version, is_safe in list(versions.items())[: None if FULL else 1]:
        settings = [f"LD_PRELOAD={shim}", f"SHIM_VERSION=Open MPI v{version}, package"]
        settings += ["ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"]
        words = [*settings, PROGRAM, 22, "--time-limit", "3s" if is_safe else "1.5s"]
        done = run(*words, program="env", ranks=2, env=IMPATIENT, status=None)
        assert "stopped by the time limit" in done.stderr
        assert ("second thread" in done.stderr) == is_safe, version


def test_waiting_for_a_reader_or_a_writer_is_no_hang():
    os.mkfifo("boards")
    with (
        Job("list", 12, "-o", "boards", ranks=2, env=IMPATIENT) as listing,
        Job("check", ranks=2, env=IMPATIENT, stdin=subprocess.PIPE) as checking,
        open("boards", "rb") as boards,
    ):
        time.sleep(1.5 * PATIENCE)
        assert boards.read().count(b"\n") == SOLUTIONS[12]
        checking.process.stdin.write(b"1 3 0 2\n")
        checking.process.stdin.close()
        listing.finish()
        checking.finish()


@pytest.mark.full
def test_long_work_outside_the_masters_loop_is_no_hang():
    """Rank 0 checks an endless list by itself."""
    os.mkfifo("boards")
    with (
        Job("list", 20, "-o", "boards"),
        Job("check", "boards", ranks=2, env=IMPATIENT) as job,
    ):
        job.wait_for_work(0, seconds=1)
        time.sleep(1.5 * PATIENCE)
        assert job.is_running() and "silent" not in job.stderr


@pytest.mark.full
def test_a_suspended_job_goes_on():
    options = lasting(4, 12)
    options["env"].update(IMPATIENT)
    with Job(12, "--journal", "j", ranks=2, **options) as job:
        job.wait_for(lambda: journals.tasks("j"))
        for rank in 0, 1:
            job.signal(signal.SIGSTOP, rank=rank)
        time.sleep(1.5 * PATIENCE)
        for rank in 1, 0:
            job.signal(signal.SIGCONT, rank=rank)
            time.sleep(0.2)
        job.finish()
        assert job.stdout == f"{SOLUTIONS[12]}\n"


@pytest.mark.parametrize("setting", ["10m", "0", "nan"])
def test_a_bad_setting_is_refused(setting):
    env = {"NQUEENS_HANG_SECONDS": setting}
    assert "NQUEENS_HANG_SECONDS" in refusal(8, "--mpi", env=env, status=USAGE)


def test_ranks_of_different_builds_are_refused():
    """The other build is this one with another build number."""
    number = run("--version").stdout.partition("\nbuild: ")[2].split()[0]
    other = "9" * len(number)
    Path("other").write_bytes(PROGRAM.read_bytes().replace(number.encode(), other.encode()))
    Path("mixed").write_text(
        "#!/bin/sh\n"
        '[ "${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" != 2 ] || exec ./other "$@"\n'
        f'exec {shlex.quote(str(PROGRAM))} "$@"\n'
    )
    for name in "other", "mixed":
        os.chmod(name, 0o755)
    message = refusal(8, ranks=3, **on_hosts("a", "a", "b", program=Path("mixed").resolve()))
    first, second = message.split(", but ")
    assert "rank 0 on a " in first and number in first
    assert "rank 2 on b " in second and other in second


@pytest.mark.parametrize("never", ["1e12", "inf"])
def test_endless_patience_is_no_hang(never):
    assert count(8, ranks=2, env={"NQUEENS_HANG_SECONDS": never}) == SOLUTIONS[8]
