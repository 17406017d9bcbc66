"""The examples run as written, and the manual and the completion know every option.

Blocks marked `sh` run here. Those marked `bash` need a checkout, a cluster or weeks of time.
"""

import os
import re
import shutil
import subprocess

import pytest
from harness import ENVIRONMENT, MPIRUN, PROGRAM, TIMEOUT, TOP, run

PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
MANUAL = TOP / "docs" / "nqueens-mpi.1"


def examples(page):
    return "".join(re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S))


def shell(script):
    os.mkdir("bin")
    os.symlink(PROGRAM, "bin/nqueens-mpi")
    launcher = f'mpirun() {{ "{shutil.which(MPIRUN)}" "$@"; }}\n'
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", launcher + script],
        env={**ENVIRONMENT, "PATH": f"{os.getcwd()}/bin:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT,
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def options_in(text):
    return set(re.findall(r"--[a-z][a-z-]+", text))


def completions(*words):
    script = f"""source "{TOP}/completion/nqueens-mpi.bash"
        COMP_WORDS=("{PROGRAM}" "$@") COMP_CWORD=$#
        _nqueens_mpi
        printf "%s\\n" "${{COMPREPLY[@]}}" """
    printed = subprocess.check_output(["bash", "-c", script, "bash", *words], text=True)
    return set(printed.splitlines()) - {""}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_examples_of_a_page_run(page):
    assert shell(examples(page))


def test_the_examples_of_the_manual_run():
    assert "666090624" in shell(re.search(r"\.EX\n(.*)\.EE", MANUAL.read_text(), re.S)[1].replace("\\-", "-"))


def test_the_examples_of_the_help_run():
    assert "14772512" in shell(run("--help").stdout.split("Examples:\n")[1].split("\n\n")[0])


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_manual_has_the_options_of_the_help():
    assert options_in(MANUAL.read_text().replace("\\-", "-")) == options_in(run("--help").stdout)


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
@pytest.mark.parametrize("manual", [MANUAL, TOP / "docs" / "nqueens.3"], ids=lambda p: p.name)
def test_the_manual_renders_without_warnings(manual):
    done = subprocess.run(["groff", "-man", "-Tutf8", "-ww", manual], capture_output=True, text=True)
    assert done.stderr == "" and "NQUEENS" in done.stdout


def test_completion_offers_each_command_the_options_that_it_takes():
    text = run("--help").stdout
    commands = set(re.findall(r"^  ([a-z-]+) ", text.split("Commands:")[1].split("\n\n")[0], re.M))
    assert completions("") == commands
    samples = {"--method": "auto", "--kernel": "auto", "--progress": "none", "--format": "csv"}
    samples |= {"--schedule": "block", "--shard": "0/1", "--memory": "1G", "--symmetric": "half"}
    samples |= {"--from": "grid"}
    values = dict(re.findall(r"(--[a-z-]+) ([A-Z]\S*)?", text.split("Examples:")[0]))
    for command in commands:
        taken = {"--help", "--version"}
        for option in set(values) - taken:
            value = [samples.get(option, 1)] if values[option] else []
            # The surplus operands stop the command after its options have been judged.
            words = [command, option, *value]
            if option in ("--mpi", "--dry-run") or not re.search(
                "does not apply|describes a run", run(*words, "x", "y", status=2).stderr
            ):
                taken.add(option)
        assert completions(command, "--") == taken, command


@pytest.mark.parametrize("option", ["--method", "--kernel", "--format", "--progress", "--symmetric"])
def test_completion_offers_every_value_that_a_refusal_names(option):
    refusal = run("8", option, "none-such", status=2).stderr
    assert completions(option, "") == set(re.split(", | or ", re.search("needs (.*), not", refusal)[1]))


def test_completion_knows_values_and_paths():
    os.mkdir("a journal")
    assert completions("--method", "h") == completions("--method", "=", "h") == {"halves"}
    assert completions("status", "a") == {"a journal"}
    assert completions("--kernel", "p") == {"portable"}
    assert completions("--seed", "") == set()
