"""Names of hosts and files stay text wherever they are printed."""

import subprocess
from pathlib import Path

import browser
import pytest
from harness import ENVIRONMENT, PROGRAM, messages, run, run_json
from hosts import on_hosts
from kit import CHECK_FAILED, SOLUTIONS, STOPPED, count, csv_rows, fault, lasting

NAMES = ['<b id="x">a,b', "it's $(50%s) \\ &amp; é"]


@pytest.mark.parametrize("name", NAMES)
def test_a_host_in_json_and_journals(name):
    assert run_json(12, "--journal", "j", **on_hosts(name))["workers"][0]["host"] == name
    assert [host["host"] for host in run_json("status", "j")["hosts"]] == [name]
    audit = run_json("audit", "j", status=CHECK_FAILED, **fault("wrong-once:0"))
    assert name in audit["disputes"][0]["hosts"]
    assert count(12, "--journal", "j") == SOLUTIONS[12]
    assert count(12, "--journal", "j", "--distrust", name) == SOLUTIONS[12]


def test_a_host_in_csv():
    (row,) = csv_rows(run("burn-in", "--duration", "0.2s", "--csv", **on_hosts(NAMES[0])).stdout)
    assert row["host"] == NAMES[0]


def test_hosts_in_html():
    name = " ".join(NAMES)
    Path(name).write_text("Q....\n" + ".....\n" * 4)
    run("--board", name, "--report", f"{name}.html", **on_hosts(name))
    (host,), (rank,), markup = browser.load(f"{name}.html", ".host", "rect.rank", "#x")
    assert host["host"] == rank["host"] == name and name in host["text"] and markup == []


@pytest.mark.parametrize("name", NAMES)
def test_files_in_the_command_that_resumes(name):
    arguments = [12, "--journal", name, "-o", f"{name}.txt", "--time-limit", "1s"]
    (message,) = messages(run(*arguments, status=STOPPED, **lasting(60, 12)).stderr)
    script = 'nqueens-mpi() { "$0" "$@" --time-limit 1h; }; ' + message.rpartition(": ")[2]
    subprocess.run(["bash", "-c", script, PROGRAM], env=ENVIRONMENT, check=True)
    assert Path(f"{name}.txt").read_text() == f"{SOLUTIONS[12]}\n"
    assert run_json("status", name)["starts"] == 2
