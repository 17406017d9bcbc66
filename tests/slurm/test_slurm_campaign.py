"""A whole campaign, from its submission to a confirmed record."""

import json
from pathlib import Path

import pytest
from batch import journal_status, with_fault
from harness import run
from test_slurm_shards import FOLDER, TOTAL, submit


@pytest.mark.full
def test_a_faulty_host_is_found_and_the_record_confirmed(slurm):
    n, solutions = 20, 39029188884
    _, merge = submit(slurm, 8, n, sbatch=["--array=0-5", "--nodelist=node1"])
    merge.ends(75)
    states = [shard["state"] for shard in journal_status(FOLDER)["shards"]]
    assert states == 6 * ["finished"] + 2 * ["not begun"]

    second = ["--array=6-7", "--nodelist=node2"]
    _, merge = submit(slurm, 8, n, sbatch=second, env=with_fault("wrong:all"))
    assert "differs from the published" in merge.ends(1).log and not TOTAL.exists()

    audit = slurm.submit("audit", FOLDER, "--fraction", 0.02, "--seed", 1, sbatch="-w node1 -n 2")
    assert "from node2" in audit.ends(1).log
    run("publish", FOLDER, "-o", "record", status=1)

    recount = slurm.submit(n, "--journal", FOLDER, "--distrust", "node2", sbatch="-N 2 -n 4").ends()
    assert recount.result["solutions"] == str(solutions)
    assert {worker["host"] for worker in recount.result["workers"] if worker["tasks"]} == {"node1"}

    slurm.submit("publish", FOLDER, "-o", "record", sbatch="-n 1").ends()
    options = ["--fraction", 0.05, "--journal", "referee", "--json", "-o", "confirmed.json"]
    slurm.submit("confirm", "record", *options).ends()
    result = json.loads(Path("confirmed.json").read_text())
    assert result["confirmed"] and result["parts_agreeing"] > 0
    assert result["total"] == str(solutions)
