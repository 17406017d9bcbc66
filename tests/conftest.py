"""What all command and Slurm tests share.

NQUEENS_BUILD   the build folder (default: build)
NQUEENS_PROGRAM the program under test (default: the one in the build folder)
NQUEENS_MPIRUN  the launcher (default: mpirun)
NQUEENS_SHARED  the folder with the published tables and instances (default: ../shared)
NQUEENS_FULL    set to run the long tests too
"""

import pytest
from harness import FULL


def pytest_configure(config):
    config.addinivalue_line("markers", "full: runs only under scripts/test --full")


def pytest_collection_modifyitems(config, items):
    if not FULL:
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
