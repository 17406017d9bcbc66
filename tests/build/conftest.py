"""The tarball, and the build of it that a user gets by default."""

import fcntl

import pytest
from builds import Build, execute
from harness import BUILD


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The unpacked result of `make dist`."""
    parent = tmp_path_factory.mktemp("builds")
    with open(BUILD / "Makefile") as lock:  # each of pytest's workers makes its own
        fcntl.flock(lock, fcntl.LOCK_EX)
        execute("make", "-C", BUILD, "dist")
        tarball = max(BUILD.glob("nqueens-mpi-*.tar.gz"), key=lambda path: path.stat().st_mtime)
        execute("tar", "xzf", tarball, "-C", parent)
    (folder,) = parent.iterdir()
    return folder


@pytest.fixture(scope="session")
def release(source):
    build = Build(source, "release")
    build.configure(f"--prefix={source.parent}/installed")
    build.complaints = build.make().stderr
    return build
