"""What all command and Slurm tests share.

NQUEENS_BUILD   the build folder (default: build)
NQUEENS_PROGRAM the program under test (default: the one in the build folder)
NQUEENS_MPIRUN  the launcher (default: mpirun)
NQUEENS_SHARED  the folder with the published tables and instances (default: ../shared)
NQUEENS_FULL    set to run the long tests too
"""

import inspect

import pytest
from harness import FULL


def pytest_configure(config):
    config.addinivalue_line("markers", "full: runs only under scripts/test --full")
    config.addinivalue_line("markers", "every_mpi: --full repeats it with the other MPI libraries")


def uses_launcher(item):
    """Whether a command test asks for ranks, by a parameter or in its own text."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if "ranks" in parameters:
        return bool(parameters["ranks"])
    return item.path.stem == "test_launch" or "ranks=" in inspect.getsource(item.function)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.path.parent.name == "cli" and uses_launcher(item):
            item.add_marker("every_mpi")
    if not FULL:
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
