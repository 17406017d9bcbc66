"""Counts that are recorded, interrupted and resumed."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import journals
import pytest
from harness import TOP, messages, run, run_json
from hosts import on_hosts
from jobs import Job
from kit import (
    CHECK_FAILED,
    METHODS,
    SOLUTIONS,
    STOPPED,
    SYSTEM,
    UNPUBLISHED,
    UNPUBLISHED_SOLUTIONS,
    count,
    disk_of,
    fault,
    full,
    kernels,
    lasting,
    refusal,
)

J = ["--journal", "j"]


@pytest.mark.parametrize("method", METHODS)
def test_each_task_is_recorded_with_its_subtotal_and_host(method):
    result = run_json(12, "--method", method, *J, ranks=2)
    answers = journals.answers("j")
    subtotals = {task: subtotal for task, subtotal, *_ in answers}
    assert sorted(subtotals) == list(range(result["tasks"]))
    assert sum(subtotals.values()) == SOLUTIONS[12] * (1 if method == "prefix" else 3)
    assert {answer[2:4] for answer in answers} == {(result["workers"][0]["host"], result["kernel"])}


@pytest.mark.parametrize("n, solutions", [(0, 1), (2, 0), (12, SOLUTIONS[12])])
@pytest.mark.parametrize("method", METHODS)
def test_a_finished_journal_answers_at_once(method, n, solutions):
    assert count(n, "--method", method, *J) == solutions
    before = journals.contents("j")
    result = run_json(n, *J)
    assert (result["solutions"], journals.solved(result)) == (str(solutions), 0)
    assert journals.contents("j") == before


@pytest.mark.parametrize("how", ["--method prefix", "--method constrained", "--kernel portable"])
def test_a_finished_journal_names_a_kernel_that_would_have_run(how):
    counted, answered = (run_json(8, *how.split(), *J) for _ in range(2))
    assert answered["kernel"] == counted["kernel"]


@pytest.mark.parametrize(
    "how", ["--method halves", "-k 6", "--no-symmetry -k 3", "--method constrained -k 8"]
)
def test_a_resume_takes_method_and_depth_from_the_journal(how):
    fresh = run_json(12, *how.split())
    left = journals.half_finished("j", 12, *how.split())
    shutil.copytree("j", "copy")
    before = journals.contents("j")
    for result in [run_json(12, *J), run_json(12, *how.split(), "--journal", "copy")]:
        for field in ["solutions", "method", "symmetry", "depth", "tasks"]:
            assert result[field] == fresh[field]
        assert journals.solved(result) == left
    assert before.items() < journals.contents("j").items()


def test_the_same_command_resumes_when_its_depth_was_raised():
    journals.half_finished("j", 12, "-k", 1)
    assert count(12, "-k", 1, *J) == SOLUTIONS[12]


def test_the_same_command_resumes_when_its_depth_was_lowered():
    arguments = [6, "--block", "0,0", "--method", "constrained", "-k", 6, *J]
    assert run_json(*arguments)["depth"] < 6
    assert count(*arguments) == 4


def test_a_stop_while_the_journal_is_read():
    """The reader looks for a stop once in some thousand lines."""
    run(10, *J)
    (path,) = journals.files("j")
    path.write_text(path.read_text() * 1000)
    before = journals.contents("j")
    done = run(10, *J, "--json", "--time-limit", "0.000001s", status=STOPPED)
    assert json.loads(done.stdout)["solutions"] is None and "not read to the end" in done.stderr
    assert "while reading" in refusal("audit", "j", "--time-limit", "0.000001s", status=STOPPED)
    assert journals.contents("j") == before and count(10, *J) == SOLUTIONS[10]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kernel", kernels())
def test_a_resume_on_another_kernel_and_other_ranks(method, kernel):
    left = journals.half_finished("j", 14, "--method", method, "--kernel", kernels()[0])
    result = run_json(14, *J, "--kernel", kernel, "--memory", "64M", ranks=3)
    assert (int(result["solutions"]), journals.solved(result)) == (SOLUTIONS[14], left)


@pytest.mark.parametrize("method", METHODS)
def test_unique_with_a_journal(method):
    journals.half_finished("j", 12, "--method", method)
    assert count(12, *J, "--unique") == count(12, *J, "--unique") == 1787
    assert count(12, *J) == SOLUTIONS[12]
    run(12, "--method", method, "--journal", "plain")
    assert count(12, "--journal", "plain", "--unique") == 1787


def check_resume(arguments, solutions, **options):
    """It keeps what is recorded, and solves the rest."""
    kept = len(journals.tasks("j"))
    result = run_json(*arguments, *J, **options)
    assert int(result["solutions"]) == solutions
    assert kept > 0 and journals.solved(result) == result["tasks"] - kept


def kill_again_and_again(arguments, solutions, seed, kills, **options):
    """Most kills come at some moment after a save, and the others during start-up."""
    chance = random.Random(seed)
    for kill in range(kills):
        before = journals.tasks("j")
        how = ["--kernel", chance.choice(kernels())]
        with Job(*arguments, *J, *how, ranks=chance.choice([1, 2, 3, 5]), **options) as job:
            if kill % 3 != 1:
                job.wait_for(lambda: journals.tasks("j") > before or not job.is_running())
            time.sleep(chance.uniform(0, 0.4))
            job.kill()
            assert re.findall(r"^\d+$", job.stdout, re.M) in ([], [str(solutions)])
        assert journals.tasks("j") >= before
    check_resume(arguments, solutions, ranks=2)


@pytest.mark.parametrize("seed", [1, *map(full, range(2, 6))])
@pytest.mark.parametrize("method", METHODS)
def test_killed_at_random_moments(method, seed):
    arguments = [14, "--method", method]
    kill_again_and_again(arguments, SOLUTIONS[14], seed, 4, **lasting(10, *arguments))


@pytest.mark.full
@pytest.mark.parametrize("method", METHODS)
def test_a_real_count_killed_at_random_moments(method):
    kill_again_and_again([19, "--method", method], 4968057848, 19, 9)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("11", "another problem"),
        ("10 --block 0,0", "another problem"),
        ("10 --method halves", "method"),
        ("10 -k 6", "depth"),
        ("10 --no-symmetry", "symmetry"),
    ],
)
def test_a_journal_of_another_problem_is_refused(arguments, cause):
    journals.half_finished("j", 10)
    before = journals.contents("j")
    assert cause in refusal(*arguments.split(), *J)
    assert journals.contents("j") == before


def test_other_constraints_are_another_problem():
    run(*UNPUBLISHED, *J)
    for squares in [[], ["--block", "0,7"], ["--queen", "0,0"]]:
        assert "another problem" in refusal(8, *squares, *J)


@pytest.mark.parametrize(
    "old, new, cause",
    [("journal 3 ", "journal 4 ", "newer"), ("numbering=", "numbering=9", "number")],
)
def test_a_journal_from_a_later_release_is_refused(old, new, cause):
    journals.half_finished("j", 10)
    journals.edit("j", lambda body: body.replace(old, new))
    before = journals.contents("j")
    for arguments in [[10, *J], ["status", "j"], ["merge", "j"], ["audit", "j"]]:
        assert cause in refusal(*arguments)
    assert journals.contents("j") == before


def test_a_journal_that_cannot_be_written_is_refused_before_work_starts():
    Path("file").write_text("mine\n")
    for folder in ["file", "file/j"]:
        done = run(24, "--journal", folder, status=None)
        assert done.returncode in (2, 3) and folder in messages(done.stderr)[0]
    assert Path("file").read_text() == "mine\n"
    with Job(24, *J, stderr=subprocess.PIPE, **disk_of(0)) as job:
        assert b"cannot write the journal" in job.process.communicate()[1]
        job.finish(SYSTEM)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_journal():
    journals.half_finished("j", 10)
    os.chmod("j", 0o555)
    assert "cannot write" in refusal(10, *J, status=SYSTEM)
    run("status", "j")


@pytest.mark.parametrize("method", METHODS)
def test_a_full_disk_stops_the_run_and_the_journal_resumes(method):
    arguments = [14, "--method", method]
    message = refusal(*arguments, *J, status=SYSTEM, **lasting(60, *arguments), **disk_of(900))
    assert "journal" in message
    check_resume([14], SOLUTIONS[14])


@pytest.fixture
def small_disk():
    """A file system of 16 KB, mounted where only the holder's /proc entry shows it."""
    os.mkdir("disk")
    script = "mount -t tmpfs -o size=16k none disk && echo mounted && cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["env", "unshare", "--mount", "sh", "-c", script], **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not mount a file system")
        yield Path(f"/proc/{holder.pid}/cwd/disk")


