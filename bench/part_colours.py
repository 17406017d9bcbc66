"""The colours method: whole counts, its baseline, and its largest boards."""

import re
import statistics
from functools import partial
from pathlib import Path

from part_campaign import STOPPED, stop_delay
from part_large import MEBIBYTE, Guess, report_errors
from part_overheads import RANK_COLUMNS, speed_up
from program import Counted
from rivals import BASELINE_FLAGS, build_baseline
from setting import Setting
from table import ABSENT, Result, Row, Target, at_least, at_most, duration
from timing import Failure, Race, run, side_by_side, tell

COLOURS = ["--method", "colours"]
ON_AVX2 = [*COLOURS, "--kernel", "avx2"]

# Ours and the baseline's, for each round. Primes do not fall in step with the tasks' order.
STRIDES = [(11, 31), (13, 37), (17, 41)]
SAMPLE_SECONDS = {24: 8, 25: 8, 26: 14, 27: 18, 28: 35, 29: 75, 30: 150}

# Tasks whose key is the least with N/4 ones.
WIDE_AT_30, WIDE_AT_32 = 52852, 226767


def whole(setting: Setting) -> None:
    """colours: the counts of N=18 to 22, two ranks against one, estimate against the real time"""
    program, report = setting.program, setting.report
    *small, middle, large = setting.pick(range(18, 23), range(16, 19))

    def count(n: int, ranks: int) -> Counted:
        tell(f"colours, N={n}, {ranks} ranks")
        return program.count(n, *COLOURS, ranks=ranks)

    cases = [*((n, 1) for n in small), (middle, 1), (middle, 2)]
    seconds = {case: count(*case).own_seconds for case in cases}
    report.heading("Whole counts by the colours method")
    report.say("Each is the published count (OEIS A000170). Times leave MPI's start-up aside.")
    report.table(
        ["N", "Solutions", "Ranks", "Time"],
        [[str(n), f"{program.published(n):,}", str(r), duration(seconds[n, r])] for n, r in cases],
    )
    race = Race({"one": [seconds[middle, 1]], "two": [seconds[middle, 2]]})
    report.table(["N", *RANK_COLUMNS], [[str(middle), *speed_up(race, 1.85)]])
    report_errors(setting, "colours", [middle, large], 15)


def baseline_says(path: Path, pattern: str, *arguments: object) -> list[float]:
    found = re.search(pattern, run([path, *arguments]).stdout)
    if not found:
        raise Failure(f"the baseline printed no time for {arguments}")
    return [float(number) for number in found.groups()]


def strided(setting: Setting, path: Path, n: int) -> tuple[Guess, Guess]:
    def ours(stride: int) -> float:
        counted = setting.program.json("count", n, *ON_AVX2, "--shard", f"{stride // 2}/{stride}")
        return float(counted.own_seconds * counted.fields["tasks"] / counted.fields["tasks_done"])

    def theirs(stride: int) -> float:
        return 3600 * baseline_says(path, r"in (\S+) core-hours", n, stride)[0]

    def guess(rounds: list[float]) -> Guess:
        return Guess(statistics.mean(rounds), (max(rounds) - min(rounds)) / 2 / min(rounds))

    tell(f"colours against its baseline, N={n}")
    rounds = [side_by_side(partial(ours, a), partial(theirs, b)) for a, b in STRIDES]
    return guess([first for first, _ in rounds]), guess([second for _, second in rounds])


def sampled(setting: Setting, path: Path, n: int, seconds: float) -> tuple[Guess, Guess]:
    def theirs() -> Guess:
        hours, percent = baseline_says(path, r"(\S+) core-hours \+/- (\d+)%", n, "sample", seconds)
        return Guess(3600 * hours, percent / 100)

    tell(f"colours against its baseline, N={n}")
    return side_by_side(partial(guess_on, setting, n, "avx2", seconds), theirs)


def guess_on(setting: Setting, n: int, kernel: str, seconds: float) -> Guess:
    return Guess.of(setting.estimate(n, "colours", seconds, "--kernel", kernel))


def ratio_row(n: int, guesses: tuple[Guess, Guess], target: Target) -> Row:
    ratio = guesses[0].over(guesses[1])
    return [str(n), *(g.hours() for g in guesses), ratio.interval(), Result(ratio.value, target)]


def baseline(setting: Setting) -> None:
    """colours against its baseline on AVX2: a stride of N=22, and samples of N=24 to 30"""
    report, path = setting.report, build_baseline(setting.shared, setting.scratch)
    report.heading("The colours method against its baseline")
    if not path:
        report.say("`colours.c` is not at hand or the CPU lacks AVX2, so this is not measured.")
        return
    small = setting.pick(22, 19)
    guesses = {small: strided(setting, path, small)}
    for n, seconds in setting.pick(SAMPLE_SECONDS, {24: 1}).items():
        guesses[n] = sampled(setting, path, n, seconds)
    report.say(
        f"Core-hours on AVX2, side by side on two cores. `colours.c` is built with "
        f"`{' '.join(BASELINE_FLAGS)}`. For N={small} both count evenly spaced tasks, and the "
        f"interval is half the range of {len(STRIDES)} rounds. The others are `estimate N` and "
        "`colours N sample`, which times its tables alone, with their 95% intervals."
    )
    report.table(
        ["N", "`colours`", "`colours.c`", "Interval of the ratio", "Ratio"],
        [ratio_row(n, pair, at_most(0.6 if n % 2 else 0.5)) for n, pair in guesses.items()],
    )


