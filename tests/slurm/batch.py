"""Submits jobs to the sandbox's Slurm, and watches them."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from harness import BUILD, ENVIRONMENT, PROGRAM, TIMEOUT, TOP, run

SANDBOX = TOP / "tests/slurm/sandbox"
JOB = TOP / "slurm/nqueens.job"
FAULTY = BUILD / "nqueens-mpi-faulty"
NODES, CPUS = 2, 8
ENDED = {"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "PREEMPTED", "NODE_FAIL"}

# The scripts have to work without what the other tests set, such as leave to oversubscribe.
PLAIN_ENVIRONMENT = {
    name: value
    for name, value in ENVIRONMENT.items()
    if not name.startswith(("NQUEENS_", "SLURM_", "SBATCH_", "OMPI_MCA_", "PRTE_MCA_"))
}


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.15)
    return value


def with_fault(fault):
    return {"NQUEENS_PROGRAM": str(FAULTY), "NQUEENS_FAULT": fault}


def executable(name, text):
    path = Path(name).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)
    return path


def in_place_of(command, text):
    """The environment in which that script stands in for the command, which it can call as $real."""
    path = executable(f"bin/{command}", f"real={shutil.which(command)}\n{text}")
    return {"PATH": f"{path.parent}:{os.environ['PATH']}"}


def journal_status(journal):
    """Empty until the journal has begun."""
    return json.loads(run("status", journal, "--json", status=None).stdout or "{}")


class Slurm:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *words, env=None, check=True):
        done = subprocess.run(
            [SANDBOX, self.folder, "run", *map(str, words)],
            env={**PLAIN_ENVIRONMENT, "NQUEENS_PROGRAM": str(PROGRAM), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def submit(self, *arguments, sbatch="-n 2", script=JOB, env=None):
        done = self.run("sbatch", *sbatch.split(), script, *arguments, env=env)
        return Job(self, done.stdout.split()[-1])

    def clear(self):
        self.run("scancel", "--user=root", check=False)
        wait_for(lambda: not self.run("squeue", "--noheader").stdout)


class Job:
    def __init__(self, slurm, number):
        self.slurm, self.id = slurm, number
        self.journal = f"nqueens-{number}.journal"
        self.result_file = Path(f"nqueens-{number}.json")
        self.log_file = Path(f"slurm-{number}.out")

    def fact(self, name):
        words = self.slurm.run("scontrol", "show", "job", self.id).stdout.split()
        return next(word.partition("=")[2] for word in words if word.startswith(f"{name}="))

    @property
    def log(self):
        return self.log_file.read_text() if self.log_file.exists() else ""

    @property
    def result(self):
        return json.loads(self.result_file.read_text())

    @property
    def restarts(self):
        return int(self.fact("Restarts"))

    def has_ended(self):
        return self.fact("JobState") in ENDED

    def ends(self, status=0):
        """Waits for the end, and checks the script's exit status."""
        wait_for(self.has_ended)
        outcome = self.fact("JobState"), self.fact("ExitCode")
        assert outcome == ("FAILED" if status else "COMPLETED", f"{status}:0"), self.log
        return self

    def wait_until(self, condition):
        wait_for(lambda: condition() or self.has_ended())
        assert condition(), self.log

    def wait_for_progress(self, start):
        """Waits until that start of the journal has saved tasks of its own."""
        self.wait_until(lambda: journal_status(self.journal).get("starts") == start)
        before = journal_status(self.journal)["tasks_done"]
        self.wait_until(lambda: journal_status(self.journal)["tasks_done"] > before)

    def warn(self):
        """Sends what Slurm sends before the time limit."""
        self.slurm.run("scancel", "--batch", "--signal=USR1", self.id)

    def resume_command(self):
        return self.log.rpartition("to resume: ")[2].splitlines()[0]

    def resume(self):
        done = self.slurm.run("bash", "-c", self.resume_command())
        return Job(self.slurm, done.stdout.split()[-1])

    def successor(self):
        """The job that this one has submitted in its place. It shares the log."""
        wait_for(self.has_ended)
        found = re.search(rf"job (\d+) goes on in place of job {self.id}\b", self.log)
        assert found, self.log
        job = Job(self.slurm, found[1])
        job.log_file, job.journal = self.log_file, self.journal
        return job
