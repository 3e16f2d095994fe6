"""Asking once what the words in a sheet's column of statuses mean."""

import shlex
from collections.abc import Mapping
from typing import get_args

from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, StatusMeaning
from ladder.messages import Option, Words
from ladder.text import counted, listed, name_key, quoted

_MEANINGS: dict[str, StatusMeaning] = {meaning: meaning for meaning in get_args(StatusMeaning)}
_MOST_ASKED = 12


class UnknownStatusesError(LadderError):
    """Rows with a result have statuses whose meaning is not known. `statuses` lists those."""

    code = "unclear_file"

    def __init__(self, rows_of: Mapping[str, int], other_rows: int) -> None:
        self.statuses = list(rows_of)
        seen = listed(f"{quoted(word)} ({counted(rows, 'row')})" for word, rows in rows_of.items())
        half = (other_rows + sum(rows_of.values())) / 2
        options = (
            Option("status", shlex.quote(f"{word}={'played' if rows > half else 'MEANING'}"))
            for word, rows in rows_of.items()
        )
        super().__init__(
            f"The file has {'statuses' if self.statuses[1:] else 'a status'} whose meaning is not "
            f"known: {seen}.",
            Words(
                "\nSay once whether each means played, unplayed, forfeit or retired, as in {}",
                Words(" ".join(["{}"] * len(rows_of)), *options),
            ),
            field="statuses",
        )


def checked_statuses(given: Mapping[str, str]) -> dict[str, StatusMeaning]:
    """Refuse a meaning that a status cannot have."""
    for word, meaning in given.items():
        if meaning not in _MEANINGS:
            raise LadderError(
                f"The status {quoted(word)} can mean {listed(_MEANINGS, 'or')}, and not "
                f"{quoted(meaning)}.",
                code="invalid_choice",
                field="statuses",
            )
    return {word: _MEANINGS[meaning] for word, meaning in given.items()}


def ask_about_statuses(reading: ParsedFile[MatchLine]) -> None:
    """Ask about a file's unknown statuses if they are few. Otherwise each is a bad row."""
    if 0 < len(reading.unknown_statuses) <= _MOST_ASKED:
        raise UnknownStatusesError(reading.unknown_statuses, len(reading.rows))


def notice_unused_statuses(reading: ParsedFile[MatchLine], given: Mapping[str, str]) -> None:
    """Say which of the statuses that were explained are in no row, as one that was mistyped is."""
    seen = set(map(name_key, reading.statuses)) if given else set()
    if unused := [quoted(word) for word in given if name_key(word) not in seen]:
        reading.notices.append(f"No row has the status {listed(unused, 'or')}.")
