"""What the program says about its own use."""

import re

import pytest
from harness import run, run_json
from test_docs import completions, options_in, shell


def commands():
    listed = run("--help").stdout.split("Commands:")[1].split("\n\n")[0]
    return re.findall(r"^  ([a-z-]+) ", listed, re.M)


def test_the_help_of_a_command_has_its_options_and_no_others():
    for command in commands():
        text = run(command, "--help").stdout
        assert text == run("help", command).stdout and f"nqueens-mpi {command} " in text
        listed = set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+)", text, re.M))
        assert listed == completions(command, "--"), command
        assert max(map(len, text.splitlines())) <= 80 and ":\n\n" not in text
        assert options_in(text.split("Example:")[1]) <= listed


def test_each_entry_of_the_help_stands_apart_from_its_description():
    entries = run("--help").stdout.split("Commands:")[1].split("Examples:")[0]
    lines = re.findall(r"^ {2,6}(\S.*)", entries, re.M)
    assert len(lines) > len(commands())
    assert [line for line in lines if "  " not in line] == []


def test_the_example_of_each_command_runs():
    examples = [re.search(r"Example:\n(.*\n)", run(c, "-h").stdout)[1] for c in commands()]
    assert "14772512" in shell("".join(examples))


@pytest.mark.parametrize(
    "arguments, change, remedy",
    [
        ([8, "-k", 1], "raised", ["--no-symmetry"]),
        ([6, "-k", 6, "--block", "0,0", "--method", "constrained"], "lowered", ["--method", "prefix"]),
        (["solve", 6, "-k", 6, "--block", "0,0"], "lowered", ["--method", "prefix"]),
    ],
)
def test_the_summary_explains_a_changed_depth_and_its_remedy_works(arguments, change, remedy):
    (line,) = re.findall(r"-k was .*", run(*arguments).stderr)
    assert change in line and " ".join(remedy) in line
    assert run_json(*arguments, *remedy)["depth"] == arguments[arguments.index("-k") + 1]
    assert "-k was" not in run(*arguments, *remedy).stderr
