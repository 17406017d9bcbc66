"""What the parts of one benchmark run share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from program import Fields, Program
from rivals import Peer
from table import Report
from timing import Contestant, Failure, Race, interleave, tell

Choice = TypeVar("Choice")

NO_OTHER_BUILD = "No other build was named with `--against`, so this is not measured."
NO_DATA = "No folder of instances was named with `--data`, so this is not measured."


@dataclass
class Setting:
    program: Program
    other: Program | None  # the build of --against
    report: Report
    quick: bool
    data: Path | None  # the folder of --data
    scratch: Path
    tools: Path
    peers: list[Peer]
    top: Path
    # By method and N: one core's time on the fastest kernel, so that no part has to count again.
    counted: dict[tuple[str, int], float] = field(default_factory=dict)
    _projections: dict[tuple[int, str], Fields] = field(default_factory=dict)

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

    def estimate(self, n: int, method: str, seconds: float, *options: object) -> Fields:
        """Samples for longer where so many seconds give no cost."""
        for limit in seconds, 4 * seconds, 16 * seconds:
            fields = self._sample(n, method, limit, *options)
            if fields["core_seconds"] is not None:
                return fields
        raise Failure(f"estimate {n} --method {method} gives no cost in {limit} s")

    def _sample(self, n: int, method: str, seconds: float, *options: object) -> Fields:
        how = ["--method", method, "--time-limit", f"{seconds}s", "--seed", 1, *options]
        return self.program.json("estimate", n, *how).fields

    def tasks(self, n: int, method: str = "halves") -> int:
        return int(self._sample(n, method, 0.01)["tasks"])

    def projection(self, n: int, method: str) -> Fields:
        """Samples of the largest sizes are slow, but for prefix."""
        if (n, method) not in self._projections:
            tell(f"estimate {n}, {method}")
            seconds = 1 if method == "prefix" else 2 if n < 24 else 5 if n < 29 else 12
            self._projections[n, method] = self.estimate(n, method, self.pick(seconds, 0.3))
        return self._projections[n, method]
