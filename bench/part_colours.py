"""The colours method: whole counts, its gains, its tuning, and its largest boards."""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from functools import partial

from cost_fit import TERMS, Table, choices_in, fitted, tables_in
from part_campaign import STOPPED, stop_delay
from part_large import MEBIBYTE, Guess, report_errors
from part_overheads import RANK_COLUMNS, speed_up
from program import Counted, Program
from setting import NO_OTHER_BUILD, Setting
from table import ABSENT, Result, Row, Target, at_least, at_most, duration, figure
from timing import Failure, Race, run, side_by_side, tell

COLOURS = ["--method", "colours"]

# By N. Primes do not fall in step with the tasks' order.
STRIDES = {19: 1, 20: 1, 21: 11, 22: 31, 23: 251, 24: 809, 25: 7919, 26: 12007, 27: 100003}
SAMPLE_SECONDS = {28: 30, 29: 40, 30: 60, 31: 90, 32: 120}
GAINS = {30: 1.2, 31: 1.4, 32: 1.4}

# The least gain over prefix, by N and constraint.
CONSTRAINED_GAINS = {
    (22, "--block 3,5"): 20,
    (26, "--block 3,5"): 200,
    (22, "--queen 0,3"): 5,
    (26, "--queen 0,3"): 40,
}

CACHE_LINE = 64

# Tasks whose key is the least with N/4 ones.
WIDE_AT_30, WIDE_AT_32 = 52852, 226767


def measure(setting: Setting, what: str, n: int, seconds: float) -> float:
    return float(run([setting.tools / "colours_tasks", what, n, seconds]).stdout)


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


def guess_on(setting: Setting, n: int, kernel: str, seconds: float) -> Guess:
    return Guess.of(setting.estimate(n, "colours", seconds, "--kernel", kernel))


def ratio_row(n: int, guesses: tuple[Guess, Guess], target: Target) -> Row:
    ratio = guesses[0].over(guesses[1])
    return [str(n), *(g.hours() for g in guesses), ratio.interval(), Result(ratio.value, target)]


def strided(program: Program, n: int, kernel: str) -> tuple[Guess, str]:
    shard = f"{STRIDES[n] // 2}/{STRIDES[n]}"
    counted = program.json("count", n, *COLOURS, "--kernel", kernel, "--shard", shard)
    fields = counted.fields
    seconds = counted.own_seconds * fields["tasks"] / fields["tasks_done"]
    return Guess(seconds, 0), str(fields.get("subtotal") or fields["solutions"])


def gains(setting: Setting) -> None:
    """colours against the build of --against: real tasks of N=19 to 27, samples of N=28 to 32"""
    report, other = setting.report, setting.other
    report.heading("The colours method against another build")
    if not other:
        report.say(NO_OTHER_BUILD)
        return

    def row(n: int, kernel: str) -> Row:
        tell(f"colours against another build, N={n}, {kernel}")
        if n in STRIDES:
            (old, expected), (new, subtotal) = side_by_side(
                partial(strided, other, n, kernel), partial(strided, setting.program, n, kernel)
            )
            if subtotal != expected:
                raise Failure(f"the two builds give a shard of N={n} different subtotals")
        else:
            how = (n, kernel, setting.pick(SAMPLE_SECONDS[n], 1))
            old, new = side_by_side(
                partial(guess_on, replace(setting, program=other), *how),
                partial(guess_on, setting, *how),
            )
        return [kernel, *ratio_row(n, (old, new), at_least(GAINS.get(n, 1)))]

    here = setting.program.all_kernels
    kernels = [kernel for kernel in here if kernel in (here[0], "avx2")]
    sizes = setting.pick([*STRIDES, *SAMPLE_SECONDS], [19, 28])
    report.say("Core-hours, side by side. Up to N=27 both builds count the same tasks.")
    report.table(
        ["Kernel", "N", "The other", "This", "Interval of the ratio", "Ratio"],
        [row(n, kernel) for kernel in kernels for n in sizes],
    )


def routes(setting: Setting) -> None:
    """colours: the mirrored and the plain route beside the usual one"""

    def row(n: int, seconds: float) -> Row:
        tell(f"routes, N={n}")
        mirrored, plain = side_by_side(
            partial(measure, setting, "mirrored", n, seconds),
            partial(measure, setting, "plain", n, seconds),
        )
        return [str(n), figure(plain), Result(mirrored, at_most(1.1))]

    setting.report.heading("The routes of a second count")
    setting.report.say("Time over that of the usual route, on samples of the same tasks.")
    cases = setting.pick([(21, 5), (22, 5), (29, 20), (30, 30)], [(21, 1)])
    setting.report.table(["N", "Plain, on `portable`", "Mirrored"], [row(*c) for c in cases])


