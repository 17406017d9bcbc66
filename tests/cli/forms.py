"""Prints lists of boards as other people's programs do. Nothing here comes from the program."""

import json
import pprint
import re
import textwrap

QUEENS = ["Q", "Q", "q", "♛", "X", "1", "*", "@", "#", "o", "R", "👑", "●", "■"]
EMPTIES = [".", ".", "_", "-", "0", "*", "·", "□", "+", "○", "⬜⬛", ".#"]


def rows_of(board, queen, empty):
    n = len(board)
    return [
        [queen if board[r] == c else empty[(r + c) % len(empty)] for c in range(n)]
        for r in range(n)
    ]


def marks(random):
    while True:
        queen, empty = random.choice(QUEENS), random.choice(EMPTIES)
        if queen not in empty:
            return queen, empty


def columns(random):
    base, between = random.randrange(2), random.choice([" ", ",", ", ", "\t", ";", " | ", "  "])
    around = random.choice(
        ["{}", "{}", "[{}]", "({})", "{{{}}}", "q = [{}];", "Qs = [{}] ;", "queens\t{}, "]
        + ["letting q be [{};int(1..9)]", "q = array1d(1..9, [{}]);", "{},fine", "array([{}])"]
        + ["v <instantiation id='sol1'> <list> q[] </list> <values> {} </values> </instantiation>"]
    )
    number = random.choice(["{}", "{}", "{}", "{:2}", "{}.0", '"{}"'])
    return lambda board: around.format(between.join(number.format(c + base) for c in board))


def wrapped_columns(random):
    base, caption = random.randrange(2), random.choice(["", "  Columns {} through {}\n\n"])

    def show(board):
        width = len(board) // 2 + 1
        pieces = ((first, board[first : first + width]) for first in range(0, len(board), width))
        return "\n".join(
            caption.format(first + 1, first + len(piece)) + "".join(f"{c + base:4}" for c in piece)
            for first, piece in pieces
        )

    return show


def wrapped_scalars(random):
    name = random.choice(["np.int64", "np.int32", "np.uint8", "tensor", "Some"])
    return lambda board: "[" + ", ".join(f"{name}({c})" for c in board) + "]"


def gecode(random):
    def show(board):
        cells = (f"{c}, " + ("\n\t" if r % 5 == 4 else "") for r, c in enumerate(board))
        return "queens\t" + "".join(cells)

    return show


def pairs(random):
    base = random.randrange(2)
    pair, between, around = random.choice(
        [
            ("({},{})", ", ", "[{}]"),
            ("[{}, {}]", ", ", "[{}]"),
            ("({}, {})", " ", "{}"),
            ("{},{}", " ", "{}"),
            ("queen({},{})", " ", "{}"),
            ("q({},{}).", " ", "{}"),
            ("{}/{}", ", ", "S = [{}] ;"),
            ("{}-{}", ",", "[{}]"),
            ("{}: {}", ", ", "{{{}}}"),
            ("'q{}': {}", ", ", "{{{}}}"),
            ("Q_{}={}", ", ", "Solution: {}, "),
            ("x[{}] = {}", "; ", "{}"),
            ("{} --> {}", ", ", "letting q be function({})"),
            ('{{"row": {}, "col": {}}}', ", ", "[{}]"),
            ("r{}c{}", " ", "{}"),
            ("({}, {})", "\n", "{}"),
            ("{} {}", "\n", "{}"),
            ("{} -> {}", "\n", "{}"),
            ("q[{}] = {}", "\n", "{}"),
            ("Row {}: column {}", "\n", "{}"),
            ("A queen stands at ({}, {})", "\n", "{}"),
        ]
    )
    return lambda board: around.format(
        between.join(pair.format(r + base, c + base) for r, c in enumerate(board))
    )


def squares(random):
    between, piece = random.choice([" ", ", ", "\n"]), random.choice(["", "Q"])
    return lambda board: between.join(f"{piece}{chr(97 + c)}{r + 1}" for r, c in enumerate(board))


