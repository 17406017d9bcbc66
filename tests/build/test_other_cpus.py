"""Every kernel runs in the tests, whatever this machine is, and none runs where it cannot."""

import platform
import shutil
from pathlib import Path

import pytest
from builds import UNIT_TESTS, Build, check_counts, execute, require
from harness import messages

METHODS = ["prefix", "halves", "colours"]
KERNEL_TESTS = ["test_backtrack", "test_join", "test_colours_tables"]
METHOD_TESTS = [name for name in UNIT_TESTS if name.startswith(("test_prefix", "test_halves"))]

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 machine")


@pytest.fixture(scope="module")
def avx512(release):
    """The release build with SIMDe's plain C in place of the AVX-512 instructions."""
    if not Path("/usr/include/simde/x86/avx512.h").exists():
        pytest.skip("SIMDe is not installed")
    here = execute(release.program, "--version").stdout.partition("this CPU:")[2]
    flags = "-mavx2 -mbmi -mbmi2 -mpopcnt" if "avx2" in here else ""
    build = Build(release.source, "avx512")
    shutil.copytree(release.folder, build.folder, dirs_exist_ok=True)
    for stale in [*build.folder.rglob("*_avx512*o"), *build.folder.rglob("*instruction_set.*o")]:
        stale.unlink()
    emulation = f"-I{release.source}/tests/emulated -Wno-psabi {flags}"
    # SIMDe takes a minute to compile at -O3.
    build.settings = ["CFLAGS=-O1", "CPPFLAGS=-DEMULATED_AVX512", f"AVX512_CFLAGS={emulation}"]
    build.settings.append(f"AVX512BITALG_CFLAGS={emulation}")
    build.make()
    return build, ()


@pytest.fixture(scope="module")
def neon(source):
    """An Arm build. It has no MPI library, which a run without a launcher never calls."""
    require("aarch64-linux-gnu-gcc", "qemu-aarch64")
    headers = [flag for flag in execute("mpicc", "-show").stdout.split() if flag.startswith("-I")]
    build = Build(source, "neon")
    build.configure(
        "--host=aarch64-linux-gnu",
        "--disable-shared",
        "CC=aarch64-linux-gnu-gcc",
        "CFLAGS=-O2",
        f"CPPFLAGS={' '.join(headers)}",
        "LDFLAGS=-static -Wl,--unresolved-symbols=ignore-all",
        f"CHECK_CFLAGS=-I{source}/tests/emulated/check -Werror=implicit-function-declaration",
        "CHECK_LIBS=-lm",
    )
    build.settings = ["AM_LDFLAGS=-all-static"]  # Libtool takes -static to mean its own libraries
    build.make()
    return build, ("qemu-aarch64",)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", ["avx512", pytest.param("neon", marks=pytest.mark.full)])
def test_emulated_kernels_count(request, kernel, method):
    build, emulator = request.getfixturevalue(kernel)
    start = [*emulator, build.program, "--kernel", kernel]
    check_counts(*start, method=method, kernel=kernel, largest=14)


@pytest.mark.parametrize(
    "method, kernel", [("prefix", "avx512"), ("halves", "avx512"), ("colours", "avx512bitalg")]
)
def test_a_cpu_with_bitalg_gets_the_best_kernel_of_each_method(avx512, method, kernel):
    check_counts(avx512[0].program, method=method, kernel=kernel, largest=14)


@pytest.mark.full
@pytest.mark.parametrize("kernel", ["avx512bitalg", "avx512", "neon"])
def test_emulated_colours_kernels_count_to_17(request, kernel):
    build, emulator = request.getfixturevalue(kernel.removesuffix("bitalg"))
    start = [*emulator, build.program, "--kernel", kernel]
    check_counts(*start, method="colours", kernel=kernel, largest=17)


@pytest.mark.full
@pytest.mark.parametrize("name", KERNEL_TESTS + METHOD_TESTS)
@pytest.mark.parametrize("kernel", ["avx512", "neon"])
def test_emulated_kernels_pass_the_unit_tests(request, kernel, name):
    """These try each kernel that the library offers, and the counts above show that it does."""
    build, emulator = request.getfixturevalue(kernel)
    build.make(f"tests/unit/{name}")
    build.run_unit_test(name, emulator)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "cpu, best, lacking",
    [
        ("core2duo", "portable", "avx2"),
        ("Nehalem", "portable", "avx2"),
        ("SandyBridge", "portable", "avx2"),
        ("Haswell,-bmi2", "portable", "avx2"),
        ("Haswell,-xsave", "portable", "avx2"),
        ("Haswell", "avx2", "avx512"),
    ],
)
def test_older_cpus_get_a_kernel_that_runs(release, cpu, best, lacking, method):
    require("qemu-x86_64")
    start = ["qemu-x86_64", "-cpu", cpu, release.program]
    check_counts(*start, method=method, kernel=best, largest=11)
    refused = execute(*start, 8, "--method", method, "--kernel", lacking, status=2)
    (message,) = messages(refused.stderr)
    assert lacking in message and refused.stdout == ""
