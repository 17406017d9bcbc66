"""burn-in on one machine. Only a rank that is slowed fiftyfold is expected to be called slow."""

import json
import socket

import pytest
from harness import run, run_json
from hosts import on_hosts
from kit import CHECK_FAILED, csv_rows, fault, full

BURN_IN = ["burn-in", "--duration", "1s"]


def test_a_sound_machine_passes():
    header, row, *_, verdict = run(*BURN_IN).stdout.splitlines()
    assert header.startswith("host") and row.startswith(socket.gethostname())
    assert verdict == "PASS"


@pytest.mark.parametrize("seed", [1, *map(full, range(2, 21))])
def test_sound_ranks_pass(seed):
    result = run_json(*BURN_IN, "--seed", seed, ranks=3)
    (host,) = result["hosts"]
    assert result["verdict"] == "PASS" and result["seconds"] >= 0.9
    assert (host["host"], host["ranks"]) == (socket.gethostname(), 3) and host["tasks"] > 0
    assert host["wrong_ranks"] == host["silent_ranks"] == []


def test_a_lone_wrong_rank_fails_against_the_published_total():
    printed = run(*BURN_IN, status=CHECK_FAILED, **fault("wrong:0")).stdout
    assert f"rank 0 on {socket.gethostname()}" in printed and printed.endswith("\nFAIL\n")


@pytest.mark.parametrize(
    "description, ranks, wrong, silent",
    [
        ("wrong-once:1:5", 3, [1], []),
        ("hang:2:5", 3, [], [2]),
        full("wrong:0", 3, [0], []),
        full("wrong:1", 2, [1], []),
        full("wrong:all", 3, [0, 1, 2], []),
    ],
)
def test_the_rank_at_fault_is_named(description, ranks, wrong, silent):
    done = run(*BURN_IN, "--json", ranks=ranks, status=CHECK_FAILED, **fault(description))
    result = json.loads(done.stdout.splitlines()[0])
    (host,) = result["hosts"]
    assert (result["verdict"], host["wrong_ranks"], host["silent_ranks"]) == ("FAIL", wrong, silent)
    assert f"rank {(wrong + silent)[0]} on {socket.gethostname()}" in done.stderr


def test_the_table_has_a_row_for_each_host():
    cluster = on_hosts("node1", "node2", "node3", **fault("wrong:4"))
    rows = csv_rows(run(*BURN_IN, "--csv", ranks=6, status=CHECK_FAILED, **cluster).stdout)
    assert [(row["host"], row["ranks"], row["status"] == "wrong") for row in rows] == [
        ("node1", "2", False),
        ("node2", "2", True),
        ("node3", "2", False),
    ]


@pytest.mark.parametrize("percent, flagged", [(80, ["node2"]), full(100, [])])
def test_a_slow_host_is_flagged(percent, flagged):
    cluster = on_hosts("node1", "node2", "node3", **fault("slow:1:50"))
    result = run_json(*BURN_IN, "--slow", percent, ranks=3, status=None, **cluster)
    assert [host["host"] for host in result["hosts"] if host["slow"]] == flagged


def test_a_failed_self_check_names_its_rank_and_the_burn_in_goes_on():
    done = run(*BURN_IN, "--json", ranks=2, status=CHECK_FAILED, **fault("self-check:1:5"))
    result = json.loads(done.stdout.splitlines()[0])
    assert result["hosts"][0]["wrong_ranks"] == [1] and result["seconds"] >= 0.9
    assert "its own work" in done.stderr
