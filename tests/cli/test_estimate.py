"""estimate. Its times are the benchmark's to judge."""

import os
import random
import re
from pathlib import Path

import pytest
from harness import messages, oeis, run, run_json
from kit import METHODS, csv_rows, full, json_lines


def test_the_text_gives_cost_memory_and_count_with_error_bars():
    lines = run("estimate", 20, "--cores", 128, "--time-limit", "0.5s").stdout.splitlines()
    hours, wall, memory, solutions = lines
    assert "core-hours" in hours and "128 cores" in wall and "MiB" in memory
    assert "about" in solutions and all("+/-" in line for line in [hours, wall, solutions])
    assert os.listdir() == []


@pytest.mark.parametrize("n", [14, 17, *map(full, [21, 22, 23, 24, 26, 27])])
@pytest.mark.parametrize("method", METHODS)
def test_the_published_count_is_within_the_error_bars(method, n):
    """A sample strays by about 70%, so 100 of them put the fixed bound at five standard errors."""
    result, seconds = {"samples": 0}, 0.3
    while result["samples"] < 100:
        how = ["--method", method, "--seed", 1, "--time-limit", f"{seconds}s"]
        result = run_json("estimate", n, *how)
        seconds *= min(8, 130 / max(result["samples"], 1))
    published = dict(oeis("A000170"))[n]
    margin = min(4 * result["solutions_error"] + published / 1000, 0.35 * published)
    assert result["solutions_estimate"] == pytest.approx(published, abs=margin)
    assert result["solutions_error"] < 0.35 * published
    assert result["method"] == method and result["core_seconds"] > 0


def test_wall_time_is_for_the_cores_asked_for():
    result = run_json("estimate", 22, "--cores", 1000, "--time-limit", "0.5s", ranks=2)
    assert result["wall_seconds"] == pytest.approx(result["core_seconds"] / 1000, rel=0.01)
    assert result["core_seconds_error"] > 0 and result["memory_bytes"] > 0
    assert "solutions" not in result


@pytest.mark.parametrize("n, solutions", [(0, 1), (1, 1), (2, 0), (3, 0), (4, 2), (8, 92)])
@pytest.mark.parametrize("method", METHODS)
def test_the_smallest_boards(method, n, solutions):
    (row,) = csv_rows(run("estimate", n, "--method", method, "--csv").stdout)
    assert float(row["solutions_estimate"]) == pytest.approx(solutions, rel=0.2)


@pytest.mark.parametrize(
    "arguments",
    ["28", full("32"), full("32 -k 0"), full("31 --memory 64M"), "28 --method colorsplit"]
    + ["28 --method halves", full("32 --method halves"), full("31 --memory 64M --method halves")],
)
def test_sizes_whose_tasks_take_long_are_sampled_too(arguments):
    result = run_json("estimate", *arguments.split(), "--time-limit", "0.5s")
    assert result["samples"] >= 2 and result["core_seconds"] > 3600


def test_too_few_samples_get_a_warning_with_a_longer_time():
    done = run("estimate", 28, "-k", 4, "--time-limit", "0.001s", "--json")
    (result,), (warning,) = json_lines(done.stdout), messages(done.stderr)
    assert result["samples"] < 30 and not result["enough_samples"]
    number, unit = re.search(r"too few .* --time-limit (\d+)([sm]) ", warning).groups()
    assert int(number) * {"s": 1, "m": 60}[unit] >= result["seconds_needed"] - 0.1
    assert result["seconds_needed"] + 0.1 >= result["seconds"] * 30 / result["samples"]


def test_sampling_goes_on_until_the_samples_are_enough():
    """The first round has 512 samples, which leave this board's count uncertain."""
    draw = random.Random(1).random
    rows = ["".join(".X"[draw() < 0.6] for _ in range(28)) for _ in range(28)]
    Path("board").write_text("\n".join(rows))
    how = ["--method", "prefix", "-k", 0, "--seed", 1, "--time-limit", "5s", "--json"]
    done = run("estimate", "--board", "board", *how)
    (result,) = json_lines(done.stdout)
    assert result["samples"] > 512
    # On a loaded machine the times may stray so much that the limit comes first.
    errors = [result[f"{name}_error"] for name in ["solutions", "core_seconds"]]
    good = errors[0] <= 0.15 * result["solutions_estimate"] and errors[1] <= 0.15 * result["core_seconds"]
    assert result["enough_samples"] == good == (result["seconds_needed"] is None)
    assert len(messages(done.stderr)) == (not good)


@pytest.mark.parametrize("arguments", ["16 --method halves", "13 -k 6"])
def test_the_size_of_the_journal(arguments):
    result = run_json("estimate", *arguments.split(), "--time-limit", "0.3s")
    run(*arguments.split(), "--journal", "j")
    (path,) = Path("j").iterdir()
    assert result["journal_bytes"] == pytest.approx(path.stat().st_size, rel=0.25)


def test_the_cost_of_an_audit():
    how = ["estimate", 20, "--time-limit", "0.3s"]
    done = run(*how)
    assert re.search(r"journal takes .* audit of 1% adds about [\d.e-]+ core-hours", done.stderr)
    assert re.match(r"core-hours: \S+ \+/- \S+%\n.*\n.* MiB at most\n", done.stdout)
    result = run_json(*how, "--fraction", "25%")
    assert result["audit_fraction"] == 0.25 and result["audit_core_seconds"] > 0
