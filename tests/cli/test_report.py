"""What a browser draws from the reports, against the JSON of the same run."""

import os
import re
import socket
import subprocess
from pathlib import Path

import browser
import pytest
from harness import BUILD, PROGRAM, run, run_json
from kit import STOPPED, SYSTEM, fault, full, json_lines, refusal

REPORT = ["--report", "page.html"]


def check_run_page(result):
    """Returns the timeline's rows."""
    selectors = ["#result", "#summary", "#facts div", "#timeline g.row", "rect.rank", ".host"]
    (headline,), (summary,), facts, rows, columns, (host,), task_times = browser.load(
        "page.html", *selectors, "rect.tasks"
    )
    workers = result["workers"]
    assert result["solutions"] in headline["text"] and headline["height"] > 0
    for name in ["method", "kernel", "depth", "tasks", "schedule", "ranks"]:
        assert f"{name}{result[name]}" in [fact["text"] for fact in facts]
    assert float(summary["imbalance"]) == pytest.approx(result["imbalance"], abs=1e-3)
    assert float(summary["idleShare"]) == pytest.approx(result["idle_share"], abs=1e-3)
    assert (host["host"], int(host["tasks"])) == (workers[0]["host"], result["tasks"])

    shares = [worker["busy_seconds"] / float(summary["seconds"]) for worker in workers]
    assert [int(row["tasks"]) for row in rows] == [worker["tasks"] for worker in workers]
    assert [row["busy"] for row in rows] == pytest.approx(shares, abs=0.12)
    assert [row["top"] for row in rows] == sorted({row["top"] for row in rows})

    heights = {int(column["rank"]): column["height"] for column in columns}
    check_proportional([heights[worker["rank"]] for worker in workers], shares)
    counts = [int(column["tasks"]) for column in task_times]
    assert sum(counts) == result["tasks"]
    check_proportional([column["height"] for column in task_times], counts)
    return rows


def check_proportional(pixels, values):
    scale = max(pixels) / max(values)
    assert pixels == pytest.approx([scale * value for value in values], abs=2.5)


@pytest.mark.parametrize("ranks", [full(None), full(2), 16])
def test_the_page_of_a_run(ranks):
    check_run_page(run_json(15, "-k", 4, *REPORT, ranks=ranks))


def test_block_at_a_small_depth_shows_its_imbalance():
    """Five equal tasks for four ranks: three of them wait while the fourth does its second."""
    arguments = [5, "-k", 1, "--no-symmetry", "--schedule", "block", *REPORT]
    rows = check_run_page(run_json(*arguments, ranks=4, **fault("delay:all:500")))
    *others, busiest = sorted(rows, key=lambda row: int(row["tasks"]))
    assert all(row["busy"] < 0.75 * busiest["busy"] for row in others)


def test_waiting_for_a_core_is_not_idleness():
    """Six ranks on one core: each spends most of its busy time waiting for it."""
    launch = ["-c", min(os.sched_getaffinity(0)), PROGRAM]
    # Each has a share of its own, many time slices long, so no early starter does the work alone.
    work = [15, "--method", "prefix", "--kernel", "portable", "--no-symmetry", "--schedule", "cyclic"]
    done = run(*launch, *work, "--json", *REPORT, program="taskset", ranks=6)
    (result,) = json_lines(done.stdout)
    (summary,), (notice,), shades = browser.load(
        "page.html", "#summary", "#crowded", "#timeline .waiting"
    )
    busy, waiting = (
        sum(worker[name] for worker in result["workers"]) / 6 / float(summary["seconds"])
        for name in ["busy_seconds", "waiting_seconds"]
    )
    assert 0 < busy - waiting < waiting
    assert result["idle_share"] == pytest.approx(1 - busy, abs=1e-3)
    told = re.search(r"waiting for a core ([\d.]+)%\n.* outnumber .* 6 to 1", done.stderr)
    assert float(told[1]) == pytest.approx(100 * waiting, abs=0.1)
    assert float(summary["waitingShare"]) == pytest.approx(waiting, abs=1e-3)
    assert "6 ranks outnumber their 1 core " in notice["text"] and shades


def test_sleep_is_not_waiting_for_a_core():
    (worker,) = run_json(5, "-k", 1, "--no-symmetry", **fault("delay:all:100"))["workers"]
    assert worker["waiting_seconds"] < worker["busy_seconds"] / 2


