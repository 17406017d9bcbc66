"""What nqueens.job passes to the program, and what it leaves behind."""

import csv
import json
import os
from pathlib import Path

import pytest
from batch import CPUS, JOB, NODES, executable, in_place_of, with_fault
from harness import PROGRAM, messages, run

UNSET = {"NQUEENS_PROGRAM": ""}


def launched(slurm, *arguments, sbatch="-n 2"):
    """The words that the job gives its launcher. This one starts nothing, so the job may fail."""
    launcher = executable("launcher", 'printf "%s\\0" "$@" >words')
    job = slurm.submit(*arguments, sbatch=sbatch, env={"NQUEENS_LAUNCHER": str(launcher)})
    job.wait_until(job.has_ended)
    return job, Path("words").read_text().split("\0")[:-1]


@pytest.mark.parametrize(
    "size, solutions", [([10], "724"), pytest.param([], "666090624", marks=pytest.mark.full)]
)
def test_a_count_on_every_cpu_of_two_nodes(slurm, size, solutions):
    Path("build").mkdir()
    Path("build/nqueens-mpi").symlink_to(PROGRAM)
    job = slurm.submit(*size, sbatch="-N 2", env=UNSET).ends()
    assert solutions in job.log.splitlines() and job.result["solutions"] == solutions
    hosts = [worker["host"] for worker in job.result["workers"]]
    assert sorted(hosts) == ["node1"] * CPUS + ["node2"] * CPUS
    assert {path.suffix for path in Path().glob("nqueens-*")} == {".json", ".journal"}


def test_arguments_arrive_intact_and_the_resume_command_works(slurm):
    board, journal = "a 'b' \"c\" $HOME *.txt", "it's; a journal %a"
    Path(board).write_text("Q....\n" + ".....\n" * 4)
    Path("nqueens-mpi").symlink_to(PROGRAM)
    arguments = ["-q", "--board", board, "count", f"--journal={journal}"]
    job = slurm.submit(*arguments, sbatch="-n 3", env=UNSET).ends()
    assert "2" in job.log.splitlines()
    assert job.result["ranks"] == 3
    assert Path(journal).is_dir() and not Path(job.journal).exists()
    assert job.resume().ends().result["solutions"] == "2"


def test_program_on_path_and_several_sizes(slurm):
    Path("bin").mkdir()
    Path("bin/nqueens-mpi").symlink_to(PROGRAM)
    env = {**UNSET, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}
    job = slurm.submit("7..8", "-k", 4, "-q", "--unique", env=env).ends()
    assert job.log.splitlines() == ["7 6", "8 12"]
    results = map(json.loads, job.result_file.read_text().splitlines())
    assert [result["solutions"] for result in results] == ["40", "92"]
    assert not Path(job.journal).exists()


@pytest.mark.full
def test_counts_that_cannot_have_a_journal(slurm):
    for name, first_row in ("a", "Q...."), ("b", "....."):
        Path(name).write_text(first_row + "\n" + ".....\n" * 4)
    jobs = [
        (slurm.submit("-q", "--board", "a", "b"), ["a 2", "b 10"]),
        (slurm.submit("-q", "count", "--board=b", "--board", "a"), ["b 10", "a 2"]),
        (slurm.submit("-q", 8, "--tasks", "tasks.csv"), ["92"]),
    ]
    for job, lines in jobs:
        assert job.ends().log.splitlines() == lines


@pytest.mark.full
def test_the_users_own_output_options(slurm):
    plain, as_json, as_csv, to_file = [
        slurm.submit(8, "-q", *options, sbatch="-n 1")
        for options in (["-ocount"], ["--json"], ["--csv"], ["--json", "--output", "own.json"])
    ]
    for job in (plain, as_json, as_csv):
        assert job.ends().result["solutions"] == "92"
    assert Path("count").read_text() == "92\n"
    assert json.loads(as_json.log.splitlines()[-1]) == as_json.result
    assert next(csv.DictReader(as_csv.log.splitlines()[-2:]))["solutions"] == "92"
    assert not to_file.ends().result_file.exists()
    assert json.loads(Path("own.json").read_text())["solutions"] == "92"


