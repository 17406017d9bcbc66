"""Other people's counters, and the CPU that all run on."""

import re
from dataclasses import dataclass
from pathlib import Path

from program import Program
from timing import Contestant, Failure, run


def cpu_fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


@dataclass(frozen=True)
class Peer:
    name: str
    command: str

    def contestant(self, program: Program, n: int) -> Contestant:
        def count() -> float:
            done = run(["sh", "-c", self.command.replace("{n}", str(n))])
            if str(program.published(n)) not in re.findall(r"\d+", done.stdout):
                raise Failure(
                    f"{self.name} did not print the published {program.published(n)} for N={n}"
                )
            return done.seconds

        return count
