"""A plain undo never reaches past an action that cannot be undone."""

import pytest

from tests.observing import sql, summaries
from tests.refusals import refused

HOOK = "json://127.0.0.1:1/never-called"


def add_and_remove_a_channel(club):
    club.add_channel(HOOK)
    club.remove_channel(1)


def repair(club):
    sql(club, "UPDATE standings SET rating = 1")
    club.repair()


@pytest.mark.parametrize(
    ("act", "advice"),
    [
        (lambda club: club.issue_links("A"), ["`ladder player link NAME --revoke`"]),
        (lambda club: club.add_channel(HOOK), ["`ladder notify remove ID`"]),
        (add_and_remove_a_channel, ["`ladder notify add URL`"]),
        (lambda club: club.set_address("https://club.example"), []),
        (repair, []),
    ],
    ids=["link", "channel added", "channel removed", "address", "repair"],
)
def test_it_stops_and_gives_the_number_of_the_earlier_action(club, act, advice):
    entry = club.record("A", "B").receipt.entry
    act(club)
    with refused("cannot_undo", naming=[*advice, f"`ladder undo {entry}`", "Match 1: A beat B"]):
        club.undo()
    assert summaries(club) == ["A beat B"]
    club.undo(entry)
    assert summaries(club) == []


def test_someone_elses_link_does_not_stop_it(club):
    club.record("A", "B")
    club.acting_as("Secretary").issue_links("A")
    club.undo()
    assert summaries(club) == []


def test_it_takes_back_what_came_after_the_link_and_then_stops(club):
    club.issue_links("A")
    club.record("A", "B")
    club.undo()
    with refused("cannot_undo", naming="player link NAME --revoke"):
        club.undo()
