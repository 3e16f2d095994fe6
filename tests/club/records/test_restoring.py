import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ladder import Club, StorageError
from ladder.club.records.backups import restore
from ladder.store.schema import REVISIONS
from ladder.web.app import create_app
from tests.observing import every_report, faults, sql
from tests.refusals import refused
from tests.store.freeze import fill

# The released formats, and the latest old one. `test_schema.py` upgrades every revision.
OLDER = ["0002", "0011", REVISIONS[-2]]


def link(club, name, **options):
    return club.issue_links(name, **options).rows[0].token


def signs_in(club, token):
    visitor = club.visitor(token)
    return visitor and visitor.name


def kept_aside(db, receipt):
    schema, name = re.search(r"kept as (the schema )?(.*)\.$", receipt.notices[0]).groups()
    return f"{db}?options=-csearch_path%3D{name}" if schema else name


def files():
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


def test_a_restore_brings_the_backup_back_and_goes_on_record_for_good(club, db):
    club.record("A", "B")
    club.backup("copy.db")
    then, entries, copy = every_report(club), club.audit(), Path("copy.db").read_bytes()
    club.record("C", "D")
    receipt = restore("copy.db", db=db, reason="a bad import")
    *earlier, entry = club.audit()
    assert (every_report(club), earlier, faults(club)) == (then, entries, [])
    assert (entry.id, entry.action, entry.reason) == (receipt.entry, "restore", "a bad import")
    assert "2 matches" in entry.before
    assert "1 match," in entry.after
    assert Path("copy.db").read_bytes() == copy
    with refused("cannot_undo"):
        club.undo(entry.id)


def test_restoring_what_was_kept_aside_goes_back(club, db):
    club.backup("copy.db")
    club.record("A", "B")
    token = link(club, "A")
    before = every_report(club)
    restore(kept_aside(db, restore("copy.db", db=db)), db=db)
    assert (every_report(club), faults(club), signs_in(club, token)) == (before, [], "A")


def test_no_number_is_used_again_after_a_restore(club, db):
    club.backup("copy.db")
    lost = club.record("A", "B")
    assert restore("copy.db", db=db).entry == lost.receipt.entry + 1
    assert club.record("C", "D").match == lost.match + 1


def test_a_dry_run_says_who_would_be_signed_out_and_writes_nothing(run, club, db):
    club.backup("copy.db")
    club.add_players("New")
    token = link(club, "New")
    before = every_report(club), club.audit(), files()
    said = run(["restore", "copy.db", "--db", db, "--dry-run"]).stderr
    assert re.search("(?s)would be kept aside.*Signed out New.*dry run", said)
    assert (every_report(club), club.audit(), files()) == before
    assert signs_in(club, token) == "New"


def test_a_misspelt_dry_run_restores_nothing(club, db):
    club.backup("copy.db")
    club.record("A", "B")
    with pytest.raises(TypeError):
        restore("copy.db", db=db, dryrun=True)
    assert len(club.matches()) == 1


def test_revoked_links_stay_revoked_and_the_present_ones_and_the_address_stay(club, db):
    old = [link(club, name, organiser=True, address="http://old.example") for name in "AB"]
    club.backup("copy.db")
    club.revoke_links("A")
    demoted, promoted = link(club, "B", organiser=False), link(club, "C", organiser=True)
    club.set_address("https://new.example")
    restore("copy.db", db=db)
    assert [club.visitor(token) for token in old] == [None, None]
    assert [club.visitor(each)[1:3] for each in (demoted, promoted)] == [("B", False), ("C", True)]
    assert club.about().address == "https://new.example"


def test_a_link_follows_its_player_through_a_rename_or_a_merge(club, db):
    club.backup("copy.db")
    club.rename_player("A", "Ann")
    club.merge_players("B", "C")
    club.rename_player("C", "B")
    tokens = link(club, "Ann"), link(club, "B")
    restore("copy.db", db=db)
    assert [signs_in(club, token) for token in tokens] == ["A", "C"]


