#!/usr/bin/env python3
"""Counts the solutions for N on every processor, and shows how far it is: python3 count.py 12"""

import sys

import nqueens


def show(share_done: float) -> None:
    if sys.stderr.isatty():
        print(f"{share_done:4.0%}" if share_done < 1 else "    ", end="\r", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: count.py N")
    try:
        print(nqueens.count(int(sys.argv[1]), threads=0, progress=show))
    except ValueError as failure:
        sys.exit(f"count.py: {failure}")
