"""Rows that wait in a temporary file, so that a long report needs little memory."""

import pickle
import weakref
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from tempfile import SpooledTemporaryFile, gettempdir
from typing import NamedTuple

from ladder.errors import LadderError

_ROWS_A_BATCH = 1000
BYTES_IN_MEMORY = 4_000_000


class SpooledRows:
    """A report's rows, which can be counted and looped over.

    They are all taken at once, so the database's read ends however slowly they are used.
    """

    def __init__(self, row_type: type[NamedTuple], rows: Generator[NamedTuple, None, None]) -> None:
        self._make_row, self._count = row_type._make, 0
        self._file = SpooledTemporaryFile(BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._batch_starts: list[int] = []
        # Plain tuples are pickled several times faster than named ones.
        remaining = map(tuple, rows)
        with closing(rows):  # Or after an error, its read would stay open while that is kept.
            while batch := list(islice(remaining, _ROWS_A_BATCH)):
                self._add(batch)

    def _add(self, batch: list[tuple[object, ...]]) -> None:
        self._count += len(batch)
        self._batch_starts.append(self._file.tell())
        try:
            pickle.dump(batch, self._file)
            self._file.flush()
        except OSError as error:
            raise LadderError(
                f"Cannot write a temporary file in {gettempdir()}: {error.strerror}.",
                code="cannot_write",
            ) from None

    def __len__(self) -> int:
        return self._count

    def __contains__(self, row: object) -> bool:
        return any(own == row for own in self)

    def __iter__(self) -> Iterator[NamedTuple]:
        for start in self._batch_starts:
            self._file.seek(start)
            yield from map(self._make_row, pickle.load(self._file))
