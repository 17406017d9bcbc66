"""An array of shards, and its merge."""

import json
from pathlib import Path

import pytest
from batch import FAULTY, Job, executable, journal_status, with_fault
from harness import TOP, run

SUBMIT = TOP / "slurm/submit-shards"
FOLDER = Path("my count")
TOTAL = FOLDER / "total.json"


def submit(slurm, shards, *arguments, sbatch=(), env=None):
    """The array's number and the merge job."""
    done = slurm.run(SUBMIT, shards, FOLDER, *arguments, "--", "-n", 2, *sbatch, env=env)
    array, number = [line.split()[2].rstrip(",") for line in done.stdout.splitlines()]
    merge = Job(slurm, number)
    merge.log_file = FOLDER / "merge.log"
    return array, merge


def test_the_array_and_its_merge(slurm):
    _, merge = submit(slurm, 3, 12, "--unique", "-q")
    assert "14200 solutions" in merge.ends().log
    total = json.loads(TOTAL.read_text())
    assert (total["solutions"], total["unique"]) == ("14200", "1787")
    shards = [json.loads(path.read_text()) for path in sorted(FOLDER.glob("shard-*.json"))]
    assert [shard["shard"] for shard in shards] == ["0/3", "1/3", "2/3"]
    assert all(shard["solutions"] is None for shard in shards)


def test_a_failed_shard_gives_no_total_until_it_is_submitted_again(slurm):
    launcher = executable("fails", '[ "$SLURM_ARRAY_TASK_ID" != 1 ] && exec mpirun "$@"; exit 3')
    _, merge = submit(slurm, 2, 10, env={"NQUEENS_LAUNCHER": str(launcher)})
    assert "1/2" in merge.ends(75).log
    assert "724" not in merge.log and not TOTAL.exists()
    submit(slurm, 2, 10)[1].ends()
    assert json.loads(TOTAL.read_text())["solutions"] == "724"


@pytest.mark.full
def test_shards_submitted_in_two_parts(slurm):
    _, merge = submit(slurm, 3, 10, sbatch=["--array", "0-2:2"])
    assert "1/3" in merge.ends(75).log and not TOTAL.exists()
    assert sorted(path.name[:7] for path in FOLDER.glob("shard-*.log")) == ["shard-0", "shard-2"]
    submit(slurm, 3, 10, sbatch=["-a1"])[1].ends()
    assert json.loads(TOTAL.read_text())["solutions"] == "724"
    assert (FOLDER / "shard-0-of-3.log").read_text().count("start 1 of") == 1


def test_the_merge_hears_of_an_audit_that_is_kept_beside_the_shards(slurm):
    for index in (0, 1):
        run(8, "--shard", f"{index}/2", "--journal", FOLDER / f"shard-{index}-of-2.journal")
    faulty = {"program": FAULTY, "env": {"NQUEENS_FAULT": "wrong-once:0"}}
    run("audit", FOLDER, "--journal", FOLDER / "audit", status=1, **faulty)
    run(6, "--journal", FOLDER / "other.journal")
    assert "no total" in submit(slurm, 2, 8)[1].ends(1).log and not TOTAL.exists()


def test_an_audit_and_a_confirmation_as_arrays(slurm):
    run(10, "--journal", FOLDER / "count")
    submit(slurm, 2, "audit")[1].ends()
    audits = [json.loads(path.read_text()) for path in FOLDER.glob("audit-*.json")]
    total = json.loads(TOTAL.read_text())
    assert total["solutions"] == "724" and len(audits) == 2
    assert sum(audit["tasks_audited"] for audit in audits) == total["tasks"]

    run("publish", FOLDER, "-o", "record")
    done = slurm.run(SUBMIT, 2, "referee", "confirm", "record", "--", "-n", 2)
    last = Job(slurm, done.stdout.splitlines()[-1].split()[2].rstrip(","))
    last.log_file = Path("referee/confirm.log")
    last.ends()
    verdict = json.loads(Path("referee/confirmed.json").read_text())
    assert verdict["confirmed"] and verdict["parts_agreeing"] == verdict["parts"]
    assert not any(worker["tasks"] for worker in verdict["workers"])


def test_too_many_shards_for_the_cluster(slurm):
    done = slurm.run(SUBMIT, 1002, FOLDER, 20, check=False)
    assert done.returncode == 2 and "MaxArraySize is 1001" in done.stderr


@pytest.mark.full
def test_the_merge_waits_for_a_shard_that_requeues(slurm):
    array, merge = submit(slurm, 2, 8, "-k", 4, env=with_fault("delay:all:1000"))
    first, last = Job(slurm, f"{array}_0"), Job(slurm, f"{array}_1")
    last.journal = FOLDER / "shard-1-of-2.journal"
    last.wait_for_progress(start=1)
    last.warn()
    merge.ends()
    assert json.loads(TOTAL.read_text())["solutions"] == "92"
    assert (first.restarts, last.restarts) == (0, 1)
    assert journal_status(last.journal)["starts"] == 2


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ([4, "dir"], "Usage:"),
        ([0, "dir", 8], "SHARDS must be"),
        (["4x", "dir", 8], "SHARDS must be"),
        ([4, "", 8], "DIR must name"),
        ([4, "100%", 8], "holds %"),
        ([4, "dir", 8, "--journal=other"], "--journal does not apply"),
        ([4, "dir", 8, "--distrust", "node1"], "--distrust is for one shard"),
        ([4, "dir", 8, "--", "--array=1,2-4%2"], "names shard 4"),
        ([4, "dir", "audit"], "no folder"),
        ([4, "dir", "confirm", "--fraction", 1], "confirm needs a file"),
        ([4, "dir", 8, "--", "--array"], "--array needs"),
    ],
)
def test_bad_usage_submits_nothing(arguments, cause):
    assert cause in run(*arguments, program=SUBMIT, status=2).stderr
    assert not list(Path().iterdir())
