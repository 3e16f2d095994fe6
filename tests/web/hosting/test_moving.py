"""Restoring a backup that is uploaded, and so may have been written by anyone."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ladder import Club, HolderRow
from ladder.club.records.uploaded_backups import make_safe
from ladder.store.schema import REVISIONS
from ladder.web.hosting.club_server import ClubServer
from ladder.web.hosting.set_up import link_token
from ladder.web.server.settings import Settings
from tests.effort import IS_LONG
from tests.observing import every_report, faults, summaries
from tests.refusals import refused
from tests.store.freeze import fill
from tests.web.browsing import Browser

HERE = "http://localhost"


@pytest.fixture
def elsewhere():
    """A club on another host, with all that must not come along."""
    club = Club.create("elsewhere.db", name="Elm", timezone="UTC")
    club.add_players("Eve", "Boss", email="family@example.org")
    club.record("Eve", "Boss")
    club.add_channel("json://127.0.0.1:9/secret")
    club.set_mail_sender("mailto://127.0.0.1:9?from=club@example.org")
    club.token = (
        club.issue_links("Eve", organiser=True, address="https://old.example").rows[0].token
    )
    return club


def changed(*statements):
    with closing(sqlite3.connect("elsewhere.db")) as connection:
        connection.executescript(";".join(statements))
    return Path("elsewhere.db").read_bytes()


def organiser(club, name="Boss"):
    browser = Browser(ClubServer(Settings(club.database.target, address=HERE)))
    issued = club.issue_links(name, organiser=True) if name == "Boss" else club.add_organiser(name)
    browser.open_link(issued.rows[0].link)
    return browser


def send(browser, content):
    return browser.send_file(browser.open("/organise/restore"), "See what it holds", content)


@pytest.mark.parametrize(("name", "plays"), [("Boss", True), ("Sec", False)])
def test_it_keeps_the_address_and_the_uploaders_role_and_brings_no_way_in(
    db, elsewhere, name, plays
):
    club = Club.create(db, name="Oak")
    club.add_players("Boss")
    page = send(organiser(club, name), changed())
    assert ("Elm, as it was on" in page.text, "replaces Oak" in page.text) == (True, True)
    assert club.about().name == "Oak"

    pages = [page.press("Replace the club") for _ in range(2)]

    assert ["Restored the club" in page.text for page in pages] == [True, True]
    assert (summaries(club), club.about().address, club.channels()) == (["Eve beat Boss"], HERE, [])
    assert (club.link_holders(), club.visitor(elsewhere.token)) == (
        [HolderRow(name, True, plays)],
        None,
    )
    assert [row.actor for row in club.audit() if row.action == "restore"] == [f"{name} (web)"]
    assert faults(club) == []


@pytest.mark.parametrize("address", [HERE, None])
def test_a_club_is_set_up_from_a_backup(db, elsewhere, address):
    browser = Browser(ClubServer(Settings(db, address=address)))
    page = browser.open_link(f"/set-up#{link_token(db)}")
    assert "not a backup" in browser.send_file(page, "See what it holds", b"Date,Winner\n").text
    page = browser.send_file(page, "See what it holds", changed())
    assert page.press("Restore this club", organiser=" ").status == 400
    page = page.press("Restore this club", organiser="eve", members_only="yes")
    club = Club(db)
    assert ("Signed in as Eve, organiser" in page.text, club.about().readers) == (True, "members")
    assert (summaries(club), club.about().address, club.channels()) == (
        ["Eve beat Boss"],
        address,
        [],
    )


def test_a_result_that_comes_in_meanwhile_is_not_replaced_unseen(club, elsewhere):
    page = send(organiser(club), changed())
    club.record("A", "B")
    page = page.press("Replace the club")
    assert ("has changed since you looked" in page.text, summaries(club)) == (True, ["A beat B"])


def test_a_backup_without_the_league_that_the_server_opens_is_refused(club, elsewhere):
    club.add_league("Singles")
    browser = Browser(ClubServer(Settings("ladder.db", league="singles")))
    browser.open_link(club.add_organiser("Sec").rows[0].link)
    assert "which the backup lacks" in send(browser, changed()).text


@pytest.mark.parametrize("revision", REVISIONS if IS_LONG else ["0002", "0011", REVISIONS[-1]])
def test_a_backup_of_each_format_comes_through_whole(revision, clock):
    fill("old.db", revision)
    make_safe(Path("old.db").absolute(), Path("safe.db").absolute(), 2**24)
    old, safe = (Club(name, clock=clock) for name in ("old.db", "safe.db"))
    assert (safe.upgraded, every_report(safe)[1:]) == (None, every_report(old)[1:])
    assert safe.audit() == old.audit()


def test_its_own_triggers_views_and_tables_are_left_behind(club, elsewhere):
    plant = "INSERT INTO links (token_hash, organiser, organiser_name) VALUES ('x', 1, 'Planted')"
    content = changed(
        f"CREATE TRIGGER planted AFTER INSERT ON audit BEGIN {plant}; END",
        "CREATE VIEW planted_view AS SELECT 1",
        "CREATE TABLE planted_table (x)",
        "DROP TABLE channels",
    )
    send(organiser(club), content).press("Replace the club")
    assert summaries(club) == ["Eve beat Boss"]
    assert b"lanted" not in Path("ladder.db").read_bytes()


A_CHANNEL = json.dumps([["id", "url", "service", "organiser"], [9, "json://10.0.0.1", "JSON", 0]])
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS last FROM n"
MALFORMED = {
    "a view for a table": ["DROP TABLE counters", f"CREATE VIEW counters AS {ENDLESS}"],
    "a computed column": [
        "DROP TABLE counters",
        "CREATE TABLE counters (name, last AS (length(zeroblob(1e9))))",
    ],
    "a missing column": ["ALTER TABLE players RENAME venue TO place"],
    "text for a number": ["UPDATE matches SET moment = 'soon'"],
    "a missing player": ["DELETE FROM participants WHERE player_id = 1"],
    "a counter that is behind": ["UPDATE counters SET last = 0 WHERE name = 'matches'"],
    "a counter at its end": ["UPDATE counters SET last = 9223372036854775807"],
    "a player merged into themselves": ["UPDATE players SET merged_into_id = id WHERE id = 2"],
    "no time": ["INSERT INTO audit (id, at, actor, action, summary) VALUES (0, 'now', '', '', '')"],
    "no club": ["DELETE FROM club"],
    "an unknown time zone": ["UPDATE leagues SET timezone = '../../etc/passwd'"],
    "a newer format": ["UPDATE alembic_version SET version_num = '9999'"],
    "an undo that adds a channel": [
        "INSERT INTO changes (entry_id, number, table_name, first_id, last_id, kind, rows_before) "
        f"VALUES (2, 99, 'channels', 9, 9, 'removed', '{A_CHANNEL}')"
    ],
    "an undo that adds a bot": [
        "INSERT INTO changes (entry_id, number, table_name, first_id, last_id, kind, rows_before) "
        "VALUES (2, 99, 'bots', 9, 9, 'removed', '[[]]')"
    ],
    "endless players": [
        "INSERT INTO changes (entry_id, number, table_name, first_id, last_id, kind) "
        "VALUES (2, 99, 'players', 1, 1e15, 'added')"
    ],
}


@pytest.mark.parametrize("fault", [*MALFORMED, "cut short", "empty"])
def test_a_malformed_one_is_refused_and_nothing_of_it_is_kept(club, elsewhere, fault):
    content = changed(*MALFORMED.get(fault, ()))
    content = {"cut short": content[: len(content) // 2], "empty": b""}.get(fault, content)
    page = send(organiser(club), content)
    assert (page.status, "not a backup that can be restored" in page.text) == (400, True)
    assert (club.about().name, list(Path("ladder.db.work/recent").iterdir())) == ("Ladder", [])


def test_one_that_would_swell_past_the_limit_is_refused(elsewhere):
    changed(
        "DROP TABLE counters",
        "CREATE TABLE counters (last)",
        f"INSERT INTO counters {ENDLESS} LIMIT 1",
        f"ALTER TABLE counters ADD name DEFAULT '{'x' * 2**20}'",
    )
    with refused("over_limit", naming="limit of 1 MB"):
        make_safe(Path("elsewhere.db").absolute(), Path("safe.db").absolute(), 2**20)
