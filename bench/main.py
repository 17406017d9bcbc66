"""Times nqueens-mpi beside its targets, and prints Markdown. Start it with scripts/bench."""

import argparse
import os
import platform
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import part_boards
import part_campaign
import part_cluster
import part_colours
import part_completion
import part_constrained
import part_engine
import part_large
import part_methods
import part_overheads
from program import Program
from rivals import Peer, cpu_fact
from setting import Setting
from table import Report, figure
from timing import PROCESSORS, Failure, tell

TOP = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("NQUEENS_BUILD", TOP / "build")).resolve()

PARTS: dict[str, Callable[[Setting], None]] = {
    "kernels": part_methods.kernels,
    "peers": part_methods.peers,
    "published": part_methods.published,
    "whole": part_colours.whole,
    "gains": part_colours.gains,
    "routes": part_colours.routes,
    "columns": part_colours.columns,
    "fillings": part_colours.fillings,
    "refit": part_colours.refit,
    "traffic": part_colours.traffic,
    "bitalg": part_colours.bitalg,
    "n30": part_colours.n30,
    "tasks": part_colours.tasks,
    "memory": part_colours.memory,
    "ranks": part_overheads.ranks,
    "footprint": part_overheads.footprint,
    "cap": part_large.cap,
    "projection": part_large.projection,
    "estimate": part_large.estimate,
    "journal": part_overheads.journal,
    "campaign": part_campaign.campaign,
    "cluster": part_cluster.cluster,
    "list": part_boards.listing,
    "check": part_boards.check,
    "constrained": part_constrained.constrained,
    "completion": part_completion.completion,
    "dead-ends": part_completion.dead_ends,
    "annealing": part_completion.annealing,
    "refuted": part_engine.refuted,
    "against": part_engine.against,
    "threads": part_engine.threads,
}


def read_part(name: str) -> str:
    if name not in PARTS:
        raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(PARTS)}")
    return name


def read_program(text: str) -> Path:
    if not (os.path.isfile(text) and os.access(text, os.X_OK)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a program")
    return Path(text).absolute()


def read_folder(text: str) -> Path:
    if not os.path.isdir(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).absolute()


def read_peer(text: str) -> Peer:
    name, _, command = text.partition("=")
    if not name or "{n}" not in command:
        raise argparse.ArgumentTypeError("needs NAME=COMMAND, with {n} where the size goes")
    return Peer(name, command)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Times nqueens-mpi beside its targets, and prints Markdown. Needs an idle\n"
        "machine. A wrong answer ends it with status 1; a missed target does not.",
        epilog="parts:\n" + "\n".join(f"  {name:12}{part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("parts", nargs="*", type=read_part, metavar="PART", help="default: all of them")
    add("--quick", action="store_true", help="smaller sizes, once each, with no verdicts")
    add(
        "--peer",
        action="append",
        default=[],
        type=read_peer,
        metavar="NAME=COMMAND",
        help="another counter for the peers part: a shell command that prints the count of {n}",
    )
    add(
        "--program",
        default=str(BUILD / "nqueens-mpi"),
        type=read_program,
        metavar="PATH",
        help="time this program, and build nothing",
    )
    add(
        "--against",
        type=read_program,
        metavar="PATH",
        help="another build of nqueens-mpi, such as the last release, to compare with",
    )
    add(
        "--data",
        type=read_folder,
        metavar="FOLDER",
        help="CSPLib's instances with their expected.tsv, and OEIS's table as oeis/A000170.txt",
    )
    return parser.parse_intermixed_args()


def describe_machine(setting: Setting) -> None:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    version, library = setting.program.version.splitlines()[:2]
    cores = f"; {cpu_fact('cpu cores')} cores a socket" if cpu_fact("cpu cores") else ""
    setting.report.heading("Hardware")
    setting.report.table(
        ["What", "Value"],
        [
            ["Processor", cpu_fact("model name") or platform.machine()],
            ["Hardware threads", f"{len(PROCESSORS)}{cores}"],
            ["Memory", f"{figure(memory / 2**30)} GiB"],
            ["Program", version],
            ["Other build", setting.other.version.splitlines()[0] if setting.other else "none"],
            ["Kernels that run here", ", ".join(setting.program.all_kernels)],
            ["MPI", library.partition(": ")[2]],
            ["Load average at the start", f"{os.getloadavg()[0]:.2f}"],
        ],
    )
    setting.report.say(
        "This is a quick run on smaller sizes, so no target is judged."
        if setting.quick
        else "Contestants take turns, and each time is the median of its rounds. The figure after "
        "the number of rounds is half the range of the least steady time in that row."
    )


def run_parts(options: argparse.Namespace, scratch: Path) -> None:
    start = time.perf_counter()
    setting = Setting(
        program=Program(options.program, options.data, scratch),
        other=Program(options.against, options.data, scratch) if options.against else None,
        report=Report(judges=not options.quick),
        quick=options.quick,
        data=options.data,
        scratch=scratch,
        tools=BUILD / "bench",
        peers=options.peer,
        top=TOP,
    )
    describe_machine(setting)
    for name in dict.fromkeys(options.parts or PARTS):
        PARTS[name](setting)
    verdicts = sorted(setting.report.verdicts.items())
    setting.report.heading("Verdicts")
    setting.report.table(["Verdict", "Rows"], [[word, str(rows)] for word, rows in verdicts])
    tell(f"finished in {time.perf_counter() - start:.0f} s")


def main() -> int:
    options = read_options()
    try:
        with tempfile.TemporaryDirectory(prefix="nqueens-bench-") as scratch:
            run_parts(options, Path(scratch))
    except Failure as failure:
        tell(str(failure))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
