"""Counts against the published ones, by every method, kernel, depth and number of ranks."""

from collections import Counter

import plain
import pytest
from harness import oeis, run, run_json
from kit import METHODS, SOLUTIONS, STOPPED, count, full, json_lines, kernels, lasting, matrix

SYMMETRY = {True: [], False: ["--no-symmetry"]}


def table(name, first, last):
    return "".join(f"{n} {value}\n" for n, value in oeis(name) if first <= n <= last)


@pytest.mark.parametrize("kernel", kernels())
@pytest.mark.parametrize("method", METHODS)
def test_sizes_to_16_match_the_published_counts(method, kernel):
    results = json_lines(run("0..16", "--method", method, "--kernel", kernel, "--json").stdout)
    assert [(r["n"], int(r["solutions"])) for r in results] == oeis("A000170")[:17]
    assert {(r["method"], r["kernel"]) for r in results} == {(method, kernel)}


@pytest.mark.parametrize("kernel", kernels())
def test_sizes_match_without_symmetry(kernel):
    assert run("0..14", "--no-symmetry", "--kernel", kernel).stdout == table("A000170", 0, 14)


@pytest.mark.parametrize("method", ["constrained", "colorsplit"])
def test_the_other_methods_count_plain_boards_too(method):
    assert run("0..12", "--method", method).stdout == table("A000170", 0, 12)


@pytest.mark.parametrize(
    "method, ranks", matrix(METHODS, [1, 2, 3, 7, 16], quick=lambda _, ranks: ranks == 3)
)
def test_one_launch_counts_every_size(method, ranks):
    assert run("0..15", "--method", method, ranks=ranks).stdout == table("A000170", 0, 15)


@pytest.mark.full
def test_18_on_16_ranks():
    assert count(18, ranks=16) == 666090624


@pytest.mark.parametrize("how, method", [("auto", "colours"), full("halves", "halves")])
def test_19_by_both_fast_methods(how, method):
    result = run_json(19, "--method", how, ranks=2)
    assert (result["solutions"], result["method"]) == ("4968057848", method)


@pytest.mark.full
def test_19_by_prefixes():
    assert count(19, "--method", "prefix", ranks=2) == 4968057848


@pytest.mark.parametrize(
    "arguments, printed",
    [
        ("8", "92\n"),
        ("count 8", "92\n"),
        ("0", "1\n"),
        ("3", "0\n"),
        ("4..6", "4 2\n5 10\n6 4\n"),
        ("8 4", "8 92\n4 2\n"),
        ("count 2..3 8", "2 0\n3 0\n8 92\n"),
        ("-q count --depth=5 8", "92\n"),
        ("-k5 -- 8", "92\n"),
    ],
)
def test_stdout_has_the_result_alone(arguments, printed):
    assert run(*arguments.split()).stdout == printed


def is_quick_depth(depth, ranks, symmetry):
    return not ranks or (depth, ranks, symmetry) in [
        (5, 1, True),
        (0, 2, False),
        (8, 2, True),
        (3, 3, False),
        (0, 16, True),
        (1, 16, False),
    ]


@pytest.mark.parametrize(
    "depth, ranks, symmetry", matrix(range(9), [None, 1, 2, 3, 16], SYMMETRY, quick=is_quick_depth)
)
def test_every_depth_gives_92(depth, ranks, symmetry):
    result = run_json(8, "-k", depth, *SYMMETRY[symmetry], ranks=ranks)
    assert (result["solutions"], result["ranks"]) == ("92", ranks or 1)
    assert sum(worker["tasks"] for worker in result["workers"]) == result["tasks"]


@pytest.mark.parametrize("n, central_queens", [(9, 2), (10, 4), (11, 2), (12, 4)])
def test_a_depth_below_the_central_queens_is_raised(n, central_queens):
    """For odd N, a queen on the centre needs two more to tell the symmetries apart."""
    for depth in range(n + 1):
        result = run_json(n, "-k", depth)
        assert result["depth"] == max(depth, central_queens)
        assert int(result["solutions"]) == SOLUTIONS[n]


