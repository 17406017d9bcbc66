#!/usr/bin/env python3
"""Counts the solutions for N with libnqueens, through ctypes: python3 count.py 12"""

import ctypes
import sys


class Count(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


def count(n: int) -> int:
    library = ctypes.CDLL("libnqueens.so.0")
    problem, total = ctypes.c_void_p(), Count()
    error = ctypes.create_string_buffer(256)  # an nqueens_error
    try:
        if library.nqueens_problem_new(n, ctypes.byref(problem), error) != 0:
            raise ValueError(error.value.decode())
        if library.nqueens_count(problem, None, ctypes.byref(total), error) != 0:
            raise ValueError(error.value.decode())
    finally:
        library.nqueens_problem_free(problem)
    return int(total.high << 64 | total.low)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].isdecimal() or int(sys.argv[1]) >= 2**31:
        sys.exit("usage: count.py N")
    try:
        print(count(int(sys.argv[1])))
    except (OSError, ValueError) as failure:
        sys.exit(f"count.py: {failure}")
