"""Counts, lists, solves and checks N-Queens boards with libnqueens.

Rows and columns count from 0. A square is (row, column), and a board is a list with the column of
each row's queen. Every search takes these keywords:

    queens    squares that must hold a queen
    blocked   squares that must not
    threads   1 by default, and 0 for one on each processor that this process may use
    method    "auto", or a name that nqueens-mpi takes for --method
    progress  called with the share that is done, from 0 to 1, about ten times a second

Ctrl-C stops a search, and so does an exception in `progress`. A bad argument raises ValueError or
TypeError, a lack of memory MemoryError, and anything else Error.
"""

from __future__ import annotations

import ctypes
import operator
import sys
import threading
import time
from collections import deque
from contextlib import closing
from decimal import Context, Decimal
from pathlib import Path
from typing import Any, Callable, Generator, Iterable, Literal, NamedTuple, Sequence

__all__ = ["Error", "Estimate", "count", "estimate", "is_solution", "solutions", "solve"]

Squares = Iterable[Sequence[int]]
Progress = Callable[[float], object]

_OK, _NO_SOLUTION, _INVALID_BOARD, _CANCELLED, _BAD_ARGUMENT, _OUT_OF_MEMORY = range(6)
_TURNS = {"half": 1, "quarter": 2}
_INT_RANGE = range(-(2**31), 2**31)
_MESSAGE_BYTES = 256
_PROGRESS_SECONDS = 0.1
_STOP_SECONDS = 0.3
_MOST_COLUMNS_AHEAD = 1 << 16

_ProgressCallback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_double)
_BoardCallback = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.c_void_p, ctypes.POINTER(ctypes.c_int), ctypes.c_int
)

# `make install` puts this link beside the module.
_library = ctypes.CDLL(str(Path(__file__).with_name("libnqueens")))
_library.nqueens_version.restype = ctypes.c_char_p
__version__: str = _library.nqueens_version().decode()


class Error(RuntimeError):
    """The library has no result that it can stand behind. The message says why."""


class Estimate(NamedTuple):
    """A number of solutions, whose 95% interval is log10 +/- log10_error."""

    log10: float
    log10_error: float

    @property
    def solutions(self) -> int:
        return round(_ten_to(self.log10))

    @property
    def interval(self) -> tuple[int, int]:
        low, high = (_ten_to(self.log10 + side * self.log10_error) for side in (-1, 1))
        return round(low), round(high)

    def __str__(self) -> str:
        return f"{_ten_to(self.log10):.4g} +/- {10**self.log10_error - 1:.2%}"


def _ten_to(exponent: float) -> Decimal:
    """A float would overflow from about N=200 on."""
    return Context().power(10, Decimal(exponent))


def _call(name: str, *arguments: object, may_return: int = _OK) -> bool:
    """Whether the function returned NQUEENS_OK. Any other status but `may_return` is raised."""
    message = ctypes.create_string_buffer(_MESSAGE_BYTES)
    status: int = getattr(_library, f"nqueens_{name}")(*arguments, message)
    if status not in (_OK, may_return):
        kind = {_BAD_ARGUMENT: ValueError, _OUT_OF_MEMORY: MemoryError}.get(status, Error)
        raise kind(message.value.decode(errors="replace"))
    return status == _OK


def _integer(value: int, what: str, allowed: range = _INT_RANGE) -> int:
    """ctypes would silently drop the upper bits, and take N=2**32+8 for 8."""
    if operator.index(value) not in allowed:
        raise ValueError(f"{what} is out of range: {value}")
    return operator.index(value)


class _Problem(ctypes.c_void_p):
    def __init__(self, n: int, queens: Squares, blocked: Squares) -> None:
        _call("problem_new", _integer(n, "N"), ctypes.byref(self))
        for name, squares in ("problem_add_queen", queens), ("problem_block", blocked):
            for row, column in squares:
                _call(name, self, _integer(row, "a row"), _integer(column, "a column"))

    def __del__(self, free: Any = _library.nqueens_problem_free) -> None:
        free(self)


class _Options(ctypes.c_void_p):
    def __init__(self, threads: int, method: str, seed: int | None = None) -> None:
        if not isinstance(method, str) or "\0" in method:
            raise ValueError(f"there is no method {method!r}")
        _call("options_new", ctypes.byref(self))
        _call("options_set_threads", self, _integer(threads, "threads"))
        _call("options_set_method", self, method.encode())
        if seed is not None:
            _call("options_set_seed", self, ctypes.c_uint64(_integer(seed, "seed", range(2**64))))

    def __del__(self, free: Any = _library.nqueens_options_free) -> None:
        free(self)


