import os
import tempfile
from pathlib import Path

import pytest

from ladder import Club, StorageError
from tests.observing import every_report, faults, file, sql


def test_a_missing_club_is_not_created_and_db_is_offered_before_init():
    with pytest.raises(StorageError, match=r"--db.*ladder init") as refusal:
        Club("typo.db")
    assert str(Path("typo.db").resolve()) in str(refusal.value)
    assert not Path("typo.db").exists()


@pytest.mark.parametrize("name", ["a?b.db", "100%25.db", "#1 é.db", ":memory:"])
def test_any_file_name_is_just_that(name):
    Club.create(name).add_players("A")
    assert [path.name for path in Path().iterdir()] == [name]


def test_creating_refuses_a_club_that_exists(club, db):
    with pytest.raises(StorageError, match="already holds"):
        Club.create(db)
    assert len(club.players()) == 4


def test_a_locked_club_says_so(club, db):
    impatient = Club(db, wait=0.05)
    with club.database.writing(), pytest.raises(StorageError, match="is locked"):
        impatient.record("A", "B")
    assert club.matches() == []


def test_a_half_read_report_holds_no_lock():
    club = Club.create("club.db")
    club.import_results(file("winner,loser", *["A,B"] * 5000))
    club.predict("A", "B")  # It stops reading as soon as the two are linked.
    assert Club("club.db", wait=0.05).record("A", "B").match == 5001


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_club_can_be_read_but_says_why_it_cannot_be_written():
    # The test's own folder is closed to other users, and root ignores permissions.
    with tempfile.TemporaryDirectory() as folder:
        club = Club.create(Path(folder, "club.db"))
        club.record("A", "B", add=True)
        before = every_report(club)
        Path(folder, "club.db").chmod(0o444)
        Path(folder).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)
        try:
            assert every_report(club) == before
            with pytest.raises(StorageError, match="read-only"):
                club.record("A", "B")
        finally:
            os.seteuid(user)


def test_a_damaged_file_says_so():
    Club.demo("club.db")
    data = Path("club.db").read_bytes()
    Path("club.db").write_bytes(data[: len(data) // 2])
    with pytest.raises(StorageError, match="damaged"):
        Club("club.db").standings()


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
    ],
)
def test_no_message_prints_the_password(run, tmp_path, url):
    url = url.format(folder=tmp_path)  # A socket folder in which no server listens.
    run("init")
    for line in (
        ["standings", "--db", url],
        ["init", "--db", url],
        ["backup", url],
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
    with pytest.raises(StorageError, match="overwrites nothing"):
        club.backup("copy.db-journal")
    assert every_report(Club("copy.db", clock=club.clock)) == every_report(club)
    before = Path("copy.db").read_bytes()
    with pytest.raises(StorageError, match="overwrites nothing"):
        club.backup("copy.db")
    assert Path("copy.db").read_bytes() == before


def test_a_backup_that_fails_its_check_is_not_kept():
    club = Club.create("club.db")
    club.record("A", "B", add=True)
    sql(club, "DELETE FROM players WHERE id = 1")
    with pytest.raises(StorageError, match="failed its check"):
        club.backup("copy.db")
    assert [path.name for path in Path().iterdir()] == ["club.db"]


def test_a_club_moves_to_a_server_and_back(postgres):
    club = Club.demo("club.db")
    club.record("Twin", "Priya", add=True, score="11-9 11-7", note="100% 'quoted'")
    club.add_players("Later")
    club.merge_players("Twin", "Later")
    club.void_match(7)
    club.backup(postgres)
    on_server = Club(postgres)
    on_server.backup("back.db")
    for copy in (on_server, Club("back.db")):
        assert (every_report(copy), copy.audit()) == (every_report(club), club.audit())
        copy.undo()
        assert copy.record("Priya", "Noor").match == 365
        assert faults(copy) == []
    with pytest.raises(StorageError, match="overwrites nothing"):
        club.backup(postgres)
