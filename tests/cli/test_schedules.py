"""Static and dynamic schedules, and the study of their scaling."""

import os
import re

import journals
import pytest
from harness import PROGRAM, messages, run, run_json
from hosts import on_hosts
from kit import CHECK_FAILED, METHODS, SOLUTIONS, csv_rows, fault, json_lines, matrix, refusal

SCHEDULES = ["dynamic", "block", "cyclic"]


@pytest.mark.parametrize(
    "schedule, method, ranks",
    matrix(SCHEDULES, METHODS, [None, 2, 3, 16], quick=lambda *case: case[2] in (None, 3)),
)
def test_all_schedules_give_the_same_counts(schedule, method, ranks):
    done = run("2..14", "--schedule", schedule, "--method", method, "--json", ranks=ranks)
    results = json_lines(done.stdout)
    assert {r["n"]: int(r["solutions"]) for r in results if r["n"] >= 8} == SOLUTIONS
    for result in results:
        shares = [worker["tasks"] for worker in result["workers"]]
        assert result["schedule"] == schedule and sum(shares) == result["tasks"]
        assert schedule == "dynamic" or max(shares) - min(shares) <= 1


@pytest.mark.parametrize("schedule, owners", [("block", "aaabbbccc"), ("cyclic", "abcabcabc")])
def test_who_gets_which_task(schedule, owners):
    arguments = [9, "--no-symmetry", "-k", 1, "--schedule", schedule, "--journal", "j"]
    run(*arguments, ranks=3, **on_hosts("a", "b", "c"))
    assert "".join(host for _, _, host, *_ in sorted(journals.answers("j"))) == owners


def test_imbalance_and_idle_share_follow_from_the_busy_times():
    done = run(12, "--schedule", "block", "--json", ranks=3, **fault("delay:1:2"))
    (result,) = json_lines(done.stdout)
    busy = [worker["busy_seconds"] for worker in result["workers"]]
    assert result["imbalance"] == pytest.approx(max(busy) / (sum(busy) / 3), abs=0.01)
    # The job lasts at least as long as its busiest rank, and at most as long as the whole count.
    least, most = (1 - sum(busy) / 3 / seconds for seconds in (max(busy), result["seconds"]))
    assert least - 0.001 <= result["idle_share"] <= most + 0.001
    imbalance, idle = re.search(r"imbalance ([\d.]+), idle ([\d.]+)%", done.stderr).groups()
    assert float(imbalance) == pytest.approx(result["imbalance"], abs=0.01)
    assert float(idle) == pytest.approx(100 * result["idle_share"], abs=0.1)


def test_scale_doubles_the_ranks_for_each_schedule():
    result = run_json("scale", 14, "--schedule", "block,dynamic", ranks=5)
    assert int(result["solutions"]) == SOLUTIONS[14]
    assert [(point["schedule"], point["ranks"]) for point in result["points"]] == [
        (schedule, ranks) for schedule in ["block", "dynamic"] for ranks in [1, 2, 4, 5]
    ]
    for point in result["points"]:
        ranks = point["ranks"]
        if ranks == 1:
            serial = point["seconds"]
        speedup = serial / point["seconds"]
        karp_flatt = (1 / speedup - 1 / ranks) / (1 - 1 / ranks) if ranks > 1 else None
        assert [point["speedup"], point["efficiency"], point["karp_flatt"]] == pytest.approx(
            [speedup, speedup / ranks, karp_flatt], rel=0.01, abs=0.01
        )


def test_scale_as_a_table():
    header, *rows = map(str.split, run("scale", 12, ranks=2).stdout.splitlines())
    assert {"seconds", "speedup", "efficiency", "karp_flatt"} <= set(header)
    assert [row[header.index("ranks")] for row in rows] == ["1", "2"]


@pytest.mark.parametrize("n", [2, 12])
def test_scale_as_csv_without_a_launcher(n):
    done = run("scale", n, "--csv", "--schedule", "cyclic", "--schedule", "block")
    assert [(r["schedule"], r["ranks"], float(r["speedup"])) for r in csv_rows(done.stdout)] == [
        ("cyclic", "1", 1),
        ("block", "1", 1),
    ]
    assert messages(done.stderr) == []


@pytest.mark.skipif(os.cpu_count() > 32, reason="it would take too many ranks")
def test_scale_warns_when_ranks_outnumber_cores():
    (warning,) = messages(run("scale", 8, ranks=os.cpu_count() + 1).stderr)
    assert "outnumber" in warning


def test_scale_warns_when_ranks_are_confined_to_fewer_cores():
    """As in a container or an allocation of part of a node."""
    done = run("-c", min(os.sched_getaffinity(0)), PROGRAM, "scale", 8, program="taskset", ranks=2)
    assert any("outnumber" in line for line in messages(done.stderr))


def test_scale_gives_no_times_for_a_wrong_count():
    assert "published" in refusal("scale", 12, status=CHECK_FAILED, **fault("wrong-once:0"))
