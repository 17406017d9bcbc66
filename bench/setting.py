"""What the parts of one benchmark run share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from program import Fields, Program
from release import build_release
from rivals import Baseline, Peer
from table import Report
from timing import Contestant, Race, interleave, tell

Choice = TypeVar("Choice")


@dataclass
class Setting:
    program: Program
    report: Report
    quick: bool
    shared: Path
    scratch: Path
    tools: Path
    baselines: dict[str, Baseline]
    peers: list[Peer]
    top: Path
    # By method and N: one core's time on the fastest kernel, so that no part has to count again.
    counted: dict[tuple[str, int], float] = field(default_factory=dict)
    _projections: dict[int, Fields] = field(default_factory=dict)

    @cached_property
    def released(self) -> Program | None:
        """The last release, built on first use. None where git does not have it."""
        path = build_release(self.top, self.tools.parent)
        return Program(path, self.shared, self.scratch) if path else None

    def pick(self, full: Choice, quick: Choice) -> Choice:
        return quick if self.quick else full

    def race(
        self,
        title: str,
        contestants: Mapping[str, Contestant],
        rounds: int = 5,
        seconds: float = math.inf,
    ) -> Race:
        tell(title)
        return interleave(contestants, self.pick(rounds, 1), seconds)

    def counter(self, n: int, *options: object) -> Contestant:
        """The whole process, on one core."""
        return lambda: self.program.count(n, *options).whole_seconds

    def estimate(self, n: int, *options: object) -> Fields:
        return self.program.json("estimate", n, "--method", "halves", *options).fields

    def tasks(self, n: int) -> int:
        return int(self.estimate(n, "--time-limit", "0.01s")["tasks"])

    def projection_seconds(self, n: int) -> float:
        """Samples of the largest sizes are slow."""
        return self.pick({26: 10, 27: 15, 28: 30}.get(n, 6), 0.3)

    def projection(self, n: int) -> Fields:
        if n not in self._projections:
            tell(f"estimate {n}")
            limit = f"{self.projection_seconds(n)}s"
            self._projections[n] = self.estimate(n, "--time-limit", limit, "--seed", 1)
        return self._projections[n]
