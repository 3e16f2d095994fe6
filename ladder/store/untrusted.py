"""Rebuilding a club from a file that anyone may have written.

Only the plain rows of a club's own tables are read, into tables that ladder itself has made. So
none of the file's triggers, views or expressions ever runs.
"""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select

from ladder.errors import LadderError
from ladder.store.database import Database
from ladder.store.location import file_uri
from ladder.store.models import Change, Counter, Player
from ladder.store.models.base import Numbered
from ladder.store.schema import REVISIONS, migrate
from ladder.store.snapshots import OWNER_ONLY, driver_of
from ladder.store.soundness import broken_contents

_LEFT_OUT = {"site", "links", "mailed_links", "invitations", "applicants"}
_LEFT_OUT |= {
    "channels",
    "outbox",
    "announced",
    "bots",
    "bot_channels",
    "checkpoints",
    "match_blocks",
    "outlines",
}
"""Ways in, ways out, and what is worked out again."""
_NEVER_UNDONE = _LEFT_OUT | {"accounts", "counters", "audit", "changes"}
_MOST_IDS = 1_000_000
_SECONDS = 60
_IS_WHOLE = "typeof({0}) = 'integer' AND {0} BETWEEN -1e15 AND 1e15"  # A moment has 15 digits.
# SQLite lets any column hold anything. Each test is of a value that is not null.
_FITS = {
    "INTEGER": _IS_WHOLE,
    "BIGINT": _IS_WHOLE,
    "SMALLINT": _IS_WHOLE,
    "BOOLEAN": "{0} IN (0, 1)",
    "FLOAT": "typeof({0}) = 'real'",
    "DOUBLE": "typeof({0}) = 'real'",
    "DATETIME": "datetime({0}) IS substr({0}, 1, 19)",
    "JSON": "json_valid({0})",
}
_IS_TEXT = "typeof({0}) = 'text'"


class MalformedError(LadderError):
    """A file is not a sound backup. The cause quotes nothing of it."""

    def __init__(self, cause: str) -> None:
        problem = f"That file is not a backup that can be restored: {cause}. Nothing was changed."
        super().__init__(problem, code="not_a_club")


def rebuild(file: Path, copy: Path, most_bytes: int) -> None:
    """Write a club of the present format at `copy`, from the rows of an untrusted file."""
    copy.touch(OWNER_ONLY, exist_ok=False)
    uri, deadline = f"{file_uri(file)}?mode=ro&immutable=1", time.monotonic() + _SECONDS
    with Database(copy).writing(foreign_keys=False) as connection:
        try:
            with closing(sqlite3.connect(uri, uri=True)) as original:
                original.execute("PRAGMA trusted_schema = OFF")
                original.execute("PRAGMA cell_size_check = ON")
                original.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                migrate(connection, _read_revision(original))
                _copy_rows(original, connection, most_bytes)
        except (sqlite3.Error, UnicodeError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
                limit = f"{most_bytes / 2**20:g} MB"
                problem = f"That club is past the limit of {limit}, or the disk is full."
                raise LadderError(problem, code="over_limit") from None
            raise MalformedError("it is damaged, or is another kind of file") from None
        migrate(connection)
        if faults := broken_contents(connection):
            raise MalformedError(faults[0])
        _check_journal(connection)
        _check_numbering(connection)
        connection.commit()


def _read_revision(original: sqlite3.Connection) -> str:
    (revision,) = _rows(original, "alembic_version", ["version_num"]).fetchone() or [None]
    if revision not in REVISIONS:
        raise MalformedError("a newer ladder wrote it, or another program")
    return str(revision)


def _rows(original: sqlite3.Connection, table: str, columns: list[str]) -> sqlite3.Cursor:
    """Read the rows of a table, unless it is anything but stored values."""
    original.set_authorizer(None)
    is_stored = "SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table' AND rootpage > 0"
    if not original.execute(is_stored, [table]).fetchone():
        raise MalformedError("it lacks a club's tables")
    if any(is_hidden for *_, is_hidden in original.execute(f"PRAGMA table_xinfo({table})")):
        raise MalformedError(f"its table {table} has a computed column")
    original.set_authorizer(_only_plain_reading)
    # With its table's name, a column that is missing cannot be taken for a string.
    chosen = ", ".join(f'{table}."{column}"' for column in columns)
    return original.execute(f"SELECT {chosen} FROM {table} NOT INDEXED")


def _only_plain_reading(
    action: int, _table: str | None, _column: str | None, _schema: str | None, view: str | None
) -> int:
    is_plain = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) and view is None
    return sqlite3.SQLITE_OK if is_plain else sqlite3.SQLITE_DENY


def _copy_rows(original: sqlite3.Connection, connection: Connection, most_bytes: int) -> None:
    copy, tables = driver_of(connection), inspect(connection)
    (page_size,) = copy.execute("PRAGMA page_size").fetchone()
    # A small file can yield endless rows, as through a column's default.
    copy.execute(f"PRAGMA max_page_count = {most_bytes // page_size}")
    for table in sorted(set(tables.get_table_names()) - _LEFT_OUT - {"alembic_version"}):
        kinds = {column["name"]: str(column["type"]) for column in tables.get_columns(table)}
        names, marks = ", ".join(f'"{name}"' for name in kinds), ", ".join("?" * len(kinds))
        rows = _rows(original, table, list(kinds))
        copy.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", rows)
        misfits = " OR ".join(
            f"{{0}} IS NOT NULL AND NOT ({_FITS.get(kind, _IS_TEXT)})".format(f'"{name}"')
            for name, kind in kinds.items()
        )
        if copy.execute(f"SELECT 1 FROM {table} WHERE {misfits}").fetchone():
            raise MalformedError(f"its table {table} holds a value of the wrong kind")
    copy.execute(f"PRAGMA max_page_count = {2 * most_bytes // page_size}")  # For the upgrade.


def _check_journal(connection: Connection) -> None:
    """An undo writes whatever the journal says, so that must not reach links or channels."""
    ids = Change.last_id - Change.first_id
    is_forged = Change.table_name.in_(_NEVER_UNDONE) | ~ids.between(0, _MOST_IDS)
    added_players = select(func.total(ids)).filter_by(table_name=Player.__tablename__, kind="added")
    if (
        connection.scalar(select(Change.entry_id).where(is_forged).limit(1)) is not None
        or connection.execute(added_players).scalar_one() > _MOST_IDS
    ):
        raise MalformedError("its record of changes was not written by ladder")


def _check_numbering(connection: Connection) -> None:
    """A new row must get a free id, and a merge must lead to a player who is still there."""
    counters = {"club": 1, **dict(connection.execute(select(Counter.name, Counter.last)).all())}
    models = (mapper.class_ for mapper in Numbered.registry.mappers)
    for table in (model.__table__ for model in models if issubclass(model, Numbered)):
        if (connection.scalar(select(func.max(table.c.id))) or 0) > counters.get(table.name, 0):
            raise MalformedError(f"the numbering of its {table.name} is broken")
    merged = select(Player.id).where(Player.merged_into_id.is_not(None))
    if connection.scalar(select(Player.id).where(Player.merged_into_id.in_(merged)).limit(1)):
        raise MalformedError("its merges lead nowhere")
