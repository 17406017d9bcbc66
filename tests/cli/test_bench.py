"""The benchmark's simulation and its check of counts. Virtual time is no timing."""

import json
import sys
from pathlib import Path

import pytest
from harness import BUILD, PROGRAM, TOP, run, run_json

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def simulate():
    run("-s", "-C", BUILD, "bench/simulate", program="make")

    def outcome(*arguments):
        return json.loads(run(*arguments, program=BUILD / "bench/simulate").stdout)

    return outcome


@pytest.mark.parametrize("core_seconds", [100_000, 400_000])
def test_4096_ranks_reach_95_percent_at_24(simulate, core_seconds):
    outcome = simulate("halves", 24, 4096, 1, core_seconds, "0.000005", "0.000005", 2)
    assert outcome["tasks_done"] == outcome["tasks"]
    assert 0.95 <= outcome["efficiency"] < 1


def test_10000_ranks_reach_95_percent_at_28_with_a_scatter_of_a_quarter(simulate):
    outcome = simulate("colours", 28, 10000, 1, 2_000_000, "0.000005", "0.000005", 16)
    assert outcome["tasks_done"] == outcome["tasks"]
    assert 0.95 <= outcome["efficiency"] < 1


def test_a_slow_master_shows_in_the_efficiency(simulate):
    assert simulate("halves", 20, 256, 1, 2000, "0.002", 0, 2)["efficiency"] < 0.5


def test_the_simulated_run_is_journaled(simulate):
    outcome = simulate("halves", 20, 256, 1, 2000, 0, 0, 2, "journal")
    recorded = run_json("status", "journal", status=None)
    assert recorded["tasks_done"] == outcome["tasks"]


def test_a_wrong_count_fails_the_benchmark():
    wrong = Path("wrong")
    wrong.write_text("#!/bin/sh\necho 14772513\n")
    wrong.chmod(0o755)
    arguments = ["peers", "--quick", "--program", PROGRAM, "--peer", "liar=./wrong {n}"]
    done = run("-B", TOP / "bench/main.py", *arguments, program=sys.executable, status=1)
    assert "liar did not print the published 14772512 for N=16" in done.stderr
