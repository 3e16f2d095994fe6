"""A calendar's address keeps working, and gives away no former name."""

import re

import pytest

OLD = "cy.lee@example.org"


@pytest.fixture
def feed(club, phone):
    """Reads the events at an address, as a stranger's calendar program would."""
    club.add_players(OLD)
    club.add_competition("Spring", "A", "B", OLD, kind="round-robin", every=7)
    stranger = phone()

    def feed(query):
        answer = stranger.get(f"/fixtures.ics?{query}")
        assert (answer.status_code, answer.mimetype) == (200, "text/calendar")
        return set(re.findall(r"UID:(\S+)", answer.text))

    return feed


def test_a_players_feed_outlasts_renames_and_a_merge(club, feed):
    before = feed(f"player={OLD}")
    club.rename_player(OLD, "Cy")
    club.rename_player("Cy", "Cyril")
    assert len(before) == 2
    assert feed(f"player={OLD}") == feed("player=cy") == before
    club.merge_players("Cyril", "C")
    assert feed(f"player={OLD}") == feed("player=Cyril") == before


def test_a_feed_outlasts_the_renaming_of_its_league(club, feed):
    club.set_league(name="Squash")
    before = feed("player=A&league=Squash")
    club.set_league(name="Rackets")
    assert len(before) == 2
    assert feed("player=A&league=Squash") == before


def test_a_feed_outlasts_the_undoing_of_a_rename(club, feed):
    club.rename_player("A", "Ann")
    club.set_competition("Spring", name="Summer")
    before = feed("player=Ann&name=Summer")
    club.undo()
    club.undo()
    assert len(before) == 2
    assert feed("player=Ann&name=Summer") == before


def test_a_competitions_feed_outlasts_renames_until_another_takes_the_name(club, feed):
    before = feed("name=Spring")
    club.set_competition("Spring", name="Summer")
    club.set_competition("Summer", name="Autumn")
    assert feed("name=Spring") == feed("name=summer") == before
    club.add_competition("Spring", "C", "D", kind="round-robin", every=7)
    assert len(feed("name=Spring") - before) == 1


@pytest.mark.parametrize(
    ("rest", "status"), [("", 200), ("&name=Spring", 200), ("&name=No", 404), ("&league=No", 404)]
)
def test_no_answer_holds_a_former_name(club, feed, phone, rest, status):
    club.rename_player(OLD, "Cy")
    answer = phone().get(f"/fixtures.ics?player={OLD}{rest}")
    assert answer.status_code == status
    assert "cy.lee" not in answer.text.replace("\r\n ", "") + str(answer.headers)


def test_what_was_taken_back_or_never_existed_is_not_found(club, feed, phone):
    club.set_competition("Spring", name="Summer")
    club.void_competition("Summer")
    club.add_players("Slip")
    club.undo()
    for query in ("name=Spring", "name=Summer", "player=Slip", "player=Nobody"):
        assert phone().get(f"/fixtures.ics?{query}").status_code == 404
