"""The other suites again under the address and undefined-behaviour sanitizers."""

from pathlib import Path

import pytest
from builds import UNIT_TESTS, Build, execute, require
from harness import FULL, run

# Each command, in an order that lets one use what another wrote: (status, words).
TOUR = [
    (0, "0..9 --unique --csv"),
    (0, "11 -k 3 --no-symmetry --schedule block --report page.html --json"),
    (0, "13 --method halves --memory 64M --journal a --shard 0/2"),
    (0, "13 --method halves --journal b --shard 1/2"),
    (0, "status a"),
    (0, "merge a b --unique"),
    (0, "audit b --fraction 1"),
    (0, "15 --method colours --memory 64M --journal c"),
    (0, "audit c --fraction 0.2"),
    (0, "estimate 25 --time-limit 0.1s"),
    (0, "list 8 --format board -o boards"),
    (0, "check boards --complete"),
    (1, "check boards -n 8 --queen a1"),
    (0, "solve 20 --queen b4 --block d5 --format svg"),
    (0, "estimate 12"),
    (0, "scale 9 --schedule dynamic,cyclic --report page.html"),
    (2, "8 -k 9"),
    (3, "8 -o missing/file"),
]

# These feed the code what users write. The tour reaches the rest.
QUICK = ["constraint_file", "values"]
QUICK_TESTS = [f"test_{name}" for name in QUICK]


def require_clang_runtime():
    require("clang")
    folder = Path(execute("clang", "-print-runtime-dir").stdout.strip())
    if not any(folder.glob("libclang_rt.fuzzer*")):
        pytest.skip("clang's sanitizer libraries are not installed")


@pytest.fixture(scope="module")
def sanitized_build(source):
    require_clang_runtime()
    build = Build(source, "sanitized", {"NQUEENS_FULL": ""})
    excuses = build.folder / "mpi_leaks.o"
    execute("mpicc", "-c", source / "tests/build/mpi_leaks.c", "-o", excuses)
    # Optimizing triples the time of this build, which only the whole suites repay.
    flags = "-O1" if FULL else "-O0"
    flags += " -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
    build.configure("CC=clang", f"CFLAGS={flags}", "CPPFLAGS=-DNO_UNROLLING")
    build.settings = [f"LIBS={excuses}"]
    build.make("nqueens-mpi")
    return build


@pytest.fixture(scope="module")
def unit_logs(sanitized_build):
    logs = [f"tests/unit/{name}.log" for name in (UNIT_TESTS if FULL else QUICK_TESTS)]
    sanitized_build.make("-k", *logs, status=None)
    return sanitized_build.folder / "tests/unit"


@pytest.fixture
def sanitized(sanitized_build, tmp_path, monkeypatch):
    """Reports go to files, so that a test which expects a failure cannot hide one."""
    options = f"log_path={tmp_path}/sanitizer:exitcode=99:print_suppressions=0"
    for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":
        monkeypatch.setitem(sanitized_build.env, name, options)
    yield sanitized_build
    reports = "".join(path.read_text() for path in tmp_path.glob("sanitizer.*"))
    # After rank 0 fails, mpirun ends the other ranks' symbolizers while the leak check runs.
    assert [line for line in reports.splitlines() if "symbolizer" not in line] == []


@pytest.mark.parametrize(
    "name",
    [n if n in QUICK_TESTS else pytest.param(n, marks=pytest.mark.full) for n in UNIT_TESTS],
)
def test_unit_tests_under_sanitizers(unit_logs, name):
    log = (unit_logs / f"{name}.log").read_text()
    assert "100%: Checks: " in log and log.endswith("(exit status: 0)\n"), log


@pytest.mark.parametrize("ranks", [None, 3], ids=["alone", "mpirun"])
def test_every_command_under_sanitizers(sanitized, ranks):
    options = {"program": sanitized.program, "env": sanitized.env, "ranks": ranks}
    for status, words in TOUR:
        run(*words.split(), status=status, **options)
    assert "PASS" in run("burn-in", "--duration", "1s", **options).stdout


@pytest.mark.full
def test_command_tests_under_sanitizers(sanitized):
    sanitized.run_command_tests("tests/cli")
