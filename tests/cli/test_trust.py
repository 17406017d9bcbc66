"""No total after a sign of error, until independent answers agree."""

import json
import os
import random
import shutil
import signal
from collections import defaultdict
from pathlib import Path

import journals
import pytest
from harness import TOP, messages, run, run_json
from hosts import on_hosts, without_privileges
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
    resume_command,
)

J = ["--journal", "j"]
P, TRUTH = [13, "--block", "0,0", "-k", 3], 70952
AUDIT_ALL = ["audit", "j", "--fraction", 1]

two_kernels = pytest.mark.skipif(len(kernels()) < 2, reason="this CPU has only one kernel")


def faulty(host, description):
    return on_hosts(host, **fault(description))


def no_total(place="j"):
    for command in ("merge", "publish"):
        assert run(command, place, status=CHECK_FAILED).stdout == ""
    assert run_json("status", place, status=CHECK_FAILED)["solutions"] is None


def follow_advice(place, hosts, most=9):
    """Gives each command that the program names, on one host after another. Returns the total."""
    for turn in range(most):
        done = run("merge", place, status=None)
        if done.returncode == 0:
            return int(done.stdout)
        assert done.returncode == CHECK_FAILED, done.stderr
        run(*resume_command(done.stderr), status=None, **hosts[turn % len(hosts)])
    raise AssertionError(done.stderr)


def sound_hosts():
    return [on_hosts(name) for name in ("good1", "good2", "good3")]


def test_a_recount_cannot_overrule_the_host_that_was_distrusted():
    run(*P, *J, **on_hosts("first"))
    recount = [*P, *J, "--distrust", "first"]
    done = run(*recount, status=None, **faulty("second", "wrong-once:all:500"))
    assert (done.returncode, done.stdout) in [(CHECK_FAILED, ""), (0, f"{TRUTH}\n")]
    assert count(*recount, **on_hosts("second")) == TRUTH
    assert [host["wrong"] for host in run_json("status", "j")["hosts"]] == [0, 1]


def test_distrust_of_the_sound_side_lets_the_faulty_host_settle_nothing():
    run(*P, *J, **on_hosts("sound"))
    run("audit", "j", status=CHECK_FAILED, **faulty("bad", "wrong:all"))
    done = run(*P, *J, "--distrust", "sound", status=CHECK_FAILED, **faulty("bad", "wrong:all"))
    assert done.stdout == ""
    no_total()
    assert count(*P, *J, **on_hosts("third")) == TRUTH
    assert {host["host"] for host in run_json("status", "j")["hosts"] if host["wrong"]} == {"bad"}


def test_a_host_that_is_wrong_once_keeps_no_answer_unchecked():
    run(*P, *J, "--shard", "0/50", **faulty("bad", "wrong:all"))
    suspect = journals.tasks("j")
    run("audit", "j", status=CHECK_FAILED, **on_hosts("good"))
    result = run_json(*P, *J, **on_hosts("third"), status=CHECK_FAILED)
    assert result["tasks_disputed"] == len(suspect) - 1
    assert count(*P, *J, **on_hosts("good")) == TRUTH


def test_the_wrong_host_cannot_settle_its_own_dispute():
    bad = faulty("bad", "wrong:all")
    run(*UNPUBLISHED, *J, **bad)
    assert "from bad" in run(*AUDIT_ALL, status=CHECK_FAILED, **on_hosts("good")).stderr
    assert run(*UNPUBLISHED, *J, status=CHECK_FAILED, **bad).stdout == ""
    assert count(*UNPUBLISHED, *J, **on_hosts("third")) == UNPUBLISHED_SOLUTIONS


@two_kernels
@pytest.mark.parametrize("method", ["prefix", "colours"])
def test_a_kernel_that_is_wrong_on_every_host_is_found_out(method):
    problem = P if method == "prefix" else [*P[:3], "--method", method]
    hosts = [faulty(name, "kernel:all:20") for name in ("node1", "node2", "node3")]
    first = run_json(*problem, *J, **hosts[0])
    assert int(first["solutions"]) != TRUTH
    run("audit", "j", "--fraction", 0.3, "--seed", 1, status=CHECK_FAILED, **hosts[0])
    assert follow_advice("j", hosts[1:] + hosts[:1]) == TRUTH
    assert first["kernel"] in run_json("status", "j")["suspect_kernels"]
    for host in hosts:
        run(*AUDIT_ALL, **host)


