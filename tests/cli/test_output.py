"""Where a count goes and how it is described: summary, JSON, CSV, files and progress."""

import json
import os
import pty
import re
import select
import signal
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from harness import messages, run, run_json
from jobs import Job, cpu_seconds
from kit import (
    METHODS,
    STOPPED,
    SYSTEM,
    csv_rows,
    disk_of,
    fault,
    json_lines,
    kernels,
    refusal,
    version_line,
)

FIELDS = "n solutions complete method kernel depth tasks ranks seconds version".split()


@pytest.mark.parametrize("method", METHODS)
def test_the_summary(method):
    arguments = [12, "--method", method, "--kernel", "portable"]
    # Open MPI 5 may add lines about the network, which begin with the host in brackets.
    summary = re.sub(r"(?m)^\[.*\n", "", run(*arguments, ranks=2).stderr)
    tasks = run_json(*arguments)["tasks"]
    for part in ["14200", method, "portable", "2 ranks", f"{tasks} tasks", "time", "agrees"]:
        assert summary.count(part) == 1, summary
    assert "A000170" in summary and len(summary.splitlines()) <= 5


def test_the_summary_claims_no_agreement_where_nothing_is_published():
    assert "agrees" not in run(8, "--block", "0,0").stderr


def test_quiet():
    done = run(8, "-q")
    assert (done.stdout, done.stderr) == ("92\n", "")


def test_json_has_an_object_a_line():
    results = json_lines(run("7..8", "--json", ranks=3).stdout)
    assert [(r["n"], r["solutions"]) for r in results] == [(7, "40"), (8, "92")]
    for result in results:
        assert set(FIELDS) <= set(result)
        assert result["complete"] is True and result["ranks"] == 3 and result["seconds"] > 0
        assert result["kernel"] in kernels()
        assert result["version"] == run("--version").stdout.split()[1]
        assert [worker["rank"] for worker in result["workers"]] == [0, 1, 2]
        for worker in result["workers"]:
            assert worker["host"] == socket.gethostname()
            assert 0 <= worker["tasks"] <= result["tasks"]
            assert 0 <= worker["busy_seconds"] <= result["seconds"]


def test_csv_has_one_header_and_a_row_for_each_size():
    rows = csv_rows(run("6..8", "--csv").stdout)
    assert [(row["n"], row["solutions"]) for row in rows] == [("6", "4"), ("7", "40"), ("8", "92")]
    assert set(FIELDS) <= set(rows[0])


@pytest.mark.parametrize("ranks", [None, 2])
def test_the_result_goes_to_a_file_and_the_summary_still_shows_it(ranks):
    done = run(12, "-o", "result", ranks=ranks)
    assert done.stdout == "" and "14200" in done.stderr
    assert os.listdir() == ["result"] and Path("result").read_text() == "14200\n"


def test_a_new_result_replaces_an_older_file():
    Path("result").write_text("an older and longer text\n" * 100)
    run(8, "--json", "-o", "result")
    assert json.loads(Path("result").read_text())["solutions"] == "92"


def test_a_link_to_the_result_stays_a_link():
    os.symlink("target", "link")
    run(8, "-o", "link")
    assert Path("link").is_symlink() and Path("target").read_text() == "92\n"


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_the_file_appears_only_when_complete(form):
    with Job(8, 24, "-o", "result", *form) as job:
        job.wait_for(lambda: "N=8" in job.stderr)
        assert not Path("result").exists()
        job.signal(signal.SIGTERM)
        job.finish(STOPPED)
    assert os.listdir() == []


@pytest.mark.parametrize("command", ["count", "list"])
@pytest.mark.parametrize("path", ["missing/result", "file/result", "."])
def test_an_unwritable_file_fails_before_the_search(command, path):
    Path("file").touch()
    assert path in refusal(command, 28, "-o", path, status=SYSTEM)


def test_an_unwritable_file_is_one_message_under_a_launcher():
    assert "missing/result" in refusal(28, "-o", "missing/result", status=SYSTEM, ranks=3)


@pytest.mark.parametrize(
    "arguments",
    ["8", "8 --json", "4..8 --csv", "list 8", "solve 8", "solve 3", "estimate 8", "--help"],
)
def test_stdout_on_a_full_disk(arguments):
    with open("/dev/full", "w") as disk:
        done = run(*arguments.split(), stdout=disk, status=SYSTEM)
    assert ["No space left" in line for line in messages(done.stderr)] == [True]


@pytest.mark.parametrize("quiet", [[], ["-q"]])
def test_a_count_that_cannot_be_written_is_not_lost(quiet):
    Path("result").write_text("older\n")
    assert "14200" in run(12, "-o", "result", *quiet, status=SYSTEM, **disk_of(2)).stderr
    assert os.listdir() == ["result"] and Path("result").read_text() == "older\n"


