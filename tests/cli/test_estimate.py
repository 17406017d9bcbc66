"""estimate. Its times are the benchmark's to judge."""

import math
import os
import random
import re
from pathlib import Path

import pytest
from harness import TOP, messages, oeis, run, run_json
from kit import METHODS, csv_rows, full, json_lines, refusal


def until_figures(*arguments, **options):
    """Samples for longer until no figure is lacking, however slow the machine is."""
    for seconds in [0.4, 1.5, 6, 24, 96]:
        done = run("estimate", *arguments, "--seed", 1, "--time-limit", f"{seconds}s", **options)
        if "too few for a figure" not in done.stderr:
            return done
    raise AssertionError(done)


def first_figure(*arguments, **options):
    (result,) = json_lines(until_figures(*arguments, "--json", **options).stdout)
    return result


def test_the_text_gives_cost_memory_and_count_with_error_bars():
    hours, wall, memory, solutions = until_figures(20, "--cores", 128).stdout.splitlines()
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
    result = first_figure(22, "--cores", 1000, ranks=2)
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
    ["28", full("32"), full("32 -k 0"), full("31 --memory 64M"), full("28 --method colorsplit")]
    + [full("28 --method halves"), full("32 --method halves"), full("31 --memory 64M --method halves")],
)
def test_sizes_whose_tasks_take_long_are_sampled_too(arguments):
    result = run_json("estimate", *arguments.split(), "--time-limit", "0.5s")
    if result["core_seconds"] is None:
        assert result["samples"] >= 32 and result["seconds_needed"] > 0
    else:
        assert result["samples"] >= 10 and result["core_seconds"] > 3600


def test_too_few_samples_get_a_warning_with_a_longer_time():
    done = run("estimate", 28, "-k", 4, "--time-limit", "0.001s", "--json")
    (result,), (warning,) = json_lines(done.stdout), messages(done.stderr)
    assert result["samples"] < 100 and not result["enough_samples"]
    number, unit = re.search(r"too few .* --time-limit (\d+)([sm]) ", warning).groups()
    assert int(number) * {"s": 1, "m": 60}[unit] >= result["seconds_needed"] - 0.1
    assert result["seconds_needed"] + 0.1 >= result["seconds"] * max(1, 30 / result["samples"])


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
    result = first_figure(*arguments.split())
    run(*arguments.split(), "--journal", "j")
    (path,) = Path("j").iterdir()
    assert result["journal_bytes"] == pytest.approx(path.stat().st_size, rel=0.25)


def test_the_cost_of_an_audit():
    done = until_figures(20)
    assert re.search(r"journal takes .* audit of 1% adds about [\d.e-]+ core-hours", done.stderr)
    assert re.match(r"core-hours: \S+ \+/- \S+%\n.*\n.* MiB at most\n", done.stdout)
    result = first_figure(20, "--fraction", "25%")
    assert result["audit_fraction"] == 0.25 and result["audit_core_seconds"] > 0
    assert result["second_count_core_seconds"] == pytest.approx(4 * result["audit_core_seconds"], rel=0.01)


def formula_log10(n):
    return (math.lgamma(n + 1) + 0.940144 - 0.944001 * n - 0.28 / n) / math.log(10)


@pytest.mark.parametrize(
    "arguments, ranks",
    [("27 --solutions-only", None), ("33", 3), ("45 --block 0,0", None), full("200", None)]
    + [full("150 --block 0,0", 2)],
)
def test_annealing_agrees_with_the_formula(arguments, ranks):
    """Fewer than one solution in N uses the corner."""
    result = first_figure(*arguments.split(), ranks=ranks)
    n, log10, error = result["n"], result["solutions_log10"], result["solutions_log10_error"]
    assert 0 < error < 0.2 and log10 == pytest.approx(formula_log10(n), abs=2.5 * error + 0.3 / n)
    assert result["method"] == result["solutions_method"] == "annealing"
    assert result["core_seconds"] is None and result["ranks"] == (ranks or 1)
    assert (result["solutions_estimate"] is None) == (log10 > 308)


@pytest.mark.full
def test_a_number_beyond_a_double_is_written_with_its_exponent():
    printed = run("estimate", 250).stdout
    digits, exponent = re.fullmatch(r"solutions:  about (\d\.\d+)e\+(\d+) \+/- \S+%\n", printed).groups()
    assert math.log10(float(digits)) + int(exponent) == pytest.approx(formula_log10(250), abs=0.3)


def test_the_given_queens_of_a_large_board_reach_every_rank():
    board = run("solve", 5000, "--seed", 1).stdout.split()
    given = [[row, int(column)] for row, column in enumerate(board) if row % 100]
    Path("board").write_text(f"letting n = 5000\nletting init = {given}\n")
    assert 5 < first_figure("--board", "board", ranks=2)["solutions_log10"] < math.log10(math.factorial(50))


def test_the_count_of_tasks_has_its_logarithm_too():
    result = run_json("estimate", 12)
    assert 10 ** result["solutions_log10"] == pytest.approx(result["solutions_estimate"], abs=1)
    assert result["solutions_log10"] == pytest.approx(math.log10(14200), abs=0.1)


def test_too_few_samples_give_no_figure_and_say_how_long_to_run():
    done = run("estimate", 10000, "--time-limit", "0.1s")
    assert done.stdout == "solutions:  no figure, too few samples\n"
    assert re.search(r"too few for a figure.* --time-limit \d+m ", *messages(done.stderr))


def test_a_board_with_few_solutions_is_not_said_to_have_about_none():
    """Most squares are blocked, but not those of one solution."""
    draw, board = random.Random(1).random, run("solve", 70, "--seed", 1).stdout.split()
    rows = ["".join(".X"[draw() < 0.88 and c != int(queen)] for c in range(70)) for queen in board]
    Path("board").write_text("\n".join(rows))
    done = run("estimate", "--board", "board", "--solutions-only", "--time-limit", "0.2s")
    assert "no figure" in done.stdout and "--time-limit" in messages(done.stderr)[0]


def test_a_board_that_is_refuted_has_exactly_none():
    board = TOP / "tests/fixtures/impossible/band24.param"
    assert run("estimate", 40, "--queen", "0,0", "--queen", "1,1").stdout.endswith("solutions:  0\n")
    assert run_json("estimate", "--board", board)["solutions_estimate"] == 0


@pytest.mark.parametrize(
    "arguments, cause",
    [("10001", "10000"), ("33 --method colours", "32"), ("8 --solutions-only -k 2", "-k")],
)
def test_refusals(arguments, cause):
    assert cause in refusal("estimate", *arguments.split())
