"""Turning a driver's errors into refusals that name the cause and the remedy."""

import re

from ladder.errors import LadderError, StorageError
from ladder.messages import Command, Message, Option, Words
from ladder.text import quoted

RESTORE_REMEDY = Words("Restore your latest backup with {}.", Command("restore BACKUP"))
ALREADY_EXISTS = (
    "{where} already exists, and a backup overwrites nothing. Name a new file or an empty database."
)


class ReadOnlyError(StorageError):
    """The database can be read but not written."""

    code = "read_only"


class ReadOnlyFileError(ReadOnlyError):
    """A SQLite file cannot be written. Unlike a server, it still allows a temporary copy."""


class RollbackNeededError(ReadOnlyError):
    """The database cannot be read until an unfinished action is rolled back, by a write."""


class DamagedError(StorageError):
    """The database was a club, and can no longer be trusted."""

    code = "damaged"

    def __init__(self, where: str, cause: str) -> None:
        super().__init__(f"{where} is damaged ({cause}).", RESTORE_REMEDY)
        self.cause = cause


class NoClubError(StorageError):
    """There is no database at the location, or it is empty."""

    code = "no_club"


class NotALadderError(StorageError):
    """The location holds something other than a club."""

    code = "not_a_club"

    def __init__(self, where: str) -> None:
        super().__init__(
            f"{where} is not a ladder database, and was left untouched.",
            Words("Name another with {}.", Option("db")),
        )


_LOCKED = (
    "{where} is locked: another program has been using it for too long. Wait for that program, "
    "or close it, and try again."
)
_READ_ONLY = Message(
    "{where} is read-only, so nothing was changed.",
    Words(
        "Give yourself write permission on it and on its folder, or work on a copy made with {}.",
        Command("backup"),
    ),
)
_FULL = (
    "The disk that holds {where} is full or failing, so nothing was changed. Free some space and "
    "try again."
)
_CANNOT_USE = "Cannot use {where}: {cause}"
_UNEXPECTED = Message(
    _CANNOT_USE + ".", Words("{} tells whether the club is sound.", Command("verify"))
)

# SQLite's result codes, and PostgreSQL's SQLSTATEs.
_LOCK_CODES = ("SQLITE_BUSY", "SQLITE_LOCKED", "55P03")
_MESSAGES = {
    "SQLITE_READONLY": _READ_ONLY,
    "25006": "{where} is read-only, so nothing was changed. Connect to a server that takes writes.",
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": _FULL,
    "53100": _FULL,
    # This is SQLite's code for any error that has no other, so it is no proof of damage.
    "SQLITE_ERROR": _UNEXPECTED,
    "42P01": _UNEXPECTED,
    "42703": _UNEXPECTED,
    "SQLITE_CANTOPEN": "Cannot open {where}. Check your permissions on it and on its folder.",
    "SQLITE_CONSTRAINT": Message(
        "{where} refused the change ({cause}).", Words("Check it with {}.", Command("verify"))
    ),
}


def refusal_for(error: BaseException, where: str) -> LadderError:
    """Return the refusal for an error of `sqlite3` or psycopg."""
    name = getattr(error, "sqlite_errorname", "")
    code = "_".join(name.split("_")[:2]) or getattr(error, "sqlstate", None) or ""
    cause = str(error).partition("\n")[0]
    # Only the driver's wording tells a damaged header or damaged text from other errors.
    if code == "SQLITE_CORRUPT" or cause == "unsupported file format":
        return DamagedError(where, cause)
    if cause.startswith("Could not decode to UTF-8"):
        return DamagedError(where, "some of its text is garbled")
    if code == "SQLITE_NOTADB":
        return NotALadderError(where)
    if code in _LOCK_CODES:
        return StorageError(_LOCKED.format(where=where), code="locked")
    if code == "22P05":
        return _unencodable(cause)
    kind = {"SQLITE_READONLY": ReadOnlyFileError, "25006": ReadOnlyError}.get(code, StorageError)
    if name == "SQLITE_READONLY_ROLLBACK":
        kind = RollbackNeededError
    message = Message(_MESSAGES.get(code, _CANNOT_USE))
    return kind(message.problem.format(where=where, cause=cause), *message.remedies)


def _unencodable(cause: str) -> LadderError:
    # The server gives the character as bytes, in whichever language it speaks.
    digits = "".join(re.findall("0x([0-9a-f]{2})", cause))
    character = bytes.fromhex(digits).decode(errors="replace")
    # No StorageError: the input is at fault, and a player on the web may read this.
    return LadderError(
        f"The database's encoding cannot hold the character {quoted(character)}, so nothing was "
        "changed. Write it another way, or keep the club in a database whose encoding is UTF8.",
        code="bad_text",
    )
