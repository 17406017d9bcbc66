"""Configures and makes further builds, each from the unpacked tarball."""

import fcntl
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import ENVIRONMENT, SHARED, TOP

JOBS = f"-j{len(os.sched_getaffinity(0))}"
UNIT_TESTS = sorted(path.stem for path in (TOP / "tests/unit").glob("test_*.c"))
KNOWN = [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596]
KNOWN += [2279184, 14772512, 95815104]

# Only a guard against hangs. The longest command is a whole suite under the sanitizers.
TIMEOUT = 3 * 3600

# scripts/test puts ccache first on PATH. A build with the default flags then takes its objects from
# the build that the script has just made, and so is the quickest of all.
HAS_CCACHE = Path(shutil.which("gcc") or "").resolve().name == "ccache"
QUICKEST_FLAGS = {} if HAS_CCACHE else {"CFLAGS": "-O0"}


@contextmanager
def locked(path):
    """Keeps pytest's other workers out."""
    with open(path, "a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def execute(*words, status=0, environment=ENVIRONMENT, env=None, **options):
    """Runs any command to the end and checks the exit status, unless that is None."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        [str(word) for word in words],
        env={**environment, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIMEOUT,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout[-6000:] + done.stderr[-6000:]
    return done


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def tracked_files():
    require("git")
    if not (TOP / ".git").exists():
        pytest.skip("this is not a git checkout")
    listed = execute("git", "-c", f"safe.directory={TOP}", "ls-files", "-z", cwd=TOP).stdout
    return listed.split("\0")[:-1]


def check_counts(*start, method, kernel, largest):
    """Counts every size up to the largest, and sees that the kernel named did the work."""
    done = execute(*start, f"0..{largest}", "--method", method, "--json")
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [int(result["solutions"]) for result in results] == KNOWN[: largest + 1]
    assert (results[-1]["method"], results[-1]["kernel"]) == (method, kernel)


class Build:
    """A build folder. `env` holds for all that runs, and `settings` for make.

    It lies in the source as build/ lies in the checkout, so that ccache sees the same paths.
    """

    def __init__(self, source, name, env=None):
        self.source = source
        self.folder = source / f"build-{name}"
        self.folder.mkdir(exist_ok=True)
        self.program = self.folder / "nqueens-mpi"
        self.env = {"NQUEENS_SHARED": str(SHARED), "NQUEENS_TESTS": str(TOP / "tests")}
        self.env.update(env or {})
        self.settings = []

    def configure(self, *arguments, **options):
        return execute("../configure", *arguments, cwd=self.folder, env=self.env, **options)

    def make(self, *arguments, **options):
        words = ["make", "-s", JOBS, *self.settings, *arguments]
        return execute(*words, cwd=self.folder, env=self.env, **options)

    def run_unit_test(self, name, emulator=()):
        done = execute(*emulator, self.folder / "tests/unit" / name, env=self.env)
        assert re.search(r"100%: Checks: [1-9]", done.stdout), done.stdout

    def run_command_tests(self, *arguments):
        self.make("all", "test-tools")
        env = {"NQUEENS_BUILD": str(self.folder), "NQUEENS_PROGRAM": str(self.program)}
        env.update(self.env, NQUEENS_FULL="")
        command = [sys.executable, "-m", "pytest", "-q", f"--basetemp={self.folder}/pytest"]
        if importlib.util.find_spec("xdist"):
            command += ["-n", "2", "--dist", "loadfile"]
        print(execute(*command, *arguments, cwd=TOP, env=env).stdout)
