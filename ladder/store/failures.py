"""A driver's errors, in words that name the cause and the way out."""

from ladder.errors import StorageError


class ReadOnlyError(StorageError):
    """The database can be read but not written."""


_LOCKED = (
    "{where} is locked: another program has been using it for too long. Wait for that program, "
    "or close it, and try again."
)
_READ_ONLY = (
    "{where} is read-only, so nothing was changed. Give yourself write permission on it and on "
    "its folder, or work on a copy made with `ladder backup`."
)
_FULL = (
    "The disk that holds {where} is full or failing, so nothing was changed. Free some space and "
    "try again."
)
_DAMAGED = "{where} is damaged ({cause}). Keep it as it is, and restore your latest backup."
NOT_A_LADDER = "{where} is not a ladder database, and was left untouched. Name another with --db."

# SQLite's result codes, and PostgreSQL's SQLSTATEs.
_MESSAGES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "55P03": _LOCKED,
    "SQLITE_READONLY": _READ_ONLY,
    "25006": "{where} is read-only, so nothing was changed. Connect to a server that takes writes.",
    "SQLITE_FULL": _FULL,
    "SQLITE_IOERR": _FULL,
    "53100": _FULL,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_ERROR": _DAMAGED,
    "SQLITE_NOTADB": NOT_A_LADDER,
    "SQLITE_CANTOPEN": "Cannot open {where}. Check your permissions on it and on its folder.",
    "SQLITE_CONSTRAINT": "{where} refused the change ({cause}). Check it with `ladder verify`.",
}


def explained(error: BaseException, where: str) -> StorageError:
    """Return the refusal for an error of `sqlite3` or psycopg."""
    family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    code = family or getattr(error, "sqlstate", None) or ""
    message = _MESSAGES.get(code, "Cannot use {where}: {cause}")
    kind = ReadOnlyError if code in ("SQLITE_READONLY", "25006") else StorageError
    return kind(message.format(where=where, cause=str(error).partition("\n")[0]))