def test_a_disk_that_fills_under_a_launcher(small_disk):
    (small_disk / "ballast").write_bytes(bytes(8192))
    arguments = [14, "-k", 6, "--journal", small_disk / "j"]
    assert "No space left" in refusal(*arguments, status=SYSTEM, ranks=3)
    shutil.copytree(small_disk / "j", "j")
    check_resume([14], SOLUTIONS[14])


def test_a_journal_that_is_removed_stops_the_run():
    with Job(22, "-k", 7, *J) as job:
        job.wait_for(lambda: journals.tasks("j"))
        shutil.rmtree("j")
        job.finish(SYSTEM)


@pytest.mark.parametrize("method", METHODS)
def test_two_jobs_at_once(method):
    arguments = [14, "--method", method, *J]
    with Job(*arguments, **fault("hang:0:20")) as first:
        first.wait_for_hang()
        with Job(*arguments, ranks=2, **lasting(1, 14, "--method", method)) as second:
            second.wait_for(lambda: len(journals.files("j")) == 2)
            first.signal(signal.SIGCONT)
            for job in [first, second]:
                job.finish()
                assert int(job.stdout) == SOLUTIONS[14]
    assert count(*arguments) == count("merge", "j") == SOLUTIONS[14]


def test_two_jobs_that_disagree_give_no_total():
    with Job(*UNPUBLISHED, *J, **fault("hang:0")) as sound:
        sound.wait_for_hang()
        run(*UNPUBLISHED, *J, **fault("wrong-once:0:5"))
        sound.signal(signal.SIGCONT)
        sound.finish(CHECK_FAILED)
        assert sound.stdout == "" and "disputed" in sound.stderr
    assert count(*UNPUBLISHED, *J, **on_hosts("another")) == UNPUBLISHED_SOLUTIONS


