"""Bad usage gets status 2 and one message that names the cause."""

import os
import shlex

import pytest
from harness import run
from kit import USAGE, full, kernels, refusal

# The arguments, and what the message must mention.
COMMON_MISTAKES = {
    "-1": "'-1'",
    "8x": "'8x'",
    "8.5": "'8.5'",
    "33": "32",
    "''": "''",
    "8 -k 9": "-k",
    "8 --fast": "--fast",
}
OTHER_MISTAKES = {
    "": "N is missing",
    "count": "N is missing",
    "cuont 8": "cuont",
    "18446744073709551624": "32",
    "4294967304": "32",
    "0x8": "0x8",
    "8..4": "8..4",
    "4..": "4..",
    "..4": "..4",
    "4..33": "32",
    "28 33": "32",
    "28 4 -k 5": "-k",
    "8 -k": "-k",
    "8 -k -1": "-k",
    "8 -k two": "two",
    "8 -k 4294967300": "-k",
    "8 -x": "-x",
    "8 -qx": "-qx",
    "8 --jso": "--jso",
    "8 --dept 2": "--dept",
    "8 --depth": "--depth needs a value",
    "8 -- -k": "'-k'",
    "8 --json=yes": "--json",
    "8 --json --csv": "--csv",
    "8 -o": "-o",
    "8 -o ''": "-o",
    "8 -o --json": "-o",
    "8 --kernel sse9": "sse9",
    "8 --method magic": "magic",
    "8 --method halves -k 4": "-k",
    "8 --method halves --no-symmetry": "--no-symmetry",
    "8 --method halves --queen a1": "constraints",
    "list 8 --method halves": "halves",
    "8 --method colours -k 4": "-k",
    "list 8 --method colours": "colours",
    "8 --progress loud": "loud",
    "8 --memory lots": "lots",
    "8 --memory 0": "--memory",
    "8 --memory 512": "--memory",
    "8 --memory -1G": "--memory",
    "8 --memory 2X": "2X",
    "8 --time-limit soon": "soon",
    "8 --time-limit -5s": "-5s",
    "8 --time-limit 5x": "5x",
    "8 --time-limit 1:2:3:4": "1:2:3:4",
    "8 --time-limit nan": "nan",
    "8 --shard 4/4": "4/4",
    "8 --shard 0/0": "0/0",
    "8 --shard 1": "I/M",
    "8 --shard -1/4": "-1/4",
    "8 --shard 0/2 --unique": "merge",
    "8 9 --journal j": "one size",
    "8 --journal ''": "--journal",
    "8 --distrust node1": "--journal",
    "8 9 --report page.html": "one size",
    "8 --report same -o same": "--report",
    "8 --schedule random": "random",
    "8 --schedule block,cyclic": "scale",
    "8 --format board": "--format",
    "8 --limit 1": "--limit",
    "list": "N is missing",
    "list 33": "32",
    "list 4 5": "list",
    "list 4..5": "several",
    "list 8 --json": "--format json",
    "list 8 --csv": "--format csv",
    "list 8 --format xml": "xml",
    "list 8 --limit -1": "--limit",
    "list 8 --journal j": "--journal",
    "solve 10000001": "10000000",
    "check one two": "two",
    "check -n 10000001": "10000000",
    "estimate": "N is missing",
    "estimate 10001": "10000",
    "estimate 8 --cores 0": "--cores",
    "status": "journal",
    "status nowhere": "nowhere",
    "status .": "no journal",
    "merge": "journal",
    "merge nowhere": "nowhere",
    "audit": "journal",
    "audit nowhere": "nowhere",
    "audit j --fraction 0": "--fraction",
    "audit j --fraction 1.5": "--fraction",
    "scale": "N is missing",
    "scale 8 --schedule block,": "--schedule",
    "scale 8 -k 1,": "-k",
    "scale 8 -k 1,9": "-k",
    "scale 8 --repeat 0": "--repeat",
    "8 -k 1,2": "scale",
    "burn-in 8": "burn-in",
    "burn-in --duration 0s": "--duration",
    "burn-in --slow 101": "--slow",
}
MISTAKES = {**COMMON_MISTAKES, **OTHER_MISTAKES}


@pytest.mark.parametrize("arguments", MISTAKES)
def test_alone(arguments):
    done = run(*shlex.split(arguments), status=USAGE)
    (message,) = done.stderr.splitlines()
    assert message.startswith("nqueens-mpi: ") and MISTAKES[arguments] in message
    assert done.stdout == "" and os.listdir() == []


@pytest.mark.parametrize(
    "arguments", [a if a in ("8 -k 9", "8 --fast") else full(a) for a in COMMON_MISTAKES]
)
def test_one_message_for_all_ranks(arguments):
    assert MISTAKES[arguments] in refusal(*shlex.split(arguments), ranks=3)


@pytest.mark.parametrize("kernel", sorted({"avx512", "avx2", "neon"} - set(kernels())))
def test_a_kernel_that_the_cpu_lacks(kernel):
    assert kernel in refusal(8, "--kernel", kernel)


def test_solve_judges_the_depth_too():
    assert "-k" in refusal("solve", 8, "-k", 9)


def test_a_journal_and_the_result_cannot_share_a_name():
    assert "--journal" in refusal(8, "--journal", "same", "-o", "same")


@pytest.mark.parametrize("depth", ["-k 5", "-k5", "-k=5", "--depth 5", "--depth=5", "-qk 5"])
def test_the_ways_to_give_a_value(depth):
    assert '"depth": 5,' in run("--json", *depth.split(), "--", 8).stdout