def test_the_page_of_a_scaling_study():
    result = run_json("scale", 14, "--schedule", "dynamic,block", *REPORT, ranks=4)
    points, curves, (ideal,) = browser.load(
        "page.html", "#speedup .point", "#speedup .curve", "#speedup .ideal"
    )
    assert [curve["schedule"] for curve in curves] == ["dynamic", "block"]
    assert len(points) == len(result["points"]) == 6
    # Both axes are logarithmic, and the ideal line runs from (1, 1) to (4, 4).
    for point, timed in zip(points, result["points"]):
        across = ((point["left"] + point["right"]) / 2 - ideal["left"]) / ideal["width"]
        up = (ideal["bottom"] - (point["top"] + point["bottom"]) / 2) / ideal["height"]
        assert point["schedule"] == timed["schedule"]
        assert 4**across == pytest.approx(timed["ranks"], rel=0.02)
        assert 4**up == pytest.approx(timed["speedup"], rel=0.05, abs=0.002)


def test_a_scaling_page_says_what_its_times_are_worth():
    ranks = len(os.sched_getaffinity(0)) + 1
    assert "too short" in run("scale", 8, *REPORT, ranks=ranks).stderr
    page = " ".join(Path("page.html").read_text().split())
    assert f"{ranks} ranks outnumber" in page and "too short" in page
    assert f"on 1 host: {socket.gethostname()}." in page
    cpu = re.search(r"^model name\s*: (.{1,20})", Path("/proc/cpuinfo").read_text(), re.M)
    assert not cpu or cpu[1] in page


def test_a_scaling_study_has_a_curve_for_each_depth():
    result = run_json("scale", 12, "-k", "1,2,3", "--repeat", 3, *REPORT, ranks=2)
    assert [(point["depth"], point["tasks"], point["ranks"]) for point in result["points"]] == [
        (depth, tasks, ranks) for depth, tasks in [(1, 12), (2, 110), (3, 756)] for ranks in [1, 2]
    ]
    assert all(point["fastest"] <= point["seconds"] <= point["slowest"] for point in result["points"])
    assert any(point["fastest"] < point["seconds"] < point["slowest"] for point in result["points"])
    curves, points, grid = browser.load(
        "page.html", "#speedup .curve", "#times .point", "#times .grid + text, #times .grid"
    )
    assert [curve["depth"] for curve in curves] == ["1", "2", "3"]
    assert browser.logarithmic(points, grid) == pytest.approx(
        [point["seconds"] for point in result["points"]], rel=0.03
    )


@pytest.mark.parametrize("ranks, seconds", [(4096, 30 * 86400), full(1, 30 * 86400), full(129, 1)])
def test_a_page_stays_small_and_readable(ranks, seconds):
    with open("page.html", "w") as page:
        tool = BUILD / "tests" / "tools" / "made_up_report"
        subprocess.run([tool, str(ranks), str(seconds)], stdout=page, check=True)
    assert os.path.getsize("page.html") < 3e6
    (body,), rows, columns = browser.load("page.html", "body", "#timeline g.row", "rect.rank")
    assert body["height"] < 3000 and len(columns) == ranks
    assert sum(int(row["ranks"]) for row in rows) == ranks
    for row in rows:
        share = float(row["busySeconds"]) / int(row["ranks"]) / seconds
        assert row["height"] >= 3 and row["busy"] == pytest.approx(share, abs=0.12)
    assert all(body["left"] <= column["left"] < body["right"] for column in columns)


def test_the_page_of_a_stopped_run_gives_no_count():
    run(24, "-k", 0, "--time-limit", "0.2s", *REPORT, status=STOPPED)
    ((headline,),) = browser.load("page.html", "#result")
    assert "incomplete" in headline["text"] and "solution" not in headline["text"]


def test_pages_of_runs_that_solve_nothing():
    for arguments in [[2], [8, "--journal", "j"], [8, "--journal", "j"], ["scale", 2]]:
        run(*arguments, *REPORT)
        with open("page.html", encoding="utf-8") as page:
            assert not re.search(r"\b(nan|inf)\b", page.read())


def test_an_unwritable_report_fails_before_the_search():
    assert "missing/page.html" in refusal(24, "--report", "missing/page.html", status=SYSTEM)
