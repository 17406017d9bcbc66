"""Whole counts on one core, against the baselines and the peers."""

from setting import Setting
from table import Result, Row, Standing, at_least, at_most, duration
from timing import PROCESSORS, Race, tell

PREFIX_TARGET = at_most(0.8)
HALVES_TARGET = at_most(0.6)
KERNEL_TARGETS_AT_18 = {"avx512": at_most(1), "avx2": at_most(2.3), "portable": at_most(8)}


def duel_row(race: Race, n: int, name: str, other: str, result: Result) -> Row:
    return [str(n), race.time(name), race.time(other), race.rounds(name, other), result]


def prefix_rows(setting: Setting, n: int) -> list[Row]:
    program, baseline = setting.program, setting.baselines["prefix"]
    kernels = {k: setting.counter(n, "--method", "prefix", "--kernel", k) for k in program.kernels}
    race = setting.race(f"prefix, N={n}", kernels | baseline.entry(program, n), seconds=70)
    setting.counted["prefix", n] = race.median(program.fastest)

    ratio = race.ratio(program.fastest, "baseline")
    results = [(program.fastest, Result(ratio, PREFIX_TARGET, baseline.standing))]
    if program.fastest != "avx512":
        results.append(("avx512", Result(None, PREFIX_TARGET)))
    # These targets allow for a narrower kernel than the baseline's, which a substitute may lack.
    standing = Standing.JUDGED if baseline.standing is Standing.JUDGED else Standing.NOT_JUDGED
    targets = KERNEL_TARGETS_AT_18 if n == 18 else {}
    for kernel in dict.fromkeys([*targets, *program.kernels[1:]]):
        ratio = race.ratio(kernel, "baseline")
        results.append((kernel, Result(ratio, targets.get(kernel), standing)))
    return [[name, *duel_row(race, n, name, "baseline", result)] for name, result in results]


def prefix(setting: Setting) -> None:
    """each kernel of the prefix method against its baseline"""
    baseline = setting.baselines["prefix"]
    rows = [row for n in setting.pick([17, 18], [16]) for row in prefix_rows(setting, n)]
    setting.report.heading("The prefix method")
    setting.report.say(f"Whole processes on one core. {baseline.remark}")
    setting.report.table(["Kernel", "N", "Time", baseline.label, "Rounds", "Ratio"], rows)


def halves_race(setting: Setting, n: int) -> Race:
    program = setting.program
    contestants = {program.fastest: setting.counter(n, "--method", "halves")}
    if program.fastest == "avx512" and "avx2" in program.kernels:
        contestants["avx2"] = setting.counter(n, "--method", "halves", "--kernel", "avx2")
    contestants |= setting.baselines["halves"].entry(program, n)
    contestants |= {f"peer {peer.name}": peer.contestant(program, n) for peer in setting.peers}
    race = setting.race(f"halves, N={n}", contestants, seconds=90)
    setting.counted["halves", n] = race.median(program.fastest)
    return race


def halves(setting: Setting) -> None:
    """the halves method against its baseline and the peers; AVX2 against AVX-512"""
    report, fastest = setting.report, setting.program.fastest
    baseline = setting.baselines["halves"]
    races = {n: halves_race(setting, n) for n in setting.pick([18, 19, 20], [17])}

    def table(columns: list[str], name: str, other: str, results: dict[int, Result]) -> None:
        rows = [duel_row(races[n], n, name, other, result) for n, result in results.items()]
        report.table(["N", *columns, "Rounds", "Ratio"], rows)

    report.heading("The halves method")
    report.say(f"Whole processes on one core. {baseline.remark}")
    results = {
        n: Result(race.ratio(fastest, "baseline"), HALVES_TARGET, baseline.standing)
        for n, race in races.items()
    }
    table([fastest, baseline.label], fastest, "baseline", results)
    results = {n: Result(race.ratio("avx2", "avx512"), at_most(2.5)) for n, race in races.items()}
    table(["avx2", "avx512"], "avx2", "avx512", results)
    for peer in setting.peers:
        name = f"peer {peer.name}"
        results = {n: Result(race.ratio(name, fastest), at_least(10)) for n, race in races.items()}
        table([peer.name, f"Halves, {fastest}"], name, fastest, results)
    if not setting.peers:
        report.say("No peer was given, so the lead over other counters is not measured.")


def published(setting: Setting) -> None:
    """the published counts of N=17 to 20, by both methods"""
    program = setting.program

    def time_of(method: str, n: int) -> str:
        if (method, n) in setting.counted:
            return f"{duration(setting.counted[method, n])} on one core"
        tell(f"published count, {method}, N={n}")
        counted = program.count(n, "--method", method, ranks=len(PROCESSORS))
        return f"{duration(counted.whole_seconds)} on {len(PROCESSORS)} ranks"

    rows: list[Row] = []
    for n in setting.pick([17, 18, 19, 20], [17]):
        times = [time_of("prefix", n), time_of("halves", n)]
        rows.append([str(n), f"{program.published(n):,}", *times])
    setting.report.heading("Published counts")
    setting.report.say(f"Both methods give these counts (OEIS A000170) on {program.fastest}.")
    setting.report.table(["N", "Solutions", "Prefix", "Halves"], rows)
