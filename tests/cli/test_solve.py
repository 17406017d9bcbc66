"""solve on large boards, with a seed, and on boards that a fixed search would thrash on."""

import random
from pathlib import Path

import plain
import pytest
from harness import TOP, messages, run, run_json
from kit import STOPPED, full, refusal

CORNER = TOP / "tests/fixtures/hard/corner100.param"


def board(*arguments, **options):
    return [*map(int, run("solve", *arguments, **options).stdout.split())]


def write(n, name, squares):
    Path("board").write_text(f"letting n = {n}\nletting {name} = {[*map(list, squares)]}\n")


@pytest.mark.parametrize("n, free", [(100, 70), (4097, 200), (50000, 20000), full(10**6, 1000)])
def test_part_of_a_solution_is_completed_and_checked(n, free):
    given = random.Random(n).sample([*enumerate(board(n, "--seed", n))], n - free)
    write(n, "init", given)
    taken = board("--board", "board")
    row = min(set(range(n)) - {row for row, _ in given})
    options = ["--board", "board", "--block", f"{row},{taken[row]}"]
    found = board(*options)
    assert plain.is_solution(found, n) and found[row] != taken[row]
    assert all(found[row] == column for row, column in given)
    run("check", *options, input=" ".join(map(str, found)))
    assert "blocked" in run("check", *options, input=" ".join(map(str, taken)), status=1).stdout


def test_the_only_completion_of_the_top_of_the_formula_is_found():
    formula = board(20000)
    write(20000, "init", enumerate(formula[:10000]))
    assert board("--board", "board") == board("--board", "board", "--seed", 1) == formula


@pytest.mark.parametrize("arguments", ["9", "5000", "200 --queen 3,4", "12 --block 0,0"])
def test_a_seed_gives_one_board_on_any_ranks(arguments):
    n, *options = arguments.split()
    boards = [board(n, *options, "--seed", seed) for seed in (1, 2, 3)]
    assert all(plain.is_solution(found, int(n)) for found in boards)
    assert len({*map(tuple, boards)}) == 3
    assert board(n, *options, "--seed", 2, ranks=3 if options else None) == boards[1]


def test_a_seed_does_not_go_with_a_method():
    assert "--seed" in refusal("solve", 8, "--seed", 1, "--method", "prefix")


def test_seeded_verdicts_agree_with_the_plain_solver():
    for seed in range(25):
        draw, n = random.Random(seed), 2 + seed % 7
        blocks = tuple((r, c) for r in range(n) for c in range(n) if draw.random() < 0.25)
        options = [word for r, c in blocks for word in ["--block", f"{r},{c}"]]
        found = run_json("solve", n, *options, "--seed", seed)["solution"]
        assert (found and tuple(found)) in (plain.solutions(n, (), blocks) or [None])


@pytest.mark.parametrize("options, ranks", [([], 2), (["--seed", 1], None), (["--journal", "j"], None)])
def test_a_small_dead_end_is_refuted(options, ranks):
    result = run_json("solve", "--board", CORNER, *options, ranks=ranks)
    assert (result["verdict"], result["method"]) == ("UNSAT", "learning")


def test_a_large_board_has_no_solution_only_by_proof():
    done = run("solve", 10**5, "--queen", "0,0", "--queen", "99999,99999")
    assert done.stdout == "no solution\n" and "attack each other" in messages(done.stderr)[0]
    write(5000, "blocks", [(row, column) for row in (1, 2) for column in range(2, 5001)])
    result = run_json("solve", "--board", "board", "--time-limit", "0.3s", status=STOPPED)
    assert (result["verdict"], result["complete"]) == ("UNKNOWN", False)
