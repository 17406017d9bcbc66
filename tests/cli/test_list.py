"""list and solve: the boards, their order and their formats."""

import hashlib
import json
import os
import signal
import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import plain
import pytest
from harness import oeis, run, run_json
from jobs import Job
from kit import STOPPED, SYSTEM, disk_of, full, kernels, matrix, refusal

TEXT_FORMATS = ["columns", "board", "json", "csv", "algebraic", "tutorial"]
LARGEST_N = {"algebraic": 702, "board": 4096, "json": 4096, "tutorial": 1000, "svg": 1000}


def listed(*arguments, **options):
    return run("list", *arguments, **options).stdout


def boards(*arguments, **options):
    return plain.read_columns(listed(*arguments, **options))


def test_eight_queens():
    lines = listed(8).splitlines()
    assert len(lines) == 92 and lines[0] == "0 4 7 5 2 6 1 3"


@pytest.mark.parametrize("n", range(11))
def test_every_solution_once_and_in_order(n):
    assert listed(n) == plain.as_columns(plain.solutions(n))


def test_first_boards_are_the_published_ones():
    for n, *columns in oeis("A141843"):
        assert boards(n, "--limit", 1, "--one-based") == ([tuple(columns)] if any(columns) else [])


def test_counts_by_first_column_are_the_published_ones():
    found = {n: Counter(board[0] + 1 for board in boards(n)) for n in range(1, 13)}
    for n, column, value in oeis("A059963"):
        assert found[n][column] == value


@pytest.mark.parametrize("kernel", kernels())
def test_the_same_bytes_for_every_depth_and_kernel(kernel):
    for depth in range(11):
        assert listed(10, "-k", depth, "--kernel", kernel) == plain.as_columns(plain.solutions(10))


def is_quick_launch(ranks, depth, kernel):
    return kernel == kernels()[0] and (ranks, depth) in [(1, 2), (2, 0), (3, 9), (7, 1), (16, 4)]


@pytest.mark.parametrize(
    "ranks, depth, kernel", matrix([1, 2, 3, 7, 16], range(10), kernels(), quick=is_quick_launch)
)
def test_the_same_bytes_for_every_number_of_ranks(ranks, depth, kernel):
    printed = listed(9, "-k", depth, "--kernel", kernel, ranks=ranks)
    assert printed == plain.as_columns(plain.solutions(9))


@pytest.mark.parametrize("ranks, arguments", [(3, "-k 1"), full(16, ""), full(7, "-k 7")])
def test_a_list_of_many_chunks(ranks, arguments):
    assert listed(14, "-o", "many", *arguments.split(), ranks=ranks) == ""
    run("list", 14, "-o", "one")
    assert sorted(os.listdir()) == ["many", "one"]
    assert subprocess.run(["cmp", "many", "one"]).returncode == 0
    assert "365596" in run("check", "many", "--complete").stdout


def test_one_based():
    assert listed(10, "--one-based") == plain.as_columns(plain.solutions(10), base=1)


def test_board_format():
    drawings = ["\n".join(plain.as_rows(board)) + "\n" for board in plain.solutions(6)]
    assert listed(6, "--format", "board") == "\n".join(drawings)


@pytest.mark.parametrize("n", [0, 1, 3, 4, 8])
def test_json_format(n):
    assert json.loads(listed(n, "--format", "json")) == list(map(plain.as_rows, plain.solutions(n)))


def test_csv_format():
    header, _, rows = listed(8, "--format", "csv").partition("\n")
    assert len(header.split(",")) == 8
    assert rows == plain.as_columns(plain.solutions(8), separator=",")


def test_algebraic_format():
    lines = listed(8, "--format", "algebraic").splitlines()
    assert len(lines) == 92 and lines[0] == "a1 e2 h3 f4 c5 g6 b7 d8"


@pytest.mark.parametrize("ranks", [None, 3])
def test_tutorial_format_byte_for_byte(ranks):
    printed = listed(8, "--format", "tutorial", ranks=ranks, encoding=None, env={"LC_ALL": "C"})
    assert len(printed) == 38815
    assert hashlib.sha256(printed).hexdigest() == (
        "481f7f89253a89f351321fbf8ad1450b07e93b45890a68b58742bafe71c98bcf"
    )


@pytest.mark.parametrize("n", [0, 3, 6])
def test_svg_format_is_well_formed(n):
    sheet = ElementTree.fromstring(listed(n, "--format", "svg"))
    assert sheet.tag == "{http://www.w3.org/2000/svg}svg"


def test_svg_is_refused_above_a_stated_number_of_boards():
    for n in [11, 30]:
        assert "1000" in refusal("list", n, "--format", "svg")
    assert listed(11, "--format", "svg", "--limit", 1000).endswith("</svg>\n")


def test_svg_of_a_constrained_board_with_too_many_solutions_leaves_no_file():
    assert "1000" in refusal("list", 12, "--block", "0,0", "--format", "svg", "-o", "sheet.svg")
    assert os.listdir() == []