class _Search:
    """One call of the library, on a thread of its own.

    ctypes swallows an exception in a callback, and Python raises KeyboardInterrupt in whatever the
    main thread runs next. So the caller's thread stays out of the library, and only waits.
    """

    def __init__(self, problem: _Problem, options: _Options, progress: Progress | None) -> None:
        self.problem, self.options, self.progress = problem, options, progress
        self.share_done = 0.0
        self.succeeded = self.ended = self.cancelled = False
        self.failure: BaseException | None = None
        self.boards: deque[list[int]] = deque()
        self.batch = 1
        self.has_news, self.has_room = threading.Event(), threading.Event()

    def note_progress(self, _context: object, share_done: float) -> bool:
        self.share_done = share_done
        return self.cancelled

    def take_board(self, _context: object, columns: Any, n: int) -> bool:
        """Boards change threads in batches, which grow as long as the caller asks for more."""
        try:
            self.boards.append(columns[:n])
        except MemoryError as failure:  # a board must not go missing in silence
            self.failure = failure
            return True
        if len(self.boards) >= self.batch:
            if self.batch * max(n, 1) < _MOST_COLUMNS_AHEAD:
                self.batch *= 2
            self.has_room.clear()
            self.has_news.set()
            if not self.cancelled:
                self.has_room.wait()
        return self.cancelled

    def work(self, name: str, *arguments: object) -> None:
        try:
            callback = _ProgressCallback(self.note_progress)
            _call("options_set_progress", self.options, callback, None)
            if name == "list":
                arguments = _BoardCallback(self.take_board), None
            self.succeeded = _call(
                name, self.problem, self.options, *arguments, may_return=_NO_SOLUTION
            )
        except BaseException as failure:
            self.failure = self.failure or failure
        self.ended = True
        self.has_news.set()

    def follow(self, name: str, *arguments: object) -> Generator[list[int], None, None]:
        """Starts the call, and yields any boards that it finds until it ends."""
        # A daemon, so that an iterator that is left half way does not keep Python from ending.
        thread = threading.Thread(target=self.work, args=(name, *arguments), daemon=True)
        try:
            if self.progress:
                self.progress(0.0)
            thread.start()
            ended, next_progress = False, time.monotonic() + _PROGRESS_SECONDS
            while not ended:
                self.has_room.set()
                self.has_news.wait(_PROGRESS_SECONDS)
                self.has_news.clear()
                ended = self.ended
                while self.boards:
                    yield self.boards.popleft()
                if ended and self.failure:
                    raise self.failure
                if self.progress and (ended or time.monotonic() >= next_progress):
                    self.progress(self.share_done)
                    next_progress = time.monotonic() + _PROGRESS_SECONDS
        finally:
            self.cancelled = True
            self.has_room.set()
            # A thread that takes longer ends by itself, and keeps what it uses alive until then.
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(0 if sys.is_finalizing() else _STOP_SECONDS)

    def run(self, name: str, *arguments: object) -> bool:
        """False if there is no solution."""
        with closing(self.follow(name, *arguments)) as no_boards:
            next(no_boards, None)
        return self.succeeded


def count(
    n: int,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    unique: bool = False,
    symmetric: Literal["half", "quarter", None] = None,
    threads: int = 1,
    method: str = "auto",
    progress: Progress | None = None,
) -> int:
    """The number of solutions.

    With `unique`, rotations and reflections of a board count once. With `symmetric`, only the
    boards count that a half or a quarter turn leaves unchanged.
    """
    if symmetric is not None and (unique or symmetric not in _TURNS):
        raise ValueError("symmetric is 'half' or 'quarter', and does not go with unique")
    search = _Search(_Problem(n, queens, blocked), _Options(threads, method), progress)
    words = (ctypes.c_uint64 * 2)()
    if symmetric:
        search.run("count_symmetric", _TURNS[symmetric], words)
    else:
        search.run("count_unique" if unique else "count", words)
    return int(words[1] << 64 | words[0])


def solutions(
    n: int,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    threads: int = 1,
    method: str = "auto",
    progress: Progress | None = None,
) -> Generator[list[int], None, None]:
    """Yields every solution, in the order of `nqueens-mpi list`.

    To keep that order the search uses one thread, whatever `threads` says. It pauses while no
    board is asked for, and ends when the iterator is closed or dropped.
    """
    search = _Search(_Problem(n, queens, blocked), _Options(threads, method), progress)
    return search.follow("list")


def solve(
    n: int,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    seed: int | None = None,
    threads: int = 1,
    method: str = "auto",
    progress: Progress | None = None,
) -> list[int] | None:
    """One solution, or None if it is proved that there is none.

    With a seed it is a random one, and the same for the same seed.
    """
    search = _Search(_Problem(n, queens, blocked), _Options(threads, method, seed), progress)
    columns = (ctypes.c_int * operator.index(n))()
    return columns[:] if search.run("solve", columns) else None


def estimate(
    n: int,
    *,
    queens: Squares = (),
    blocked: Squares = (),
    seconds: float = 0,
    seed: int | None = None,
    threads: int = 1,
    method: str = "auto",
    progress: Progress | None = None,
) -> Estimate:
    """The number of solutions from samples, for N up to 10,000.

    It samples for so many seconds. By default it takes a few, and up to a minute if a figure needs
    that. Where the samples are too few, it raises an Error that says how long to run.
    """
    search = _Search(_Problem(n, queens, blocked), _Options(threads, method, seed), progress)
    magnitude = (ctypes.c_double * 2)()
    search.run("estimate", ctypes.c_double(seconds), magnitude)
    return Estimate(*magnitude)


def is_solution(board: Iterable[int], *, queens: Squares = (), blocked: Squares = ()) -> bool:
    """Whether the board solves the problem of its own size."""
    columns = [operator.index(column) for column in board]
    problem = _Problem(len(columns), queens, blocked)
    if not all(0 <= column < len(columns) for column in columns):
        return False
    array = (ctypes.c_int * len(columns))(*columns)
    return _call("validate", problem, array, may_return=_INVALID_BOARD)