@pytest.mark.parametrize("depth", range(13))
def test_tasks_without_symmetry_are_the_published_placements(depth):
    placements = {n: value for n, k, value in oeis("A319284") if k == depth}
    done = run(*placements, "-k", depth, "--no-symmetry", "--json")
    results = json_lines(done.stdout)
    assert {r["n"]: r["tasks"] for r in results} == placements
    assert all(r["depth"] == depth and r["complete"] for r in results)


def test_every_rank_solves_tasks_the_master_too():
    result = run_json(12, ranks=3, **lasting(2, 12))
    assert all(worker["tasks"] and worker["busy_seconds"] for worker in result["workers"])


@pytest.mark.parametrize("ranks", [None, 3])
def test_no_tasks_at_all(ranks):
    result = run_json(2, "-k", 2, "--no-symmetry", ranks=ranks)
    assert (result["tasks"], result["solutions"], result["complete"]) == (0, "0", True)


@pytest.mark.parametrize("method", METHODS)
def test_tasks_depend_on_the_problem_alone(method):
    def tasks(*arguments, **options):
        done = run("12..15", "--method", method, "--json", *arguments, **options)
        return [(r["depth"], r["tasks"]) for r in json_lines(done.stdout)]

    assert tasks() == tasks("--kernel", "portable", "--memory", "64M", ranks=3)


def plan_of(*arguments):
    """What a count that is too long to finish sets out to do."""
    for seconds in 0.2, 1, 4, 16, 64, 256:
        result = run_json(*arguments, "--time-limit", f"{seconds}s", status=None)
        if result["tasks"] is not None:
            return result
    pytest.fail("the tasks were never numbered")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [23, 24, *map(full, range(25, 33))])
def test_large_sizes_have_tasks_for_thousands_of_ranks(n, method):
    assert plan_of(n, "--method", method)["tasks"] >= 20000


@pytest.mark.parametrize(
    "arguments, method",
    [
        ("0", "prefix"),
        ("18", "prefix"),
        ("19", "colours"),
        ("32", "colours"),
        ("19 -k 5", "prefix"),
        ("19 --no-symmetry", "prefix"),
        ("19 --method auto", "colours"),
        ("18 --unique", "prefix"),
    ],
)
def test_the_automatic_method(arguments, method):
    result = run_json(*arguments.split(), "--time-limit", "0.05s", status=None)
    assert result["method"] == method


def test_the_automatic_kernel_is_the_best_that_the_cpu_has():
    best = next(name for name in ["avx512", "avx2", "neon", "portable"] if name in kernels())
    assert run_json(8)["kernel"] == run_json(8, "--kernel", "auto")["kernel"] == best


@pytest.mark.parametrize(
    "size, mebibytes",
    [(None, 1024), ("512M", 512), ("2g", 2048), ("2GiB", 2048), ("1.5G", 1536), ("256MB", 256)],
)
def test_memory_sizes(size, mebibytes):
    result = run_json("estimate", 8, *(["--memory", size] if size else []))
    assert result["memory_cap_bytes"] == mebibytes << 20


@pytest.mark.parametrize("method", ["halves", "colours"])
def test_counts_under_the_smallest_cap(method):
    assert run("15..17", "--method", method, "--memory", "64M").stdout == table("A000170", 15, 17)


@pytest.mark.parametrize(
    "method, ranks", [*((name, None) for name in METHODS), ("prefix", 3), full("halves", 3)]
)
def test_unique_matches_the_published_counts(method, ranks):
    done = run("count", "1..16", "--unique", "--method", method, ranks=ranks)
    assert done.stdout == table("A002562", 1, 16)


@pytest.mark.parametrize("how", ["--method=prefix", "--method=halves", "--no-symmetry"])
def test_unique_gives_the_sizes_of_the_classes(how):
    for result in json_lines(run("0..9", "--unique", "--json", how).stdout):
        smallest = plain.smallest_of_each_class(result["n"])
        sizes = Counter(len(plain.images(board)) for board in smallest)
        assert result["solutions"] == str(len(plain.solutions(result["n"])))
        assert result["unique"] == str(len(smallest))
        assert result["classes"] == {str(size): str(sizes[size]) for size in (1, 2, 4, 8)}


def test_a_stopped_unique_count_has_no_numbers():
    result = run_json(24, "--unique", "--time-limit", "0.3s", status=STOPPED)
    assert result["solutions"] is None and result.get("unique") is None
