"""The way onto a cluster: tarball, configure, make, make install."""

import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from builds import QUICKEST_FLAGS, Build, execute, require, tracked_files
from harness import TOP, run


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def documents(source):
    pages = {f"docs/{name}" for name in files_under(source / "docs") if not name[-1].isdigit()}
    return {"ChangeLog", "CONTRIBUTING.md", "README.md", *pages}


def test_the_tarball_holds_every_tracked_file(tarball):
    wanted = {name for name in tracked_files() if not re.search(r"(^|/)\.(git|ci/)", name)}
    with tarfile.open(tarball) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert wanted - held == set()
    assert [name for name in held if re.search(r"__pycache__|\.deps|\.(l?o|l?a|pyc)$", name)] == []


def test_the_optimized_build_has_no_warnings(release):
    assert "warning" not in release.complaints, release.complaints


@pytest.fixture(scope="module")
def prefix(release):
    return release.prefix


def test_sixteen_installed_ranks_count_eighteen_queens(prefix):
    assert run(18, ranks=16, program=prefix / "bin/nqueens-mpi").stdout == "666090624\n"


def test_install_and_uninstall(release, tmp_path):
    where = [f"DESTDIR={tmp_path}/a stage", "prefix=/usr", "pythondir=/usr/python"]
    release.make("install", *where)
    assert files_under(tmp_path / "a stage/usr") == {
        "bin/nqueens-mpi",
        "include/nqueens.h",
        *(f"lib/libnqueens.{end}" for end in ["a", "so", "so.0", "so.0.1.0"]),
        "lib/pkgconfig/nqueens.pc",
        *(f"python/nqueens/{name}" for name in ["__init__.py", "py.typed", "libnqueens"]),
        "share/man/man1/nqueens-mpi.1",
        "share/man/man3/nqueens.3",
        "share/bash-completion/completions/nqueens-mpi",
        *(f"share/nqueens-mpi/{path.name}" for path in (TOP / "slurm").iterdir()),
        *(f"share/doc/nqueens-mpi/{name}" for name in documents(release.source)),
    }
    for path in (TOP / "slurm").iterdir():
        installed = tmp_path / "a stage/usr/share/nqueens-mpi" / path.name
        assert os.access(installed, os.X_OK) or not os.access(path, os.X_OK)
    release.make("uninstall", *where)
    assert files_under(tmp_path) == set()


def test_the_docs_are_installed(prefix, source):
    assert files_under(prefix / "share/doc/nqueens-mpi") == documents(source)


def test_the_installed_manual_says_where_the_scripts_and_docs_are(prefix):
    manual = (prefix / "share/man/man1/nqueens-mpi.1").read_text()
    assert f"{prefix}/share/nqueens-mpi" in manual and f"{prefix}/share/doc/nqueens-mpi" in manual


def test_an_installed_job_script_finds_its_program_and_the_site_settings(release, tmp_path):
    """This much of a job needs no Slurm. The launcher only shows what it is given, so nothing ends."""
    prefix = tmp_path / "prefix"
    (prefix / "etc/nqueens-mpi").mkdir(parents=True)
    (prefix / "etc/nqueens-mpi/site.sh").write_text("NQUEENS_LAUNCHER=echo\n")
    release.make("install", f"prefix={prefix}")
    Path("scontrol").symlink_to(shutil.which("true"))
    job = {"SLURM_JOB_ID": "1", "SLURM_TASKS_PER_NODE": "1"}
    job.update(NQUEENS_PROGRAM="", PATH=f"{os.getcwd()}:/usr/bin:/bin")
    done = execute(prefix / "share/nqueens-mpi/nqueens.job", "list", 4, env=job, status=75)
    assert done.stdout.startswith(f"1 {prefix}/bin/nqueens-mpi ")


@pytest.mark.parametrize("flag", ["-ffast-math", pytest.param("-Ofast", marks=pytest.mark.full)])
def test_configure_refuses_arithmetic_without_nan(source, flag):
    assert "-ffast-math" in Build(source, flag[1:]).configure(f"CFLAGS={flag}", status=1).stderr


def test_peak_memory_has_the_unit_of_macos_there(source):
    """No Mac is at hand, so this sees only what its preprocessor would."""
    (file,) = [path for path in (source / "src").rglob("*.c") if "ru_maxrss" in path.read_text()]
    text = execute("cc", "-E", "-dD", "-D__APPLE__", f"-I{source}/src", file).stdout
    assert "MAXRSS_UNIT = 1 " in text


def test_without_mpi_configure_says_what_to_do(source):
    done = Build(source, "no-mpi").configure("CC=gcc", "MPICC=false", status=1)
    assert "no MPI found" in done.stderr and "MPICC" in done.stderr


@pytest.mark.full
def test_distcheck(source):
    """One unit test stands for all, which the sanitized build of the tarball runs."""
    one = "tests/unit/test_symmetry"
    quicker = ["DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-DNO_UNROLLING", f"check_PROGRAMS={one}", f"TESTS={one}"]
    build = Build(source, "distcheck")
    build.configure()
    assert "ready for distribution" in build.make("distcheck", *quicker).stdout


@pytest.mark.full
def test_without_check_only_the_unit_tests_are_lost(source):
    build = Build(source, "no-check", {"PKG_CONFIG": "false", **QUICKEST_FLAGS})
    assert re.search(r"^  Check +no", build.configure().stdout, re.M)
    build.make()
    assert run(8, ranks=2, program=build.program).stdout == "92\n"
    assert "need Check" in build.make("check", status=2).stderr


@pytest.mark.full
@pytest.mark.parametrize(
    "settings, found",
    [
        (["MPICC={mpicc}"], "through {mpicc}"),
        (["CC=mpicc"], "through mpicc"),
        (["CC=clang"], "with the flags of mpicc"),
        (["CC=gcc", "MPICC={mpicc}"], "with the flags of {mpicc}"),
    ],
    ids=["MPICC", "CC=mpicc", "CC=clang", "both"],
)
def test_ways_to_name_the_compiler(source, request, settings, found):
    if "CC=clang" in settings:
        require("clang")
    mpicc = shutil.which("mpicc")
    name = "compiler-" + re.sub(r"\W", "-", request.node.callspec.id)
    # The release build shows that gcc optimizes this code, and this one that clang does.
    build = Build(source, name, {} if "CC=clang" in settings else QUICKEST_FLAGS)
    summary = build.configure(*(setting.format(mpicc=mpicc) for setting in settings)).stdout
    assert re.search(rf"^  MPI +{re.escape(found.format(mpicc=mpicc))}$", summary, re.M)
    assert "warning" not in build.make().stderr
    for method in "prefix", "halves", "colours":
        assert run(12, "--method", method, ranks=2, program=build.program).stdout == "14200\n"
