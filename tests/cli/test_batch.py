"""What --job adds to a command, for a job script."""

import json
from pathlib import Path

import pytest
from harness import run, run_json
from kit import CHECK_FAILED, STOPPED, disk_of, fault, json_lines

JOB = ["--job", "7_2", "--memory", "64M"]
RESULT, STATE = Path("nqueens-7_2.json"), Path("nqueens-7_2.state")


def take_state():
    lines = STATE.read_text().splitlines()
    STATE.unlink()
    return lines


@pytest.mark.parametrize(
    "arguments, journal",
    [
        ("", "nqueens-7_2.journal"),
        ("-q --board a", "nqueens-7_2.journal"),
        ("8 --journal own", "own"),
        ("audit j", "j"),
        ("confirm record --journal c", "c"),
        ("solve 8 --journal s", "s"),
        *[(words, "") for words in ["7..8", "7 8", "count --board a b", "8 --tasks t", "list 8"]],
        *[(words, "") for words in ["confirm record", "merge j", "audit --help"]],
    ],
)
def test_a_dry_run_names_the_journal_and_writes_nothing(arguments, journal):
    assert run(*JOB, "--dry-run", *arguments.split()).stdout.strip() == journal
    assert not list(Path().iterdir())


def test_the_state_says_whether_a_start_saved_work():
    assert run(*JOB, 8).stdout == "92\n"
    assert take_state() == ["saved", "status 0"]
    assert json.loads(RESULT.read_text())["solutions"] == "92"
    run(*JOB, 8)
    assert take_state() == ["status 0"]


def test_a_start_without_an_answer_leaves_no_result():
    run(*JOB, 8, "--time-limit", "0.3s", status=STOPPED, **fault("delay:all:1000000"))
    assert take_state() == ["status 75"]
    run(*JOB, 8, status=CHECK_FAILED, **fault("wrong:all"))
    assert take_state()[-1] == "status 1" and not RESULT.exists()


def test_work_that_could_not_be_saved_is_no_progress():
    run(*JOB, 12, "-k", 6, status=3, **disk_of(600))
    assert take_state() == ["status 3"]


def test_the_result_has_an_object_for_each_size():
    assert run(*JOB, "7..8", "--unique").stdout == "7 6\n8 12\n"
    assert [result["solutions"] for result in json_lines(RESULT.read_text())] == ["40", "92"]


def test_with_output_of_the_users_own_the_result_is_the_journals_status():
    run(*JOB, 8, "--json", "-o", "own")
    assert not RESULT.exists()
    run(*JOB, 8, "-o", "own")
    assert Path("own").read_text() == "92\n"
    saved, status = json.loads(RESULT.read_text()), run_json("status", "nqueens-7_2.journal")
    assert saved["solutions"] == "92" and saved.keys() == status.keys()


def test_every_start_of_an_audit_has_the_jobs_seed():
    run(8, "--journal", "j")
    assert run_json(*JOB, "audit", "j")["seed"] == 7
    assert run_json(*JOB, "audit", "j", "--seed", 3)["seed"] == 3
