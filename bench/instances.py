"""CSPLib's blocked-queens and excluded-diagonals instances, and their encoding for SAT solvers."""

import csv
import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path

Square = tuple[int, int]


@dataclass(frozen=True)
class Instance:
    path: Path
    n: int
    diagonals: int | None  # how many of the file's pairs apply; None for blocked squares
    verdict: str

    def options(self) -> list[object]:
        diagonals = [] if self.diagonals is None else ["--diagonals", self.diagonals]
        return ["--board", self.path, *diagonals]

    def open_squares(self) -> list[Square]:
        found = re.findall(r"\[(\d+), *(\d+)\]", self.path.read_text())
        pairs = {(int(first), int(second)) for first, second in found[: self.diagonals]}

        def is_open(row: int, column: int) -> bool:
            if self.diagonals is None:
                return (row + 1, column + 1) not in pairs
            return pairs.isdisjoint([(row + column, 1), (row - column + self.n - 1, 0)])

        return [(r, c) for r, c in product(range(self.n), repeat=2) if is_open(r, c)]

    def is_solved_by(self, columns: list[int]) -> bool:
        queens = list(enumerate(columns))
        lines = {line for queen in queens for line in lines_through(queen)}
        return len(lines) == 4 * self.n and set(queens) <= set(self.open_squares())


def read_instances(data: Path, prefix: str) -> list[Instance]:
    """Those of expected.tsv whose file names begin so."""
    with (data / "expected.tsv").open() as table:
        return [
            Instance(
                data / row["file"],
                int(row["n"]),
                None if row["parameters"] == "-" else int(row["parameters"].removeprefix("d=")),
                row["verdict"],
            )
            for row in csv.DictReader(table, delimiter="\t")
            if Path(row["file"]).name.startswith(prefix)
        ]


def lines_through(square: Square) -> list[tuple[str, int]]:
    row, column = square
    return [("row", row), ("column", column), ("sum", row + column), ("difference", row - column)]


def pairwise_encoding(instance: Instance) -> str:
    """DIMACS with a variable for each open square: a queen in every row and column, and a clause
    against every two that attack each other."""
    squares = instance.open_squares()
    lines: dict[tuple[str, int], list[int]] = defaultdict(list)
    for variable, square in enumerate(squares, 1):
        for line in lines_through(square):
            lines[line].append(variable)
    clauses = [
        " ".join(map(str, [*lines[line], 0]))
        for line in product(["row", "column"], range(instance.n))
    ]
    clauses += [f"-{a} -{b} 0" for line in lines.values() for a, b in combinations(line, 2)]
    return "\n".join([f"p cnf {len(squares)} {len(clauses)}", *clauses, ""])
