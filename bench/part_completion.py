"""Large boards: completing them, small dead ends in them, and the number of their solutions."""

import math
import random
from collections.abc import Iterable
from pathlib import Path

from instances import Square
from program import MEGABYTE
from setting import Setting
from table import Result, Row, at_most, duration, figure
from timing import Failure, tell


def write_board(path: Path, n: int, name: str, squares: Iterable[Square]) -> Path:
    with path.open("w") as file:
        file.write(f"letting n = {n}\nletting {name} = [")
        file.writelines(f"{', ' if i else ''}[{r}, {c}]" for i, (r, c) in enumerate(squares))
        file.write("]\n")
    return path


def completion_row(setting: Setting, name: str, solution: list[int], rows: list[int]) -> Row:
    n, program, found = len(solution), setting.program, setting.scratch / "found"
    tell(f"completion of N={n}, {len(rows)} queens")
    given = write_board(setting.scratch / "given", n, "init", ((r, solution[r]) for r in rows))
    (peak,), done = program.peaks("solve", "--board", given, "-o", found, "-q")
    program.run("check", found, "--board", given)
    time = Result(done.seconds, at_most(2 if n <= 10**6 else 20, " s"))
    if peak > 1000 * MEGABYTE:
        raise Failure(f"completing N={n} took {figure(peak / MEGABYTE)} MB")
    return [f"{n:,}", f"{len(rows):,}", name, f"{peak / MEGABYTE:.0f} MB", time]


def completion(setting: Setting) -> None:
    """solve with given queens at N=1,000,000 and 10,000,000"""
    rows = []
    for n in setting.pick([10**6, 10**7], [10**4]):
        drawn = [*map(int, setting.program.run("solve", n, "--seed", 1, "-q").stdout.split())]
        order = random.Random(n).sample(range(n), n)
        for given in [1, n // 2, n - n // 10, n - 1000] + ([n - 100] if n < 10**7 else []):
            rows.append(completion_row(setting, "a random solution", drawn, order[:given]))
        formula = [*map(int, setting.program.run("solve", n).stdout.split())]
        rows.append(completion_row(setting, "the formula's top rows", formula, [*range(n // 2)]))
    setting.report.heading("Completion")
    setting.report.say(
        "Whole processes of `solve --board FILE -o FILE` on one core. `check` accepts every board, "
        "and a peak above 1 GB fails the part."
    )
    setting.report.table(["N", "Given", "Taken from", "Peak memory", "Time"], rows)


def placements(size: int, placed: tuple[int, ...] = ()) -> list[tuple[int, ...]]:
    row = len(placed)
    attacked = {c + side * (row - r) for r, c in enumerate(placed) for side in (-1, 0, 1)}
    safe = [column for column in range(size) if column not in attacked]
    return [placed] if row == size else [p for c in safe for p in placements(size, (*placed, c))]


def dead_end(n: int, size: int, decoys: int, seed: int) -> list[Square]:
    """Blocks, from 1, that confine some rows to a small square and spoil its every placement.
    Other rows get three squares each, so that a search begins with them."""
    draw = random.Random(seed)
    top, left = draw.randrange(n - size), draw.randrange(n - size)
    spoilt: set[Square] = set()
    for placement in placements(size):
        if spoilt.isdisjoint(enumerate(placement)):
            spoilt.add(draw.choice([*enumerate(placement)]))
    inside = range(size)
    kept = {top + r: {left + c for c in inside if (r, c) not in spoilt} for r in inside}
    others = [line for line in range(n) if line - left not in inside]
    for row in draw.sample([row for row in range(n) if row not in kept], decoys):
        kept[row] = set(draw.sample(others, 3))
    return [(r + 1, c + 1) for r, columns in kept.items() for c in range(n) if c not in columns]


def dead_ends(setting: Setting) -> None:
    """boards whose only flaw is a small part without a solution"""
    boards = {"`corner100.param`": setting.top / "tests/fixtures/hard/corner100.param"}
    shapes = [(60, 8, 15), (100, 9, 30), (100, 11, 30), (200, 10, 60), (500, 9, 100)]
    for seed, (n, size, decoys) in enumerate(setting.pick(shapes, shapes[:1])):
        path = write_board(setting.scratch / f"{seed}", n, "blocks", dead_end(n, size, decoys, seed))
        boards[f"N={n}, a dead end of {size} rows, {decoys} rows of three squares"] = path
    rows: list[Row] = []
    for name, path in boards.items():
        solved = setting.program.json("solve", "--board", path)
        if solved.fields["verdict"] != "UNSAT":
            raise Failure(f"solve found a board for {name}")
        rows.append([name, solved.fields["method"], Result(solved.whole_seconds, at_most(1, " s"))])
    setting.report.heading("Small dead ends")
    setting.report.table(["Board", "Refuted by", "Whole process on one core"], rows)


def formula_log10(n: int) -> float:
    """Within 0.14% of the counts of N=27 to 29.

    The slope is Simkin's constant, the constant term is from an unrefereed preprint (Mejia, 2026),
    and the last term is a fit.
    """
    return (math.lgamma(n + 1) + 0.940144 - 0.944001 * n - 0.28 / n) / math.log(10)


def annealing(setting: Setting) -> None:
    """a minute's estimate of the solutions at N=30, 100 and 1,000"""
    rows: list[Row] = []
    seconds = setting.pick(60, 1)
    for n, most in setting.pick([(30, 0.5), (100, 3), (1000, 15)], [(30, 0.5)]):
        tell(f"annealing, N={n}")
        how = ["--solutions-only", "--seed", 1, "--time-limit", f"{seconds}s"]
        fields = setting.program.json("estimate", n, *how).fields
        log10, error = fields["solutions_log10"], fields["solutions_log10_error"]
        apart = "no figure" if log10 is None else f"{10 ** (log10 - formula_log10(n)) - 1:+.2%}"
        interval = Result(error and 100 * math.log(10) * error, at_most(most, "%"))
        rows.append([f"{n:,}", str(fields["samples"]), apart, interval])
    setting.report.heading("Estimates of the number of solutions")
    setting.report.say(f"`estimate N --solutions-only` for {duration(seconds)} on one core.")
    setting.report.table(["N", "Samples", "Beside the formula", "95% interval"], rows)
