"""The tests that use a launcher, and the job scripts, with MPI libraries from conda-forge."""

import os
import platform
import re
from pathlib import Path

import pytest
from builds import Build, execute, locked, require
from harness import run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "nqueens-mpi")


def installed(name, package):
    """Stays in the cache for later runs."""
    prefix = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with locked(CACHE / f"{name}.lock"):
        if not (prefix / "complete").exists():
            require("micromamba")
            execute("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", package)
            (prefix / "complete").touch()
    return prefix


def wrapper_like_intels(include, library):
    """conda-forge lacks Intel's wrapper and headers. This answers -show in that wrapper's form."""
    flags = f'-I"{include}" -L"{library}" -Xlinker --enable-new-dtags'
    flags += f' -Xlinker -rpath -Xlinker "{library}" -lmpi -ldl -lrt -lpthread'
    wrapper = Path("mpicc").resolve()
    wrapper.write_text(f"#!/bin/sh\ncat <<'END'\ngcc {flags}\nEND\n")
    wrapper.chmod(0o755)
    return wrapper


def open_mpi_5():
    mpi = installed("openmpi5", "openmpi=5")
    return mpi, [f"MPICC={mpi}/bin/mpicc", f"LDFLAGS=-Wl,-rpath,{mpi}/lib"], {"OMPI_CC": "gcc"}


def mpich():
    mpi = installed("mpich", "mpich")
    return mpi, [f"MPICC={mpi}/bin/mpicc", f"LDFLAGS=-Wl,-rpath,{mpi}/lib"], {"MPICH_CC": "gcc"}


def intel_mpi():
    """MPICH's headers fit, as the two libraries have one binary interface."""
    if platform.machine() != "x86_64":
        pytest.skip("Intel MPI needs an x86-64 machine")
    mpi = installed("intel", "impi_rt")
    headers = Path("include").resolve()
    headers.mkdir()
    for header in (mpich()[0] / "include").glob("mpi*.h"):
        (headers / header.name).symlink_to(header)
    wrapper = wrapper_like_intels(headers, mpi / "lib")
    env = {"I_MPI_ROOT": str(mpi), "FI_PROVIDER_PATH": f"{mpi}/lib", "FI_PROVIDER": "tcp"}
    return mpi, ["CC=gcc", f"MPICC={wrapper}"], env


def test_a_plain_compiler_borrows_flags_in_intels_form(source):
    shown = execute("mpicc", "-show").stdout
    include, library = (re.search(rf" -{flag}(\S+)", shown)[1] for flag in "IL")
    build = Build(source, "intel-flags")
    build.configure("CC=gcc", f"MPICC={wrapper_like_intels(include, library)}")
    libraries = re.search(r"^MPI_LIBS = (.*)", (build.folder / "Makefile").read_text(), re.M)[1]
    assert f"-Wl,-rpath -Wl,{library} -lmpi" in libraries


@pytest.mark.full
@pytest.mark.parametrize(
    "install, library",
    [(open_mpi_5, "Open MPI v5"), (mpich, "MPICH"), (intel_mpi, "Intel(R) MPI")],
    ids=["openmpi5", "mpich", "intel"],
)
def test_commands_and_job_scripts_with(source, install, library):
    mpi, settings, env = install()
    build = Build(source, mpi.name, env)
    build.configure(*settings)
    build.make("all", "test-tools")
    assert library in run("--version", program=build.program).stdout
    # As a module would. The job scripts have to find the launcher by themselves.
    build.env.update(NQUEENS_MPIRUN=f"{mpi}/bin/mpiexec", PATH=f"{mpi}/bin:{os.environ['PATH']}")
    build.run_command_tests("tests/cli", "tests/slurm", "-m", "every_mpi")
