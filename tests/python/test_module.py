"""The Python module. The build suite runs these on an installed one, outside the checkout."""

import contextlib
import gc
import itertools
import math
import os
import random
import signal
import subprocess
import sys
import threading

import nqueens
import pytest

ENDLESS = 28  # no count of this size ends within a test
TIMEOUT = 300  # only a guard against hangs


def plain_solutions(n, queens=(), blocked=()):
    return [
        list(board)
        for board in itertools.permutations(range(n))
        if len({row + column for row, column in enumerate(board)}) == n
        and len({row - column for row, column in enumerate(board)}) == n
        and all(board[row] == column for row, column in queens)
        and all(board[row] != column for row, column in blocked)
    ]


def test_counts_are_integers():
    assert [nqueens.count(n) for n in range(9)] == [1, 1, 0, 0, 2, 10, 4, 40, 92]
    assert nqueens.count(8, queens=[(3, 1), (4, 3)]) == 2
    assert nqueens.count(12, threads=0, method="halves") == 14200
    assert nqueens.count(12, unique=True) == 1787
    assert [nqueens.count(12, symmetric=turn) for turn in ("half", "quarter")] == [80, 8]


@pytest.mark.parametrize("seed", range(12))
def test_random_boards_agree_with_a_plain_solver(seed):
    draw, n = random.Random(seed), 4 + seed % 4
    squares = draw.sample(list(itertools.product(range(n), repeat=2)), 1 + seed // 3)
    constraints = {"queens": squares[: seed % 2], "blocked": squares[seed % 2 :]}
    expected = plain_solutions(n, **constraints)
    assert nqueens.count(n, threads=2, **constraints) == len(expected)
    assert sorted(nqueens.solutions(n, **constraints)) == expected
    assert nqueens.solve(n, **constraints) in (expected or [None])
    for board in plain_solutions(n):
        assert nqueens.is_solution(board, **constraints) == (board in expected)


def test_a_long_list_is_whole_and_in_order():
    boards = list(nqueens.solutions(12))
    assert len(set(map(tuple, boards))) == 14200 and boards == sorted(boards)
    assert list(nqueens.solutions(0)) == [[]] and nqueens.solve(0) == []


def test_a_large_board_is_completed_and_a_seed_fixes_the_solution():
    given = {"queens": [(0, 0), (70_000, 5)], "blocked": [(1, 2)]}
    assert nqueens.is_solution(nqueens.solve(100_000, **given), **given)
    boards = [nqueens.solve(30, seed=seed) for seed in (1, 1, 2**32 + 1)]
    assert boards[0] == boards[1] != boards[2] and all(map(nqueens.is_solution, boards))
    with pytest.raises(ValueError, match="seed"):
        nqueens.solve(8, seed=-1)


def test_an_estimate_is_near_the_count():
    for seconds in 0.2, 1, 5, 60:  # a slow machine only needs longer
        with contextlib.suppress(nqueens.Error):
            found = nqueens.estimate(12, seconds=seconds, seed=1, threads=2)
            break
    assert abs(found.log10 - math.log10(14200)) < 3 * found.log10_error < 0.5
    assert found.interval[0] < found.solutions < found.interval[1]


def test_estimates_of_nothing_and_of_huge_numbers():
    assert nqueens.estimate(3).interval == (0, 0)
    huge = nqueens.Estimate(30_000.5, math.log10(1.1))
    assert str(huge) == "3.162e+30000 +/- 10.00%" and huge.solutions // 10**29_997 == 3162
    with pytest.raises(nqueens.Error, match="too few samples"):
        nqueens.estimate(5000, seconds=0.01)


def wait_for_searches_to_end():
    for thread in threading.enumerate():
        if thread.daemon:
            thread.join(TIMEOUT)
            assert not thread.is_alive()


def test_solutions_are_lazy_and_end_with_their_iterator():
    first, second = nqueens.solutions(20), nqueens.solutions(20)
    assert all(next(first) == next(second) for _ in range(100))
    assert nqueens.is_solution(next(first))
    first.close()
    del second
    gc.collect()
    wait_for_searches_to_end()


@pytest.mark.parametrize("board", [[0, 1], [1, 3, 0, 4], [1, 3, 0, -2], [1, 3, 0, 2**32 + 2]])
def test_what_is_no_solution(board):
    assert not nqueens.is_solution(board)


@pytest.mark.parametrize(
    "n, keywords, kind, words",
    [
        (-1, {}, ValueError, "N must be"),
        (33, {}, ValueError, "up to 32"),
        (2**32 + 8, {}, ValueError, "N is out of range"),
        (8.0, {}, TypeError, "float"),
        ("8", {}, TypeError, "str"),
        (8, {"queens": [(8, 0)]}, ValueError, "8,0"),
        (8, {"blocked": [(0, 2**32)]}, ValueError, "a column is out of range"),
        (8, {"queens": (3, 1)}, TypeError, "int"),
        (8, {"threads": -1}, ValueError, "threads"),
        (8, {"method": "none"}, ValueError, "no method"),
        (8, {"method": "prefix\0"}, ValueError, "no method"),
        (8, {"symmetric": "third"}, ValueError, "'half' or 'quarter'"),
        (8, {"symmetric": "half", "unique": True}, ValueError, "does not go with"),
        (8, {"unique": True, "blocked": [(0, 0)]}, ValueError, "constraints"),
    ],
)
def test_bad_arguments_are_exceptions(n, keywords, kind, words):
    with pytest.raises(kind, match=words):
        nqueens.count(n, **keywords)


def test_a_list_that_fails_does_not_look_empty():
    with pytest.raises(ValueError, match="only counts"):
        list(nqueens.solutions(8, method="halves"))


def test_progress_runs_on_the_callers_thread_from_0_to_1():
    calls = []
    nqueens.count(13, progress=lambda share: calls.append((share, threading.get_ident())))
    assert calls == sorted(calls) and (calls[0][0], calls[-1][0]) == (0, 1)
    assert {thread for _, thread in calls} == {threading.get_ident()}


def test_an_exception_in_progress_stops_the_search():
    patience = [None, None]
    with pytest.raises(IndexError):
        nqueens.count(ENDLESS, threads=2, progress=lambda _share: patience.pop())
    wait_for_searches_to_end()


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="needs Linux")
def test_no_more_threads_than_processors_that_may_be_used():
    allowed, seen = os.sched_getaffinity(0), []
    wait_for_searches_to_end()

    def count_threads(_share):
        seen.append(len(os.listdir("/proc/self/task")))
        if len(seen) == 4:
            raise TimeoutError

    os.sched_setaffinity(0, {min(allowed)})
    try:
        with pytest.raises(TimeoutError):
            nqueens.count(ENDLESS, threads=0, method="prefix", progress=count_threads)
    finally:
        os.sched_setaffinity(0, allowed)
    assert max(seen) <= seen[0] + 1


def start_python(script):
    # A shell's background job would pass on that SIGINT is ignored.
    start = "import nqueens, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-u", "-c", start + script], text=True, **pipes)


@pytest.mark.parametrize(
    "call",
    [
        f"nqueens.count({ENDLESS}, threads=2, progress=print)",
        "sum(1 for _ in nqueens.solutions(24, progress=print))",
        "nqueens.estimate(1000, seconds=1e6, threads=2, progress=print)",
    ],
)
def test_ctrl_c_stops_a_search_and_the_module_works_on(call):
    script = f"try: {call}\nexcept KeyboardInterrupt: print('then', nqueens.count(8))"
    with start_python(script) as python:
        try:
            assert python.stdout.readline() and python.stdout.readline()
            python.send_signal(signal.SIGINT)
            printed, complaints = python.communicate(timeout=TIMEOUT)
        finally:
            python.kill()
    assert printed.endswith("then 92\n") and (complaints, python.returncode) == ("", 0)


def test_python_ends_while_an_iterator_is_open():
    with start_python("boards = nqueens.solutions(24); print(len(next(boards)))") as python:
        assert python.communicate(timeout=TIMEOUT) == ("24\n", "") and python.returncode == 0
