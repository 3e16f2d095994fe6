import io
import os
import re
import sqlite3
import tempfile
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.parse import quote

import pytest
from sqlalchemy import Engine, event

from ladder import Club, StorageError
from ladder.store.bulk import deferred_indexes
from ladder.store.location import file_uri
from ladder.store.models import History
from ladder.store.transfer import _check_and_count
from tests.observing import every_report, faults, file, sql, summaries
from tests.refusals import refused

pytestmark = pytest.mark.every_case_on_postgres


def test_a_missing_club_is_not_created_and_db_is_offered_before_init():
    with refused("no_club", kind=StorageError, naming=str(Path("typo.db").resolve())) as refusal:
        Club("typo.db")
    assert re.search("--db.*ladder init", str(refusal.value))
    assert not Path("typo.db").exists()


@pytest.mark.parametrize("name", ["a?b.db", "100%25.db", "#1 é.db", "./:memory:"])
def test_any_file_name_is_just_that(name):
    Club.create(name).add_players("A")
    assert [path.name for path in Path().iterdir()] == [Path(name).name]


def test_creating_refuses_a_club_that_exists(club, db):
    with refused("club_exists", kind=StorageError):
        Club.create(db)
    assert len(club.players()) == 4


def test_a_locked_club_says_so(club, db):
    impatient = Club(db, wait=0.05)
    with club.database.writing(), refused("locked", kind=StorageError):
        impatient.record("A", "B")
    assert club.matches() == []


def test_a_half_read_report_holds_no_lock():
    club = Club.create("club.db")
    club.import_results(file("winner,loser", *["A,B"] * 5000))
    club.predict("A", "B")  # It stops reading as soon as the two are linked.
    assert Club("club.db", wait=0.05).record("A", "B", another=True).match == 5001


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_club_can_be_read_but_says_why_it_cannot_be_written():
    # The test's own folder is closed to other users, and root ignores permissions.
    with tempfile.TemporaryDirectory() as folder:
        club = Club.create(Path(folder, "club.db"))
        club.record("A", "B", add=True)
        before, sheet = every_report(club), "date,winner,loser\n2026-03-01,B,A"
        dry_run = club.import_results(io.StringIO(sheet), dry_run=True)
        Path(folder, "club.db").chmod(0o444)
        Path(folder).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)
        try:
            assert every_report(club) == before
            with refused("read_only", kind=StorageError):
                club.record("A", "B")
            assert club.import_results(io.StringIO(sheet), dry_run=True) == dry_run
        finally:
            os.seteuid(user)


def test_a_read_only_server_refuses_the_dry_run_of_a_stream_for_that_reason(postgres):
    club = Club.create(postgres)
    name = postgres.rpartition("/")[2]
    with club.database.outside_a_transaction() as connection:
        connection.exec_driver_sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with refused("read_only", kind=StorageError):
        club.import_results(io.StringIO("winner,loser\nA,B"), dry_run=True)
    with refused("read_only", kind=StorageError):
        club.import_players(io.StringIO("name\nA"), dry_run=True)


def test_a_damaged_file_says_so():
    Club.demo("club.db")
    data = Path("club.db").read_bytes()
    Path("club.db").write_bytes(data[: len(data) // 2])
    with refused("damaged", kind=StorageError, naming="`ladder restore BACKUP`"):
        Club("club.db").standings()


@pytest.mark.parametrize("text", [b"CREATE TABLE matches", b"Lantern Street"])
def test_garbled_text_is_damage_too(text):
    Club.demo("club.db")
    Path("club.db").write_bytes(
        Path("club.db").read_bytes().replace(text, text[:8].ljust(len(text), b"\xff"))
    )
    with refused("damaged", kind=StorageError):
        Club("club.db").about()


def test_a_statement_that_sqlite_refuses_is_not_called_damage():
    club = Club.create("club.db")
    with refused(
        "storage_failed", kind=StorageError, naming=["no such function", "ladder verify"]
    ) as refusal:
        sql(club, "SELECT from_a_later_version()")
    assert not re.search("(?i)damaged|restore", str(refusal.value))


@pytest.mark.parametrize(
    "loss", ["DROP TABLE claims", "ALTER TABLE matches RENAME COLUMN note TO other"]
)
def test_verify_finds_a_lost_table_or_column(club, loss):
    sql(club, loss)
    assert re.search(r"(claims|matches\.note) is missing.*ladder restore", faults(club)[0])


def test_too_old_a_sqlite_is_refused_before_anything_is_written(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with refused("not_installed", kind=StorageError):
        Club.create("club.db")
    assert list(Path().iterdir()) == []
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 32, 0))
    Club.create("club.db")


def test_a_large_club_stays_within_the_oldest_sqlites_limit_on_values():
    def limit(connection, _):
        connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 32_766)

    event.listen(Engine, "connect", limit)
    try:
        club = Club.create("club.db")
        club.import_results(file("winner,loser", *(f"W{n},L{n}" for n in range(16_500))))
        assert len(club.standings()) == 33_000
        club.undo()
    finally:
        event.remove(Engine, "connect", limit)


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\my club.db"), "file:////server/share/my%20club.db"),
        (PureWindowsPath(r"C:\clubs\#1.db"), "file:///C:/clubs/%231.db"),
        (PurePosixPath("/clubs/a?b.db"), "file:///clubs/a%3Fb.db"),
    ],
)
def test_a_path_reaches_sqlite_with_no_host(path, uri):
    assert file_uri(path) == uri


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:s3cret@/club?host={folder}",
        "postgres://me@/club?host={folder}&password=s3cret",
        "postgresql://me:pa@s3cret@/club?host={folder}",
        "postgresql:/me:s3cret@/club",
        "postgresql://me:s3cret@:port/club",
        "postgresql://me:s3cret" + "x" * 60 + "@/club?host={folder}",
        "mysql://me:s3cret@/club",
        "postgresql://me:12/s3cret@/club?host={folder}",
        "postgresql://me:s3cret%zz@/club?host={folder}",
        "postgresql://me:s3cret@/club?host={folder}&no_such_option=1",
        "postgresql://?host={folder}&password=s3cret@s3cret",
        "postgresql:///club?host={folder}&password=pa@s3cret",
        "postgresql://me:s3cret@{escaped}:1,{escaped}:2/club",
    ],
)
def test_no_message_prints_the_password(run, tmp_path, url):
    # A socket folder in which no server listens.
    url = url.format(folder=tmp_path, escaped=quote(str(tmp_path), safe=""))
    run("init")
    for line in (
        ["standings", "--db", url],
        ["init", "--db", url],
        ["backup", url],
        ["restore", url],
        ["restore", "ladder.db", "--db", url],
        ["verify", url],
        ["player", "show", url],
        ["import", url],
    ):
        result = run(line, exit_code=None)
        assert result.exit_code
        assert "s3cret" not in result.output


