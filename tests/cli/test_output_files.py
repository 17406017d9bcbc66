"""The file of -o in shared folders, after a kill, and with a standard stream closed."""

import contextlib
import os
import re
import shutil
import signal
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PROGRAM, run
from hosts import on_hosts
from jobs import Job
from kit import SYSTEM, count, lasting, refusal

USER, OTHER_USER, GROUP = 60001, 60002, 60003
AS_USER = {"user": USER, "group": USER, "extra_groups": [GROUP]}


def closing(*descriptors):
    return {"preexec_fn": lambda: [os.close(descriptor) for descriptor in descriptors]}


def drafts():
    return sorted(Path().glob(".nqueens-draft-*"))


def has_written():
    with contextlib.suppress(FileNotFoundError):  # the trial draft comes and goes
        return any(draft.stat().st_size for draft in drafts())


def start_long_list(**options):
    return Job("list", 20, "-o", "boards", **options)


def leave_draft(**options):
    with start_long_list(**options) as job:
        job.wait_for(has_written)


@pytest.fixture
def as_user(monkeypatch):
    """Options of run() for a user who is not root, in a folder that such a user can reach."""
    if os.geteuid() != 0:
        pytest.skip("only root can act as other users")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        monkeypatch.chdir(folder)
        options = {"program": shutil.copy(PROGRAM, folder), **AS_USER}
        if run("--version", status=None, **options).returncode:
            pytest.skip("other users cannot load this program's libraries")
        yield options


@pytest.mark.parametrize("closed", [[2], [0, 2], [0, 1, 2]], ids=str)
def test_the_summary_never_lands_in_a_file(closed):
    run("list", 6, "-o", "boards", **closing(*closed))
    assert Path("boards").read_text() == run("list", 6).stdout
    run(10, "--journal", "j", "-o", "count", "--progress", "bar", **closing(*closed))
    assert Path("count").read_text() == "724\n"
    (journal,) = Path("j").iterdir()
    assert re.fullmatch(r"([a-z][^\r\n]* [0-9a-f]{8}\n+)+", journal.read_bytes().decode())


def test_a_closed_stdout_is_an_error():
    assert "standard output" in run(8, "--journal", "j", status=SYSTEM, **closing(1)).stderr
    assert count("merge", "j") == 92


def test_a_new_file_follows_the_umask():
    run(8, "-o", "result", umask=0o027)
    assert stat.S_IMODE(os.stat("result").st_mode) == 0o640


def test_a_new_file_follows_the_folders_default_acl():
    if not shutil.which("setfacl") or subprocess.run(["setfacl", "-dm", "g::rw", "."]).returncode:
        pytest.skip("setfacl is missing, or this file system has no ACLs")
    run(8, "-o", "result", umask=0o077)
    assert os.stat("result").st_mode & 0o060 == 0o060


def test_a_replaced_file_keeps_its_group_and_mode(as_user):
    Path("result").touch()
    os.chown("result", OTHER_USER, GROUP)
    os.chmod("result", 0o660)
    run(8, "-o", "result", **as_user)
    replaced = os.stat("result")
    assert (replaced.st_size, replaced.st_gid, stat.S_IMODE(replaced.st_mode)) == (3, GROUP, 0o660)


def test_another_users_file_in_a_sticky_folder_is_refused_before_the_search(as_user):
    os.chmod(".", 0o1777)
    for name, owner in ("theirs", OTHER_USER), ("own", USER):
        Path(name).touch()
        os.chown(name, owner, GROUP)
        os.chmod(name, 0o666)
    assert "theirs" in refusal(28, "--time-limit", "5s", "-o", "theirs", status=SYSTEM, **as_user)
    run(8, "-o", "own", **as_user)


def test_a_result_that_cannot_take_its_name_is_kept():
    with Job(8, 9, "-o", "result", **lasting(1, 9)) as job:
        job.wait_for(lambda: "N=8" in job.stderr)
        job.signal(signal.SIGSTOP)
        os.mkdir("result")
        job.signal(signal.SIGCONT)
        job.finish(SYSTEM)
        kept = job.stderr.partition("the result is in ")[2].strip()
    assert kept.startswith("result.") and Path(kept).read_text() == "8 92\n9 352\n"


def test_the_folder_is_synced_after_the_rename():
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    trace = ["-y", "-e", "trace=/^(fsync|rename.*)$", PROGRAM, 8, "-q", "-o", "result"]
    calls = run(*trace, program="strace", env={"LSAN_OPTIONS": "detect_leaks=0"}).stderr
    assert f"<{os.getcwd()}>" in calls.partition("rename")[2]


def test_a_later_run_clears_the_draft_of_a_killed_one():
    leave_draft()
    run("list", 6, "-o", "another name")
    assert len(drafts()) == 1
    run("list", 6, "-o", "boards")
    assert not drafts()


def test_the_draft_of_a_living_writer_stays():
    with start_long_list() as job:
        job.wait_for(has_written)
        job.signal(signal.SIGSTOP)
        (draft,) = drafts()
        os.utime(draft, (0, 0))
        run("list", 6, "-o", "boards")
        assert drafts() == [draft]


def test_a_draft_from_another_host_goes_once_it_is_old():
    leave_draft(**on_hosts("elsewhere"))
    run("list", 6, "-o", "boards")
    (draft,) = drafts()
    os.utime(draft, (0, 0))
    run("list", 6, "-o", "boards")
    assert not drafts()


def access_list(*options):
    """Changes the access list of ./result, or of another file, and returns that of ./result."""
    if not shutil.which("setfacl") or (options and subprocess.run(["setfacl", *options]).returncode):
        pytest.skip("setfacl is missing, or this file system has no ACLs")
    return subprocess.check_output(["getfacl", "-n", "result"], text=True)


@pytest.mark.parametrize("change", ["-m u:60002:rw result", "-dm u:60002:rw ."])
def test_a_replaced_file_keeps_its_access_list_and_gains_none(change):
    Path("result").touch(0o640)
    before = access_list(*change.split())
    run(8, "-o", "result")
    assert access_list() == before and Path("result").read_text() == "92\n"


@pytest.mark.parametrize(
    "before, entry, after",
    [(0o660, "", 0o600), (0o664, "", 0o644), (0o606, "", 0o600), (0o644, "u:60002:-", 0o600)],
)
def test_no_one_gains_where_the_group_cannot_be_kept(as_user, before, entry, after):
    Path("result").touch()
    os.chown("result", USER, OTHER_USER)
    os.chmod("result", before)
    if entry:
        access_list("-m", entry, "result")
    run(8, "-o", "result", **as_user)
    assert stat.S_IMODE(os.stat("result").st_mode) == after
