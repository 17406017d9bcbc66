"""The other suites again under the address and undefined-behaviour sanitizers, and the fuzzers."""

from pathlib import Path

import pytest
from builds import UNIT_TESTS, Build, execute, require
from harness import FULL, TOP, run

FUZZ_TARGETS = sorted(path.stem[len("fuzz_") :] for path in TOP.glob("tests/fuzz/fuzz_*.c"))

# Each command, in an order that lets one use what another wrote: (status, words).
TOUR = [
    (0, "0..9 --unique --csv"),
    (0, "11 -k 3 --no-symmetry --schedule block --report page.html --json"),
    (0, "13 --method halves --memory 64M --journal a --shard 0/2"),
    (0, "13 --method halves --journal b --shard 1/2"),
    (0, "status a"),
    (0, "merge a b --unique"),
    (0, "audit b --fraction 1"),
    (0, "list 8 --format board -o boards"),
    (0, "check boards --complete"),
    (1, "check boards --queen a1"),
    (0, "solve 20 --queen b4 --block d5 --format svg"),
    (0, "estimate 12 --time-limit 1s"),
    (0, "scale 9 --schedule dynamic,cyclic --report page.html"),
    (2, "8 -k 9"),
    (3, "8 -o missing/file"),
]


def require_clang_runtime():
    require("clang")
    folder = Path(execute("clang", "-print-runtime-dir").stdout.strip())
    if not any(folder.glob("libclang_rt.fuzzer*")):
        pytest.skip("clang's sanitizer libraries are not installed")


@pytest.fixture(scope="module")
def sanitized_build(source):
    require_clang_runtime()
    build = Build(source, "sanitized")
    build.configure("CC=clang", "CFLAGS=-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all")
    build.make()
    return build


@pytest.fixture
def sanitized(sanitized_build, tmp_path):
    """Reports go to files, so that a test which expects a failure cannot hide one."""
    log = f"log_path={tmp_path}/sanitizer:exitcode=99"
    sanitized_build.env.update(ASAN_OPTIONS=log, UBSAN_OPTIONS=log, LSAN_OPTIONS="")
    yield sanitized_build
    assert "".join(path.read_text() for path in tmp_path.glob("sanitizer.*")) == ""


@pytest.fixture
def sanitized_mpi(sanitized):
    """Only the slow unwinder sees through libc to the library that leaked."""
    leaks = f"suppressions='{TOP}/tests/build/mpi_leaks.supp':print_suppressions=0"
    sanitized.env["LSAN_OPTIONS"] = f"{leaks}:fast_unwind_on_malloc=0"
    return sanitized


@pytest.mark.parametrize("name", UNIT_TESTS)
def test_unit_tests_under_sanitizers(sanitized, name):
    sanitized.make(f"tests/unit/{name}")
    sanitized.run_unit_test(name)


@pytest.mark.parametrize("ranks", [None, 3], ids=["alone", "mpirun"])
def test_every_command_under_sanitizers(sanitized_mpi, ranks):
    options = {"program": sanitized_mpi.program, "env": sanitized_mpi.env, "ranks": ranks}
    for status, words in TOUR:
        run(*words.split(), status=status, **options)
    assert "PASS" in run("burn-in", "--duration", "1s", **options).stdout


@pytest.mark.full
def test_command_tests_under_sanitizers(sanitized_mpi):
    sanitized_mpi.run_command_tests("tests/cli")


@pytest.mark.parametrize("target", FUZZ_TARGETS)
def test_fuzzing_finds_nothing(target):
    require_clang_runtime()
    done = execute(TOP / "scripts/fuzz", 600 if FULL else 3, target)
    assert done.stdout.startswith(f"PASS: {target}: Done ")
