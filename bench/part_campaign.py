"""Reading made-up journals of the size of a record count."""

import json
import shutil
import signal
import subprocess
import time
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from program import Program
from setting import Setting
from table import Result, at_most, duration
from timing import Contestant, Failure, run, tell

SUBTOTAL, LINE = 700_000_000_002, 16
STOPPED = 75


def write_file(folder: Path, number: int, shard: str, plan: str, bodies: Iterable[str]) -> None:
    key = f"{zlib.crc32(folder.name.encode()):08x}{number:08x}"
    header = f"nqueens-mpi-journal 1 {key} start={number} time=1 shard={shard} ranks=1 audit=0 {plan}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / f"{number}-{key}.nqj", "w", encoding="ascii") as file:
        for lines in ([header], bodies):
            file.writelines(f"{body} {zlib.crc32((key + body).encode()):08x}\n" for body in lines)


def answers(worker: int, host: str, tasks: range) -> Iterator[str]:
    yield f"worker 0 {worker:016x} {host} avx2"
    record = f" %d,{SUBTOTAL},0,30000"
    for at in range(0, len(tasks), LINE):
        some = tuple(tasks[at : at + LINE])
        yield "done" + record * len(some) % some


def write_shards(folder: Path, n: int, tasks: int, shards: int, missing: int = 0) -> None:
    """In each, one host does a hundredth of the work and is distrusted, and another does it all."""
    plan = f"n={n} method=halves numbering=1 symmetry=1 depth={n // 2} tasks={tasks} constraints="
    for index in range(shards):
        own, shard = range(index, tasks - missing, shards), f"{index}/{shards}"
        journal = folder / f"shard-{index}.journal"
        write_file(journal, 1, shard, plan, answers(2 * index, f"bad{index}", own[: len(own) // 100]))
        write_file(journal, 2, shard, plan, [f"distrust {2 * index:016x}"])
        write_file(journal, 3, shard, plan, answers(2 * index + 1, f"node{index % 128}", own))


def merge_rows(setting: Setting, folder: Path) -> list[list[str | Result]]:
    n, shards = setting.pick((28, 1000), (22, 100))
    tasks = setting.tasks(n)

    def merge(program: Program, name: str, count: int) -> Contestant:
        """Each has a copy of its own, since the first merge adds files of evidence."""
        write_shards(folder / name, n, tasks, count)

        def once() -> float:
            # The made-up total is not the published one.
            done = run([program.path, "merge", folder / name, "--json"], statuses=[1])
            if json.loads(done.stdout)["subtotal"] != str(tasks * SUBTOTAL):
                raise Failure(f"the merge of {count} journals lost answers")
            return done.seconds

        once()
        return once

    contestants = {"many": merge(setting.program, "many", shards)}
    contestants["one"] = merge(setting.program, "one", 1)
    rivals = {"one": ("one journal", 2)}
    if setting.other:
        contestants["other"] = merge(setting.other, "other", shards)
        rivals["other"] = ("the other build", 1)
    race = setting.race("merge", contestants, rounds=5)
    shutil.rmtree(folder)
    case = f"Merge {tasks:,} answers in {shards:,} shards, each with a distrusted host, against"
    return [
        [
            f"{case} {words}",
            race.time("many"),
            race.time(name),
            race.rounds("many", name),
            Result(race.ratio("many", name), at_most(most)),
        ]
        for name, (words, most) in rivals.items()
    ]


def stop_delay(words: list[str], after: float) -> float:
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(after)
        start = time.perf_counter()
        process.send_signal(signal.SIGUSR1)
        if process.wait() != STOPPED:
            raise Failure(f"a stopped resume ended with status {process.returncode}")
        return time.perf_counter() - start


def stop_row(setting: Setting, folder: Path) -> list[str | Result]:
    n = setting.pick(29, 24)
    tasks = setting.tasks(n)
    tell("a stop while the journal is read")
    write_shards(folder, n, tasks, 1, missing=tasks // 100)
    load = setting.program.run("status", folder).seconds
    resume = [str(setting.program.path), str(n), "--journal", str(folder / "shard-0.journal")]
    moments = setting.pick([0.1, 0.4, 0.7, 0.9, 1.0, 1.1], [0.5])
    delay = max(stop_delay(resume, max(0.1, moment * load)) for moment in moments)
    shutil.rmtree(folder)
    case = f"Slowest stop at {len(moments)} moments of a resume of {tasks:,} tasks"
    return [case, duration(load), "1", Result(delay, at_most(2, " s"))]


def campaign(setting: Setting) -> None:
    """merging many shards, and a stop while a journal is read"""
    folder = setting.scratch / "campaign"
    merge, stop = merge_rows(setting, folder), stop_row(setting, folder)
    setting.report.heading("Large journals")
    setting.report.say("Made-up journals with 12-digit subtotals, read from the page cache.")
    setting.report.table(["Case", "Shards", "Against", "Rounds", "Ratio"], merge)
    setting.report.table(["Case", "Reading it", "Rounds", "Delay"], [stop])