@pytest.mark.parametrize(
    "name", [name if name == "json" else full(name) for name in [*TEXT_FORMATS, "svg"]]
)
def test_a_format_is_the_same_from_many_ranks(name):
    assert listed(9, "--format", name, "-k", 3, ranks=3) == listed(9, "--format", name)


@pytest.mark.parametrize("name", TEXT_FORMATS)
@pytest.mark.parametrize("options", ["", "--one-based", "--unique"])
def test_every_text_format_passes_the_check(name, options):
    unique = ["--unique"] if options == "--unique" else []
    for n in [1, 4, 5, 8, 10]:
        text = listed(n, "--format", name, *options.split())
        run("check", "--complete", *unique, input=text)
    for n in [0, 2, 3]:
        text = listed(n, "--format", name, *options.split())
        run("check", "--complete", "-n", n, *unique, input=text)


@pytest.mark.parametrize("limit", [0, 1, 91, 92, 93])
def test_limit(limit):
    assert boards(8, "--limit", limit) == plain.solutions(8)[:limit]
    assert len(json.loads(listed(8, "--limit", limit, "--format", "json"))) == min(limit, 92)


def test_limit_stops_all_ranks_of_an_endless_list():
    first = boards(22, "--limit", 500, ranks=3)
    assert len(first) == 500 and first == sorted(set(first)) == boards(22, "--limit", 500)
    assert all(plain.is_solution(board, 22) for board in first)


@pytest.mark.parametrize("n, ranks", [(1, None), (4, None), (5, None), (8, None), (9, 3)])
def test_unique_is_the_smallest_board_of_each_class(n, ranks):
    assert boards(n, "--unique", ranks=ranks) == plain.smallest_of_each_class(n)
    assert boards(n, "--unique", "--limit", 5) == plain.smallest_of_each_class(n)[:5]


def test_a_full_disk_leaves_the_older_file():
    Path("boards").write_text("older\n")
    assert "boards" in refusal("list", 20, "-o", "boards", status=SYSTEM, **disk_of(10000))
    assert os.listdir() == ["boards"] and Path("boards").read_text() == "older\n"


def test_devices_are_written_directly():
    assert listed(8, "-o", "/dev/null") == ""
    assert "No space left" in refusal("list", 8, "-o", "/dev/full", status=SYSTEM)
    assert Path("/dev/null").is_char_device() and Path("/dev/full").is_char_device()


def test_a_pipe_is_written_directly():
    os.mkfifo("pipe")
    with Job("list", 8, "-o", "pipe") as job:
        assert Path("pipe").read_text() == listed(8)
        job.finish()
    assert Path("pipe").is_fifo()


def test_a_reader_that_leaves_ends_the_list_quietly():
    with Job("list", 20, stdout=subprocess.PIPE) as job:
        assert job.process.stdout.readline().startswith(b"0 2 4 1 3 ")
        job.process.stdout.close()
        job.finish()
        assert job.stderr == ""


def test_a_reader_that_stalls_does_not_block_a_stop():
    with Job("list", 20, stdout=subprocess.PIPE) as job:
        job.process.stdout.readline()
        job.signal(signal.SIGTERM)
        job.finish(STOPPED)
        job.process.stdout.close()


def test_a_stopped_list_leaves_no_file():
    message = refusal("list", 24, "-o", "boards", "--time-limit", "0.2s", status=STOPPED)
    assert "time limit" in message and os.listdir() == []


def test_a_stopped_json_list_does_not_pass_for_complete():
    printed = listed(24, "--format", "json", "--time-limit", "0.2s", status=STOPPED)
    with pytest.raises(json.JSONDecodeError):
        json.loads(printed)


def test_solve_every_small_size():
    for n in [0, 1, *range(4, 64)]:
        (board,) = plain.read_columns(run("solve", n).stdout)
        assert plain.is_solution(board, n)


@pytest.mark.parametrize("n", [2, 3])
def test_solve_without_a_solution(n):
    assert run("solve", n).stdout == "no solution\n"
    assert run_json("solve", n)["verdict"] == "UNSAT"


def test_solve_prints_one_board_from_many_ranks():
    (board,) = plain.read_columns(run("solve", 1001, ranks=3).stdout)
    assert plain.is_solution(board, 1001)


def test_solve_the_largest_size():
    run("solve", 10**7, "-o", "board")
    assert "1 board of size 10000000" in run("check", "board").stdout
    os.remove("board")


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_solve_in_every_format(name):
    for n in [1, 8, 27, LARGEST_N.get(name, 5000)]:
        assert (
            f"1 board of size {n}"
            in run("check", input=run("solve", n, "--format", name).stdout).stdout
        )


@pytest.mark.parametrize("name, largest", LARGEST_N.items())
def test_each_format_has_a_largest_size(name, largest):
    assert str(largest) in refusal("solve", largest + 1, "--format", name)
