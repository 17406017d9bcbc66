"""Gives ranks host names of their own, in new namespaces of this machine."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM

RENAME = """
import os, socket, sys
names = sys.argv[1].split("/")
rank = os.environ.get("OMPI_COMM_WORLD_RANK") or os.environ.get("PMI_RANK") or 0
socket.sethostname(names[int(rank) % len(names)])
os.execv(sys.argv[2], sys.argv[2:])
"""


def wrapped(words, program, env):
    """Options of run() and Job() that start the program through those words, if this user may."""
    if subprocess.run(["env", *words, "/bin/true"], capture_output=True).returncode:
        pytest.skip(f"this user may not run {shlex.join(words[:2])}")
    with tempfile.NamedTemporaryFile("w", prefix="wrapper-", dir=".", delete=False) as script:
        script.write(f'#!/bin/sh\nexec {shlex.join([*words, str(program)])} "$@"\n')
    path = Path(script.name).resolve()
    path.chmod(0o755)
    return {"program": path, "env": env}


def on_hosts(*names, program=PROGRAM, env=None):
    """Puts rank i on the i-th name."""
    words = ["unshare", "--uts", sys.executable, "-S", "-c", RENAME, "/".join(names)]
    return wrapped(words, program, env)


def without_privileges():
    """Options of run() under which the rights of files hold, even for root."""
    if os.geteuid():
        return {}
    return wrapped(["setpriv", "--bounding-set=-dac_override,-dac_read_search"], PROGRAM, None)
