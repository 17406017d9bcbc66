"""Reads what bench/colours_tables prints, and fits the constants of colours/cost.c to it."""

import math
from dataclasses import dataclass

TERMS = ["ONE", "WALKED", "LISTED", "N", "SPREAD", "LANES", "SETS"]
NEWTON_STEPS = 25

# Keeps the equations solvable where the tables do not tell two terms apart.
DAMPING = 1e-4


@dataclass(frozen=True)
class Table:
    queens: int
    filling: str
    seconds: float  # its part in an estimate of the whole count
    terms: list[float]


def tables_in(output: str) -> list[Table]:
    *lines, (drawn,) = (line.split() for line in output.splitlines())
    return [
        Table(int(queens), filling, float(times) * float(seconds) / int(drawn), [*map(float, terms)])
        for queens, filling, times, seconds, *terms in lines
    ]


@dataclass(frozen=True)
class Choice:
    """One table by both fillings, as shares of the time of its board."""

    lanes: float
    backtrack: float
    terms: list[float]

    def penalty(self, constants: list[float]) -> float:
        return sum(c * term for c, term in zip(constants, self.terms))

    def time(self, constants: list[float]) -> float:
        return self.lanes if self.penalty(constants) < 0 else self.backtrack


def choices_in(tables: list[Table]) -> list[Choice]:
    pairs = list(zip(tables[::2], tables[1::2]))
    least = sum(min(a.seconds, b.seconds) for a, b in pairs)
    return [Choice(a.seconds / least, b.seconds / least, a.terms) for a, b in pairs]


def solved(equations: list[list[float]]) -> list[float]:
    """Each equation ends with its right side. The matrix is positive definite."""
    for i, pivot in enumerate(equations):
        for other in equations:
            if other is not pivot:
                factor = other[i] / pivot[i]
                other[:] = [a - factor * b for a, b in zip(other, pivot)]
    return [equation[-1] / equation[i] for i, equation in enumerate(equations)]


def fitted(choices: list[Choice]) -> list[float]:
    """A logistic regression weighted by time, which gives the logarithm of the ratio of the mean
    times. The mean of the logarithms would favour lanes, whose samples scatter more."""
    size = len(TERMS)
    constants = [0.0] * size
    for _ in range(NEWTON_STEPS):
        equations = [[DAMPING * (i == j) for j in range(size)] + [0.0] for i in range(size)]
        for choice in choices:
            share = (1 + math.tanh(choice.penalty(constants) / 2)) / 2
            both = choice.lanes + choice.backtrack
            for equation, term in zip(equations, choice.terms):
                for j, other in enumerate(choice.terms):
                    equation[j] += both * share * (1 - share) * term * other
                equation[-1] += (choice.lanes - both * share) * term
        constants = [c + step for c, step in zip(constants, solved(equations))]
    return constants
