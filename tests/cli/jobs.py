"""Runs in the background, to be watched, signalled and killed."""

import contextlib
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from harness import ENVIRONMENT, PROGRAM, TIMEOUT, command

SCRATCH_VARIABLES = [
    "TMPDIR",
    "OMPI_MCA_btl_vader_backing_directory",
    "OMPI_MCA_btl_sm_backing_directory",
]


def proc(pid, name):
    """A file of /proc about the process; empty once it is gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def stat(pid):
    """The fields from the state on: the parent is [1], and the start time [19]."""
    return proc(pid, "stat").rpartition(")")[2].split()


def cpu_seconds(pid):
    return sum(map(int, stat(pid)[11:13])) / os.sysconf("SC_CLK_TCK")


def family(ancestor):
    parents = {int(name): stat(name)[1:2] for name in os.listdir("/proc") if name.isdigit()}
    found = [ancestor]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == [str(pid)]]
    return found


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited condition never came"
        time.sleep(0.01)
    return value


class Job:
    """A context that leaves no process behind, and touches none but its launcher's descendants."""

    def __init__(self, *arguments, ranks=None, program=PROGRAM, env=None, **options):
        self.ranks = ranks
        self.files = [tempfile.TemporaryFile("a+b") for _ in range(2)]
        self.start_times = {}
        # Killed ranks leave their session files and shared memory behind.
        self.scratch = tempfile.TemporaryDirectory()
        scratch = dict.fromkeys(SCRATCH_VARIABLES, self.scratch.name)
        streams = {"stdin": subprocess.DEVNULL, "stdout": self.files[0], "stderr": self.files[1]}
        self.process = subprocess.Popen(
            command(*arguments, ranks=ranks, program=program),
            env={**ENVIRONMENT, **scratch, **(env or {})},
            start_new_session=True,
            **{**streams, **options},
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        for file in self.files:
            file.close()
        self.scratch.cleanup()

    def _read(self, file):
        return os.pread(file.fileno(), 1 << 26, 0).decode()

    @property
    def stdout(self):
        return self._read(self.files[0])

    @property
    def stderr(self):
        return self._read(self.files[1])

    def is_running(self):
        return self.process.poll() is None

    def living(self):
        """Processes are remembered, because ranks can outlive their launcher."""
        if self.is_running():
            self.start_times.update({pid: stat(pid)[19:20] for pid in family(self.process.pid)})
        return [
            pid
            for pid, start in self.start_times.items()
            if (now := stat(pid)) and now[19:20] == start and now[0] != "Z"
        ]

    def wait_for(self, condition):
        """The job must not end before the condition holds."""

        def holds():
            running, value = self.is_running(), condition()
            assert value or running, f"the job ended too soon:\n{self.stderr}"
            return value

        return wait_until(holds)

    def pid_of(self, rank):
        if not self.ranks:
            return self.process.pid
        variable = re.compile(rf"(^|\0)(PMI|PMIX|OMPI_COMM_WORLD)_RANK={rank}\0")
        return self.wait_for(
            lambda: [pid for pid in self.living() if variable.search(proc(pid, "environ"))]
        )[0]

    def wait_for_work(self, rank=0, seconds=0.3):
        """Until the rank has used so much more CPU time."""
        pid = self.pid_of(rank)
        enough = cpu_seconds(pid) + seconds
        self.wait_for(lambda: cpu_seconds(pid) >= enough)

    def wait_for_hang(self, rank=0):
        pid = self.pid_of(rank)
        self.wait_for(lambda: stat(pid)[:1] == ["T"])

    def signal(self, number, rank=None):
        """To one rank, or else to the launcher."""
        self.living()
        os.kill(self.process.pid if rank is None else self.pid_of(rank), number)

    def kill(self):
        def none_left():
            pids = self.living()
            for pid in reversed(pids):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return not pids

        wait_until(none_left)
        self.process.wait()

    def finish(self, status=0):
        """Waits for the end, also of the ranks, and checks the status unless that is None."""
        self.living()
        self.process.wait(TIMEOUT)
        assert status is None or self.process.returncode == status, self.stderr
        wait_until(lambda: not self.living())
