"""Other counters: the baselines, their substitutes, and peers."""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from program import Program
from table import Standing
from timing import Contestant, Failure, run

BASELINE_NEEDS = {
    "prefix": {"avx512f"},
    "halves": {"avx512f", "avx512bw", "avx512vbmi", "avx512_vpopcntdq"},
}


def cpu_fact(name: str) -> str:
    found = re.search(rf"^{name}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else ""


@dataclass(frozen=True)
class Baseline:
    label: str
    path: Path | None  # None if there is nothing to run
    standing: Standing
    remark: str

    def entry(self, program: Program, n: int) -> dict[str, Contestant]:
        """Its place in a race: empty if it cannot run."""

        def count() -> float:
            done = run([self.path, n])
            if not done.stdout.strip().isdecimal():
                raise Failure(f"{self.path} printed no count for N={n}")
            program.check_count(n, int(done.stdout), str(self.path))
            return done.seconds

        return {"baseline": count} if self.path else {}


def find_baseline(method: str, substitute: Path | None, shared: Path, scratch: Path) -> Baseline:
    source = shared / "baselines" / f"{method}.c"
    label = f"`{source.name}`"
    lacking = sorted(BASELINE_NEEDS[method] - set(cpu_fact("flags").split()))
    obstacle = ""
    if not source.exists():
        obstacle = f"The baseline {label} is not at hand. "
    elif lacking:
        obstacle = f"The baseline {label} cannot run here: the CPU lacks {', '.join(lacking)}. "
    if substitute:
        remark = (
            f"{obstacle}`{substitute.name}` is a substitute for it, so targets that are set "
            f"against {label} itself are not measured."
        )
        return Baseline(f"Substitute for {label}", substitute, Standing.SUBSTITUTE, remark)
    if obstacle:
        return Baseline(label, None, Standing.NOT_JUDGED, obstacle)
    flags = ["-O3", "-march=native"]
    run([*shlex.split(os.environ.get("CC", "cc")), *flags, source, "-o", scratch / method])
    remark = f"{label} is built with `{' '.join(flags)}`."
    return Baseline(label, scratch / method, Standing.JUDGED, remark)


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
