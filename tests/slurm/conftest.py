"""One Slurm cluster of fake nodes serves all the tests in this folder."""

import os
import shutil
import subprocess

import pytest
from batch import CPUS, NODES, SANDBOX, Slurm


def obstacle():
    if os.geteuid() != 0:
        return "the Slurm sandbox needs root"
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    for tool in ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare", "nsenter"):
        if not shutil.which(tool, path=path):
            return f"the Slurm sandbox needs {tool}"
    probe = ["unshare", "--pid", "--fork", "--mount-proc", "--net", "--uts", "--ipc"]
    probe += [shutil.which("ip", path=path), "link", "add", "type", "veth"]
    if subprocess.run(probe, capture_output=True).returncode:
        return "the Slurm sandbox needs namespaces, which are not allowed here"
    return None


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory):
    if reason := obstacle():
        pytest.skip(reason)
    folder = tmp_path_factory.mktemp("sandbox")
    try:
        subprocess.run([SANDBOX, folder, "start", str(NODES), str(CPUS)], check=True)
        yield Slurm(folder)
    finally:
        subprocess.run([SANDBOX, folder, "stop"], check=True)


@pytest.fixture
def slurm(sandbox):
    yield sandbox
    sandbox.clear()
