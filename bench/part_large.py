"""Sizes that are too large to count here, by samples of their tasks."""

import math
import statistics
import threading
from dataclasses import dataclass
from functools import partial

from program import MEGABYTE, Fields
from setting import Setting
from table import ABSENT, Result, Row, at_most, duration, figure
from timing import Failure, side_by_side, tell

MEBIBYTE = 1 << 20


@dataclass(frozen=True)
class Guess:
    """Core-seconds or their ratio, give or take a share."""

    value: float
    error: float

    @classmethod
    def of(cls, estimate: Fields) -> "Guess":
        seconds = estimate["core_seconds"]
        return cls(seconds, (estimate["core_seconds_error"] or 0) / seconds)

    def over(self, other: "Guess") -> "Guess":
        return Guess(self.value / other.value, math.hypot(self.error, other.error))

    def interval(self) -> str:
        return f"±{self.error:.0%}"

    def hours(self) -> str:
        rounded = float(f"{self.value / 3600:.3g}")
        return f"{figure(rounded)} {self.interval()}"


def cap_rows(setting: Setting, method: str, n: int, tasks: int, most: float) -> list[Row]:
    tell(f"memory cap, {method}, N={n}")
    limit, stride = setting.pick(256, 64), setting.tasks(n, method) // tasks + 1
    shard = f"{stride // 2}/{stride}"
    count = partial(setting.program.peaks, n, "--method", method, "--shard", shard, "-q")
    under_cap = partial(count, "--memory", f"{limit}M")
    ((peak,), capped), ((ample,), free) = side_by_side(under_cap, count)
    if capped.stdout != free.stdout:
        raise Failure(f"the subtotal of a shard of N={n} depends on --memory")
    case = f"`{n} --method {method} --shard {shard}`, {limit}M"
    sizes = [f"{figure(size / MEBIBYTE)} MiB" for size in (peak, ample)]
    times = [duration(capped.seconds), duration(free.seconds)]
    ratio = Result(capped.seconds / free.seconds, at_most(most))
    return [
        [case, "Peak resident size", *sizes, Result(peak / MEBIBYTE, at_most(limit, " MiB"))],
        [case, "Time, and their ratio", *times, ratio],
    ]


def cap(setting: Setting) -> None:
    """--memory 256M against the default: halves at N=26, colours at N=28"""
    rows = cap_rows(setting, "halves", setting.pick(26, 23), 5, 1.3)
    rows += cap_rows(setting, "colours", setting.pick(28, 24), 3, 1.2)
    setting.report.heading("The memory cap")
    setting.report.say("Whole processes that count the same tasks side by side, on two cores.")
    setting.report.table(["Count and cap", "What", "Capped", "Default", "Measured"], rows)


def projection_row(setting: Setting, n: int) -> Row:
    by = partial(setting.projection, n)
    halves, colours = side_by_side(partial(by, "halves"), partial(by, "colours"))
    known = setting.program.published_if_known(n)
    solutions = colours["solutions_estimate"]
    return [
        str(n),
        *(Guess.of(fields).hours() for fields in (by("prefix"), halves, colours)),
        f"{colours['tasks']:,}",
        duration(colours["core_seconds"] / colours["tasks"]),
        f"{colours['memory_bytes'] / MEGABYTE:.0f} MB",
        f"{solutions:.2e} ±{colours['solutions_error'] / solutions:.0%}" if solutions else ABSENT,
        f"{known:.2e}" if known else ABSENT,
    ]


def projection(setting: Setting) -> None:
    """projected core-hours of the three methods for N=18 to 32"""
    rows = [projection_row(setting, n) for n in setting.pick(range(18, 33), range(20, 26, 4))]
    setting.report.heading("Projected cost")
    setting.report.say(
        "Core-hours from `estimate N --method METHOD --seed 1 --time-limit ...` on one core with "
        f"{setting.program.all_kernels[0]}; `halves` and `colours` run side by side. The intervals "
        "are 95% and cover the sampling alone. The later columns are for `colours`; memory is the "
        "peak while sampling."
    )
    columns = ["Tasks", "Mean task", "Memory", "Solutions", "Published"]
    setting.report.table(["N", "`prefix`", "`halves`", "`colours`", *columns], rows)


def error_row(setting: Setting, n: int, method: str, most: int) -> Row:
    tell(f"estimate against the real time, {method}, N={n}")
    program, counted = setting.program, threading.Event()

    def count() -> float:
        try:
            return program.count(n, "--method", method).own_seconds
        finally:
            counted.set()

    def guess() -> list[float]:
        guesses: list[float] = []
        while not (guesses and counted.is_set()):
            fields = program.json("estimate", n, "--method", method, "--seed", len(guesses)).fields
            if fields["core_seconds"] is None:
                raise Failure(f"estimate {n} --method {method} gives no cost")
            guesses.append(fields["core_seconds"])
        return guesses

    real, guesses = side_by_side(count, guess)
    error = Result(100 * abs(statistics.median(guesses) / real - 1), at_most(most, "%"))
    spread = f"{duration(min(guesses))} to {duration(max(guesses))}"
    return [str(n), f"{program.published(n):,}", duration(real), str(len(guesses)), spread, error]


def report_errors(setting: Setting, method: str, sizes: list[int], most: int) -> None:
    rows = [error_row(setting, n, method, most) for n in sizes]
    setting.report.say(
        "The whole count on one core, and `estimate N` on the other all the while, with new seeds. "
        "An estimate sees the machine's speed in its own few seconds only."
    )
    columns = ["N", "Solutions", "Real", "Estimates", "Their range", "Error of their median"]
    setting.report.table(columns, rows)


def estimate(setting: Setting) -> None:
    """estimate of halves against the real time at N=19 and 20"""
    setting.report.heading("Estimates of the halves method")
    report_errors(setting, "halves", setting.pick([19, 20], [17]), 25)
