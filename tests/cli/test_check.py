"""check, on files as students and other solvers write them."""

import json
import re
from pathlib import Path

import plain
import pytest
from harness import run
from kit import CHECK_FAILED, full, refusal

SIX = plain.solutions(6)
TEXT = plain.as_columns(SIX)


def passes(text, *arguments, **options):
    return run("check", *arguments, input=text, **options).stdout


def fails(text, *arguments, **options):
    return run("check", *arguments, input=text, status=CHECK_FAILED, **options).stdout


def faulted_lines(report):
    return [int(number) for number in re.findall(r"^line (\d+):", report, re.M)]


@pytest.mark.parametrize("text", ["1 3 0 2", "[2, 4, 1, 3]", "1 5 8 6 3 7 2 4\n", "0", "1"])
def test_valid_boards(text):
    assert "1 board" in passes(text)


@pytest.mark.parametrize(
    "text", ["0 1 2 3", "1 3 0 4 2", "1 3 1 2", "1 3 0 7", "1 3 0 -2", "2 4 1 3 0 0", "Q.\n.Q\n"]
)
def test_invalid_boards(text):
    assert faulted_lines(fails(text)) == [1]


def test_the_attacking_queens_and_their_line_are_named():
    report = fails("0 2 4 1 3\n\n1 3 0 4 2\n")
    assert faulted_lines(report) == [3]
    assert "(row 0, column 1) and (row 3, column 4)" in report


def test_a_repeated_board_names_both_lines():
    assert re.search(r"line 5: .*repeats.* line 2\n", fails(TEXT + plain.as_columns(SIX[1:2])))


def test_every_fault_is_reported():
    assert faulted_lines(fails("1 3 0 2\n" + "0 1 2 3\n1 3 0 2\n" * 150)) == list(range(2, 302))


def test_missing_boards_count_only_with_complete():
    text = plain.as_columns(plain.solutions(8)[20:])
    passes(text)
    report = fails(text, "--complete")
    assert "20 missing" in report and "missing: 0 4 7 5 2 6 1 3\n" in report
    assert len(report.splitlines()) < 20


def test_complete_takes_boards_in_any_order():
    assert "92" in passes(plain.as_columns(plain.solutions(8)[::-1], base=1), "--complete")


def test_complete_under_a_launcher():
    text = plain.as_columns(plain.solutions(9)[1:])
    assert fails(text, "--complete", ranks=3) == fails(text, "--complete")


def test_complete_has_a_stated_largest_size():
    assert "16" in refusal("check", "--complete", input=run("solve", 40).stdout)


def test_unique_expects_any_one_board_of_each_class():
    largest = [max(plain.images(board)) for board in plain.smallest_of_each_class(8)]
    passes(plain.as_columns(largest), "--unique", "--complete")
    assert "1 missing" in fails(plain.as_columns(largest[1:]), "--unique", "--complete")
    assert faulted_lines(fails(TEXT, "--unique")) == [2, 3, 4]


def test_an_empty_list_needs_a_size():
    assert "-n" in refusal("check", input="")
    passes("", "-n", 3, "--complete")
    passes("no solution\n", "-n", 2, "--complete")
    assert "2 missing" in fails("", "-n", 4, "--complete")


def test_boards_of_another_size_than_asked_for():
    assert faulted_lines(fails(TEXT, "-n", 8)) == [1, 2, 3, 4]


@pytest.mark.parametrize("path", ["nowhere", "."])
def test_input_that_cannot_be_read(path):
    assert path in refusal("check", path)


def drawings(line, gap="\n"):
    return gap.join("".join(line(row) + "\n" for row in plain.as_rows(board)) for board in SIX)


VARIANTS = {
    "commas": TEXT.replace(" ", ","),
    "commas and spaces": TEXT.replace(" ", ", "),
    "tabs": TEXT.replace(" ", "\t"),
    "trailing spaces": TEXT.replace("\n", " \n"),
    "lists": "".join(f"{list(board)}\n" for board in SIX),
    "tuples": "".join(f"{board}\n" for board in SIX),
    "one list": str(list(map(list, SIX))),
    "indented JSON": json.dumps(SIX, indent=2),
    "Python strings": str(list(map(plain.as_rows, SIX))),
    "indented strings": json.dumps(list(map(plain.as_rows, SIX)), indent=4),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "title": "Solutions of the 6-queens problem\n" + TEXT,
    "header": "q1,q2,q3,q4,q5,q6\n" + TEXT.replace(" ", ","),
    "total": TEXT + "Total: 4 solutions\n",
    "labels": "".join(f"Solution {i}: {list(board)}\n" for i, board in enumerate(SIX, 1)),
    "no final newline": TEXT.rstrip(),
    "one-based": plain.as_columns(SIX, base=1),
    "spaced drawings": drawings(" ".join),
    "drawings without gaps": drawings(str, gap=""),
}


@pytest.mark.parametrize("encoding", ["utf-8", full("utf-8-sig"), full("utf-16")])
@pytest.mark.parametrize("variant", VARIANTS)
def test_files_as_people_make_them(variant, encoding):
    Path("boards").write_bytes(VARIANTS[variant].encode(encoding))
    assert "4 boards of size 6" in run("check", "boards", "--complete").stdout


@pytest.mark.parametrize(
    "line",
    ["1 3 5 0 2", "1 3 5 0 2 4 6", "1 3 5 O 2 4", "1 3 5 0 2 x", "1 3 5 0 2 4.5", "1 3", "..Q..."],
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_broken_board_is_never_passed_over(line, place):
    lines = TEXT.splitlines()
    lines.insert(place, line)
    assert place + 1 in faulted_lines(fails("\n".join(lines) + "\n"))


@pytest.mark.parametrize("name", ["columns", "board", "json", "csv", "algebraic", "tutorial"])
def test_a_list_cut_inside_its_last_board_fails(name):
    text = run("list", 6, "--format", name).stdout.rstrip()
    assert "FAILED" in fails(text[:-6], "--complete")