def test_a_link_signs_in_nobody_who_is_retired_or_merged_in_the_backup(club, db):
    entries = club.retire_player("A").entry, club.merge_players("B", "C").entry
    club.backup("copy.db")
    for entry in entries:
        club.undo(entry)
    tokens = [link(club, name) for name in "ABC"]
    receipt = restore("copy.db", db=db)
    assert [signs_in(club, token) for token in tokens] == [None, None, "C"]
    assert "Signed out A and B" in receipt.notices[-1]


@pytest.mark.parametrize("there", [["Sam"], ["Kim"], ["Kim", "Sam"]])
def test_a_link_never_passes_to_someone_else_with_the_same_id_or_name(club, db, there):
    club.backup("copy.db")
    Club("copy.db").add_players(*there)
    club.add_players("Sam")
    token = link(club, "Sam", organiser=True)
    restore("copy.db", db=db)
    assert club.visitor(token) is None


def test_a_running_server_goes_on_with_the_restored_club(club, db):
    club.backup("copy.db")
    club.record("A", "B")
    client = create_app(club).test_client()
    assert client.get("/matches/1").status_code == 200
    restore("copy.db", db=db)
    assert [client.get(path).status_code for path in ("/", "/matches/1")] == [200, 404]


def test_a_restore_waits_for_a_writer_and_gives_up_with_nothing_changed(club, db):
    club.backup("copy.db")
    club.record("A", "B")
    with club.database.writing(), refused("locked", kind=StorageError):
        restore("copy.db", db=db, wait=0.05)
    with club._session.reading(), refused("locked", kind=StorageError):
        restore("copy.db", db=db, wait=0.05)
    assert (len(club.matches()), list(Path().glob("*.bak"))) == (1, [])


def test_where_there_is_no_club_everyone_is_signed_out(db):
    copy = Club.demo("copy.db")
    token = link(copy, "Priya", address="https://club.example")
    receipt = restore("copy.db", db=db, address="https://club.example")
    assert receipt.notices[0].startswith("Everyone is signed out")
    assert (Club(db).visitor(token), every_report(Club(db))) == (None, every_report(copy))


@pytest.mark.parametrize(("answer", "address"), [("none", None), ("https://new.example",) * 2])
def test_a_new_place_takes_the_backups_address_only_if_told_to(run, answer, address):
    Club.create("copy.db").set_address("https://old.example")
    assert "--address https://old.example" in run("restore copy.db", exit_code=1).stderr
    assert not Path("ladder.db").exists()
    run(f"restore copy.db --address {answer}")
    assert Club().about().address == address


