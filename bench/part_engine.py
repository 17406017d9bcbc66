"""The engine against the other build, the library's threads, and boards that counting refutes."""

import os
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby

from instances import Instance, read_instances
from part_boards import list_to_nowhere
from part_constrained import decide
from part_overheads import speed_up
from setting import NO_DATA, NO_OTHER_BUILD, Setting
from table import Result, Row, at_most
from timing import Failure, run

AS_FAST = at_most(1.05)

# Runs the setting's program once, checks its answer, and returns its seconds.
Timed = Callable[[Setting], float]


def against_other(setting: Setting, title: str, jobs: dict[str, Timed], seconds: float) -> None:
    setting.report.heading(title)
    if not setting.other:
        setting.report.say(NO_OTHER_BUILD)
        return
    other = replace(setting, program=setting.other)
    rows: list[Row] = []
    for name, job in jobs.items():
        contestants = {"this": partial(job, setting), "other": partial(job, other)}
        race = setting.race(name, contestants, 21, seconds)
        times = [race.time("this"), race.time("other"), race.rounds("this", "other")]
        rows.append([f"`{name}`", *times, Result(race.ratio("this", "other"), AS_FAST)])
    setting.report.say("Whole processes on one core.")
    setting.report.table(["Work", "This build", "The other", "Rounds", "Ratio"], rows)


def against(setting: Setting) -> None:
    """prefix, halves and list against the other build"""
    n = setting.pick(17, 14)
    jobs: dict[str, Timed] = {
        f"{n} --method prefix": lambda on: on.counter(n, "--method", "prefix")(),
        f"{n + 1} --method halves": lambda on: on.counter(n + 1, "--method", "halves")(),
        f"list {n - 2}": lambda on: list_to_nowhere(on, n - 2, 0),
    }
    against_other(setting, "Against the other build", jobs, 12)


def threads(setting: Setting) -> None:
    """the library on two threads against one"""
    n, example, top = setting.pick(19, 16), setting.scratch / "count", setting.top
    engine = setting.tools.parent / ".libs/libengine.a"
    compiler = shlex.split(os.environ.get("CC", "cc"))
    source = [f"-I{top}/src/library", top / "docs/examples/count.c"]
    run([*compiler, *source, engine, "-pthread", "-lm", "-o", example])

    def count(threads: int) -> float:
        done = run([example, n, threads], one_core=False)
        setting.program.check_count(n, int(done.stdout), "libnqueens")
        return done.seconds

    race = setting.race(f"two threads, N={n}", {"one": lambda: count(1), "two": lambda: count(2)}, 5, 40)
    setting.report.heading("The library's threads")
    setting.report.say("Whole processes of `docs/examples/count.c`.")
    columns = ["N", "One thread", "Two threads", "Rounds", "Speed-up"]
    setting.report.table(columns, [[str(n), *speed_up(race, 1.85)]])


def decide_all(group: list[Instance], setting: Setting) -> float:
    return sum(decide(setting, instance) for instance in group)


def refuted(setting: Setting) -> None:
    """impossible boards, and CSPLib's instances against the other build"""
    setting.report.heading("Boards that counting refutes")

    def refute(*words: object) -> float:
        done = setting.program.run(*words)
        if done.stdout not in ("no solution\n", "0\n") or "share" not in done.stderr:
            raise Failure(f"{' '.join(map(str, words))} was not refuted: {done.stdout}")
        return done.seconds

    rows: list[Row] = []
    for path in sorted((setting.top / "tests/fixtures/impossible").glob("*.param")):
        commands = {name: partial(refute, name, "--board", path) for name in ("solve", "count")}
        race = setting.race(path.stem, commands, 3)
        slower = Result(max(map(race.median, commands)), at_most(1, " s"))
        rows.append([f"`{path.stem}`", race.time("solve"), race.time("count"), slower])
    setting.report.say("Whole processes on one core.")
    setting.report.table(["Board", "`solve`", "`count`", "The slower"], rows)

    if not (data := setting.data):
        setting.report.heading("CSPLib's instances against the other build")
        setting.report.say(NO_DATA)
        return
    groups = {"blockedqueens": read_instances(data, "blockedqueens.")}
    diagonals = read_instances(data, setting.pick("diag-", "diag-10-"))
    groups |= {name: list(group) for name, group in groupby(diagonals, lambda i: i.path.stem)}
    jobs: dict[str, Timed] = {name: partial(decide_all, group) for name, group in groups.items()}
    against_other(setting, "CSPLib's instances against the other build", jobs, 9)
