"""Boards that counting refutes. Searched in full, each would take hours or years."""

from pathlib import Path

import pytest
from harness import messages, run
from kit import full

# The size, which squares are open, and the reason.
BOARDS = {
    "corner": (40, lambda row, column: row > 20 or column < 20, "21 rows share 20 columns"),
    "centre": (30, lambda r, c: not 7 <= r < 23 or not 7 <= c < 23, "16 rows share 14 columns"),
    "band": (24, lambda row, column: abs(row - column) < 12, "24 rows share 23 diagonals"),
    "white": (40, lambda row, column: (row + column) % 2 == 0, "40 rows share 39 diagonals"),
    "quadrant": (40, lambda row, column: max(row, column) >= 20, "40 rows share 39 diagonals once"),
    "row": (30, lambda row, column: row != 29, "1 row has no open square"),
}


@pytest.mark.parametrize(
    "command, ranks, printed",
    [("solve", None, "no solution\n"), ("count", None, "0\n"), full("list", 3, "")],
)
@pytest.mark.parametrize("name", BOARDS)
def test_the_message_gives_the_reason(name, command, ranks, printed):
    n, is_open, reason = BOARDS[name]
    blocks = [[r + 1, c + 1] for r in range(n) for c in range(n) if not is_open(r, c)]
    Path("board").write_text(f"letting n = {n}\nletting blocks = {blocks}\n")
    done = run(command, "--board", "board", ranks=ranks)
    (message,) = messages(done.stderr)
    assert done.stdout == printed and reason in message and message.endswith("no solution")
