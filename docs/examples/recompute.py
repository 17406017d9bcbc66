#!/usr/bin/env python3
"""Usage: recompute.py RECORD [PART...]

Computes the parts of a record again, from the definitions in docs/methods.md alone. It shares no
code with nqueens-mpi and visits every solution, so it is for N up to about 12.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

Square = tuple[int, int]
Queens = frozenset[Square]


@dataclass
class Plan:
    n: int
    symmetry: bool
    depth: int
    given: Queens
    blocked: Queens

    def fits(self, square: Square, queens: Queens) -> bool:
        row, column = square
        return square not in self.blocked and all(
            row != r and column != c and abs(row - r) != abs(column - c) for r, c in queens
        )

    def fill(self, queens: Queens, lines: list[list[Square]]) -> Iterator[Queens]:
        """Each way to give every line a queen, in lexicographic order."""
        if not lines:
            yield queens
        elif queens.intersection(lines[0]):
            yield from self.fill(queens, lines[1:])
        else:
            for square in lines[0]:
                if self.fits(square, queens):
                    yield from self.fill(queens | {square}, lines[1:])

    def rows(self, numbers: list[int]) -> list[list[Square]]:
        return [[(row, column) for column in range(self.n)] for row in numbers]

    def solutions(self, queens: Queens = frozenset()) -> list[Queens]:
        return list(self.fill(queens, self.rows(list(range(self.n)))))


def transposed(queens: Queens) -> Queens:
    return frozenset((column, row) for row, column in queens)


def flips(n: int, queens: Queens) -> set[Queens]:
    both = (False, True)
    return {
        frozenset((n - 1 - r if down else r, n - 1 - c if across else c) for r, c in queens)
        for down in both
        for across in both
    }


def central_placements(plan: Plan) -> Iterator[tuple[Queens, int]]:
    """The first of each class, with the size of the class."""
    n, centre = plan.n, (plan.n // 2, plan.n // 2)
    rows = plan.rows([row for row in range(n) if (n - 1) // 2 <= row <= n // 2])
    columns = [[(column, row) for row, column in line] for line in rows]
    for placed in plan.fill(frozenset(), rows + columns):
        on_centre = n % 2 == 1 and centre in placed
        beside = plan.rows([n // 2 - 1, n // 2 + 1] if on_centre and plan.depth >= 3 else [])
        for queens in plan.fill(placed, beside):
            images = flips(n, queens) | (set() if on_centre else flips(n, transposed(queens)))
            if queens == min(images, key=sorted):
                yield (queens if on_centre or n > 19 else transposed(queens)), len(images)


def prefix(plan: Plan) -> Iterator[int]:
    if not plan.symmetry:
        if all(plan.fits(queen, plan.given - {queen}) for queen in plan.given):
            for task in plan.fill(plan.given, plan.rows(list(range(plan.depth)))):
                yield len(plan.solutions(task))
        return
    for queens, weight in central_placements(plan):
        empty = [row for row in range(plan.n) if row not in dict(queens)]
        order = empty[3:] + empty[:3] if plan.n <= 19 else empty
        added = sorted(order[: max(0, plan.depth - len(queens))])
        for task in plan.fill(queens, plan.rows(added)):
            yield weight * len(plan.solutions(task))


def halves(plan: Plan) -> Iterator[int]:
    n, h = plan.n, plan.n // 2

    def key(pattern: int) -> int:
        return pattern ^ ((1 << h) - 1) if pattern & 1 else pattern

    def spokes(marked: set[int]) -> list[int]:
        """The patterns of the lines before the centre, and of those after it."""
        sides = (range(h - 1, -1, -1), range(n - h, n))
        return [sum(2**i for i, line in enumerate(side) if line in marked) for side in sides]

    falling = sorted(range(2**h), key=lambda pattern: (key(pattern), pattern & 1), reverse=True)
    thirds = {
        (left, right): 0
        for left in falling
        for right in falling
        if bin(left << h | right).count("1") == h and key(right) <= key(left)
        if n % 2 or not left & 1
    }
    for board in plan.solutions():
        left, right = spokes({column for row, column in board if row >= n - h})
        keys = [key(left), key(right)]
        if n % 2 == 0 or (h, h) in board:
            keys += map(key, spokes({row for row, column in board if column < h}))
            counted = not left & 1
        else:
            counted = 0 < h - dict(transposed(board))[h] < abs(h - dict(board)[h])
        if counted and (left, right) in thirds and keys[0] == max(keys):
            thirds[left, right] += (24 if n > 1 else 12) // keys.count(keys[0])
    yield from thirds.values()


def rotated(bits: int, width: int, by: int) -> int:
    return sum(1 << (i + by) % width for i in range(width) if bits >> i & 1)


def reversal(bits: int, width: int) -> int:
    return sum(1 << (width - 1 - i) for i in range(width) if bits >> i & 1)


def rotations(bits: int, width: int) -> set[int]:
    return {bits} | {rotated(bits, width, by) for by in range(width)}


def colours(plan: Plan) -> Iterator[int]:
    """Without the parts of N=32."""
    n, h = plan.n, plan.n // 2

    def images(bits: int, width: int) -> set[int]:
        found = rotations(bits, width) | rotations(reversal(bits, width), width)
        return found if n % 2 else found | {image ^ ((1 << width) - 1) for image in found}

    def odd(lines: int) -> int:
        return sum((lines >> (2 * i + 1) & 1) << i for i in range(n))

    def even(lines: int) -> int:
        return odd(lines << 1)

    def key(lines: int) -> int:
        return min(images(odd(lines), h) | (set() if n % 2 else images(even(lines), h)))

    def chain_from(first: int) -> list[int]:
        if first == (1 << n) - 1:
            return [first]
        chain = [first] if first % 4 in (1, 2) else []
        while chain and chain[-1] >> (n - 2) in (0, 3):
            chain.append(rotated(chain[-1], n, 2))
        return chain

    def sum_of_chain(first: int) -> int:
        chain, weight = chain_from(first), 2
        if chain and reversal(odd(first), h) in rotations(odd(first), h):
            weight = (first <= reversal(chain[-1], n)) + (first < reversal(chain[-1], n))
        return weight * sum(value[rows] for rows in chain)

    value: Counter[int] = Counter()
    for board in plan.solutions():
        white = [(row, column) for row, column in board if (row + column) % 2 == 0]
        rows, columns = sum(1 << r for r, _ in white), sum(1 << c for _, c in white)
        value[rows] += (key(columns) >= key(rows)) + (key(columns) > key(rows))

    set_of = {(odd(lines), even(lines)): lines for lines in range(1 << n)}
    for (k, e), rows in sorted(set_of.items()):
        if k != key(rows) or bin(e).count("1") != bin(k).count("1") + n % 2:
            continue
        if n % 2:
            yield 3 * sum(sum_of_chain(set_of[turned, e]) for turned in rotations(k, h))
        elif e == min(even(image) for image in images(rows, n) if odd(image) == k):
            yield 3 * sum(value[image] for image in images(rows, n))


# Each gives the subtotals of all tasks, in order. The key is the method and its numbering.
METHODS: dict[tuple[str, str], Callable[[Plan], Iterator[int]]] = {
    ("prefix", "1"): prefix,
    ("halves", "1"): halves,
    ("colours", "1"): colours,
}


def squares(constraints: str, kind: str) -> Queens:
    rows = [entry.split(",") for entry in constraints.split(";") if entry.startswith(kind)]
    return frozenset(
        (int(row), 4 * i + bit)
        for _, row, digits in rows
        for i, digit in enumerate(digits)
        for bit in range(4)
        if int(digit, 16) >> bit & 1
    )


def main(path: str, *wanted: str) -> int:
    with open(path, encoding="utf-8-sig") as record:
        lines = [line.split() for line in record if line.strip()]
    facts = {name: values for name, *values in lines}
    stated = {int(words[1]): int(words[2]) for words in lines if words[0] == "part"}
    fields = dict(field.split("=") for field in facts["plan"])
    method = METHODS.get((fields["method"], fields["numbering"]))
    if not method:
        print(f"this script does not know the {fields['method']} method", file=sys.stderr)
        return 2
    given, blocked = (squares(fields["constraints"], kind) for kind in ("queens", "blocked"))
    plan = Plan(int(fields["n"]), fields["symmetry"] == "1", int(fields["depth"]), given, blocked)
    subtotals = list(method(plan))

    parts = [int(part) for part in wanted] or list(stated)
    wrong = [part for part in parts if sum(subtotals[part :: len(stated)]) != stated[part]]
    faults = [f"part {part} differs" for part in wrong]
    if len(subtotals) != int(fields["tasks"]):
        faults.append(f"the plan has {len(subtotals)} tasks")
    if sum(stated.values()) != int(facts["total"][0]) * int(facts["scale"][0]):
        faults.append("the parts do not add up to the total")
    print("\n".join(faults) or f"OK: {len(parts)} of {len(stated)} parts agree")
    return 1 if faults else 0


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