@two_kernels
def test_a_total_that_is_contradicted_needs_another_host_and_another_kernel():
    problem, hosts = [15, "--method", "colours"], [faulty(name, "kernel:all:83") for name in "abc"]
    for name, host in zip("ab", hosts):
        run(*problem, "--journal", f"j/{name}", status=CHECK_FAILED, **host)
    no_total()
    assert follow_advice("j", hosts) == 2279184
    run(12, "--journal", "k", status=CHECK_FAILED, **fault("wrong:all:8"))
    run("audit", "k", "--fraction", 1, **fault("wrong:all:8"))
    no_total("k")


def test_two_flipped_bits_do_not_call_for_a_third_count():
    problem = [14, "--method", "colours", *J]
    for index, host in enumerate("ab"):
        run(*problem, "--shard", f"{index}/2", **faulty(host, "wrong-once:all:5"))
        run(*AUDIT_ALL, "--shard", f"{index}/2", status=CHECK_FAILED, **on_hosts("auditor"))
        if not index:
            run(*problem, "--shard", "0/2", **on_hosts("third"))
    result = run_json(*problem, **on_hosts("third"))
    assert int(result["solutions"]) == SOLUTIONS[14] and journals.solved(result) <= 4


def test_a_self_check_that_fails_in_an_audit_puts_its_task_in_doubt():
    run(*P, *J, **on_hosts("first"))
    for host in ("second", "third"):
        run(*AUDIT_ALL, "--seed", 1, status=CHECK_FAILED, **faulty(host, "self-check:0:1"))
        assert f"a failed self-check from {host}" in run("merge", "j", status=CHECK_FAILED).stderr
        no_total()
    assert follow_advice("j", sound_hosts()) == TRUTH


def test_a_flipped_bit_in_a_table_is_caught_by_the_self_check_or_by_a_second_count():
    problem, caught = [13, "--block", "0,0", "--method", "colours"], set()
    for nth in range(1, 7):
        shutil.rmtree("j", ignore_errors=True)
        done = run(*problem, *J, status=None, **faulty("bad", f"flip:0:{17 * nth}"))
        if done.returncode == 0:
            wrong = int(done.stdout) != TRUTH
            run(*AUDIT_ALL, status=CHECK_FAILED * wrong, **on_hosts("auditor"))
            caught |= {"audit"} if wrong else set()
        else:
            assert done.returncode == CHECK_FAILED and "failed on rank 0 on bad" in done.stderr
            caught.add("self-check")
        run(*problem, *J, status=None, **on_hosts("another"))
        assert follow_advice("j", sound_hosts()) == TRUTH
    assert caught


def disputed():
    run(*P, *J, **faulty("bad", "wrong-once:all:500"))
    run(*AUDIT_ALL, status=CHECK_FAILED, **on_hosts("good"))


