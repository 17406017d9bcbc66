"""What most command tests need beyond the harness."""

import csv
import functools
import io
import itertools
import json
import math
import re
import resource
import shlex

import pytest
from harness import BUILD, messages, run, run_json

CHECK_FAILED, USAGE, SYSTEM, STOPPED = 1, 2, 3, 75

# The counts that tests of other things rest on, so that they run without the published tables.
SOLUTIONS = {8: 92, 9: 352, 10: 724, 11: 2680, 12: 14200, 13: 73712, 14: 365596}

# No published count lets the program notice a wrong total here. Four of the 92 use the corner.
UNPUBLISHED, UNPUBLISHED_SOLUTIONS = [8, "--block", "0,0"], 88

METHODS = ["prefix", "halves", "colours"]
FAULTY = BUILD / "nqueens-mpi-faulty"


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


def matrix(*axes, quick):
    """Every combination; those that `quick` turns down are among the long tests."""
    return [case if quick(*case) else full(*case) for case in itertools.product(*axes)]


def version_line(label):
    return re.search(rf"^{label}: (.*)$", run("--version").stdout, re.M)[1]


@functools.cache
def all_kernels():
    return version_line("kernels for this CPU").split()


def kernels():
    """Those that every vector method has."""
    return [name for name in all_kernels() if name != "avx512bitalg"]


def fault(description):
    """Options of run() and Job() for the test-only build, with KIND:RANK[:ARGUMENT]."""
    return {"program": FAULTY, "env": {"NQUEENS_FAULT": description}}


def count(*arguments, **options):
    """The bare number that is all of stdout."""
    printed = run(*arguments, **options).stdout
    assert re.fullmatch(r"\d+\n", printed), printed
    return int(printed)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(text):
    header, *rows = csv.reader(io.StringIO(text))
    assert all(len(row) == len(header) for row in rows), text
    return [dict(zip(header, row)) for row in rows]


def refusal(*arguments, status=USAGE, **options):
    """The one message of a run that fails and prints no result."""
    done = run(*arguments, status=status, **options)
    assert done.stdout == ""
    assert len(messages(done.stderr)) == 1, done.stderr
    return messages(done.stderr)[0]


def disk_of(size):
    """Options of run() under which a write fails once its file has that many bytes."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def lasting(seconds, *arguments):
    """The test-only build, slowed so that one rank needs that long at least for this count."""
    tasks = run_json(*arguments)["tasks"]
    return fault(f"delay:all:{math.ceil(1000 * seconds / tasks)}")


def resume_command(stderr):
    """The arguments that a stopped or doubtful count tells its user to go on with."""
    return shlex.split(messages(stderr)[-1].rpartition(": nqueens-mpi ")[2])
