"""Audits and burn-in across hosts. With four ranks, 0 and 1 are on node1, 2 and 3 on node2."""

import json
from pathlib import Path

import pytest
from batch import CPUS, JOB, NODES, journal_status, with_fault
from harness import run

TWO_HOSTS = "-N 2 --ntasks-per-node=2"
# No count is published for this board, so only a second answer can expose a wrong one.
BOARD = [11, "--block", "0,0", "--journal", "journal"]


def audit(slurm, status=0, sbatch=TWO_HOSTS):
    arguments = ["audit", "journal", "--fraction", 1, "--json", "-o", "audit.json"]
    job = slurm.submit(*arguments, sbatch=sbatch).ends(status)
    return job, json.loads(Path("audit.json").read_text())


def test_an_audit_runs_on_another_host(slurm):
    slurm.submit(*BOARD, sbatch="-w node2 -n 2").ends()
    _, result = audit(slurm)
    assert {worker["host"] for worker in result["workers"] if worker["tasks"]} == {"node1"}
    assert result["tasks_audited"] == result["tasks_recorded"] > 0


@pytest.mark.parametrize(
    "repair",
    [["--distrust", "node2"], pytest.param([], marks=pytest.mark.full)],
    ids=["distrust", "resume"],
)
def test_an_audit_catches_a_wrong_node(slurm, repair):
    slurm.submit(*BOARD, sbatch="-w node2 -n 1", env=with_fault("wrong-once:0:3")).ends()
    job, result = audit(slurm, status=1)
    assert result["tasks_disputed"] == 1 and "node2" in job.log
    assert run("merge", "journal", status=1).stdout == ""
    if not repair:
        # The auditor's host alone cannot tell which of the two was at fault.
        log = slurm.submit(*BOARD, sbatch="-w node1 -n 2").ends(1).log
        assert "a host that has not answered" in log
    job = slurm.submit(*BOARD, *repair, sbatch=TWO_HOSTS).ends()
    assert job.result["solutions"] == run(*BOARD[:3]).stdout.strip()
    hosts = journal_status("journal")["hosts"]
    assert [host["host"] for host in hosts if host["suspect"]] == ["node2"]


def burn_in(slurm, *options, status=0, sbatch=TWO_HOSTS, env=None):
    """The log, and the rows of the table by host."""
    arguments = ["--duration", "2s", "--json", "-o", "burn-in.json", *options]
    script = JOB.with_name("burn-in.job")
    job = slurm.submit(*arguments, sbatch=sbatch, script=script, env=env).ends(status)
    result = json.loads(Path("burn-in.json").read_text())
    assert result["verdict"] == ("FAIL" if status else "PASS")
    return job.log, {host["host"]: host for host in result["hosts"]}


def test_burn_in_passes_on_every_cpu(slurm):
    _, hosts = burn_in(slurm, sbatch=f"-N {NODES}", env={"SQUEUE_PARTITION": "urgent"})
    assert {name: host["ranks"] for name, host in hosts.items()} == {"node1": CPUS, "node2": CPUS}
    assert all(host["tasks"] for host in hosts.values())


@pytest.mark.parametrize(
    "fault, rank, host, kind",
    [
        ("wrong:3", 3, "node2", "wrong"),
        pytest.param("wrong-once:1:2", 1, "node1", "wrong", marks=pytest.mark.full),
        pytest.param("hang:2:2", 2, "node2", "silent", marks=pytest.mark.full),
    ],
)
def test_burn_in_names_the_faulty_rank(slurm, fault, rank, host, kind):
    log, hosts = burn_in(slurm, status=1, env=with_fault(fault))
    accused = [
        (name, charge, row[f"{charge}_ranks"])
        for name, row in hosts.items()
        for charge in ("wrong", "silent")
        if row[f"{charge}_ranks"]
    ]
    assert accused == [(host, kind, [rank])]
    assert f"rank {rank} on {host} " in log


def test_burn_in_names_the_slow_rank(slurm):
    log, hosts = burn_in(slurm, env=with_fault("slow:3:20"))
    assert (hosts["node2"]["status"], hosts["node2"]["slowest_rank"]) == ("slow", 3)
    assert hosts["node1"]["status"] == "ok"
    assert "node2 is slow: its rank 3 " in log


@pytest.mark.full
@pytest.mark.parametrize("seed", range(20))
def test_burn_in_raises_no_false_alarm(slurm, seed):
    burn_in(slurm, "--seed", seed, sbatch=f"-N {NODES}")