def test_progress_in_a_log():
    """The runs go side by side: once the last to start shows progress, it is due in all."""
    modes = [["--progress", "none"], ["-q"], ["--progress", "bar"], ["--progress", "lines"]]
    with ExitStack() as stack:
        none, quiet, bar, lines = [stack.enter_context(Job(22, "-k", 7, *m)) for m in modes]
        auto = stack.enter_context(Job(22, "-k", 7, ranks=2))
        listing = stack.enter_context(Job("list", 22, "-k", 7, "-o", "/dev/null"))
        listing.wait_for(lambda: "boards/s" in listing.stderr)
        for job in [lines, auto]:
            job.wait_for(lambda: "left" in job.stderr and job.stderr.endswith("\n"))
            assert re.search(r"\d% done.* left.*/s", job.stderr)
            assert not re.search("[\r\033]", job.stderr)
        bar.wait_for(lambda: "left" in bar.stderr)
        assert "\r" in bar.stderr and "\n" not in bar.stderr
        assert none.stderr == quiet.stderr == lines.stdout == bar.stdout == auto.stdout == ""


def test_progress_under_a_launcher_that_mixes_the_streams():
    env = {"PRTE_LAUNCHED": "1"}
    with Job("list", 22, "-k", 7, "--progress", "lines", env=env, stdout=subprocess.DEVNULL) as listing:
        listing.wait_for(lambda: cpu_seconds(listing.process.pid) > 1)
        with Job(22, "-k", 7, "--progress", "bar", env=env) as bar:
            bar.wait_for(lambda: bar.stderr.endswith("\n"))
            assert "% done" in bar.stderr and "\r" not in bar.stderr and listing.stderr == ""


@pytest.mark.parametrize("arguments", ["list 9", "solve 3000", "list 9 --format json"])
def test_such_a_launcher_gets_no_summary_after_a_long_result(arguments):
    env = {"PRTE_LAUNCHED": "1"}
    done = run(*arguments.split(), env=env)
    assert (done.stdout, done.stderr) == (run(*arguments.split()).stdout, "")
    assert "N=6" in run("list", 6, env=env).stderr


def test_a_failure_after_a_long_result_is_told_all_the_same():
    done = run("list", 22, "--time-limit", "0.3s", env={"PRTE_LAUNCHED": "1"}, status=75)
    assert len(done.stdout) > 4096 and "stopped by" in done.stderr


def test_such_a_launcher_reads_only_whole_lines_of_stderr():
    """It takes 4096 bytes at a time, and here it comes late."""
    options = {"env": {"PRTE_LAUNCHED": "1"}, "stderr": subprocess.PIPE}
    with Job(*[6] * 60, "-o", "counts", **options) as job, job.process.stderr as pipe:
        time.sleep(0.5)
        pieces = list(iter(lambda: os.read(pipe.fileno(), 4096), b""))
        job.finish()
    assert len(pieces) > 1 and all(piece.endswith(b"\n") for piece in pieces)


def test_a_paused_launcher_delivers_every_line_whole():
    if "Open MPI v5" not in run("--version").stdout:
        pytest.skip("only Open MPI 5's launcher mixes the streams")
    with Job("list", 10, "-k", 2, ranks=2, **fault("delay:all:20")) as job:
        job.wait_for(lambda: job.stdout)
        job.signal(signal.SIGSTOP)
        time.sleep(2)
        job.signal(signal.SIGCONT)
        job.finish()
        assert job.stdout == run("list", 10).stdout


def test_progress_on_a_terminal_is_a_bar():
    screen, terminal = pty.openpty()
    shown = bytearray()

    def has_shown(text):
        while select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 4096))
        return text in shown

    with Job(22, "-k", 7, stderr=terminal) as job:
        job.wait_for(lambda: has_shown(b"/s"))
        assert re.search(rb"\r.*\[[#-]+\] [\d.]+%", shown) and b"\n" not in shown
        job.signal(signal.SIGINT)
        job.finish(STOPPED)
    assert has_shown(b"stopped")
    os.close(screen)
    os.close(terminal)


@pytest.mark.parametrize("arguments", ["--help", "-h", "list --help", "8 --help"])
def test_help_fits_two_screens(arguments):
    done = run(*arguments.split())
    lines = done.stdout.splitlines()
    assert "Usage" in lines[0] and done.stderr == ""
    assert len(lines) <= 80 and max(map(len, lines)) <= 80


def test_version_names_the_library_and_the_kernels():
    assert "MPI" in version_line("MPI library")
    assert {"portable"} <= set(kernels()) <= set(version_line("kernels").split())


def test_only_one_rank_prints_the_version():
    assert run("--version", ranks=3).stdout == run("--version").stdout
