"""Boards with given queens, blocked squares and excluded diagonals."""

import csv
import json
import random
from pathlib import Path

import plain
import pytest
from harness import FULL, SHARED, messages, run, run_json, shared_data
from kit import CHECK_FAILED, STOPPED, count, full, refusal

NAUCK = ["--queen", "b4", "--queen", "d5"]
NAUCK_BOARDS = [(2, 5, 7, 1, 3, 0, 6, 4), (5, 2, 6, 1, 3, 7, 0, 4)]


def expected_rows():
    """Every row alone; under a launcher, one solvable row of each format unless all are wanted."""
    table = SHARED / "data" / "expected.tsv"
    if not table.exists():
        return [pytest.param(None, None, marks=pytest.mark.skip(reason=f"{table} is missing"))]
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    by_verdict = sorted(rows, key=lambda row: row["verdict"] == "SAT")
    quick = {row["format"]: row for row in by_verdict}.values()
    return [
        pytest.param(
            row,
            ranks,
            id=f"{Path(row['file']).stem}-{row['parameters']}-{ranks}",
            marks=[pytest.mark.full] if ranks and row not in quick else [],
        )
        for row in rows
        for ranks in (None, 3)
    ]


@pytest.mark.parametrize("row, ranks", expected_rows())
def test_expected_count_and_verdict(row, ranks):
    board = ["--board", shared_data(row["file"])]
    if row["parameters"] != "-":
        board += ["--diagonals", row["parameters"].removeprefix("d=")]
    method = "auto" if ranks else "constrained"
    assert count("count", *board, "--method", method, ranks=ranks) == int(row["count"])
    result = run_json("solve", *board, ranks=ranks)
    assert (result["verdict"], result["n"]) == (row["verdict"], int(row["n"]))
    if result["verdict"] == "SAT":
        assert plain.is_solution(result["solution"], result["n"])
        run("check", *board, input=str(result["solution"]))


def boards(*arguments, **options):
    return plain.read_columns(run("list", *arguments, **options).stdout)


@pytest.mark.parametrize(
    "file, options, quoted",
    [
        ("csplib/blocked/block-10-50-1.param", "", "0 5 8 4 9 7 3 1 6 2\n3 8 6 2 0 5 1 4 9 7"),
        (
            "csplib/diagonals/diag-10-4-1.param",
            "--diagonals 6",
            "3 6 9 2 8 1 4 7 5 0\n7 4 1 8 2 9 6 3 5 0",
        ),
        ("completion/nauck-1850.param", "", plain.as_columns(NAUCK_BOARDS)),
    ],
    ids=["blocked", "diagonals", "completion"],
)
@pytest.mark.parametrize("method", ["auto", "constrained"])
def test_solutions_come_out_the_right_way_round(file, options, quoted, method):
    found = boards("--board", shared_data(file), *options.split(), "--method", method)
    assert sorted(found) == plain.read_columns(quoted)


def test_all_diagonals_are_the_default():
    assert count("--board", shared_data("csplib/diagonals/diag-10-4-1.param")) == 0


@pytest.mark.parametrize(
    "squares",
    [
        "--queen b4 --queen d5",
        "--queen 3,1 --queen 4,3",
        "--queen 4,2 --queen 5,4 --one-based",
        "--one-based --queen b4 --queen d5 --queen b4",
    ],
)
def test_the_puzzle_of_1850(squares):
    assert count("count", 8, *squares.split()) == 2
    assert boards(8, *squares.split(), "--method", "prefix") == [
        tuple(column + ("--one-based" in squares) for column in board) for board in NAUCK_BOARDS
    ]


DRAWING = ".Q.....\n.......\nX...#..\n" + ".......\n" * 4
BLOCKS = ((0, 1), (2, 5), (6, 0))
BLOCKED = "letting n = 7\nletting blocks = [[1,2],\n[3,6],\n[7,1],\n]"
DIAGONALS = tuple((r, c) for r in range(7) for c in range(7) if r + c == 2 or r - c + 6 == 1)
FILES = {
    "drawing": (DRAWING, ((0, 1),), ((2, 0), (2, 4))),
    "spaced drawing": (" ".join(DRAWING).replace("\n ", "\n"), ((0, 1),), ((2, 0), (2, 4))),
    "blocked": (BLOCKED, (), BLOCKS),
    "BOM and CRLF": ("\ufeff" + BLOCKED.replace("\n", "\r\n"), (), BLOCKS),
    "Essence": (
        "language ESSENCE' 1.0\n$ a comment\n"
        "letting blocks be [[1,2], [3,6], [7,1], [1,2]] $ one is repeated\nletting n be 7\n",
        (),
        BLOCKS,
    ),
    "JSON": (json.dumps({"blocks": BLOCKS, "n": 7}, indent=2), (), BLOCKS),
    "completion": ("letting n =  7\nletting init =  [[2, 5]]\n", ((2, 5),), ()),
    "no pairs": ("letting n = 7\nletting init = []\n", (), ()),
    "diagonals": ("n =  7\nnumdiags =  2\ndiags =  [[2, 1], [1, 0]]\n", (), DIAGONALS),
}


