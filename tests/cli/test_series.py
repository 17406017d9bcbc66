"""Series of boards, their plots, and the file of tasks."""

import os
import random
import shlex
import statistics
from pathlib import Path

import browser
import pytest
from harness import run, run_json
from kit import STOPPED, SYSTEM, csv_rows, fault, full, json_lines, refusal

DIAGONALS = 10


def family(name, n, seed):
    """Writes a file of excluded diagonals, and returns them."""
    pairs = [[v, kind] for v in range(2, 2 * n - 3) for kind in (0, 1)]
    diags = random.Random(seed).sample(pairs, DIAGONALS)
    Path(name).write_text(f"n = {n}\nnumdiags = {DIAGONALS}\ndiags = {diags}\n")
    return diags


def solutions(n, diags=(), placed=()):
    row = len(placed)
    if row == n:
        return [list(placed)]
    return [
        board
        for column in range(n)
        if [row + column, 1] not in diags and [row - column + n - 1, 0] not in diags
        if all(abs(column - other) not in (0, row - r) for r, other in enumerate(placed))
        for board in solutions(n, diags, (*placed, column))
    ]


@pytest.fixture
def series():
    """The options of a series, and (board, D, solutions) for each of its rows."""
    sizes = {"a": 8, "b <i>, 'c'": 8, "=d": 8, "e": 7}
    diags = {name: family(name, n, seed) for seed, (name, n) in enumerate(sizes.items())}
    options = [word for name in sizes for word in ["--board", name]]
    rows = [(b, d, solutions(sizes[b], diags[b][:d])) for b in sizes for d in range(DIAGONALS + 1)]
    return [*options, "--diagonals", f"0..{DIAGONALS}"], rows


@pytest.mark.parametrize("ranks", [None, 3])
def test_count_has_a_row_for_each_board_and_number_of_diagonals(series, ranks):
    options, rows = series
    done = run(*options, ranks=ranks)
    assert [shlex.split(line) for line in done.stdout.splitlines()] == [
        [board, str(d), str(len(boards))] for board, d, boards in rows
    ]
    solvable = sum(bool(boards) for *_, boards in rows)
    assert 0 < solvable < len(rows) and f"{solvable} of {len(rows)} " in done.stderr


def test_solve_has_a_row_for_each(series):
    options, rows = series
    lines = run("solve", *options).stdout.splitlines()
    results = json_lines(run("solve", *options, "--json", ranks=2).stdout)
    assert len(lines) == len(results) == len(rows)
    for line, result, (board, d, boards) in zip(lines, results, rows):
        assert (result["board"], result["diagonals"]) == (board, d)
        assert result["solution"] in (boards or [None])
        assert shlex.split(line) in [
            [board, str(d), *map(str, words)] for words in boards or [["no", "solution"]]
        ]
        if d and boards:
            assert result["nodes"] > 0


@pytest.mark.parametrize("command", ["count", "solve"])
def test_csv_rows_have_the_same_columns(series, command):
    options, rows = series
    found = csv_rows(run(command, *options, "--csv").stdout)
    assert list(found[0])[-3:] == ["board", "diagonals", "nodes"]
    assert [(row["board"], int(row["diagonals"])) for row in found] == [
        (board.replace("=", "'="), d) for board, d, _ in rows
    ]


def test_nodes_do_not_depend_on_the_ranks_and_are_null_where_not_counted():
    board = [11, "--block", "0,0", "--method", "constrained", "-k", 4]
    alone = run_json(*board)
    assert alone["nodes"] == run_json(*board, ranks=3)["nodes"] > int(alone["solutions"])
    assert [run_json(8)[name] for name in ["board", "diagonals", "nodes"]] == [None] * 3