def bitalg(setting: Setting) -> None:
    """colours: AVX-512 with BITALG against AVX2"""
    n, seconds = setting.pick((28, 20), (24, 1))
    row: Row = [str(n), ABSENT, ABSENT, ABSENT, Result(None, at_least(2.5))]
    if "avx512bitalg" in setting.program.all_kernels:
        narrow, wide = (partial(guess_on, setting, n, k, seconds) for k in ("avx2", "avx512bitalg"))
        row = ratio_row(n, side_by_side(narrow, wide), at_least(2.5))
    setting.report.heading("AVX-512 with BITALG")
    setting.report.say("Core-hours from `estimate`, where the CPU has both.")
    setting.report.table(["N", "avx2", "avx512bitalg", "Interval of the ratio", "Ratio"], [row])


def n30(setting: Setting) -> None:
    """colours at N=30: estimate's intervals, the start, the mean task, the lead over halves"""
    n, seconds = setting.pick((30, 60), (25, 1))
    tell(f"estimate {n} by colours and by halves")
    how = ["estimate", n, "--time-limit", f"{seconds}s", "--seed", 1, "--kernel", "avx2"]
    if "avx2" not in setting.program.kernels:
        how = how[:-2]
    ours, halves = side_by_side(
        partial(setting.program.json, *how, *COLOURS),
        partial(setting.program.json, *how, "--method", "halves"),
    )
    fields, cost, rival = ours.fields, Guess.of(ours.fields), Guess.of(halves.fields)
    solutions = fields["solutions_estimate"]
    spread = 100 * fields["solutions_error"] / solutions
    width = Result(100 * cost.error, at_most(15, "%"))
    mean = Result(cost.value / fields["tasks"] / 60, at_most(10, " min"))
    lead = Result(rival.value / cost.value, at_least(100))
    briefest = setting.program.json("estimate", n, *COLOURS, "--time-limit", "0.01s")
    start = Result(briefest.whole_seconds, at_most(10, " s"))
    setting.report.heading(f"N={n}")
    setting.report.say(f"`{' '.join(map(str, how))}` on one core, and `halves` on the other.")
    setting.report.table(
        ["What", "Estimate", "Measured"],
        [
            ["Interval of the core-hours", cost.hours(), width],
            ["Interval of the count", f"{solutions:.3e}", Result(spread, at_most(15, "%"))],
            ["Mean task", f"{fields['tasks']:,} tasks", mean],
            ["Lead over `halves`", rival.hours(), lead],
            ["The master's start, with a first sample", ABSENT, start],
        ],
    )


def tasks(setting: Setting) -> None:
    """colours: the longest tasks, the self-check's share, how soon a stop takes effect"""
    program, report, tool = setting.program, setting.report, setting.tools / "colours_tasks"
    report.heading("Tasks of the colours method")
    if not tool.exists():
        report.say("The build has no `bench/colours_tasks`, so this part is not measured.")
        return

    def measure(what: str, n: int, seconds: float) -> float:
        return float(run([tool, what, n, seconds]).stdout)

    def length_row(n: int, seconds: float) -> Row:
        tell(f"the longest task, N={n}")
        mean, longest = side_by_side(
            partial(setting.estimate, n, "colours", seconds),
            partial(measure, "longest", n, seconds),
        )
        facts = [f"{mean['tasks']:,}", duration(mean["core_seconds"] / mean["tasks"])]
        return [str(n), *facts, Result(longest / 60, at_most(120, " min"))]

    rows = [length_row(*case) for case in setting.pick([(30, 9), (31, 9), (32, 18)], [(25, 1)])]
    report.say(
        "From samples. The longest is the longest found among tasks of high weight, on AVX2, and "
        "so no bound."
    )
    report.table(["N", "Tasks", "Mean", "Longest"], rows)

    tell("the self-check's share")
    report.say("The share of random whole tasks' time that the plain search takes.")
    shares = {n: measure("self-check", n, 2) for n in setting.pick([22, 24, 25, 26, 27], [22])}
    report.table(
        ["N", "Self-check"], [[str(n), Result(100 * s, at_most(1, "%"))] for n, s in shares.items()]
    )

    def stop_row(case: str) -> Row:
        tell(f"a stop, N={case}")
        words = [str(program.path), *case.split(), *COLOURS]
        first, second = (
            partial(stop_delay, [*words, "--shard", f"{shard}/999983"], after)
            for shard, after in [(123457, 2.5), (654321, 3)]
        )
        delay = Result(max(side_by_side(first, second)), at_most(2, " s"))
        return [f"`{case}`", delay]

    cases = setting.pick(["30", "31 --kernel portable", "32", "32 --memory 64M"], ["30"])
    report.say("From SIGUSR1 inside a task to the end of the process: the slower of two tasks.")
    report.table(["Count", "Delay"], [stop_row(case) for case in cases])


def memory(setting: Setting) -> None:
    """colours: peak memory at N=30 by default, and at N=32 under the smallest cap"""

    def row(n: int, task: int, cap: int) -> Row:
        words = f"{n} --shard {task}/{task + 1} --memory {cap}M"
        limit = ["--time-limit", setting.pick("15s", "3s"), "-q"]
        (peak,), _ = setting.program.peaks(*words.split(), *COLOURS, *limit, status=STOPPED)
        return [f"`{words}`", Result(peak / MEBIBYTE, at_most(cap, " MiB"))]

    tell("peak memory")
    rows = side_by_side(partial(row, 30, WIDE_AT_30, 1024), partial(row, 32, WIDE_AT_32, 64))
    setting.report.heading("Memory on the largest boards")
    setting.report.say("The start of a task that has the largest tables and nearly all labels.")
    setting.report.table(["Count", "Peak resident size"], list(rows))
