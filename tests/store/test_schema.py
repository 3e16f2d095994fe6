import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import CheckConstraint, inspect, select

from ladder import Club, StorageError
from ladder.store import schema
from ladder.store.database import Database
from ladder.store.models import metadata
from tests.observing import faults, sql
from tests.refusals import refused
from tests.store.freeze import as_text, fill

pytestmark = pytest.mark.every_case_on_postgres


def test_the_revisions_build_what_the_models_describe(club):
    with club.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        # Alembic's comparison leaves out checks and primary keys.
        for table in metadata.sorted_tables:
            built = {
                check["name"]: check["sqltext"]
                for check in inspect(connection).get_check_constraints(table.name)
            }
            described = {
                each.name: str(each.sqltext)
                for each in table.constraints
                if isinstance(each, CheckConstraint)
            }
            assert built == described if club.database.path else built.keys() == described.keys()
            key = inspect(connection).get_pk_constraint(table.name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_the_list_of_revisions_is_true():
    scripts = ScriptDirectory.from_config(schema.alembic_config())
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == schema.REVISIONS


@pytest.mark.parametrize("revision", schema.REVISIONS)
def test_a_filled_database_of_each_revision_opens_whole(db, revision):
    tables = fill(db, revision)
    assert all(rows for _, *rows in tables.values())
    club = Club(db)
    tables.pop("imported_files", None)  # Format 0012 has no use for these names.
    if revision < "0021":
        tables.pop("checkpoints", None)  # They are derived, and that format makes them again.
    with club.database.reading() as connection:
        for name, (columns, *rows) in tables.items():
            table = metadata.tables[name]
            # An upgrade rewrites `form`, which `faults` checks. Format 0013 moves the other two.
            left_out = {"recorded", "request_key"} if name == "claims" else {"form"}
            for dropped in left_out.intersection(columns):
                at = columns.index(dropped)
                for row in (columns, *rows):
                    del row[at]
            if name == "counters" and "reporters" not in tables:
                rows = sorted(
                    [
                        *rows,
                        [
                            "reporters",
                            connection.exec_driver_sql("SELECT max(id) FROM reporters").scalar(),
                        ],
                    ]
                )
            query = select(*table.c[tuple(columns)]).order_by(*table.primary_key)
            if name == "changes" and "reporters" not in tables:  # Format 0013 adds these.
                query = query.where(table.c.table_name != "reporters")
            kept = connection.execute(query)
            assert json.loads(json.dumps([list(row) for row in kept], default=as_text)) == rows
    assert faults(club) == []
    assert "Undid" in club.acting_as(club.audit()[-1].actor).undo().summary
    assert faults(club) == []


def test_an_upgrade_puts_places_in_the_form(club):
    names = [f"Player {letter * 3}" for letter in "ABCDEFGHIJ"]
    club.record(*names, add=True)
    club.adjust_player(names[9], by=5)
    for _ in range(5):
        club.record(names[9], names[1])
    club.record("A", "B", names[9])
    assert {row.player: row.form for row in club.standings()}[names[9]] == "W W W W 3"
    scripts = ScriptDirectory.from_config(schema.alembic_config())
    with club.database.writing() as connection:
        for table in ("history", "standings"):  # The letters of format 0006.
            connection.exec_driver_sql(
                f"UPDATE {table} SET form = 'L' WHERE substr(form, length(form)) NOT IN ('W', 'L')"
            )
        connection.commit()
    assert faults(club)
    with club.database.writing() as connection:
        with Operations.context(MigrationContext.configure(connection)):
            scripts.get_revision("0007").module._put_places_in_form()
        connection.commit()
    assert faults(club) == []


def test_an_upgrade_first_makes_a_safety_copy(db):
    matches = len(fill(db, "0001")["matches"]) - 1
    club = Club(db)
    where = club.upgraded.removesuffix(".").rpartition(" ")[2]
    if club.database.path:
        with closing(sqlite3.connect(where)) as copy:
            assert copy.execute(
                "SELECT *, (SELECT count(*) FROM matches) FROM alembic_version"
            ).fetchall() == [("0001", matches)]
    else:
        assert sql(club, f"SELECT count(*) FROM {where}.matches") == [(matches,)]
    assert Club(db).upgraded is None


def test_a_newer_database_is_refused(club, db):
    sql(club, "UPDATE alembic_version SET version_num = '9999'")
    with refused("newer_format", kind=StorageError):
        Club(db)
    assert sql(club, "SELECT * FROM alembic_version") == [("9999",)]


@pytest.mark.parametrize("kind", ["text", "empty", "another program's"])
def test_a_file_that_is_no_ladder_is_refused_and_left_untouched(kind):
    path = Path("other.db")
    path.write_text("Dear diary, " * 100 if kind == "text" else "")
    if kind == "another program's":
        with closing(sqlite3.connect(path)) as other:
            other.executescript("CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
    before = path.read_bytes()
    with refused("not_a_club", kind=StorageError):
        Club(path)
    assert path.read_bytes() == before
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO player_names VALUES (99, 2, 'a', 'A')",
        "INSERT INTO participants VALUES (1, 2, 1, 1, 2, NULL)",
        "INSERT INTO participants VALUES (1, 2, 99, 1, 2, NULL)",
        "UPDATE participants SET place = 0",
        "UPDATE matches SET status = 'maybe'",
        "DELETE FROM players",
        "UPDATE audit SET actor = 'nobody'",
        "DELETE FROM changes",
    ],
)
def test_the_database_itself_refuses_what_must_never_be(club, statement):
    club.record("A", "B")
    with (
        refused("storage_failed", kind=StorageError) as refusal,
        club.database.writing() as connection,
    ):
        connection.exec_driver_sql(statement)
    assert re.search("(?i)constraint|never changed", str(refusal.value))  # The database's words.


@pytest.mark.parametrize(("win", "sport"), [(1, "chess"), (3, "other")])
def test_an_upgrade_knows_a_chess_league_by_what_is_left_of_its_preset(db, win, sport):
    fill(db, "0002")
    with Database(db).writing() as connection:
        for statement in (
            f"UPDATE leagues SET win_points = {win}, draw_points = 0.5",
            """UPDATE rule_changes SET changes = '{"k_above": [[2400.0, 10.0]]}' WHERE id = 3""",
        ):
            connection.exec_driver_sql(statement)
        connection.commit()
    assert [league.sport for league in Club(db).leagues()] == [sport, "other"]