def test_files_may_follow_one_option_as_a_wildcard_gives_them():
    counts = [len(solutions(8, family(name, 8, seed)[:2])) for seed, name in enumerate("abc")]
    expected = "".join(f"{name} 2 {count}\n" for name, count in zip("abc", counts))
    assert run("--board", "a", "b", "c", "--diagonals", 2).stdout == expected
    assert run("count", 8, "--diagonals", 2, "--board", "a", "b", "c").stdout == expected
    assert [line.split()[0] for line in run("solve", "--board", *"abc").stdout.splitlines()] == [*"abc"]


def test_a_range_reads_standard_input_once():
    diags = family("a", 8, 0)
    done = run("--board", "-", "--diagonals", "1..2", input=Path("a").read_text())
    assert done.stdout == "".join(f"- {d} {len(solutions(8, diags[:d]))}\n" for d in (1, 2))


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("--board a --board broken", "broken"),
        ("--board a --diagonals 0..11", "11"),
        ("--board a --diagonals 0..2000000000", "2000000000"),
        ("--board a --diagonals 3..2", "3..2"),
        ("--board a --board small --queen 7,7", "7,7"),
        ("--board a --board small -k 8", "-k"),
        ("8 --board a --board small", "small"),
        ("--board a --diagonals 1..2 --journal j", "series"),
        ("--board a --diagonals 1..2 --shard 0/2", "series"),
        ("solve --board a --board a --format board", "series"),
        ("solve --board a --report page.html", "series"),
        ("list --board a --diagonals 1..2", "count and solve"),
        ("8 --board-time-limit 1s", "series"),
        ("8 9 --tasks t.csv", "one size"),
        ("8 --tasks t.csv --journal j", "--journal"),
        ("8 --tasks t.csv -o t.csv", "--tasks"),
        ("8 --tasks t.csv --method halves", "prefix"),
        ("24 --tasks t.csv -k 6 --no-symmetry", "smaller -k"),
    ],
)
def test_a_mistake_is_found_before_any_work(arguments, cause):
    family("a", 8, 0), family("small", 7, 0), Path("broken").write_text("n = \n")
    assert cause in refusal(*arguments.split())
    assert sorted(os.listdir()) == ["a", "broken", "small"]


@pytest.mark.parametrize("command", ["count", "solve"])
def test_the_plots_of_a_series_show_its_json(series, command):
    options, rows = series
    results = json_lines(run(command, *options, "--json", "--report", "page.html").stdout)
    shares, share_grid, ticks, dots, medians, time_grid, table, nodes, node_grid = browser.load(
        "page.html",
        *["#solvable .point", "#solvable .grid", "#solvable .axis + text"],
        *["#times .dot", "#times .point", "#times .grid, #times .grid + text", "#boards td.words"],
        *["#nodes .point", "#nodes .grid, #nodes .grid + text"],
    )
    assert [cell["text"] for cell in table] == [board for board, *_ in rows]
    groups = {}
    for result in sorted(results, key=lambda r: (r["n"], r["diagonals"], r["seconds"])):
        groups.setdefault((result["n"], result["diagonals"]), []).append(result)
    x_of = {int(tick["text"]): browser.centre(tick)[0] for tick in ticks if tick["text"].isdigit()}
    none, *_, whole = (browser.centre(line)[1] for line in share_grid)
    assert len(shares) == len(medians) == len(groups)
    for share, median, ((_, d), group) in zip(shares, medians, groups.items()):
        solvable = [r.get("verdict") == "SAT" or int(r.get("solutions", 0)) > 0 for r in group]
        x, y = browser.centre(share)
        assert (y - none) / (whole - none) == pytest.approx(statistics.mean(solvable), abs=0.01)
        assert [x, browser.centre(median)[0]] == pytest.approx([x_of[d]] * 2, abs=1.5)
    times = [[result["seconds"] for result in group] for group in groups.values()]
    for drawn, seconds in [(dots, sum(times, [])), (medians, [*map(statistics.median, times)])]:
        assert browser.logarithmic(drawn, time_grid) == pytest.approx(seconds, rel=0.03, abs=1.1e-6)
    counted = [[result["nodes"] for result in group] for group in groups.values()]
    expected = [max(1, statistics.median(group)) for group in counted if None not in group]
    assert expected and browser.logarithmic(nodes, node_grid) == pytest.approx(expected, rel=0.03)


