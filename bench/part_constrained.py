"""Constrained boards, against a SAT solver and on two ranks."""

import shutil
from itertools import groupby
from pathlib import Path

from instances import Instance, pairwise_encoding, read_instances
from part_overheads import RANK_COLUMNS, speed_up
from setting import NO_DATA, Setting
from table import Result, Row, Target, at_least
from timing import Contestant, Failure, run

CADICAL_VERDICTS = {10: "SAT", 20: "UNSAT", 0: "UNKNOWN"}
CADICAL_SECONDS = 15
HARD_FAMILY = "csplib/diagonals/diag-21-4-259.param"


def check_verdict(instance: Instance, verdict: str, who: str) -> None:
    if verdict != instance.verdict:
        words = " ".join(map(str, instance.options()))
        raise Failure(f"{who} says {verdict} for {words}, which is {instance.verdict}")


def decide(setting: Setting, instance: Instance) -> float:
    done = setting.program.run("solve", *instance.options(), "-q")
    verdict = "UNSAT"
    if done.stdout != "no solution\n":
        solved = instance.is_solved_by([int(word) for word in done.stdout.split()])
        verdict = "SAT" if solved else "SAT with a wrong board"
    check_verdict(instance, verdict, setting.program.path.name)
    return done.seconds


class Cadical:
    def __init__(self, instances: list[Instance], scratch: Path) -> None:
        self.files = {instance: scratch / f"{i}.cnf" for i, instance in enumerate(instances)}
        self.undecided: set[Instance] = set()
        for instance, path in self.files.items():
            path.write_text(pairwise_encoding(instance))

    def decide_all(self) -> float:
        seconds = 0.0
        for instance, path in self.files.items():
            command = ["cadical", "-q", "-n", "-t", CADICAL_SECONDS, path]
            done = run(command, statuses=list(CADICAL_VERDICTS))
            seconds += done.seconds
            if CADICAL_VERDICTS[done.status] == "UNKNOWN":
                self.undecided.add(instance)
            else:
                check_verdict(instance, CADICAL_VERDICTS[done.status], "cadical")
        return seconds


def group_row(setting: Setting, name: str, group: list[Instance], target: Target | None) -> Row:
    contestants: dict[str, Contestant] = {"ours": lambda: sum(decide(setting, i) for i in group)}
    cadical = Cadical(group, setting.scratch)
    if shutil.which("cadical"):
        contestants["cadical"] = cadical.decide_all
    race = setting.race(name, contestants, seconds=25 if target else 3)
    undecided = f", {len(cadical.undecided)} undecided" if cadical.undecided else ""
    times = [race.time("ours"), race.time("cadical") + undecided, race.rounds("ours", "cadical")]
    return [f"`{name}`", str(len(group)), *times, Result(race.ratio("cadical", "ours"), target)]


def against_cadical(setting: Setting, data: Path) -> None:
    blocked = read_instances(data, setting.pick("blockedqueens.", "blockedqueens.28."))
    rows = [group_row(setting, "blockedqueens", blocked, at_least(30))]
    diagonals = read_instances(data, setting.pick("diag-", "diag-10-"))
    for name, family in groupby(diagonals, lambda instance: instance.path.stem):
        rows.append(group_row(setting, name, list(family), None))
    solver = "`cadical` is not installed. It"
    if shutil.which("cadical"):
        solver = f"`cadical` {run(['cadical', '--version']).stdout.strip()}"
    setting.report.say(
        f"Whole processes on one core, added up over each group. {solver} gets the pairwise "
        f"encoding of the open squares, written beforehand, and {CADICAL_SECONDS} s for each "
        "instance; where that leaves some undecided, the lead is a lower bound. Every verdict is "
        "compared with the known one."
    )
    setting.report.table(["Group", "Instances", "`solve`", "`cadical`", "Rounds", "Lead"], rows)


def on_two_ranks(setting: Setting, data: Path) -> None:
    options = ["--diagonals", setting.pick("14", "17"), "--method", "constrained"]
    counts: set[str] = set()

    def count(ranks: int) -> float:
        counted = setting.program.json("--board", data / HARD_FAMILY, *options, ranks=ranks)
        counts.add(counted.fields["solutions"])
        if len(counts) > 1:
            raise Failure(f"counts of one constrained board differ: {' and '.join(counts)}")
        return counted.own_seconds

    race = setting.race("a hard board", {"one": lambda: count(1), "two": lambda: count(2)}, 3, 50)
    setting.report.say(
        f"`count --board {Path(HARD_FAMILY).name} {' '.join(options)}` under `mpirun`, start-up "
        f"aside. Every run gives {int(counts.pop()):,}."
    )
    setting.report.table(RANK_COLUMNS, [speed_up(race, 1.7)])


def constrained(setting: Setting) -> None:
    """CSPLib's instances against cadical, and a hard one on two ranks"""
    data = setting.data
    setting.report.heading("Constrained boards")
    if not data:
        setting.report.say(NO_DATA)
        return
    against_cadical(setting, data)
    on_two_ranks(setting, data)
