"""Starts the real program, alone or under a real launcher."""

import json
import os
import subprocess
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("NQUEENS_BUILD", TOP / "build")).resolve()
PROGRAM = Path(os.environ.get("NQUEENS_PROGRAM", BUILD / "nqueens-mpi")).resolve()
MPIRUN = os.environ.get("NQUEENS_MPIRUN", "mpirun")
SHARED = Path(os.environ.get("NQUEENS_SHARED", TOP.parent / "shared")).resolve()
FULL = bool(os.environ.get("NQUEENS_FULL"))

# Only a guard against hangs: no test depends on speed.
TIMEOUT = 300

ENVIRONMENT = {
    **os.environ,
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_mapby": ":oversubscribe",
}


def command(*arguments, ranks=None, program=PROGRAM):
    """The words that start the program; with no launcher unless ranks are given."""
    launcher = [MPIRUN, "-np", str(ranks)] if ranks else []
    return [*launcher, str(program), *map(str, arguments)]


def run(*arguments, ranks=None, status=0, program=PROGRAM, env=None, **options):
    """Runs to the end and checks the exit status, unless that is None."""
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    if "input" not in options:
        defaults["stdin"] = subprocess.DEVNULL
    done = subprocess.run(
        command(*arguments, ranks=ranks, program=program),
        env={**ENVIRONMENT, **(env or {})},
        timeout=TIMEOUT,
        **{**defaults, **options},
    )
    assert status is None or done.returncode == status, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def messages(stderr):
    """The program's own messages, without the summary and whatever the launcher adds."""
    return [line for line in stderr.splitlines() if line.startswith("nqueens-mpi: ")]


def shared_data(name):
    path = SHARED / "data" / name
    if not path.exists():
        pytest.skip(f"{path} is missing")
    return path


def oeis(name):
    """The rows of a published table, as tuples of numbers."""
    lines = shared_data(f"oeis/{name}.txt").read_text().splitlines()
    return [tuple(map(int, line.split())) for line in lines if not line.startswith("#")]
