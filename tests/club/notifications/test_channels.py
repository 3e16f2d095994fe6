"""A URL stays secret, and a channel goes when its owner does."""

import sys
from pathlib import Path

import pytest

from ladder import Club, NotAllowedError
from ladder.store.models import metadata
from ladder.web.publishing import publish
from tests.observing import signed_in, sql
from tests.refusals import refused

URL = "json://me:s3cret@127.0.0.1:9/s3cret"


def recipients(club):
    return [row.recipient for row in club.channels()]


def test_a_url_is_in_one_table_and_on_no_page(club):
    club.add_channel(URL, player="C")
    club.record("C", "D")
    tables = [
        name for name in metadata.tables if "s3cret" in str(sql(club, f"SELECT * FROM {name}"))
    ]
    assert tables == ["channels"]
    assert "s3cret" not in str(club.channels())
    publish(club, "site")
    assert not any(b"s3cret" in path.read_bytes() for path in Path("site").rglob("*.*"))


@pytest.mark.parametrize(
    "line",
    [
        "add nothing://s3cret",
        "add s3cret",
        f"add '{URL} {URL}'",
        f"add {URL}?template=s3cret.json",
        f"add {URL} {URL} {URL}",
        f"add {URL} --player {URL}",
        f"add {URL} --reason {URL}",
        f"add {URL} --format {URL}",
        f"add --url={URL}",
        f"remove {URL}",
        f"test {URL}",
        "list hooks.example/s3cret",
        URL,
    ],
)
def test_no_refusal_repeats_a_url(run, line):
    run("init")
    result = run(f"notify {line}", exit_code=None)
    assert result.exit_code in (1, 2)
    assert "s3cret" not in result.output


def test_the_commands_add_test_send_and_remove(run, hook):
    run("init")
    assert "channel 1: JSON for the club" in run("notify add -", stdin=hook.url("club")).stdout
    run("notify test 1")
    assert hook.posts == [("club", "This is a test. Messages for the club will arrive here.")]
    run("record A B --add")
    hook.status = 500
    run("notify send", exit_code=1)
    assert "500" in run("notify list").stdout
    hook.status = 200
    assert run.rows("notify send --again")[0]["sent"] == 1
    run("notify remove 1")
    assert b"rto=60" not in Path("ladder.db").read_bytes()


def test_channels_are_only_for_the_organiser(club):
    theirs = signed_in(club, "A")
    for attempt in (
        lambda: theirs.add_channel(URL, player="A"),
        lambda: theirs.remove_channel(1),
        theirs.channels,
        theirs.try_channels,
        theirs.send_messages,
    ):
        with refused("organiser_only", kind=NotAllowedError):
            attempt()


def test_without_apprise_actions_go_on_and_messages_wait(club, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    club.record("C", "D")
    for attempt in (lambda: club.add_channel(URL), club.send_messages):
        with refused("not_installed"):
            attempt()
    assert club.channels()[0].waiting == 1


def test_a_channel_goes_with_its_player(club):
    added = club.add_players("E")
    club.add_channel(URL, player="E")
    club.undo(added.entry)
    assert recipients(club) == ["the club", "A", "B"]
    assert "Messages no longer go to the channel that A had." in club.retire_player("A").notices
    club.merge_players("B", "C")
    club.undo()
    assert recipients(club) == ["the club"]


def test_a_restore_revives_no_url_and_resends_nothing(club, db, clock, hook, heard):
    club.record("C", "D")
    club.issue_challenge("B", "A")
    club.backup("copy.db")
    clock.advance(days=4)
    assert len(heard()["A"]) == 2
    club.remove_channel(3)
    club.record("D", "C")
    Club.restore("copy.db", db=db, clock=clock)
    assert (recipients(club), heard()) == (["the club", "A"], {})
    club.cancel_challenge(1)
    assert list(heard()) == ["A"]
    Club.restore("copy.db", db="elsewhere.db", clock=clock)
    assert recipients(Club("elsewhere.db")) == []
