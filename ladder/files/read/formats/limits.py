"""How large a file may be. docs/formats.md states the same figures."""

from ladder.errors import LadderError

MEGABYTE = 2**20
FILE_BYTES = 512 * MEGABYTE
UNPACKED_BYTES = 512 * MEGABYTE
LINE_BYTES = MEGABYTE
ROWS = 10_000_000
COLUMNS = 1000
CELL_LENGTH = 10_000
SHEET_CELLS = 20_000_000
"""Rows times columns, since a workbook's reader holds the empty cells between too."""
NEARLY_EMPTY_SHEET_CELLS = 3_000_000
"""The same, where under a twentieth of the cells hold anything. One stray cell can cause that."""


def too_large(what: str, limit: str) -> LadderError:
    """Return the refusal for input past a limit."""
    return LadderError(
        f"{what} is past the limit of {limit}. Check that this is the right file, and if it is, "
        "split it or take out what is not needed.",
        code="over_limit",
    )