def test_a_club_that_has_lost_a_table_is_replaced(club, db):
    token = link(club, "A")
    club.backup("copy.db")
    sql(club, "DROP TABLE claims")
    restore("copy.db", db=db)
    assert (club.visitor(token), faults(club)) == (None, [])


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "no header": lambda data: bytes(100) + data[100:],
    "a bad page": lambda data: data[:-4096] + b"\xff" * 4096,
    "a garbled schema": lambda data: data.replace(b"TABLE matches", b"TABL\xff matches"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_club_is_kept_aside_and_everyone_is_signed_out(damage):
    club, path = Club.demo("club.db"), Path("club.db")
    token = link(club, "Priya", organiser=True)
    club.backup("copy.db")
    damaged = DAMAGE[damage](path.read_bytes())
    path.write_bytes(damaged)
    path.chmod(0o600)
    aside = Path(kept_aside("club.db", restore("copy.db", db="club.db")))
    assert (club.visitor(token), faults(club)) == (None, [])
    assert aside.read_bytes()[100:] == damaged[100:]
    assert {each.stat().st_mode & 0o777 for each in (path, aside)} == {0o600}


@pytest.mark.parametrize("club_is_there", [True, False])
def test_the_journal_of_an_unreadable_club_goes_aside_with_it(club_is_there):
    Club.demo("copy.db")
    if club_is_there:
        Path("club.db").write_bytes(b"garbled" * 1000)
    Path("club.db-journal").write_text("its journal")
    aside = kept_aside("club.db", restore("copy.db", db="club.db")).removesuffix("-journal")
    assert not Path("club.db-journal").exists()
    assert Path(f"{aside}-journal").read_text() == "its journal"
    assert (Path(aside).exists(), faults(Club("club.db"))) == (club_is_there, [])


@pytest.mark.parametrize("revision", OLDER)
def test_an_older_backup_is_restored_and_stays_as_it_was(db, revision):
    matches = len(fill(db, revision)["matches"]) - 1
    before = files()
    restore(db, db="restored.db", address="none")
    club = Club("restored.db")
    stored = club.as_it_stands().size().matches  # A card whose time is up would add its rubbers.
    assert (club.upgraded, stored, faults(club)) == (None, matches, [])
    assert files() == before | {"restored.db": files()["restored.db"]}
    assert Club(db).upgraded


@pytest.mark.parametrize("revision", OLDER)
@pytest.mark.every_case_on_postgres
def test_an_older_club_is_replaced(db, revision):
    fill(db, revision)
    copy = Club.demo("copy.db")
    restore("copy.db", db=db)
    assert (Club(db).upgraded, every_report(Club(db))[1:]) == (None, every_report(copy)[1:])


def test_wrong_ratings_in_a_backup_are_rebuilt(club, db):
    club.record("A", "B")
    club.backup("copy.db")
    sql(Club("copy.db"), "UPDATE standings SET rating = 0")
    assert "rebuilt" in " ".join(restore("copy.db", db=db).notices)
    assert faults(club) == []


def spoil(path, how):
    if how in DAMAGE:
        path.write_bytes(DAMAGE[how](path.read_bytes()))
    elif how == "missing":
        path.unlink()
    elif how in ("", "winner,loser"):
        path.write_text(how)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(how)


@pytest.mark.parametrize(
    ("how", "code", "named"),
    [
        ("missing", "no_club", ["backup at"]),
        ("", "not_a_club", []),
        ("winner,loser", "not_a_club", []),
        ("DROP TABLE club", "not_a_club", []),
        ("cut short", "damaged", ["earlier backup"]),
        ("a bad page", "damaged", ["earlier backup"]),
        ("a garbled schema", "damaged", ["earlier backup"]),
        ("DROP TABLE claims", "damaged", ["table claims"]),
        ("DELETE FROM players WHERE id = 1", "damaged", ["players"]),
        ("DELETE FROM participants WHERE slot = 1", "damaged", ["match 1"]),
        ("UPDATE alembic_version SET version_num = '9999'", "newer_format", []),
    ],
)
def test_a_backup_that_is_of_no_use_is_refused_with_nothing_changed(club, db, how, code, named):
    club.record("A", "B")
    club.backup("copy.db")
    spoil(Path("copy.db"), how)
    before = every_report(club), club.audit(), files()
    with refused(code, kind=StorageError, naming=["copy.db", *named]):
        restore("copy.db", db=db)
    assert (every_report(club), club.audit(), files()) == before


def test_the_club_itself_is_refused_under_any_name():
    Club.create("club.db")
    Path("link.db").symlink_to("club.db")
    Path("twin.db").hardlink_to("club.db")
    for name in ("./club.db", "link.db", "twin.db"):
        with refused("bad_location", kind=StorageError):
            restore(name, db="club.db")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer_format"),
        ("ALTER TABLE club RENAME TO invoices", "not_a_club"),
    ],
)
def test_a_newer_club_or_another_programs_database_is_not_replaced(club, db, change, code):
    club.backup("copy.db")
    club.record("A", "B")
    sql(club, change)
    before = files()
    with refused(code, kind=StorageError):
        restore("copy.db", db=db)
    assert (files(), sql(club, "SELECT count(*) FROM matches")) == (before, [(1,)])


def test_a_plain_undo_after_a_restore_takes_nothing_of_the_backup_back(club, db):
    club.record("A", "B")
    club.backup("copy.db")
    Club.restore("copy.db", db=db)
    with refused("cannot_undo", naming="copy.db"):
        club.undo()
    assert len(club.matches()) == 1
