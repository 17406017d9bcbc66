"""Whole counts: the kernels of each method, and the peers."""

from setting import Setting
from table import Result, Row, at_least, at_most, duration
from timing import PROCESSORS, tell


def kernels(setting: Setting) -> None:
    """each kernel of each method, and AVX2 against AVX-512 for halves"""
    program, n = setting.program, setting.pick(18, 15)
    rows: list[Row] = []
    for method in program.methods:
        names = program.kernels_of(method)
        if len(names) < 2:
            continue
        contestants = {k: setting.counter(n, "--method", method, "--kernel", k) for k in names}
        race = setting.race(f"{method}, N={n}", contestants, seconds=30)
        setting.counted[method, n] = race.median(names[0])
        ratio = Result(race.ratio("avx2", "avx512"), at_most(2.5) if method == "halves" else None)
        rows.append([method, *map(race.time, program.all_kernels), race.rounds(*names), ratio])
    setting.report.heading("Kernels")
    setting.report.say(f"N={n}, whole processes on one core.")
    setting.report.table(["Method", *program.all_kernels, "Rounds", "avx2 over avx512"], rows)


def peers(setting: Setting) -> None:
    """halves and colours against the counters given with --peer"""
    setting.report.heading("Peers")
    if not setting.peers:
        setting.report.say("No peer was given, so the lead over other counters is not measured.")
        return
    rows: list[Row] = []
    for n in setting.pick([18, 19, 20], [16]):
        ours = {method: setting.counter(n, "--method", method) for method in ("halves", "colours")}
        theirs = {f"`{peer.name}`": peer.contestant(setting.program, n) for peer in setting.peers}
        race = setting.race(f"peers, N={n}", ours | theirs, seconds=90)
        for name in theirs:
            lead = Result(race.median(name) / min(map(race.median, ours)), at_least(10))
            rows.append([str(n), name, *map(race.time, [name, *ours]), race.rounds(name), lead])
    setting.report.say("Whole processes on one core. The lead is that of the faster method.")
    setting.report.table(["N", "Peer", "Its time", "Halves", "Colours", "Rounds", "Lead"], rows)


def published(setting: Setting) -> None:
    """the published counts of N=17 to 20, by prefix and halves"""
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
