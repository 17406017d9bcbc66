"""Boards as a textbook finds and writes them. Nothing here comes from the program."""

import functools


@functools.cache
def solutions(n, queens=(), blocks=()):
    """In lexicographic order; a board is the column of each row."""
    boards = [()]
    for row in range(n):
        columns = [
            column
            for column in range(n)
            if (row, column) not in blocks and all(c == column for r, c in queens if r == row)
        ]
        boards = [
            (*board, column)
            for board in boards
            for column in columns
            if all(abs(column - c) not in (0, row - r) for r, c in enumerate(board))
        ]
    return boards


def is_solution(board, n):
    sums = {row + column for row, column in enumerate(board)}
    differences = {row - column for row, column in enumerate(board)}
    return sorted(board) == list(range(n)) and len(sums) == len(differences) == n


def images(board):
    """The board's class under rotation and reflection."""
    found = set()
    for _ in range(4):
        board = tuple(len(board) - 1 - board.index(row) for row in range(len(board)))
        found |= {board, board[::-1]}
    return found


def smallest_of_each_class(n):
    return [board for board in solutions(n) if board == min(images(board))]


def as_columns(boards, base=0, separator=" "):
    return "".join(separator.join(str(c + base) for c in board) + "\n" for board in boards)


def as_rows(board, empty="."):
    return [empty * column + "Q" + empty * (len(board) - 1 - column) for column in board]


def read_columns(text):
    return [tuple(map(int, line.split())) for line in text.splitlines()]
