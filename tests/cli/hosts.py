"""Gives ranks host names of their own, in new namespaces of this machine."""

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


def on_hosts(*names, program=PROGRAM, env=None):
    """Options of run() and Job() that put rank i on the i-th name. Skips where that is barred."""
    words = ["unshare", "--uts", sys.executable, "-S", "-c", RENAME, "/".join(names)]
    if subprocess.run(["env", *words, "/bin/true"], capture_output=True).returncode:
        pytest.skip("this user may not change the host name with unshare --uts")
    with tempfile.NamedTemporaryFile("w", prefix="on-hosts-", dir=".", delete=False) as script:
        script.write(f'#!/bin/sh\nexec {shlex.join([*words, str(program)])} "$@"\n')
    path = Path(script.name).resolve()
    path.chmod(0o755)
    return {"program": path, "env": env}