def test_a_stopped_series_keeps_its_finished_rows_and_says_that_it_is_incomplete():
    family("small", 8, 0), family("large", 30, 0)
    options = ["--board", "small", "large", "--diagonals", 1, "--report", "page.html"]
    done = run(*options, "--time-limit", "2s", status=STOPPED)
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["small"]
    page = Path("page.html").read_text()
    assert "incomplete: 1 of 2" in page and "large" not in page


@pytest.mark.parametrize("ranks", [None, full(3)])
def test_a_count_that_reaches_its_own_limit_does_not_stop_the_series(ranks):
    counts = [len(solutions(8, family(name, 8, 0)[:1])) for name in "ab"]
    family("large", 30, 0)
    options = ["--board", "a", "large", "b", "--diagonals", 1, "--board-time-limit", "1s"]
    done = run(*options, "-o", "rows", "--report", "page.html", status=STOPPED, ranks=ranks)
    assert Path("rows").read_text() == f"a 1 {counts[0]}\nlarge 1 UNKNOWN\nb 1 {counts[1]}\n"
    assert "2 of 3 problems solvable, 1 unknown" in done.stderr
    assert "UNKNOWN" in Path("page.html").read_text()


def test_a_solve_that_reaches_its_own_limit_does_not_stop_the_series():
    """Too many rows are free for any search to see that two of them need the same column."""
    blocks = [[row, column] for row in (1, 2) for column in range(2, 5001)]
    Path("hard").write_text(f"letting n = 5000\nletting blocks = {blocks}\n")
    family("a", 30, 0)
    done = run("solve", "--board", "hard", "a", "--board-time-limit", "1s", "--csv", status=STOPPED)
    assert [row["verdict"] for row in csv_rows(done.stdout)] == ["UNKNOWN", "SAT"]


def test_the_file_of_tasks_gives_each_placement_and_its_count():
    result = run_json(8, "-k", 2, "--no-symmetry", "--one-based", "--tasks", "t.csv", ranks=3)
    rows, boards = csv_rows(Path("t.csv").read_text()), solutions(8)
    starts = [[a, b] for a in range(8) for b in range(8) if abs(a - b) > 1]
    assert [(row["task"], row["queens"], row["count"], row["weight"]) for row in rows] == [
        (str(i), f"1,{a + 1} 2,{b + 1}", str(sum(board[:2] == [a, b] for board in boards)), "1")
        for i, (a, b) in enumerate(starts)
    ]
    for worker in result["workers"]:
        own = [float(row["seconds"]) for row in rows if int(row["rank"]) == worker["rank"]]
        assert len(own) == worker["tasks"] and sum(own) <= result["seconds"]


@pytest.mark.parametrize("n", [8, 9])
def test_with_symmetry_a_task_counts_its_completions_times_its_weight(n):
    run(n, "--tasks", "t.csv")
    rows, boards = csv_rows(Path("t.csv").read_text()), solutions(n)
    assert sum(int(row["count"]) for row in rows) == len(boards)
    for row in rows:
        queens = [[*map(int, square.split(","))] for square in row["queens"].split()]
        completions = sum(all(board[r] == c for r, c in queens) for board in boards)
        assert int(row["count"]) == int(row["weight"]) * completions


def test_the_file_of_tasks_appears_only_for_a_sound_count():
    run(24, "-k", 4, "--tasks", "t.csv", "--time-limit", "0.2s", status=STOPPED)
    run(8, "--tasks", "t.csv", status=1, **fault("wrong:0"))
    assert os.listdir() == []
    assert "missing/t.csv" in refusal(24, "-k", 4, "--tasks", "missing/t.csv", status=SYSTEM)