def test_a_backup_is_the_same_club_and_overwrites_nothing(club):
    club.record("A", "B")
    Path("copy.db.partial").write_text("someone's")
    club.backup("copy.db")
    assert Path("copy.db.partial").read_text() == "someone's"
    with refused("file_exists", kind=StorageError):
        club.backup("copy.db-journal")
    assert every_report(Club("copy.db", clock=club.clock)) == every_report(club)
    before = Path("copy.db").read_bytes()
    with refused("file_exists", kind=StorageError):
        club.backup("copy.db")
    assert Path("copy.db").read_bytes() == before


def test_a_backup_does_not_overwrite_a_file_that_appears_while_it_is_made(club, monkeypatch):
    def meanwhile(copy):
        Path("copy.db").write_text("someone's")
        return _check_and_count(copy)

    monkeypatch.setattr("ladder.store.transfer._check_and_count", meanwhile)
    with refused("file_exists", kind=StorageError):
        club.backup("copy.db")
    assert Path("copy.db").read_text() == "someone's"


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_backup_goes_neither_beside_a_stray_journal_nor_into_a_missing_folder(club, dry_run):
    Path("copy.db-journal").write_text("another club's")
    with refused("file_exists", kind=StorageError):
        club.backup("copy.db", dry_run=dry_run)
    with refused("cannot_write", kind=StorageError):
        club.backup("missing/copy.db", dry_run=dry_run)


def test_a_backup_keeps_links_for_whoever_takes_the_club_over(club):
    token = club.issue_links("A").rows[0].token
    club.backup("copy.db")
    assert Club("copy.db").visitor(token).name == "A"


@pytest.mark.parametrize("loss", ["players WHERE id = 1", "participants WHERE slot = 1"])
def test_a_backup_that_fails_its_check_is_not_kept(loss):
    club = Club.create("club.db")
    club.record("A", "B", add=True)
    sql(club, f"DELETE FROM {loss}")
    with refused("damaged", kind=StorageError, naming="ladder verify"):
        club.backup("copy.db")
    assert [path.name for path in Path().iterdir()] == ["club.db"]


def test_a_club_moves_to_a_server_and_back(postgres):
    club = Club.demo("club.db")
    last = club.record("Twin", "Priya", add=True, score="11-9 11-7", note="100% 'quoted'").match
    club.add_players("Later")
    club.merge_players("Twin", "Later")
    club.void_match(7)
    club.backup(postgres)
    on_server = Club(postgres)
    on_server.backup("back.db")
    for copy in (on_server, Club("back.db")):
        assert (every_report(copy), copy.audit()) == (every_report(club), club.audit())
        copy.undo()
        assert copy.record("Priya", "Noor").match == last + 1
        assert faults(copy) == []
    with refused("file_exists", kind=StorageError):
        club.backup(postgres)


def test_reports_that_share_a_connection_hold_no_lock_and_see_what_others_write(club, db):
    club = Club(db, clock=club.clock)  # The fixture keeps its own connection open throughout.
    with club.database.kept_open():
        with club.database.reading() as first:
            pass
        Club(db, wait=0).record("A", "B")
        assert len(club.matches()) == 1
        with club.database.reading() as again, club.database.reading() as within:
            assert again is first is not within
    assert first.closed
    assert within.closed


def test_actions_share_that_connection_too_and_leave_it_as_it_was(club, db, monkeypatch):
    with club.database.reading() as first:
        pass
    club.record("A", "B")
    club.record("C", "D", dry_run=True)
    Club(db, wait=0).record("B", "C")
    monkeypatch.setattr("ladder.store.previews.monotonic", lambda: float("inf"))
    assert summaries(club) == ["A beat B", "B beat C"]
    assert not first.closed


def test_another_writer_or_a_failure_closes_the_connection_that_was_kept(club):
    with club.database.kept_open():
        with club.database.reading() as first:
            pass
        with club.database.writing():
            assert first.closed
        with pytest.raises(StorageError), club.database.reading() as second:
            second.exec_driver_sql("SELECT * FROM nowhere")
        assert second.closed


def test_readers_are_let_in_while_an_index_is_built_anew(tmp_path):
    database = Club.create(tmp_path / "club.db").database
    with database.writing() as connection:
        connection.exec_driver_sql("CREATE TABLE padding AS SELECT zeroblob(20000000)")
        with deferred_indexes(connection, History, 10**6, 10**6):
            pass
        assert Club(database.path, wait=0).standings() == []
