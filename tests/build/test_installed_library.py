"""libnqueens as its users meet it: installed, and outside the checkout."""

import re
import sys
from pathlib import Path

import pytest
from builds import Build, execute, require, tracked_files
from harness import TOP, run


class Installed:
    def __init__(self, build, prefix):
        build.make("install", f"prefix={prefix}")
        self.lib = prefix / "lib"
        self.header = prefix / "include/nqueens.h"
        self.examples = prefix / "share/doc/nqueens-mpi/docs/examples"
        self.env = {"PKG_CONFIG_PATH": f"{self.lib}/pkgconfig", "LD_LIBRARY_PATH": str(self.lib)}

    def compile(self, source, *compiler, static=False):
        how = ["--static"] if static else []
        flags = execute("pkg-config", "--cflags", "--libs", *how, "nqueens", env=self.env).stdout
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        execute(*(compiler or ["cc", "-std=c99"]), *strict, source, *flags.split(), *how, "-o", "it")
        return Path("it").absolute()

    def check_examples(self):
        count = self.compile(self.examples / "count.c")
        assert execute(count, 12, env=self.env).stdout == "14200\n"
        assert "up to 32" in execute(count, 33, env=self.env, status=1).stderr
        listed = execute(self.compile(self.examples / "list.c"), 12, env=self.env)
        assert listed.stdout == run("list", 12).stdout and listed.stderr == "14200 solutions\n"
        assert execute(sys.executable, self.examples / "count.py", 12, env=self.env).stdout == "14200\n"


@pytest.fixture(scope="module")
def installed(release):
    return Installed(release, release.folder.parent / "installed")


def test_the_examples_count_twelve_queens(installed):
    installed.check_examples()


def test_the_static_library_and_cplusplus(installed):
    source = installed.examples / "count.c"
    assert execute(installed.compile(source, static=True), 12).stdout == "14200\n"
    require("c++")
    program = installed.compile(source, "c++", "-x", "c++", "-std=c++98", "-Wno-long-long")
    assert execute(program, 12, env=installed.env).stdout == "14200\n"


def symbols(*arguments):
    return {line.split()[-1] for line in execute("nm", *arguments).stdout.splitlines() if " " in line}


def test_the_header_both_libraries_and_the_manual_have_the_same_functions(installed):
    declared = set(re.findall(r"\b(nqueens_\w+(?<!callback))\(", installed.header.read_text()))
    assert symbols("-D", "--defined-only", installed.lib / "libnqueens.so") == declared
    assert symbols("-g", "--defined-only", installed.lib / "libnqueens.a") == declared
    assert set(re.findall(r"(nqueens_\w+)\(", (TOP / "docs/nqueens.3").read_text())) == declared


def test_the_library_has_no_mpi_output_exit_or_mutable_globals(installed):
    assert "mpi" not in " ".join(re.findall(r"NEEDED.*", execute("readelf", "-d", installed.lib / "libnqueens.so").stdout))
    needed = symbols("-u", installed.lib / "libnqueens.a")
    forbidden = r"MPI_|exit|abort|^std(out|err)|^(__)?v?[fd]?printf|put[sc]|write|open|signal|getenv"
    assert "calloc" in needed and [name for name in needed if re.search(forbidden, name)] == []
    sections = execute("size", "-A", installed.lib / "libnqueens.a").stdout
    writable = re.findall(r"^\.t?(?:data|bss)(?!\.rel\.ro)\S* +(\d+)", sections, re.M)
    assert set(writable) == {"0"}


def test_the_program_does_not_need_the_library(release):
    assert "nqueens" not in execute("readelf", "-d", release.program).stdout.partition("NEEDED")[2]


def test_the_mpi_example_of_the_docs(installed):
    (example,) = re.findall(r"```c\n(.*?)```", (TOP / "docs/library.md").read_text(), re.S)
    Path("own.c").write_text(
        "#include <mpi.h>\n#include <nqueens.h>\n#include <stdio.h>\n"
        "int main(void) { int rank, ranks; nqueens_problem *problem; nqueens_error error;"
        "MPI_Init(0, 0); MPI_Comm_rank(MPI_COMM_WORLD, &rank); MPI_Comm_size(MPI_COMM_WORLD, &ranks);"
        f"nqueens_problem_new(12, &problem, &error); {example}"
        'if (!status) printf("%d\\n", (int)count.low); return MPI_Finalize(); }\n'
    )
    program = installed.compile("own.c", "mpicc", "-Wno-misleading-indentation")
    assert run(ranks=3, program=program, env=installed.env).stdout == "14200\n" * 3


@pytest.mark.full
def test_two_callers_are_clean_under_thread_sanitizer(source):
    """This build also shows that the library needs no MPI."""
    build = Build(source, "threads", {"TSAN_OPTIONS": "halt_on_error=1", "CK_FORK": "no"})
    flags = "CFLAGS=-O1 -g1 -fsanitize=thread -DNO_UNROLLING"
    build.configure("--without-mpi", "--disable-shared", "MPICC=false", flags)
    build.make("all", "tests/unit/test_library")
    assert not build.program.exists()
    # This runtime cannot cope with as much address randomization as new kernels use.
    build.run_unit_test("test_library", emulator=["setarch", "-R"])


@pytest.mark.full
def test_from_a_git_clone_without_mpi(tmp_path):
    tracked_files()
    execute("git", "-c", f"safe.directory={TOP}", "clone", "-q", TOP, "a clone")
    execute("autoreconf", "-i", cwd="a clone")
    build = Build(tmp_path / "a clone", "a clone")
    build.configure("--without-mpi", "MPICC=false", f"--prefix={tmp_path}/prefix", "CFLAGS=-O0")
    Installed(build, tmp_path / "prefix").check_examples()
    assert not (tmp_path / "prefix/bin").exists()
