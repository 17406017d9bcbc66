"""Sizes that are too large to count here, by samples of their tasks."""

import re
from collections import Counter

from part_methods import HALVES_TARGET, duel_row
from program import MEGABYTE, Fields
from setting import Setting
from table import ABSENT, Result, Row, at_most, duration, figure
from timing import Contestant, Failure, run, tell

MEBIBYTE = 1 << 20

# By N, one for each round. Primes do not fall in step with the bits of the task numbers.
STRIDES = {21: [307, 311, 313], 22: [809, 811, 821], 24: [16001, 16033, 16057]}
QUICK_STRIDES = {21: [2003]}


def shard_of(stride: int) -> list[object]:
    return ["--method", "halves", "--shard", f"{stride // 2}/{stride}"]


def sample_row(setting: Setting, n: int, strides: list[int]) -> Row:
    """Tasks differ widely in cost, but less in cost per solution."""
    program, baseline = setting.program, setting.baselines["halves"]
    total: float = program.published_if_known(n) or setting.projection(n)["solutions_estimate"]
    our_strides, baseline_strides = iter(strides), iter(strides)
    sizes: Counter[str] = Counter()

    def our_sample() -> float:
        counted = program.json("count", n, *shard_of(next(our_strides)))
        solutions = int(counted.fields["subtotal"]) / int(counted.fields["subtotal_scale"])
        sizes["ours"] += counted.fields["tasks_done"]
        return counted.own_seconds * total / solutions

    def baseline_sample() -> float:
        done = run([baseline.path, n, next(baseline_strides)])
        found = re.search(r"about (\S+)\n(\d+) of .*all: (\S+) s", done.stdout + done.stderr)
        if not found:
            raise Failure(f"{baseline.path} printed no sample for N={n}")
        sizes["baseline"] += int(found[2])
        return float(found[3]) * total / float(found[1])

    contestants: dict[str, Contestant] = {"ours": our_sample}
    if baseline.path:
        contestants["baseline"] = baseline_sample
    race = setting.race(f"samples, N={n}", contestants, len(strides))
    result = Result(race.ratio("ours", "baseline"), HALVES_TARGET, baseline.standing)
    row = duel_row(race, n, "ours", "baseline", result)
    return [row[0], " and ".join(map(str, sizes.values())), *row[1:]]


def samples(setting: Setting) -> None:
    """the halves method against its baseline, on samples of N=21, 22 and 24"""
    baseline = setting.baselines["halves"]
    sizes = setting.pick(STRIDES, QUICK_STRIDES)
    rows = [sample_row(setting, n, strides) for n, strides in sizes.items()]
    setting.report.heading("The halves method, sampled")
    setting.report.say(
        "Each side counts evenly spaced tasks on one core. Its time is scaled to the whole count "
        "by the share of the solutions that it found. Each round takes other tasks, so the range "
        f"of the rounds shows the sampling error. {baseline.remark}"
    )
    columns = ["N", "Tasks", setting.program.fastest, baseline.label, "Rounds", "Ratio"]
    setting.report.table(columns, rows)


def cap(setting: Setting) -> None:
    """tasks of N=26 under --memory 256M against the default"""
    n, limit, tasks = setting.pick((26, 256, 5), (24, 64, 5))
    stride = setting.tasks(n) // tasks
    peaks: dict[str, float] = {}
    subtotals: set[str] = set()

    def count(name: str, *options: object) -> float:
        (peak,), done = setting.program.peaks("count", n, *shard_of(stride), *options, "-q")
        peaks[name] = max(peak, peaks.get(name, 0))
        subtotals.add(done.stdout)
        if len(subtotals) > 1:
            raise Failure(f"the subtotal of a shard of N={n} depends on --memory")
        return done.seconds

    race = setting.race(
        f"memory cap, N={n}",
        {"cap": lambda: count("cap", "--memory", f"{limit}M"), "default": lambda: count("default")},
        seconds=60,
    )
    setting.report.heading("The memory cap")
    setting.report.say(
        f"Shard {stride // 2}/{stride} of N={n}, {tasks} tasks; whole processes on one core."
    )
    sizes = [f"{figure(peaks[name] / MEBIBYTE)} MiB" for name in ("cap", "default")]
    size = Result(peaks["cap"] / MEBIBYTE, at_most(limit, " MiB"))
    ratio = Result(race.ratio("cap", "default"), at_most(1.3))
    rounds = race.rounds("cap", "default")
    setting.report.table(
        ["What", f"`--memory {limit}M`", "Default", "Rounds", "Measured"],
        [
            ["Peak resident size", *sizes, ABSENT, size],
            ["Time, and their ratio", race.time("cap"), race.time("default"), rounds, ratio],
        ],
    )


def interval(fields: Fields, value: str, error: str) -> str:
    return "" if fields[error] is None else f" ±{fields[error] / fields[value]:.0%}"


def projection_row(setting: Setting, n: int) -> Row:
    fields = setting.projection(n)
    known = setting.program.published_if_known(n)
    return [
        str(n),
        f"{fields['tasks']:,}",
        duration(fields["core_seconds"] / fields["tasks"]),
        f"{fields['samples']:.0f} in {setting.projection_seconds(n)} s",
        figure(fields["core_seconds"] / 3600)
        + interval(fields, "core_seconds", "core_seconds_error"),
        f"{fields['solutions_estimate']:.2e}"
        + interval(fields, "solutions_estimate", "solutions_error"),
        f"{known:.2e}" if known else ABSENT,
        f"{fields['memory_bytes'] / MEGABYTE:.0f} MB",
    ]


def projection(setting: Setting) -> None:
    """projected core-hours for N=23 to 28"""
    rows = [projection_row(setting, n) for n in setting.pick([23, 24, 25, 26, 27, 28], [24, 26])]
    setting.report.heading("Projected cost")
    setting.report.say(
        "From `estimate N --seed 1 --time-limit ...` on one core with "
        f"{setting.program.fastest}, which solves random parts of evenly spread tasks. The "
        "intervals are 95% and cover the sampling alone; memory is the peak while sampling."
    )
    setting.report.table(
        ["N", "Tasks", "Mean task", "Samples", "Core-hours", "Solutions", "Published", "Memory"],
        rows,
    )


def estimate_row(setting: Setting, n: int) -> Row:
    tell(f"estimate against the real time, N={n}")
    seeds = setting.pick([1, 2, 3], [1])
    guesses = [setting.estimate(n, "--seed", seed)["core_seconds"] for seed in seeds]
    real = setting.counted.get(("halves", n)) or setting.counter(n, "--method", "halves")()
    worst = max(abs(guess / real - 1) for guess in guesses)
    result = Result(100 * worst, at_most(25, "%"))
    return [str(n), ", ".join(map(duration, guesses)), duration(real), result]


def estimate(setting: Setting) -> None:
    """estimate against the real time at N=19 and 20"""
    rows = [estimate_row(setting, n) for n in setting.pick([19, 20], [17])]
    setting.report.heading("Estimates against real times")
    setting.report.say("`estimate N` with different seeds, and the whole count, on one core.")
    setting.report.table(["N", "Estimates", "Real", "Largest error"], rows)