def columns(setting: Setting) -> None:
    """colours on constrained boards: its gain over prefix, and the counts by the first column"""
    program, report = setting.program, setting.report

    def gain_row(n: int, constraint: str) -> Row:
        tell(f"N={n} {constraint}")
        how = (setting.pick(8, 1), *constraint.split())
        slow, fast = side_by_side(
            partial(setting.estimate, n, "prefix", *how),
            partial(setting.estimate, n, "colours", *how),
        )
        target = at_least(CONSTRAINED_GAINS[n, constraint])
        return [f"`{constraint}`", *ratio_row(n, (Guess.of(slow), Guess.of(fast)), target)]

    def columns_row(n: int) -> Row:
        tell(f"the counts by the first row's column, N={n}")
        how = ["count", n, *COLOURS, "--queen"]
        runs = [program.json(*how, f"0,{c}", ranks=2) for c in range((n + 1) // 2)]
        counts = [int(counted.fields["solutions"]) for counted in runs]
        program.check_count(n, sum(counts) + sum(counts[: n // 2]), "the sum over the columns")
        return [str(n), " ".join(map(str, counts)), duration(sum(r.own_seconds for r in runs))]

    report.heading("Constrained boards by the colours method")
    report.say("Core-hours from `estimate`, side by side.")
    report.table(
        ["Board", "N", "`prefix`", "`colours`", "Interval of the ratio", "Ratio"],
        [gain_row(*case) for case in CONSTRAINED_GAINS],
    )
    report.say("OEIS A059963 up to the middle. With their mirror images, these add up to Q(N).")
    report.table(
        ["N", "Solutions with `--queen 0,C`", "Time on two ranks"],
        [columns_row(n) for n in setting.pick([19, 20, 21], [15, 16])],
    )


def sampled_tables(setting: Setting, n: int, seconds: float, filling: str) -> list[Table]:
    tell(f"tables of N={n}, {filling}")
    words = [setting.tools / "colours_tables", n, setting.pick(seconds, 1), "auto", filling]
    return tables_in(run(words).stdout)


def fillings(setting: Setting) -> None:
    """colours: where the time of N=30 goes, by the cost model and with each filling forced"""
    n, kinds = setting.pick(30, 26), ["lanes", "backtrack", "fork"]
    setting.report.heading(f"The tables of N={n}")
    for choice in ["model", "lanes", "backtrack"]:
        seconds: dict[tuple[int, str], float] = defaultdict(float)
        for table in sampled_tables(setting, n, 20, choice):
            seconds[table.queens, table.filling] += table.seconds
        total = sum(seconds.values())
        setting.report.say(f"Filled by `{choice}`, they take {figure(total / 3600)} core-hours.")
        setting.report.table(
            ["Queens in a table", *kinds],
            [
                [str(queens), *(f"{seconds[queens, kind] / total:.1%}" for kind in kinds)]
                for queens in sorted({queens for queens, _ in seconds})
            ],
        )


def refit(setting: Setting) -> None:
    """colours: the constants of the cost model that suit this machine"""
    sizes = setting.pick({24: 2, 25: 2, 27: 5, 28: 10, 29: 15, 30: 25, 31: 25, 32: 30}, {24: 1})
    boards = [choices_in(sampled_tables(setting, *case, "both")) for case in sizes.items()]
    constants = fitted([choice for board in boards for choice in board])
    setting.report.heading("The cost model")
    setting.report.say("For `src/methods/colours/cost.c`, from tables that were filled both ways:")
    setting.report.table(
        ["Term", "Constant"], [[f"`TERM_{t}`", f"{c:.2f}"] for t, c in zip(TERMS, constants)]
    )
    setting.report.say("Their time, over that of always choosing the sample that was faster:")
    setting.report.table(
        ["N", "Ratio"],
        [[str(n), figure(sum(c.time(constants) for c in b))] for n, b in zip(sizes, boards)],
    )


def traffic(setting: Setting) -> None:
    """colours: the bytes a second that a task of N=28 draws past a 2 MB cache, by simulation"""
    report = setting.report
    report.heading("Memory traffic")
    if not shutil.which("valgrind") or "avx2" not in setting.program.kernels:
        report.say("This needs Valgrind and AVX2, so it is not measured.")
        return
    n, shard = setting.pick((28, "345000/361270"), (24, "16000/28968"))
    how = ["count", n, *COLOURS, "--kernel", "avx2", "--shard", shard]
    tell("a task under cachegrind, which takes minutes")
    cachegrind = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--LL=2097152,16,64"]
    output = f"--cachegrind-out-file={setting.scratch}/cachegrind"
    simulated = run([*cachegrind, output, setting.program.path, *how]).stderr
    (misses,) = re.findall(r"LL misses: +([\d,]+)", simulated)
    seconds = setting.program.json(*how).own_seconds
    rate = CACHE_LINE * int(misses.replace(",", "")) / seconds / 1e9
    report.table(
        ["Task", "Time", "Lines read", "Rate"],
        [[f"`{n} --shard {shard}`", duration(seconds), misses, Result(rate, at_most(1, " GB/s"))]],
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

    def length_row(n: int, seconds: float) -> Row:
        tell(f"the longest task, N={n}")
        mean, longest = side_by_side(
            partial(setting.estimate, n, "colours", seconds),
            partial(measure, setting, "longest", n, seconds),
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
    shares = {n: measure(setting, "self-check", n, 2) for n in setting.pick([22, 24, 25, 26, 27], [22])}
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