@pytest.mark.parametrize("name", FILES)
def test_files_are_recognised_by_content(name):
    text, queens, blocks = FILES[name]
    Path("board").write_bytes(text.encode())
    assert sorted(boards("--board", "board")) == plain.solutions(7, queens, blocks) != []


def test_squares_combine_with_a_file():
    found = boards(7, "--board", "-", "--queen", "0,2", "--block", "1,0", input=BLOCKED)
    assert sorted(found) == plain.solutions(7, ((0, 2),), (*BLOCKS, (1, 0)))


def test_only_rank_0_reads_the_board():
    assert count("--board", "-", input=BLOCKED, ranks=3) == len(plain.solutions(7, (), BLOCKS))


def random_board(seed):
    chance = random.Random(seed)
    n = chance.randint(1, 9)
    squares = [(row, column) for row in range(n) for column in range(n)]
    queens = tuple(chance.choices(squares, k=chance.choice([0, 0, 1, 2])))
    blocks = tuple(chance.sample(squares, chance.randint(1, max(1, n * n // 4))))
    words = [f"--queen={r},{c}" for r, c in queens] + [f"--block={r},{c}" for r, c in blocks]
    return [n, *words, "-k", chance.randint(0, n)], plain.solutions(n, queens, blocks)


@pytest.mark.parametrize("method", ["auto", "prefix", "constrained"])
def test_random_boards_against_a_plain_solver(method):
    for seed in range(60 if FULL else 20):
        board, expected = random_board(seed)
        board += ["--method", method]
        assert count(*board) == len(expected), board
        assert sorted(boards(*board)) == expected, board
        solved = run("solve", *board).stdout
        assert solved in [plain.as_columns([b]) for b in expected] or not expected, board
        assert (solved == "no solution\n") == (not expected), board


@pytest.mark.parametrize("ranks, depth", [(None, 0), (None, 9), (3, 6), full(2, 1), full(16, 8)])
def test_the_order_of_a_list_is_fixed(ranks, depth):
    board = [10, "--block", "0,0", "--method", "constrained"]
    assert boards(*board, "-k", depth, ranks=ranks) == boards(*board)
    assert boards(*board, "-k", depth, "--limit", 7) == boards(*board)[:7]


@pytest.mark.parametrize("depth", [[], ["-k", 3]])
def test_constraints_decide_the_method_before_the_depth_does(depth):
    tight = shared_data("csplib/blocked/blockedqueens.28.1449787894.param")
    assert run_json("--board", tight, *depth)["method"] == "constrained"
    loose = run_json(14, "--block", "0,0", *depth)
    assert (loose["method"], loose["symmetry"]) == ("prefix", False)


def test_a_journal_shards_and_an_audit():
    board = ["--board", shared_data("csplib/blocked/blockedqueens.48.1721324483.param"), "-k", 6]
    for shard in range(2):
        run(*board, "--shard", f"{shard}/3", "--journal", f"j{shard}")
    run("merge", "j0", "j1", status=STOPPED)
    run(*board, "--shard", "2/3", "--journal", "j2", ranks=2)
    assert count("merge", "j0", "j1", "j2") == count(*board, "--journal", "j0") == 56
    assert run_json("audit", "j0", "--fraction", 1)["tasks_audited"] == 64


@pytest.mark.parametrize("method", ["prefix", "constrained"])
def test_an_estimate(method):
    result = run_json("estimate", 10, "--block", "0,0", "--method", method, "--seed", 1)
    expected = len(plain.solutions(10, (), ((0, 0),)))
    assert result["solutions_estimate"] == pytest.approx(expected, rel=0.25)


@pytest.mark.parametrize("n, ranks", [(24, None), (100, 3), (4096, None)])
def test_solve_stops_at_the_first_board(n, ranks):
    (board,) = plain.read_columns(run("solve", n, "--queen", "5,7", ranks=ranks).stdout)
    assert plain.is_solution(board, n) and board[5] == 7


def test_a_count_stops_at_the_time_limit():
    result = run_json(60, "--queen", "0,0", "--time-limit", "0.3s", status=STOPPED)
    assert (result["method"], result["solutions"]) == ("constrained", None)


def test_running_out_of_time_is_not_no_solution():
    """Every solution has the same sum of squared diagonal numbers, and the diagonals that are left
    here are too far out for it. Neither a search nor counting can find that out."""
    rows = [[min(abs(r - c), abs(r + c - 59)) < 10 for c in range(60)] for r in range(60)]
    Path("board").write_text("".join("".join(".X"[b] for b in row) + "\n" for row in rows))
    solve = ["solve", "--board", "board", "--time-limit", "0.3s"]
    assert "no solution" not in refusal(*solve, status=STOPPED)
    assert run_json(*solve, status=STOPPED)["verdict"] == "UNKNOWN"


@pytest.mark.parametrize(
    "command, printed", [("count", "0\n"), ("list", ""), ("solve", "no solution\n")]
)
def test_given_queens_that_attack_each_other(command, printed):
    done = run(command, 8, "--queen", "0,5", "--queen", "2,1", "--queen", "6,5")
    (message,) = messages(done.stderr)
    assert done.stdout == printed and "0,5 and 6,5" in message


def test_check_holds_boards_to_the_constraints():
    check = ["check", "-n", 8, *NAUCK]
    run(*check, "--complete", input=plain.as_columns(NAUCK_BOARDS))
    report = run(*check, "--complete", input=str(NAUCK_BOARDS[0]), status=CHECK_FAILED).stdout
    assert "missing: 5 2 6 1 3 7 0 4" in report
    assert "line 1" in run(*check, input="0 4 7 5 2 6 1 3", status=CHECK_FAILED).stdout


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("letting n = 6\nletting blocks = [[1,2],\n[0,2]]\n", 3, "outside"),
        ("letting n = 6\nletting init = [[6,2]]\n", 2, "outside"),
        ('{"n": 6,\n"blocks": [[0, 6]]}', 2, "outside"),
        ("n = 6\nnumdiags = 1\ndiags = [[11, 0]]\n", 3, "11"),
        ("n = 6\nnumdiags = 2\ndiags = [[1, 0]]\n", None, "numdiags"),
        ("letting blocks = [[1,2]]\n", None, "n"),
        ("letting n = 6\nletting blocks = [[1,2],\n[3,", 3, "cut off"),
        ("letting n = 6\nletting rooks = [[1,2]]\n", 2, "rooks"),
        ("letting n = 10000001\nletting init = [[0,0]]\n", 1, "10000000"),
        ("letting n = 6\nletting init = " + "[" * 100000, 2, "nest"),
        ("Q...\n....\n...\n....\n", 3, "width"),
        ("", None, "empty"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_file_is_refused_with_its_name_line_and_cause(text, line, cause):
    Path("bad.param").write_text(text)
    place, _, reason = refusal("--board", "bad.param").removeprefix("nqueens-mpi: ").partition(" ")
    assert place.startswith(f"bad.param:{line}:" if line else "bad.param") and cause in reason


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("8 --board blocked", "7"),
        ("--board nowhere", "nowhere"),
        ("--board blocked --unique", "--unique"),
        ("list 8 --block 0,0 --unique", "--unique"),
        ("--board blocked --diagonals 1", "diagonals"),
        ("--board diagonals --diagonals 3", "2"),
        ("8 --diagonals 1", "--board"),
        ("8 --queen 8,0", "8,0"),
        ("8 --queen 0,0 --one-based", "0,0"),
        ("8 --queen i1", "i1"),
        ("8 --block a0", "a0"),
        ("8 --block 3", "3"),
        ("--queen a1", "N is missing"),
        ("4097 --queen 0,0", "4096"),
        ("list 5000 --queen 0,0", "4096"),
            ("solve 10000001 --queen 0,0", "10000000"),
            ("solve 5000 --queen 0,0 --method constrained", "4096"),
        ("40 --queen 0,0 --method prefix", "32"),
        ("check --board -", "stdin"),
    ],
)
def test_refusals(arguments, cause):
    for name in ["blocked", "diagonals"]:
        Path(name).write_text(FILES[name][0])
    assert cause in refusal(*arguments.split())
