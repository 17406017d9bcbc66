"""The tarball, and the build of it that a user gets by default. All workers share the two."""

import pytest
from builds import Build, execute, locked
from harness import BUILD

# These take longest, so they start first.
LONGEST = ["test_mpi_libraries", "test_sanitizers", "test_other_cpus"]
# The tests of each of these share a build of their own, and so go to one worker.
SHARING = ["test_sanitizers", "test_other_cpus", "test_scripts"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.stem in SHARING and config.pluginmanager.hasplugin("xdist"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    items.sort(key=lambda item: [*LONGEST, item.path.stem].index(item.path.stem))


@pytest.fixture(scope="session")
def tarball(request, tmp_path_factory):
    """The result of `make dist`."""
    folder = tmp_path_factory.getbasetemp()
    path = (folder.parent if hasattr(request.config, "workerinput") else folder) / "source.tar.gz"
    with locked(path.with_name("source.lock")):
        if not path.exists():
            execute("make", "-C", BUILD, "dist")
            made = max(BUILD.glob("nqueens-mpi-*.tar.gz"), key=lambda file: file.stat().st_mtime)
            path.with_name("source").mkdir()
            execute("tar", "xzf", made, "--strip-components=1", "-C", path.with_name("source"))
            path.write_bytes(made.read_bytes())
    return path


@pytest.fixture(scope="session")
def source(tarball):
    return tarball.with_name("source")


@pytest.fixture(scope="session")
def release(source):
    """Built, and installed in its `prefix`."""
    build = Build(source, "release")
    build.prefix, log = source.with_name("installed"), build.folder / "complaints"
    with locked(source.with_name("release.lock")):
        if not log.exists():
            build.configure(f"--prefix={build.prefix}")
            log.write_text(build.make("install").stderr)
    build.complaints = log.read_text()
    return build
