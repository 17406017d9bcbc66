"""libnqueens as its users meet it: installed, and outside the checkout."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from builds import JOBS, Build, execute, require, tracked_files
from harness import TOP, run

MANUAL = (TOP / "docs/library.md").read_text()

# Enough for the optimizer to work on, and much quicker to build than the default.
QUICK = "-O1 -DNO_UNROLLING"


def examples_in(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.S | re.M)


def symbols(*arguments):
    return {line.split()[-1] for line in execute("nm", *arguments).stdout.splitlines() if " " in line}


class Installed:
    def __init__(self, prefix):
        self.lib = prefix / "lib"
        self.header = prefix / "include/nqueens.h"
        self.examples = prefix / "share/doc/nqueens-mpi/docs/examples"
        self.env = {"PKG_CONFIG_PATH": f"{self.lib}/pkgconfig", "LD_LIBRARY_PATH": str(self.lib)}
        self.functions = set(re.findall(r"\b(nqueens_\w+(?<!callback))\(", self.header.read_text()))

    def compile(self, source, *compiler, static=False):
        how = ["--static"] if static else []
        flags = execute("pkg-config", "--cflags", "--libs", *how, "nqueens", env=self.env).stdout
        strict = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
        execute(*(compiler or ["cc", "-std=c99"]), *strict, source, *shlex.split(flags), *how, "-o", "it")
        return Path("it").absolute()

    def python(self, *arguments):
        """With no search path for libraries, as the module has to find its own."""
        (module,) = self.lib.glob("python*/*-packages/nqueens")
        env = {"PYTHONPATH": str(module.parent), "LD_LIBRARY_PATH": ""}
        return execute(sys.executable, *arguments, env=env).stdout

    def check_examples(self):
        count = self.compile(self.examples / "count.c")
        assert execute(count, 12, env=self.env).stdout == "14200\n"
        assert "up to 32" in execute(count, 33, env=self.env, status=1).stderr
        listed = execute(self.compile(self.examples / "list.c"), 12, env=self.env)
        assert listed.stdout == run("list", 12).stdout and listed.stderr == "14200 solutions\n"
        assert self.python(self.examples / "count.py", 12) == "14200\n"

    def check_module(self):
        shutil.copy(TOP / "tests/python/test_module.py", ".")
        assert " passed" in self.python("-m", "pytest", "-q", "test_module.py")

    def check_types(self):
        """mypy reads an installed module only if that says that it is typed."""
        require("mypy")
        (module,) = self.lib.glob("python*/*-packages/nqueens")
        Path("wrong.py").write_text("import nqueens\nwords: str = nqueens.count(8)\n")
        words = ["mypy", "--strict", self.examples / "count.py", "wrong.py"]
        found = execute(*words, env={"PYTHONPATH": str(module.parent)}, status=1).stdout
        assert found.startswith("wrong.py:2: error: Incompatible types") and "1 error" in found

    def check_hidden_names(self, *compiler):
        assert symbols("-D", "--defined-only", self.lib / "libnqueens.so") - {"_init", "_fini"} == self.functions
        assert symbols("-g", "--defined-only", self.lib / "libnqueens.a") == self.functions
        Path("own.c").write_text(examples_in("c")[0] + "int clock_now(void) { return 0; }\n")
        assert execute(self.compile("own.c", *compiler, static=True)).stdout == "14200\n"


@pytest.fixture(scope="module")
def installed(release):
    return Installed(release.prefix)


def test_the_examples_count_twelve_queens(installed):
    installed.check_examples()


def test_the_static_library_and_cplusplus(installed):
    source = installed.examples / "count.c"
    assert execute(installed.compile(source, static=True), 12).stdout == "14200\n"
    require("c++")
    program = installed.compile(source, "c++", "-x", "c++", "-std=c++98", "-Wno-long-long")
    assert execute(program, 12, env=installed.env).stdout == "14200\n"


def test_the_header_both_libraries_and_the_manual_have_the_same_functions(installed):
    installed.check_hidden_names()
    described = set(re.findall(r"(nqueens_\w+)\(", (TOP / "docs/nqueens.3").read_text()))
    assert described == installed.functions


def test_the_python_module(installed):
    installed.check_module()


def test_mypy_knows_the_types_of_the_module(installed):
    installed.check_types()


def test_the_python_examples_of_the_docs(installed):
    """Each line that prints says in its comment what."""
    for example in examples_in("python"):
        promised = re.findall(r"^print\(.*\) +# (.*)", example, re.M)
        assert installed.python("-c", example).splitlines() == promised != []


def test_a_prefix_with_a_space_and_an_ampersand(release, tmp_path):
    release.make("install", f"prefix={tmp_path}/R&D tools")
    Installed(tmp_path / "R&D tools").check_examples()
    for name in "nqueens-mpi/nqueens.job", "man/man1/nqueens-mpi.1":
        assert f"{tmp_path}/R&D tools/" in (tmp_path / "R&D tools/share" / name).read_text()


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
    example = examples_in("c")[-1]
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
    flags = f"CFLAGS={QUICK} -g1 -fsanitize=thread"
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
    prefix = tmp_path / "a prefix"
    execute("./configure", "--without-mpi", "MPICC=false", f"--prefix={prefix}", "CFLAGS=-O0 -DNO_UNROLLING", cwd="a clone")
    execute("make", "-s", JOBS, "install", cwd="a clone")
    installed = Installed(prefix)
    installed.check_examples()
    installed.check_module()
    installed.check_types()
    assert not (prefix / "bin").exists()


def check_library_built_by(build, compiler, flags, *settings):
    require(compiler)
    prefix = Path("prefix").resolve()
    build.configure("--without-mpi", f"--prefix={prefix}", f"CC={compiler}", f"CFLAGS={flags}", *settings)
    build.make("install", "tests/unit/test_library")
    build.run_unit_test("test_library")
    Installed(prefix).check_hidden_names(compiler, *flags.split())


@pytest.mark.full
@pytest.mark.parametrize(
    "compiler, flags", [("gcc", "-flto -ffat-lto-objects"), ("clang", "-flto=thin")], ids=["gcc", "clang"]
)
def test_with_link_time_optimization(source, compiler, flags):
    check_library_built_by(Build(source, f"lto-{compiler}"), compiler, f"{QUICK} {flags}")


@pytest.mark.full
def test_with_musl(source):
    """Debian has no Check and no MPI for musl, so the program is only compiled."""
    build, strict = Build(source, "musl"), "-Werror=implicit-function-declaration"
    check = [f"CHECK_CFLAGS=-I{source}/tests/emulated/check", "CHECK_LIBS=-lm"]
    check_library_built_by(build, "musl-gcc", f"{QUICK} {strict}", *check)
    headers = [flag for flag in execute("mpicc", "-show").stdout.split() if flag.startswith("-I")]
    Path("kernel").mkdir()  # musl-gcc leaves out the system's headers, and with them Linux's own
    Path("kernel/linux").symlink_to("/usr/include/linux")
    headers.append(f"-I{Path('kernel').resolve()}")
    build.make("libprogram.a", f"CFLAGS={strict}", f"MPI_CPPFLAGS={' '.join(headers)}")
