"""A whole campaign, from its submission to a confirmed record."""

import json
from pathlib import Path

import pytest
from batch import Job, journal_status, with_fault
from harness import run
from test_slurm_shards import FOLDER, SUBMIT, TOTAL, submit

BOTH_HOSTS = ["-N", 2, "--ntasks-per-node=1"]


@pytest.mark.full
def test_a_faulty_host_is_found_and_the_record_confirmed(slurm):
    n, solutions = 20, 39029188884
    _, merge = submit(slurm, 8, n, sbatch=["--array=0-5", "--nodelist=node1"])
    merge.ends(75)
    states = [shard["state"] for shard in journal_status(FOLDER)["shards"]]
    assert states == 6 * ["finished"] + 2 * ["not begun"]

    second = ["--array=6-7", "--nodelist=node2"]
    _, merge = submit(slurm, 8, n, sbatch=second, env=with_fault("wrong-once:all:5"))
    assert "differs from the published" in merge.ends(1).log and not TOTAL.exists()

    _, merge = submit(slurm, 3, "audit", sbatch=BOTH_HOSTS)
    assert "from node2" in merge.ends(1).log and not TOTAL.exists()
    run("publish", FOLDER, "-o", "record", status=1)

    recount = slurm.submit(n, "--journal", FOLDER, sbatch="-N 2 --ntasks-per-node=1").ends().result
    assert recount["solutions"] == str(solutions)
    assert recount["twice_on_another_host"] == recount["twice_by_another_route"] == recount["tasks"]
    assert [host["host"] for host in journal_status(FOLDER)["hosts"] if host["suspect"]] == ["node2"]

    slurm.submit("publish", FOLDER, "-o", "record", sbatch="-n 1").ends()
    assert "(100.00%) on another host" in Path("record").read_text()
    done = slurm.run(SUBMIT, 2, "referee", "confirm", "record", "--fraction", 0.05, "--", "-n", 2)
    summing_up = Job(slurm, done.stdout.splitlines()[1].split()[2].rstrip(","))
    summing_up.log_file = Path("referee/confirm.log")
    summing_up.ends()
    result = json.loads(Path("referee/confirmed.json").read_text())
    assert result["confirmed"] and result["parts_agreeing"] > 0
    assert result["total"] == str(solutions) and result["errors"][0].startswith("host node2")