def test_times_add_up_over_the_starts():
    arguments = [14, *J]
    began = time.monotonic()
    with Job(*arguments, "--json", ranks=3, **lasting(60, 14)) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGUSR1, rank=0)
        job.finish(STOPPED)
        first = json.loads(job.stdout)
    second = run_json(*arguments)
    added = second["seconds"] - first["seconds"]
    assert second["workers"][0]["busy_seconds"] - 0.002 <= added
    assert second["seconds"] <= time.monotonic() - began
    assert first["core_seconds"] == pytest.approx(3 * first["seconds"], abs=0.01)
    assert second["core_seconds"] == pytest.approx(first["core_seconds"] + added, abs=0.01)
    assert (
        run_json(*arguments)["seconds"] == run_json("status", "j")["seconds"] == second["seconds"]
    )


def as_if_it_took_hours(body):
    """Two hours on 64 ranks, and ten minutes for each task."""
    if body.startswith("done"):
        return re.sub(r",\d+( |$)", r",600000\1", body)
    return re.sub(r"^(clock|end) \d+", r"\1 7200000", body).replace(" ranks=1 ", " ranks=64 ")


def test_core_hours_and_time_left_after_a_long_start():
    arguments = [12, "--no-symmetry", "-k", 3]
    left = journals.half_finished("j", *arguments)
    journals.edit("j", as_if_it_took_hours)
    status = run_json("status", "j")
    assert (status["seconds"], status["core_seconds"]) == (7200, 64 * 7200)
    assert status["seconds_left"] == pytest.approx(left * 600 / 64, rel=0.25)
    assert "128.0" in run(*arguments, *J).stderr


FIXTURES = {
    "prefix": ([10], SOLUTIONS[10]),
    "prefix-odd": ([11], SOLUTIONS[11]),
    "prefix-no-symmetry": ([9], SOLUTIONS[9]),
    "prefix-blocked": (UNPUBLISHED, UNPUBLISHED_SOLUTIONS),
    "halves-even": ([12], SOLUTIONS[12]),
    "halves-odd": ([11], SOLUTIONS[11]),
    "constrained": (UNPUBLISHED, UNPUBLISHED_SOLUTIONS),
    "colours-even": ([14], SOLUTIONS[14]),
    "colours-odd": ([11], SOLUTIONS[11]),
}


@pytest.mark.parametrize("name", FIXTURES)
def test_an_older_journal_resumes(name):
    """The audit shows that each task number still means the same task."""
    arguments, solutions = FIXTURES[name]
    (fixture,) = TOP.glob(f"tests/fixtures/journal-v*/{name}")
    shutil.copytree(fixture, "j")
    os.chmod("j", 0o755)
    status = run_json("status", "j")
    assert status["method"] == name.partition("-")[0] and status["damaged_lines"] == 0
    assert status["tasks"] / 4 < status["tasks_done"] < status["tasks"] * 3 / 4
    audit = run_json("audit", "j", "--fraction", 1)
    assert audit["tasks_disputed"] == 0
    assert run_json("status", "j")["tasks_checked"] == status["tasks_done"]
    result = run_json(*arguments, *J)
    assert int(result["solutions"]) == solutions
    assert journals.solved(result) == status["tasks_missing"]
