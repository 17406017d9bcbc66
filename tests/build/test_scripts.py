"""The scripts, in a fresh copy of the checkout."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from builds import QUICKEST_FLAGS, execute, tracked_files
from harness import TIMEOUT, TOP, messages

# Without the settings for Open MPI that the other tests have: the scripts must make their own.
BARE = {name: value for name, value in os.environ.items() if not name.startswith(("NQUEENS_", "OMPI_"))}
BARE.update(QUICKEST_FLAGS, NQUEENS_RANKS="2")


def copy_checkout(folder):
    for name in tracked_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(TOP / name, folder / name)
    return folder


def script(*words, env=None, **options):
    return execute(*words, environment=BARE, env=env, **options)


def fake_tool(name, body):
    path = Path("bin", name).resolve()
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """Its first use is a pipeline, so two scripts race to build."""
    folder = copy_checkout(tmp_path_factory.mktemp("copy") / "a checkout")
    pipeline = "set -o pipefail; scripts/run list 6 | scripts/run check --complete"
    done = script("bash", "-c", pipeline, cwd=folder)
    assert done.stdout.startswith("OK: 4 boards") and done.stderr.count("building") == 1
    return folder


@pytest.fixture
def run_script(checkout):
    return checkout / "scripts/run"


def test_run_prints_the_result_alone(run_script):
    done = script(run_script, 8, "-q")
    assert (done.stdout, done.stderr) == ("92\n", "")


def test_run_takes_paths_from_the_caller_even_through_a_link(run_script):
    Path("link").symlink_to(run_script)
    script("./link", 8, "--json", "-o", "my result")
    assert json.loads(Path("my result").read_text())["ranks"] == 2


def test_run_keeps_to_the_processors_it_is_given(run_script):
    given = sorted(os.sched_getaffinity(0))
    for allowed in given[:1], given[:2]:
        start = ["taskset", "-c", ",".join(map(str, allowed)), run_script]
        done = script(*start, 8, "--json", env={"NQUEENS_RANKS": ""})
        assert 1 <= json.loads(done.stdout)["ranks"] <= len(allowed)


def test_run_passes_on_stdin_and_the_status(run_script):
    script(run_script, "check", input="0 1 2 3\n", status=1)
    done = script(run_script, "", status=2)
    assert len(messages(done.stderr)) == 1 and done.stdout == ""


def test_run_fails_on_a_full_disk(run_script):
    done = script("bash", "-c", '"$0" 8 >/dev/full', run_script, status=3)
    assert "cannot write the result" in done.stderr


def test_run_ends_quietly_with_its_reader(run_script):
    done = script("bash", "-c", '"$0" list 20 -q | head -n 1', run_script)
    assert len(done.stdout.split()) == 20 and "Segmentation" not in done.stderr


def test_run_passes_on_a_request_to_stop(run_script):
    words = [run_script, "24", "-k", "6", "--journal", "journal"]
    with subprocess.Popen(words, env=BARE, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as job:
        while not any(Path("journal").glob("*")) and job.poll() is None:
            time.sleep(0.05)
        job.send_signal(signal.SIGUSR1)
        assert job.wait(TIMEOUT) == 75


@pytest.mark.parametrize(
    "words, terminal, passed",
    [
        ("8", True, "--progress bar 8"),
        ("8 --progress lines", True, "--progress bar 8 --progress lines"),
        ("8 -q", True, "8 -q"),
        ("8", False, "8"),
    ],
)
def test_run_asks_for_a_bar_on_a_terminal(run_script, words, terminal, passed):
    env = {**BARE, "NQUEENS_MPIRUN": str(fake_tool("launcher", 'shift 3; echo "$*"'))}
    ours, theirs = pty.openpty()
    stderr = theirs if terminal else subprocess.DEVNULL
    shown = subprocess.check_output([run_script, *words.split()], env=env, stderr=stderr, text=True)
    os.close(ours)
    os.close(theirs)
    assert shown == passed + "\n"


def test_run_names_what_it_cannot_install(run_script):
    fake_tool("sudo", "exit 1")
    folder = fake_tool("apt-get", "exit 100").parent
    env = {"PATH": f"{folder}:{os.environ['PATH']}", "MPICC": "absent"}
    done = script(run_script, 8, env=env, status=3)
    assert "apt-get install libopenmpi-dev\n" in done.stderr and done.stdout == ""


def test_the_total_counts_failed_crashed_and_skipped_tests(checkout):
    for suite in "cli", "slurm":
        shutil.rmtree(checkout / "tests" / suite, ignore_errors=True)
    (checkout / "tests/cli").mkdir()
    (checkout / "tests/cli/test_sample.py").write_text(
        "import pytest\n"
        "def test_passes(): pass\n"
        "def test_fails(): assert False\n"
        "def test_skips(): pytest.skip('on purpose')\n"
    )
    fake_tool("sudo", "exit 1")
    env = {"PATH": f"{fake_tool('apt-get', 'exit 100').parent}:{os.environ['PATH']}"}
    done = script(checkout / "scripts/test", "cli", "slurm", env=env, status=1)
    assert done.stdout.endswith("1 skipped; the reasons are above\n1 passed, 2 failed\n")
    done = script(checkout / "scripts/test", "cli", "--", "-k", "passes", env=env)
    assert done.stdout.endswith("\n1 passed, 0 failed\n")


def test_a_unit_test_that_lacks_its_data_counts_as_skipped(checkout):
    for path in (checkout / "tests/unit").glob("test_*.c"):
        path.unlink()
    (checkout / "tests/unit/test_values.c").write_text(
        '#include "board_kit.h"\n#include "suite.h"\n'
        'START_TEST(sample) { if (_i) shared_data_open("absent", &(struct text){0}); } END_TEST\n'
        "void add_tests(TCase *tests) { tcase_add_loop_test(tests, sample, 0, 3); }\n"
    )
    done = script(checkout / "scripts/test", "unit")
    assert done.stdout.endswith("2 skipped; the reasons are above\n1 passed, 0 failed\n")


@pytest.mark.parametrize(
    "include, complaint",
    [
        ('"cli/options.h"', "problem may not include cli"),
        ("<methods/method.h>", "problem may not include methods"),
        ('"../cli/options.h"', "an include is written as"),
        ("<mpi.h>", "may include mpi.h"),
    ],
)
def test_lint_finds_an_include_that_points_the_wrong_way(include, complaint):
    shutil.copytree(TOP / "scripts", "scripts")
    Path("src/problem").mkdir(parents=True)
    Path("src/problem/stray.c").write_text(f'#include "base/text.h"\n#include {include}\n')
    lines = script("scripts/lint", "layers", status=1).stdout.splitlines()
    assert lines[0].startswith("src/problem/stray.c:2: ") and complaint in lines[0]
    assert lines[1:] == ["FAIL: layers", "0 passed, 1 failed"]


def test_lint_finds_files_that_call_each_other_in_a_circle():
    shutil.copytree(TOP / "scripts", "scripts")
    Path("src/base").mkdir(parents=True)
    for name, called in "ab", "bc", "da":
        text = f"void {called}(void);\nvoid {name}(void) {{ {called}(); }}\n"
        Path(f"src/base/{name}.c").write_text(text)
    assert script("scripts/lint", "circles").stdout.startswith("PASS")
    Path("src/base/c.c").write_text("void a(void);\nvoid c(void) { a(); }\n")
    complaint = script("scripts/lint", "circles", status=1).stdout
    assert sorted(re.findall(r"src/base/(.)\.c", complaint)) == ["a", "b", "c"]
