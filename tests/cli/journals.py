"""Reads and edits journals from the description of their format alone."""

import zlib
from pathlib import Path

from harness import run

FAILED_CHECK = 2**64 - 1


def files(folder):
    """Those of the starts."""
    return sorted(Path(folder).glob("[0-9]*.nqj"))


def evidence_files(folder):
    return sorted(Path(folder).glob("evidence-*.nqj"))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.nqj")}


def seal(key, body):
    return f"{body} {zlib.crc32((key + body).encode()):08x}"


def bodies(path):
    key = path.stem.partition("-")[2]
    lines = path.read_text(errors="replace").splitlines()
    return [line[:-9] for line in lines if line == seal(key, line[:-9])]


def answers(folder):
    """(task, subtotal, host, kernel, route) for each answer, whether it counts or not."""
    found = []
    for path in files(folder):
        lines = [body.split() for body in bodies(path)]
        workers = {words[1]: words[3:] for words in lines if words[0] == "worker"}
        for entry in (entry for words in lines if words[0] == "done" for entry in words[1:]):
            task, subtotal, worker, _ = entry.split(",")
            found.append((int(task), int(subtotal), *workers[worker]))
    return found


def tasks(folder):
    return {answer[0] for answer in answers(folder) if answer[1] != FAILED_CHECK}


def edit(folder, change):
    """Passes each body through `change`, which drops it by returning None, and seals it again."""
    for path in files(folder):
        key = path.stem.partition("-")[2]
        changed = filter(None, map(change, bodies(path)))
        path.write_text("".join(seal(key, body) + "\n\n" for body in changed))


def half_finished(folder, *arguments, **options):
    """As if the count had stopped after half of its lines of answers. Returns the tasks left."""
    run(*arguments, "--journal", folder, **options)
    everything = tasks(folder)
    done = [body for path in files(folder) for body in bodies(path) if body.startswith("done")]
    lost = done[len(done) // 2 :]
    edit(folder, lambda body: None if body in lost else body)
    assert tasks(folder)
    return len(everything - tasks(folder))


def solved(result):
    """How many tasks the start behind a JSON result solved."""
    return sum(worker["tasks"] for worker in result["workers"])
