"""A proof that there is no solution, kept in a journal."""

import signal

import journals
from harness import run, run_json
from hosts import on_hosts
from jobs import Job
from kit import CHECK_FAILED, STOPPED, count, fault, refusal

NONE = [12, "--method", "prefix", "-k", 3, *(f"--block={row},11" for row in range(12))]
J = ["--journal", "j"]


def test_a_proof_resumes_and_serves_as_a_count():
    left = journals.half_finished("j", "solve", *NONE)
    result = run_json("solve", *NONE, *J, ranks=2)
    assert (result["verdict"], journals.solved(result)) == ("UNSAT", left)
    assert run("solve", *NONE, *J).stdout == "no solution\n"
    assert count("merge", "j") == 0 and "all agree" in run("audit", "j", "--fraction", 1).stdout


def test_a_stopped_search_keeps_its_tasks_and_gives_no_verdict():
    with Job("solve", *NONE, *J, "--json", **fault("delay:all:100")) as job:
        job.wait_for(lambda: journals.tasks("j"))
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        assert '"UNKNOWN"' in job.stdout and "goes on from the journal" in job.stderr
    kept = len(journals.tasks("j"))
    result = run_json("solve", *NONE, *J)
    assert (result["verdict"], journals.solved(result)) == ("UNSAT", result["tasks"] - kept)


def test_a_board_is_found_again_and_never_recorded_as_none():
    board = [8, "--queen", "b4", "--queen", "d5"]
    for _ in range(2):
        run("check", "-n", *board, input=run("solve", *board, *J).stdout)
    assert count(*board, *J) == count(*board) == 2
    assert run_json("solve", *board, *J)["verdict"] == "SAT"


def test_a_journal_that_contradicts_the_search_gives_no_verdict():
    run(*NONE, *J, **fault("wrong-once:0"))
    assert run("solve", *NONE, *J, status=CHECK_FAILED).stdout == ""


def test_the_journal_of_a_count_with_symmetry_is_refused():
    run(8, *J)
    assert "symmetry" in refusal("solve", 8, "--method", "prefix", *J)


def test_a_proof_that_rests_on_a_suspect_host_is_searched_again():
    tasks = run_json("solve", *NONE, *J, **on_hosts("node1"))["tasks"]
    run("merge", "j", "--distrust", "node1", status=CHECK_FAILED)
    result = run_json("solve", *NONE, *J, **on_hosts("node2"))
    assert (result["verdict"], journals.solved(result)) == ("UNSAT", tasks)
