"""Other counters: the baseline of the colours method, and peers."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from program import Program
from timing import Contestant, Failure, run

BASELINE_FLAGS = ["-O3", "-mavx2", "-mpopcnt", "-fno-strict-aliasing"]


def cpu_fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


def build_baseline(shared: Path, scratch: Path) -> Path | None:
    """None where it is missing or cannot run."""
    source, path = shared / "baselines/colours.c", scratch / "colours"
    if not source.exists() or "avx2" not in cpu_fact("flags").split():
        return None
    run([*shlex.split(os.environ.get("CC", "cc")), *BASELINE_FLAGS, source, "-lm", "-o", path])
    return path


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
