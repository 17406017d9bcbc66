"""Listing boards and checking them."""

import os
import re
import threading
import time
from pathlib import Path

from part_overheads import RANK_COLUMNS, speed_up
from program import MEGABYTE
from setting import Setting
from table import Result, Row, at_most, figure
from timing import Contestant, Failure, Race, run, tell

PAUSE_EVERY_BYTES = 256_000_000
UNIT_SECONDS = {"ms": 1e-3, "s": 1, "min": 60, "h": 3600}


def list_to_nowhere(setting: Setting, n: int, ranks: int) -> float:
    """Under a launcher, the seconds of the program's summary, which leave start-up aside."""
    done = setting.program.run("list", n, "-o", os.devnull, ranks=ranks)
    summary = re.search(r"(\d+) boards.*time ([^,\n]+)", done.stderr, re.DOTALL)
    if not summary:
        raise Failure(f"cannot read the summary of list: {done.stderr}")
    setting.program.check_count(n, int(summary[1]), "list")
    parts = re.findall(r"(\S+) (\S+)", summary[2])
    return sum(float(size) * UNIT_SECONDS[unit] for size, unit in parts) if ranks else done.seconds


class SlowReader(threading.Thread):
    """Counts the lines of a FIFO, with a long pause at the start and short ones later."""

    def __init__(self, fifo: Path, first_pause: float) -> None:
        super().__init__(daemon=True)
        self.fifo, self.first_pause, self.lines = fifo, first_pause, 0

    def run(self) -> None:
        with self.fifo.open("rb") as source:
            time.sleep(self.first_pause)
            unpaused = 0
            while block := source.read(1 << 20):
                self.lines += block.count(b"\n")
                pauses, unpaused = divmod(unpaused + len(block), PAUSE_EVERY_BYTES)
                time.sleep(pauses)


def slow_reader(setting: Setting) -> None:
    n, pause = setting.pick((17, 5), (14, 1))
    tell(f"list {n} behind a slow reader")
    reader = SlowReader(setting.scratch / "fifo", pause)
    os.mkfifo(reader.fifo)
    reader.start()
    peaks, _ = setting.program.peaks("list", n, "-q", "-o", reader.fifo, ranks=2)
    reader.join()
    setting.program.check_count(n, reader.lines, "list")
    setting.report.say(
        f"`list {n}` on two ranks writes to a FIFO whose reader pauses for {pause} s at the start "
        f"and for 1 s after every {figure(PAUSE_EVERY_BYTES / MEGABYTE)} MB."
    )
    rows: list[Row] = [
        [name, Result(peak / MEGABYTE, at_most(200, " MB"))]
        for name, peak in zip(["Larger", "Smaller"], peaks, strict=True)
    ]
    setting.report.table(["Rank", "Peak resident size"], rows)


def listing(setting: Setting) -> None:
    """list to /dev/null on one and two ranks, and behind a slow reader"""
    report, n = setting.report, setting.pick(16, 14)

    def on(ranks: int) -> Contestant:
        return lambda: list_to_nowhere(setting, n, ranks)

    contestants = {"alone": on(0), "one": on(1), "two": on(2)}
    race = setting.race(f"list {n}", contestants, seconds=30)
    report.heading("Listing")
    report.say("To `/dev/null`, whole processes on one core.")
    report.table([f"`list {n}`", "Rounds"], [[race.time("alone"), race.rounds("alone")]])
    report.say("The same under `mpirun`, start-up aside.")
    report.table(RANK_COLUMNS, [speed_up(race, 1.7)])
    slow_reader(setting)


def versus(race: Race, name: str, words: str, other: str, other_words: str, most: float) -> Row:
    times = [race.time(name), other_words, race.time(other), race.rounds(name, other)]
    return [words, *times, Result(race.ratio(name, other), at_most(most))]


def check_list(setting: Setting, n: int, form: str) -> list[Row]:
    path, other = setting.scratch / "list", setting.other
    setting.program.run("list", n, "--format", form, "-o", path)
    contestants: dict[str, Contestant] = {
        "check": lambda: setting.program.run("check", path).seconds,
        "sort": lambda: run(["sort", "-o", os.devnull, path]).seconds,
    }
    if other:
        run_other = other.run
        contestants["other"] = lambda: run_other("check", path).seconds
    race = setting.race(f"check {form}", contestants, seconds=10)
    path.unlink()
    words = f"the N={n} list, `{form}`"
    rows = [versus(race, "check", words, "sort", "`sort`", 2)]
    if other:
        rows.append(versus(race, "check", words, "other", "the other build", 1.05))
    return rows


def check(setting: Setting) -> None:
    """check against sort and the other build, and on one huge board"""
    program, report = setting.program, setting.report
    n, large = setting.pick((15, 10_000_000), (12, 1_000_000))
    small = large // 10
    forms = ["columns", "csv", "algebraic", "json", "board", "tutorial"]
    rows = [row for form in forms for row in check_list(setting, n, form)]

    def checker(size: int) -> Contestant:
        path = setting.scratch / f"solve-{size}"
        program.run("solve", size, "-o", path)
        return lambda: program.run("check", path).seconds

    race = setting.race("check one board", {"large": checker(large), "small": checker(small)})
    rows.append(versus(race, "large", f"one board, N={large:,}", "small", f"N={small:,}", 20))
    report.heading("Checking")
    report.say(
        "Whole processes on one core; `sort` runs in the C locale, where it is fastest. Ten times "
        "the queens take 10 times as long if the check is linear and 100 times if it is quadratic; "
        "the target leaves a factor of two for the cache."
    )
    report.table(["`check` of", "Time", "Against", "Time", "Rounds", "Ratio"], rows)
