"""Builds a released commit from the git history, for the rows that compare with it."""

from pathlib import Path

from timing import PROCESSORS, Failure, run, tell

RELEASE = "d1381fd"
ABSENT_REMARK = f"Commit {RELEASE} is not in this tree's git history, so it is not measured."


def build_release(top: Path, build: Path) -> Path | None:
    """Its program, which is kept for later runs. None without that commit, as in a tarball."""
    folder = build / f"release-{RELEASE}"
    program = folder / "nqueens-mpi"
    if program.exists():
        return program
    folder.mkdir(parents=True, exist_ok=True)
    try:
        run(["git", "-C", top, "archive", "-o", folder / "source.tar", RELEASE])
    except Failure:
        return None
    tell(f"building commit {RELEASE}")
    script = f"tar xf source.tar && autoreconf -i && ./configure && make -j{len(PROCESSORS)}"
    run(["sh", "-c", f'cd "$1" && {script}', "sh", folder], one_core=False)
    return program