def test_a_dispute_outlives_a_stale_copy_and_the_loss_of_any_file():
    disputed()
    audit = journals.files("j")[-1]
    audit.write_bytes(audit.read_bytes()[:1000])
    for path in [audit, *journals.evidence_files("j")]:
        for spoil in (os.unlink, lambda path: os.truncate(path, os.path.getsize(path) // 2)):
            shutil.copytree("j", "copy")
            spoil(Path("copy", path.name))
            assert run_json("merge", "copy", status=CHECK_FAILED)["tasks_disputed"] == 1
            shutil.rmtree("copy")


def test_a_dispute_between_two_journals_stays_once_it_has_been_seen():
    run(*P, *J, **faulty("bad", "wrong-once:all:500"))
    run(*P, "--journal", "k", **on_hosts("good"))
    run("status", "j", "k", status=CHECK_FAILED)
    no_total("j")
    no_total("k")


def test_an_audit_into_another_folder_leaves_its_evidence_in_the_journal():
    run(*P, *J, **faulty("bad", "wrong-once:all:500"))
    run(*AUDIT_ALL, "--journal", "aud", status=CHECK_FAILED, **on_hosts("good"))
    shutil.rmtree("aud")
    no_total()
    assert count(*P, *J, **on_hosts("third")) == TRUTH
    assert "given twice" in refusal(*P, *J, "--journal", "aud")


def test_an_audit_says_so_if_the_journal_cannot_take_its_evidence():
    run(*UNPUBLISHED, *J, **fault("wrong-once:0:5"))
    os.chmod("j", 0o555)
    assert "--journal DIR" in refusal("audit", "j", status=SYSTEM, **without_privileges())
    done = run(*AUDIT_ALL, "--journal", "aud", status=CHECK_FAILED, **without_privileges())
    assert "the evidence of an error is not saved" in done.stderr
    assert resume_command(done.stderr)[-2:] == ["--journal", "."]
    run("merge", "j", "aud", status=CHECK_FAILED, **without_privileges())


def test_a_full_disk_loses_no_dispute():
    """There is room for the start of the audit's file, but for no file of evidence."""
    run(*UNPUBLISHED, *J, **faulty("bad", "wrong:all"))
    done = run(*AUDIT_ALL, status=SYSTEM, **on_hosts("good"), **disk_of(600))
    assert "is disputed" in done.stderr and "cannot write" in done.stderr
    assert list(Path("j").glob("seen,*"))
    os.unlink(journals.files("j")[-1])
    no_total()


@pytest.mark.parametrize("method", METHODS)
def test_distrust_has_a_hosts_work_counted_again(method):
    arguments = [12, "--method", method, *J]
    run(*arguments, "--shard", "0/3", **on_hosts("doubted"))
    suspect = journals.tasks("j")
    run(*arguments, **on_hosts("good"))
    for solved in (len(suspect), 0):
        result = run_json(*arguments, "--distrust", "doubted", **on_hosts("good"))
        assert (int(result["solutions"]), journals.solved(result)) == (SOLUTIONS[12], solved)


def test_a_recount_that_is_stopped_goes_on():
    tasks = run_json(14, *J, **on_hosts("doubted"))["tasks"]
    with Job(14, *J, "--distrust", "doubted", **lasting(60, 14)) as job:
        job.wait_for(lambda: len(journals.answers("j")) > tasks)
        job.signal(signal.SIGUSR1)
        job.finish(STOPPED)
        resume = resume_command(job.stderr)
    recounted = run_json("merge", "j", status=CHECK_FAILED)["tasks_done"]
    result = run_json(*resume)
    assert (int(result["solutions"]), journals.solved(result)) == (SOLUTIONS[14], tasks - recounted)


def test_a_misspelt_host_is_refused():
    run(12, *J)
    assert "nod1" in refusal(12, *J, "--distrust", "nod1")


def test_a_suspect_gets_no_new_work_beside_a_sound_host():
    run(*UNPUBLISHED, *J, "--shard", "0/2", **on_hosts("bad"))
    cluster = on_hosts("bad", "good", **fault("wrong:0"))
    result = run_json(*UNPUBLISHED, *J, "--distrust", "bad", ranks=2, **cluster)
    assert (int(result["solutions"]), result["workers"][0]["tasks"]) == (UNPUBLISHED_SOLUTIONS, 0)


@pytest.mark.parametrize(
    "name, solutions",
    [("v1/prefix-disputed", SOLUTIONS[10]), ("v2/wrong-once", 88), ("v2/failed-check", 88)],
)
def test_an_older_journal_is_judged_by_the_rule(name, solutions):
    shutil.copytree(TOP / f"tests/fixtures/journal-{name}", "j")
    os.chmod("j", 0o755)
    assert run_json("status", "j", status=CHECK_FAILED)["damaged_lines"] == 0
    assert follow_advice("j", sound_hosts()) == solutions


def on_file():
    """From the files alone: {task: {subtotal: hosts}}, and the hosts that are distrusted."""
    answers, distrusted = defaultdict(lambda: defaultdict(set)), set()
    for place in Path("c").iterdir():
        for task, subtotal, host, *_ in journals.answers(place):
            answers[task][subtotal].add(host)
        for kind, *words in (b.split() for f in journals.evidence_files(place) for b in journals.bodies(f)):
            if kind == "seen":
                answers[int(words[0])][int(words[1])].add(words[3])
            distrusted |= set(words) if kind == "suspect" else set()
    return answers, distrusted


@two_kernels
@pytest.mark.parametrize("seed", [*range(4), *map(full, range(4, 40))])
def test_no_total_rests_on_a_suspect_whatever_happens_to_a_campaign(seed):
    chance = random.Random(seed)
    of, problem = chance.choice([2, 3]), [*UNPUBLISHED, "-k", 2]
    bad_kernel = seed % 4 == 3
    names = ["good1", "good2", "good3"]
    hosts = {name: faulty(name, "kernel:all:5") if bad_kernel else on_hosts(name) for name in names}
    hosts |= {"bad1": faulty("bad1", "wrong:all:100"), "bad2": faulty("bad2", "wrong:all:200")}
    hosts["flaky"] = faulty("flaky", "self-check:all:3")
    places = [f"c/{index}.journal" for index in range(of)]
    run(*problem, "--journal", "reference")
    truth = {task: subtotal for task, subtotal, *_ in journals.answers("reference")}

    def anywhere():
        return {"status": None, **hosts[chance.choice([*hosts])]}

    def shard(index, *more):
        run(*problem, "--shard", f"{index}/{of}", "--journal", places[index], *more, **anywhere())

    def audit(*more):
        how = ["--fraction", 0.4, "--seed", chance.randrange(99), *more]
        run("audit", chance.choice(["c", *places]), *how, **anywhere())

    def any_file(pattern):
        return chance.choice(sorted(Path("c").glob(pattern)))

    def stale_copy():
        path = any_file("*/[0-9]*.nqj")
        lines = path.read_bytes().splitlines(keepends=True)
        path.write_bytes(b"".join(lines[: chance.randrange(3, len(lines) + 1)]))

    steps = [
        audit,
        lambda: audit("--journal", "c/audit.journal"),
        lambda: shard(chance.randrange(of)),
        lambda: shard(chance.randrange(of), "--distrust", chance.choice([*hosts])),
        lambda: run("merge", "c", "--distrust", chance.choice([*hosts]), status=None),
        lambda: run(*problem, "--journal", "c", **anywhere()),
        stale_copy,
        lambda: any_file("*/*.nqj").unlink(),
    ]
    caught, distrusted = set(), set()  # remembered here, whatever becomes of the files

    def check():
        total = run("merge", "c", status=None).stdout
        answers, suspects = on_file()
        distrusted.update(suspects)
        for task, sides in answers.items():
            wrong = {subtotal - truth[task] for subtotal in sides} - {0}
            caught.update(wrong if len(sides) > 1 else ())
        if not total or len(set().union(*(h for sides in answers.values() for h in sides.values()))) < 2:
            return
        counted = {task: max(sides, key=lambda s: (len(sides[s]) > 1, s == truth[task])) for task, sides in answers.items()}
        assert int(total) == sum(counted.values())
        for task, subtotal in counted.items():
            assert subtotal - truth[task] not in caught
            assert len(answers[task][subtotal]) > 1 or not answers[task][subtotal] & distrusted

    for index in range(of):
        shard(index)
    for step in chance.choices(steps, [4, 1, 2, 1, 1, 3, 2, 2], k=10):
        step()
        check()

    # An error that no one has seen takes a full second count.
    sound = [hosts[name] for name in names]
    run(*problem, "--journal", "c", status=None, **sound[0])
    follow_advice("c", sound)
    for host in sound:
        run("audit", "c", "--fraction", 1, status=None, **host)
    assert follow_advice("c", sound) == UNPUBLISHED_SOLUTIONS
    assert json.loads(run("merge", "c", "--json").stdout)["tasks_checked"] == len(truth)
    assert messages(run("publish", "c").stderr) == []
