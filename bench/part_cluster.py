"""Thousands of ranks, simulated: see simulate.c and stand_in.c."""

import json
import shutil
from dataclasses import dataclass

from program import Fields, launch
from setting import Setting
from table import Result, Row, at_least, duration, figure
from timing import Failure, run, tell

MANY_RANKS, SIMULATED_RANKS = 10_000, 4096

# How far real times stray from their weights, as measured at N=22 and 24.
SCATTER_OF_HALVES = 0.7


@dataclass(frozen=True)
class Costs:
    """The master's seconds."""

    message: float = 0
    task: float = 0


def simulate(
    setting: Setting, method: str, scatter: float, n: int, ranks: int, shards: int, costs: Costs
) -> Fields:
    journal = setting.scratch / "simulated"
    seconds = [setting.projection(n, method)["core_seconds"], costs.message, costs.task]
    tell(f"simulating N={n} on {ranks} ranks")
    command = [setting.tools / "simulate", method, n, ranks, shards, *(f"{s:.9f}" for s in seconds)]
    shape = max(1, round(max(scatter, 0.1) ** -2))
    outcome: Fields = json.loads(run([*command, shape, journal]).stdout)
    shutil.rmtree(journal)
    if outcome["tasks_done"] != outcome["tasks"]:
        raise Failure(f"the simulated count of N={n} did not finish")
    return outcome


def throughput_row(n: int, outcome: Fields, mpi_seconds: float) -> Row:
    busy = outcome["real_seconds"] + mpi_seconds * outcome["messages"]
    rates = [
        f"{figure(outcome[what] / busy)} / {figure(outcome[what] / outcome['seconds'])}"
        for what in ("batches", "tasks", "messages")
    ]
    return [str(n), *rates, Result(outcome["seconds"] / busy, at_least(1))]


def cluster(setting: Setting) -> None:
    """the master's throughput for 10,000 ranks, and simulations of halves and colours"""
    report = setting.report
    report.heading("Thousands of ranks (simulated)")
    tools = ("simulate", "message_cost", "colours_tasks")
    if not all((setting.tools / tool).exists() for tool in tools):
        report.say("The build has no `bench/simulate`, so this part is not measured.")
        return
    mpi_seconds = float(launch(2, setting.tools / "message_cost").stdout)
    shards = setting.pick({24: 1, 26: 4}, {24: 4, 26: 64})
    outcomes = {
        n: simulate(setting, "halves", SCATTER_OF_HALVES, n, MANY_RANKS, of, Costs())
        for n, of in shards.items()
    }
    report.say(
        f"The real master hands out and journals the tasks of `halves` for {MANY_RANKS:,} "
        f"modelled ranks (one shard of {shards[26]} at N=26). Task times follow the method's "
        f"weights with a seeded scatter of {SCATTER_OF_HALVES:.0%}, and add up to what `estimate` "
        "gives here. The ranks work in "
        "virtual time, so the master never waits, and its real time gives its highest rate. "
        f"That time includes the model's own and {figure(mpi_seconds * 1e6)} µs of MPI for each "
        "message, as measured between two ranks of this machine; a network costs more. "
        "Rates are per second: possible / needed."
    )
    report.table(
        ["N", "Batches", "Tasks", "Messages", "Headroom"],
        [throughput_row(n, outcome, mpi_seconds) for n, outcome in outcomes.items()],
    )

    real = outcomes[24]["real_seconds"]
    costs = Costs(real / outcomes[24]["messages"] + mpi_seconds, real / outcomes[24]["tasks"])

    scatter = run([setting.tools / "colours_tasks", "scatter", 24, setting.pick(12, 2)]).stdout

    def efficiency_row(method: str, scatter: float, n: int, ranks: int) -> Row:
        outcome = simulate(setting, method, scatter, n, ranks, 1, costs)
        times = [duration(outcome["longest_task"]), duration(outcome["seconds"])]
        efficiency = Result(100 * outcome["efficiency"], at_least(95, "%"))
        return [method, str(n), f"{ranks:,}", f"{outcome['tasks']:,}", *times, efficiency]

    report.say(
        "The same in virtual time throughout, with 0.1 ms of latency and 1 ms between polls, and "
        f"for `colours` with the scatter of {float(scatter):.0%} that real tasks of N=24 show. The "
        f"master's measured time is charged twice, as {figure(costs.message * 1e6)} µs a message "
        f"and as {figure(costs.task * 1e6)} µs a task. Efficiency is the tasks' time over that of "
        "all ranks, from the first task to the last answer; the start-up of MPI is not in it."
    )
    report.table(
        ["Method", "N", "Ranks", "Tasks", "Longest task", "Simulated time", "Simulated efficiency"],
        [
            efficiency_row("halves", SCATTER_OF_HALVES, 24, SIMULATED_RANKS),
            efficiency_row("colours", float(scatter), 28, MANY_RANKS),
        ],
    )