def sat_model(random):
    def show(board):
        n = len(board)
        signs = [1 if board[i // n] == i % n else -1 for i in range(n * n)]
        literals = " ".join(str(sign * i) for i, sign in enumerate(signs, 1)) + " 0"
        return "s SATISFIABLE\n" + "\n".join("v " + line for line in textwrap.wrap(literals, 76))

    return show


def fen(random):
    tail = random.choice(["", " w - - 0 1"])

    def show(board):
        rows = "/".join(map("".join, rows_of(board, "Q", ".")))
        return re.sub(r"\.+", lambda run: str(len(run[0])), rows) + tail

    return show


def drawing(random):
    (queen, empty), between = marks(random), random.choice(["", " ", " ", "  ", ",", " | "])
    return lambda board: "\n".join(map(between.join, rows_of(board, queen, empty)))


def labelled_drawing(random):
    (queen, empty), base, chess = marks(random), random.randrange(2), random.randrange(2)
    bar = random.choice(["", " |"])

    def show(board):
        n = len(board)
        rows = ["  ".join(row) for row in rows_of(board, queen, empty)]
        if chess:
            lines = [f"{n - r:2}{bar} {row}" for r, row in enumerate(rows)]
            return "\n".join([*lines, "   " + "  ".join(chr(97 + c) for c in range(n))])
        ruler = "  " + " ".join(f"{c + base:2}" for c in range(n))
        return "\n".join([ruler] + [f"{r + base:2}{bar} {row}" for r, row in enumerate(rows)])

    return show


def boxes(random):
    queen = random.choice(["Q", "X", "♛", "*", "👑"])
    corner, line, bar = random.choice(["+-|", "--|", "┼─│"])

    def show(board):
        rule = corner + (line * 3 + corner) * len(board)
        rows = (bar + "".join(f" {c} {bar}" for c in row) for row in rows_of(board, queen, " "))
        return rule + "".join(f"\n{row}\n{rule}" for row in rows)

    return show


def lists_of_cells(random):
    queen, empty = random.choice([("Q", "."), ("Q", " "), ("X", "-"), ([1], [0])])
    queen = queen[0]
    dump = random.choice(
        [str, lambda rows: json.dumps(rows, indent=1), lambda rows: "\n".join(map(str, rows))]
        + [lambda rows: pprint.pformat(rows, width=22, compact=True)]
    )
    return lambda board: dump(rows_of(board, queen, empty))


def shown_twice(random):
    first, second = columns(random), drawing(random)
    return lambda board: first(board) + "\n" + second(board)


FORMS = [columns, wrapped_scalars, gecode, pairs, squares, sat_model, fen, drawing]
FORMS += [wrapped_columns, labelled_drawing, boxes, lists_of_cells, shown_twice]

HEADS = ["", "", "{n} queens, by A. Student\n\n", "N = {n}\n", "{count}\n", "Solving...\n"]
TITLES = ["", "", "Solution {i}:\n", "Answer: {i}\n", "{i}\n", "--- Board #{i} ---\n", "Lösung {i}\n"]
ENDS = ["\n", "\n\n", "\n\n", "\n==========\n"]
FEET = ["", "", "{count}\n", "Found {count} solutions in 0.02 s\n", "Done.\n"]
FEET += ["\nStatistics\n  conflicts : 7\n  wall time : 0.01 s\n  solutions found: {count}\n"]
FEET += ["N={n}: {count} boards\n  method prefix, depth 2, 4 tasks, kernel avx2, 1 rank\n"]
PREFIXES = ["", "", "", "", "[3] ", "[1,0]<stdout>:"]


def printed(random, form, boards, damage=lambda index, show, board: show(board)):
    show = form(random)
    head, title, end, foot, prefix = map(random.choice, [HEADS, TITLES, ENDS, FEET, PREFIXES])
    facts = {"n": len(boards[0]), "count": len(boards)}
    body = "".join(title.format(i=i + 1) + damage(i, show, board) + end for i, board in enumerate(boards))
    text = head.format(**facts) + body + foot.format(**facts)
    return "".join(prefix + line for line in text.splitlines(keepends=True))