def test_a_failure_fails_the_job(slurm):
    failures = [
        (slurm.submit(""), 2, "N must be a whole number"),
        (slurm.submit(8, "--journal"), 2, "--journal needs a value"),
        (slurm.submit(8, "--journal", "/dev/null/journal"), 2, "is not a folder"),
        (slurm.submit(8, env=with_fault("wrong:all")), 1, "differs from the published"),
        (slurm.submit(8, env={"NQUEENS_PROGRAM": "./absent"}), 2, "cannot find ./absent"),
        (slurm.submit(8, env={"NQUEENS_LAUNCHER": "absent -x"}), 2, "cannot find absent"),
    ]
    for job, status, cause in failures:
        assert cause in job.ends(status).log
        assert job.restarts == 0 and not job.result_file.exists()


def test_a_launcher_that_claims_success_is_not_believed(slurm):
    job, _ = launched(slurm, "list", 8)
    job.ends(75)


@pytest.mark.parametrize(
    "sbatch, ranks, memory",
    [
        ("-N 2 --mem=8G", NODES * CPUS, "704M"),
        ("-N 2 -n 3 --mem=8G", 3, "3008M"),
        ("-N 1 -c 4 --mem-per-cpu=1G", 2, "3008M"),
        ("-N 1 --mem=100M", CPUS, "64M"),
    ],
)
def test_ranks_and_memory_follow_the_allocation(slurm, sbatch, ranks, memory):
    job, words = launched(slurm, "estimate", 20, sbatch=sbatch)
    assert words[:3] == ["-n", str(ranks), str(PROGRAM)]
    assert words[3:] == ["--job", job.id, "--memory", memory, "estimate", "20"]


def test_other_commands_pass_untouched(slurm):
    arguments = ["--progress", "none", "merge", "", "a  b", "--", "-x"]
    _, words = launched(slurm, *arguments)
    assert words[7:] == arguments
    job = slurm.submit("list", 4, "-q").ends()
    assert job.log == run("list", 4).stdout
    assert not list(Path().glob("nqueens-*"))


def test_the_script_can_be_read_at_one_sitting():
    lines = JOB.read_text().splitlines()
    assert len(lines) <= 250 and max(map(len, lines)) <= 100


def test_the_resume_command_asks_for_the_same_resources(slurm):
    reservation = ["reservation=held", "starttime=now", "duration=10", "users=root", "nodes=node2"]
    slurm.run("scontrol", "create", *reservation, "flags=ignore_jobs")
    options = "--mem=1536M --exclude=node1 --constraint=fake --reservation=held --time=00:05:00"
    options += " --ntasks-per-node=2 --cpus-per-task=3 --job-name=mine"
    # Slurm knows no QOS without its accounting database.
    env = in_place_of("scontrol", '"$real" "$@" | sed "s/QOS=(null)/QOS=long/"')
    try:
        job = slurm.submit(8, sbatch=options, env=env).ends()
        assert {*options.split(), "--qos=long"} <= set(job.resume_command().split())
        assert job.resume().ends().result["solutions"] == "92"
    finally:
        slurm.clear()
        slurm.run("scontrol", "delete", "reservation=held")


def test_bare_srun_says_what_to_use(slurm):
    done = slurm.run("srun", "-N2", "-n4", PROGRAM, 8, check=False)
    assert done.returncode == 2 and done.stdout == ""
    (message,) = messages(done.stderr)
    assert "mpirun" in message and "srun --mpi=pmix" in message


def test_srun_with_pmix(slurm):
    if "pmix" not in slurm.run("srun", "--mpi=list").stdout:
        pytest.skip("this Slurm has no PMIx plugin")
    job = slurm.submit(10, sbatch="-N 2 -n 4", env={"NQUEENS_LAUNCHER": "srun --mpi=pmix"}).ends()
    assert (job.result["solutions"], job.result["ranks"]) == ("724", 4)
