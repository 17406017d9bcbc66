"""The program under test, and the published counts that it is held to."""

import json
import os
import re
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import Done, Failure, run

MPIRUN = os.environ.get("NQUEENS_MPIRUN", "mpirun")
MEGABYTE = 1e6

Fields = dict[str, Any]


@dataclass(frozen=True)
class Counted:
    fields: Fields
    whole_seconds: float

    @property
    def own_seconds(self) -> float:
        """Without the start-up of the launcher and of MPI."""
        return float(self.fields["seconds"])


def launch(ranks: int, *words: object, status: int = 0) -> Done:
    """With 0 ranks there is no launcher, and the process has one core."""
    launcher = [MPIRUN, "-np", ranks] if ranks else []
    return run([*launcher, *words], one_core=not ranks, statuses=[status])


class Program:
    def __init__(self, path: Path, data: Path | None, scratch: Path) -> None:
        self.path = path
        self.scratch = scratch
        self.version = self.run("--version").stdout
        kernels = re.search(r"^kernels for this CPU: (.+)$", self.version, re.MULTILINE)
        if not kernels:
            raise Failure(f"{path} is not nqueens-mpi")
        self.all_kernels = kernels[1].split()
        # Not every method has a kernel for BITALG.
        self.kernels = [name for name in self.all_kernels if name != "avx512bitalg"]
        self.fastest = self.kernels[0]
        listed = re.search(r"--method NAME +auto,(.*(?:\n {10}.*)*)", self.run("--help").stdout)
        self.methods = re.split(r",\s+|\s+or\s+", listed[1].strip()) if listed else []
        self._published: dict[int, int] = {}
        if data and (table := data / "oeis/A000170.txt").exists():
            for n, count in re.findall(r"^(\d+) (\d+)$", table.read_text(), re.MULTILINE):
                self._published[int(n)] = int(count)

    def run(self, *arguments: object, ranks: int = 0) -> Done:
        return launch(ranks, self.path, *arguments)

    def json(self, *arguments: object, ranks: int = 0) -> Counted:
        done = self.run(*arguments, "--json", "-q", ranks=ranks)
        return Counted(json.loads(done.stdout), done.seconds)

    def kernels_of(self, method: str) -> list[str]:
        def has(kernel: str) -> bool:
            words = [self.path, 4, "--method", method, "--kernel", kernel, "--json"]
            return f'"kernel": "{kernel}"' in run(words, statuses=[0, 2]).stdout

        return list(filter(has, self.all_kernels))

    def count(self, n: int, *options: object, ranks: int = 0) -> Counted:
        """Without the published table, the program's own copy of it stands in."""
        counted = self.json("count", n, *options, ranks=ranks)
        if not counted.fields["matches_published"]:
            raise Failure(f"the count of N={n} was not found to be the published one")
        self._published.setdefault(n, int(counted.fields["solutions"]))
        self.check_count(n, int(counted.fields["solutions"]), self.path.name)
        return counted

    def published_if_known(self, n: int) -> int | None:
        return self._published.get(n)

    def published(self, n: int) -> int:
        if n not in self._published:
            self.count(n)
        return self._published[n]

    def check_count(self, n: int, count: int, who: str) -> None:
        if count != self.published(n):
            raise Failure(f"{who} gave {count} for N={n}, not the published {self.published(n)}")

    def peaks(
        self, *arguments: object, ranks: int = 0, status: int = 0
    ) -> tuple[list[float], Done]:
        """The peak resident bytes of each rank, largest first."""
        log = self.scratch / f"peaks-{threading.get_ident()}"
        log.write_text("")
        # A process inherits its parent's peak, so the parent has to be small.
        timer = ["time", "-q", "-a", "-o", log, "-f", "%M"]
        done = launch(ranks, *timer, self.path, *arguments, status=status)
        return sorted((1024.0 * int(word) for word in log.read_text().split()), reverse=True), done
