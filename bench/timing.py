"""Runs commands and times contestants side by side."""

import os
import shlex
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from table import ABSENT, duration

ENVIRONMENT = {
    **os.environ,
    "LC_ALL": "C",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}
PROCESSORS = os.sched_getaffinity(0)
SECONDS_ON_A_CORE = 0.5

# Its `core`, if it has one, says where this thread's commands run.
THREAD = threading.local()

First = TypeVar("First")
Second = TypeVar("Second")
Outcome = TypeVar("Outcome")

# Runs once, checks its own answer, and returns its seconds.
Contestant = Callable[[], float]


class Failure(Exception):
    """A command failed or gave a wrong answer, so no figure of this run can be trusted."""


@dataclass(frozen=True)
class Done:
    stdout: str
    stderr: str
    status: int
    seconds: float


def run(words: Sequence[object], one_core: bool = True, statuses: Sequence[int] = (0,)) -> Done:
    command = [str(word) for word in words]
    # A child inherits the mask, which spares it a wrapper whose start-up would be timed.
    core = THREAD.core() if hasattr(THREAD, "core") else max(PROCESSORS)
    os.sched_setaffinity(0, {core} if one_core else PROCESSORS)
    start = time.perf_counter()
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            env=ENVIRONMENT,
            check=False,
        )
        seconds = time.perf_counter() - start
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    finally:
        os.sched_setaffinity(0, PROCESSORS)
    if done.returncode not in statuses:
        raise Failure(
            f"{shlex.join(command)} ended with status {done.returncode}\n{done.stderr[-2000:]}"
        )
    return Done(done.stdout, done.stderr, done.returncode, seconds)


def move(thread: Path, core: int) -> None:
    """A thread, by its folder in /proc, with all that it has started. Any of them may just end."""
    with suppress(OSError):
        os.sched_setaffinity(int(thread.name), {core})
        for child in (thread / "children").read_text().split():
            for task in Path(f"/proc/{child}/task").iterdir():
                move(task, core)


def side_by_side(first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """At the same time, so that both meet the same noise; on one core, in turn. They trade cores
    all the while, for the cores of a virtual machine can differ by a quarter."""
    if len(PROCESSORS) == 1:
        return first(), second()
    cores = [max(PROCESSORS), min(PROCESSORS)]
    threads: dict[int, Path] = {}

    def take_side(side: int, job: Callable[[], Outcome]) -> Outcome:
        THREAD.core = lambda: cores[side]
        threads[side] = Path(f"/proc/self/task/{threading.get_native_id()}")
        return job()

    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(lambda: take_side(0, first))
        other = pool.submit(lambda: take_side(1, second))
        both: list[Future[Any]] = [one, other]
        while wait(both, SECONDS_ON_A_CORE).not_done:
            cores.reverse()
            for side, thread in list(threads.items()):
                move(thread, cores[side])
        return one.result(), other.result()


def tell(words: str) -> None:
    print(f"bench: {words}", file=sys.stderr, flush=True)


@dataclass
class Race:
    """The seconds of each round, by contestant. One that did not take part has no figures."""

    times: dict[str, list[float]] = field(default_factory=dict)

    def median(self, name: str) -> float:
        return statistics.median(self.times[name])

    def time(self, name: str) -> str:
        return duration(self.median(name)) if name in self.times else ABSENT

    def ratio(self, name: str, other: str) -> float | None:
        both = name in self.times and other in self.times
        return self.median(name) / self.median(other) if both else None

    def rounds(self, *names: str) -> str:
        """Their number, and half the widest range among these contestants."""
        present = [name for name in names if name in self.times]
        if not present:
            return ABSENT
        count = len(self.times[present[0]])
        spread = max((max(self.times[n]) - min(self.times[n])) / self.median(n) for n in present)
        return f"{count}, ±{spread / 2:.1%}" if count > 1 else "1"


def interleave(contestants: Mapping[str, Contestant], rounds: int, seconds: float) -> Race:
    """Up to so many rounds, but none after the first that would end past the seconds."""
    race = Race({name: [] for name in contestants})
    order = list(contestants)
    start = time.perf_counter()
    for finished in range(1, rounds + 1):
        for name in order:
            race.times[name].append(contestants[name]())
        # So that a machine that drifts favours nobody.
        order.reverse()
        if (time.perf_counter() - start) * (finished + 1) / finished > seconds:
            break
    return race
