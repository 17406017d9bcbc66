"""Markdown tables whose rows put a figure beside its target."""

import math
import textwrap
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

ABSENT = "-"
NOT_MEASURED = "not measured"


def figure(value: float) -> str:
    """Three significant digits, and never an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(abs(value)))) if value else 0
    return f"{value:,.{decimals}f}"


def duration(seconds: float) -> str:
    return f"{figure(seconds * 1000)} ms" if seconds < 0.1 else f"{figure(seconds)} s"


@dataclass(frozen=True)
class Target:
    bound: float
    is_ceiling: bool
    unit: str

    def __str__(self) -> str:
        return f"{'at most' if self.is_ceiling else 'at least'} {self.bound:g}{self.unit}"

    def is_met_by(self, value: float) -> bool:
        return value <= self.bound if self.is_ceiling else value >= self.bound


def at_most(bound: float, unit: str = "") -> Target:
    return Target(bound, True, unit)


def at_least(bound: float, unit: str = "") -> Target:
    return Target(bound, False, unit)


class Standing(Enum):
    """Whether a figure is the one that its target speaks of."""

    JUDGED = auto()
    NOT_JUDGED = auto()


@dataclass(frozen=True)
class Result:
    """The last three cells of a row: figure, target and verdict."""

    value: float | None
    target: Target | None = None
    standing: Standing = Standing.JUDGED

    def verdict(self) -> str:
        if self.target is None:
            return ABSENT
        if self.value is None or self.standing is Standing.NOT_JUDGED:
            return NOT_MEASURED
        return "met" if self.target.is_met_by(self.value) else "missed"


Row = list[str | Result]


class Report:
    """Prints tables as they are finished, and counts their verdicts."""

    def __init__(self, judges: bool) -> None:
        self.judges = judges
        self.verdicts: Counter[str] = Counter()

    def heading(self, title: str) -> None:
        print(f"### {title}\n", flush=True)

    def say(self, words: str) -> None:
        print(textwrap.fill(words, 100, break_on_hyphens=False), end="\n\n", flush=True)

    def table(self, columns: list[str], rows: list[Row]) -> None:
        """A Result fills its own column and two more, which are added to the columns."""
        if any(isinstance(cell, Result) for row in rows for cell in row):
            columns = [*columns, "Target", "Verdict"]
        lines = [[text for cell in row for text in self._cells(cell)] for row in rows]
        lines = [[text.replace("|", "\\|") for text in line] for line in [columns, *lines]]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        for line in lines:
            print("|", " | ".join(map(str.ljust, line, widths)), "|")
        print(flush=True)

    def _cells(self, cell: str | Result) -> list[str]:
        if isinstance(cell, str):
            return [cell]
        unit = cell.target.unit if cell.target else ""
        value = ABSENT if cell.value is None else figure(cell.value) + unit
        if cell.target is None:
            return [value, ABSENT, ABSENT]
        verdict = cell.verdict() if self.judges else NOT_MEASURED
        self.verdicts[verdict] += 1
        return [value, str(cell.target), verdict]
