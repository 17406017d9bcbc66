"""What a second rank gains, and what start-up, memory and the journal cost."""

import shutil
import statistics

from program import MEGABYTE
from setting import Setting
from table import Result, Row, Standing, at_least, at_most, figure
from timing import PROCESSORS, Contestant, Race

RANK_COLUMNS = ["One rank", "Two ranks", "Rounds", "Speed-up"]


def speed_up(race: Race, least: float) -> Row:
    """The cells under RANK_COLUMNS, for the contestants "one" and "two"."""
    standing = Standing.JUDGED if len(PROCESSORS) > 1 else Standing.NOT_JUDGED
    result = Result(race.ratio("one", "two"), at_least(least), standing)
    return [race.time("one"), race.time("two"), race.rounds("one", "two"), result]


def ranks(setting: Setting) -> None:
    """two ranks against one"""

    def row(n: int, method: str, rounds: int) -> Row:
        def on(count: int) -> Contestant:
            return lambda: setting.program.count(n, "--method", method, ranks=count).own_seconds

        race = setting.race(f"two ranks, N={n}", {"one": on(1), "two": on(2)}, rounds)
        return [str(n), method, *speed_up(race, 1.85)]

    rows = [row(setting.pick(18, 16), "prefix", 11), row(setting.pick(19, 17), "halves", 5)]
    setting.report.heading("Two ranks against one")
    setting.report.say("Under `mpirun`, start-up aside: the times are `seconds` of `--json`.")
    setting.report.table(["N", "Method", *RANK_COLUMNS], rows)


def footprint(setting: Setting) -> None:
    """memory for each rank, and start-up without a launcher"""
    program, n = setting.program, setting.pick(18, 16)
    idle, _ = program.peaks("--version", ranks=2)
    busy, done = program.peaks(n, "-q", ranks=2)
    program.check_count(n, int(done.stdout), program.path.name)
    race = setting.race("start-up", {"alone": setting.counter(8)}, rounds=21)

    setting.report.heading("Memory and start-up")
    setting.report.say(
        f"On two ranks the larger peaks at {figure(busy[0] / MEGABYTE)} MB resident for N={n}. "
        f"MPI's own is {figure(idle[-1] / MEGABYTE)} MB: the smaller rank of `--version`."
    )
    memory = Result((busy[0] - idle[-1]) / MEGABYTE, at_most(30, " MB"))
    start_up = Result(1000 * race.median("alone"), at_most(20, " ms"))
    setting.report.table(
        ["Case", "Rounds", "Measured"],
        [
            [f"Memory of a rank beyond MPI's own, N={n}", "1", memory],
            ["N=8 without a launcher, whole process", race.rounds("alone"), start_up],
        ],
    )


def journal(setting: Setting) -> None:
    """the cost of a journal"""
    n, folder = setting.pick(19, 17), setting.scratch / "journal"
    solving: list[float] = []

    def beside_solver(*options: object) -> float:
        counted = setting.program.count(n, "--method", "halves", *options)
        shutil.rmtree(folder, ignore_errors=True)
        solving.append(counted.fields["workers"][0]["busy_seconds"])
        return counted.whole_seconds - solving[-1]

    contestants: dict[str, Contestant] = {
        "with": lambda: beside_solver("--journal", folder),
        "without": beside_solver,
    }
    race = setting.race("journal", contestants, rounds=3)
    extra = race.median("with") - race.median("without")
    cost = Result(100 * extra / statistics.median(solving), at_most(2, "%"))
    setting.report.heading("The journal")
    setting.report.say(
        "Whole processes on one core, with the journal in the temporary folder. The solver's own "
        "time varies by far more than the target, so the times here are those spent outside it, "
        "and the cost is their difference over the solver's time."
    )
    setting.report.table(
        ["N", "With", "Without", "Rounds", "Cost"],
        [[str(n), race.time("with"), race.time("without"), race.rounds("with", "without"), cost]],
    )
