"""The tarball, and the build of it that a user gets by default."""

import pytest
from builds import Build, execute
from harness import BUILD


@pytest.fixture(scope="session")
def source(tmp_path_factory):
    """The unpacked result of `make dist`."""
    execute("make", "-C", BUILD, "dist")
    tarball = max(BUILD.glob("nqueens-mpi-*.tar.gz"), key=lambda path: path.stat().st_mtime)
    parent = tmp_path_factory.mktemp("builds")
    execute("tar", "xzf", tarball, "-C", parent)
    (folder,) = parent.iterdir()
    return folder


@pytest.fixture(scope="session")
def release(source):
    build = Build(source, "release")
    build.configure(f"--prefix={source.parent}/installed")
    build.make()
    return build
