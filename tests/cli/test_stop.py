"""Time limits and signals. The counts here would take days, so a missed stop is a hang."""

import json
import signal
import subprocess
from pathlib import Path

import journals
import pytest
from harness import messages, run, run_json
from jobs import Job
from kit import (
    METHODS,
    SOLUTIONS,
    STOPPED,
    count,
    csv_rows,
    full,
    json_lines,
    kernels,
    lasting,
    matrix,
    refusal,
    resume_command,
)

SIGNALS = [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT]
ONE_LONG_TASK = [24, "-k", 0, "--no-symmetry"]


@pytest.mark.parametrize(
    "limit", ["90s", "30m", "12h", "1.5h", "5", "5:00", "1:00:00", "1-12", "1-0:30", "1-12:00:00"]
)
def test_a_limit_that_is_not_reached(limit):
    assert count(8, "--time-limit", limit) == 92


@pytest.mark.parametrize("limit", ["0.3s", "0:01", full("0:00:01"), full("0-0:00:01"), "0.005m"])
def test_a_limit_that_is_reached(limit):
    message = refusal(*ONE_LONG_TASK, "--time-limit", limit, status=STOPPED)
    assert "time limit" in message and "0 of 1 tasks" in message and "--journal" in message


def test_a_bare_number_is_minutes():
    assert count(12, "--time-limit", 1, **lasting(1.1, 12)) == SOLUTIONS[12]


@pytest.mark.parametrize("number", SIGNALS)
@pytest.mark.parametrize("method", METHODS)
def test_a_signal_saves_and_stops(method, number):
    arguments = [14, "--method", method]
    with Job(*arguments, "--journal", "j", **lasting(600, *arguments)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(number)
        job.finish(STOPPED)
        (message,) = messages(job.stderr)
        assert job.stdout == "" and number.name in message
    assert f" {len(journals.tasks('j'))} of " in message
    assert run_json("status", "j")["running"] is False
    assert count(*resume_command(message)) == SOLUTIONS[14]


@pytest.mark.parametrize("number", SIGNALS)
def test_a_signal_to_the_launcher(number):
    """The launcher chooses the status, but for SIGUSR1."""
    with Job(14, "--journal", "j", ranks=3, **lasting(60, 14)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(number)
        job.finish(STOPPED if number == signal.SIGUSR1 else None)
        assert not any(line.isdigit() for line in job.stdout.splitlines())
    status = run_json("status", "j")
    assert (status["complete"], status["running"]) == (False, False)
    assert count(14, "--journal", "j") == SOLUTIONS[14]


@pytest.mark.parametrize(
    "number, rank", matrix(SIGNALS, [0, 1], quick=lambda *case: case == (signal.SIGTERM, 1))
)
def test_a_signal_to_any_one_rank_stops_them_all(number, rank):
    with Job(22, "-k", 7, "--journal", "j", ranks=2) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(number, rank=rank)
        job.finish(STOPPED)
        assert job.stdout == "" and number.name in messages(job.stderr)[-1]


@pytest.mark.parametrize("kernel", kernels())
@pytest.mark.parametrize(
    "task",
    ["24 -k 0", "28", "31 --memory 64M", full("32"), full("32 -k 0"), full("29")]
    + ["28 --method halves", "31 --memory 64M --method halves", full("32 --method halves")],
)
def test_a_stop_inside_a_long_task(task, kernel):
    with Job(*task.split(), "--kernel", kernel) as job:
        job.wait_for_work(seconds=0.5)
        job.signal(signal.SIGTERM)
        job.finish(STOPPED)
        assert job.stdout == ""


def test_the_time_limit_stops_every_rank_inside_its_task():
    result = run_json(26, "-k", 0, "--time-limit", "1.5s", ranks=3, status=STOPPED)
    assert result["complete"] is False and result["solutions"] is None


def test_json_keeps_the_subtotal_apart():
    with Job(14, "--journal", "j", "--json", **lasting(60, 14)) as job:
        job.wait_for(lambda: any(answer[1] for answer in journals.answers("j")))
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        result = json.loads(job.stdout)
    assert result["complete"] is False and result["solutions"] is None
    assert result["subtotal"] == str(sum(answer[1] for answer in journals.answers("j")))
    assert result["tasks_done"] == len(journals.tasks("j"))


def test_csv_has_no_count_when_stopped():
    (row,) = csv_rows(run(*ONE_LONG_TASK, "--csv", "--time-limit", "0.2s", status=STOPPED).stdout)
    assert (row["solutions"], row["complete"]) == ("", "false")


@pytest.mark.parametrize("n", [8, 24, 32])
@pytest.mark.parametrize("method", METHODS)
def test_a_limit_that_is_over_before_work_starts(method, n):
    arguments = [n, "--method", method, "--time-limit", "0.000001s"]
    result = run_json(*arguments, "--journal", "j", status=STOPPED)
    assert result["complete"] is False and result["solutions"] is None
    assert {"n", "method", "kernel", "depth", "tasks", "ranks", "seconds", "version"} <= set(result)
    (row,) = csv_rows(run(*arguments, "--csv", status=STOPPED).stdout)
    assert (row["solutions"], row["complete"]) == ("", "false")


def test_sizes_before_the_stop_keep_their_results():
    with Job(8, 24, 9, "--json") as job:
        job.wait_for(lambda: job.stdout)
        job.signal(signal.SIGINT)
        job.finish(STOPPED)
        assert [(r["n"], r["solutions"]) for r in json_lines(job.stdout)] == [(8, "92"), (24, None)]


def test_a_stop_is_explained_even_when_quiet():
    assert "stopped" in refusal(*ONE_LONG_TASK, "-q", "--time-limit", "0.1s", status=STOPPED)


def test_a_stopped_count_leaves_an_older_result():
    Path("result").write_text("older\n")
    run(*ONE_LONG_TASK, "-o", "result", "--json", "--time-limit", "0.1s", status=STOPPED)
    assert Path("result").read_text() == "older\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "list 28 -o /dev/null",
        "estimate 28 --time-limit 1h",
        "scale 24",
        "burn-in --duration 1h",
        "60 --queen 0,0",
    ],
)
def test_other_commands_stop_too(arguments):
    with Job(*arguments.split()) as job:
        job.wait_for_work()
        job.signal(signal.SIGINT)
        job.finish(STOPPED)
        assert "SIGINT" in job.stderr and "PASS" not in job.stdout


def test_a_wait_for_input_ends_at_the_time_limit():
    with Job("--board", "-", "--time-limit", "0.1s", stdin=subprocess.PIPE) as job:
        job.finish(STOPPED)
        job.process.stdin.close()
        assert job.stdout == "" and len(messages(job.stderr)) == 1
