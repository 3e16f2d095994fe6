"""Starting everyone afresh."""

import pytest

from ladder.web.app import create_app
from tests.observing import faults, ratings
from tests.web.conftest import Phone
from tests.web.forms import open_page


@pytest.fixture(autouse=True)
def _played(club):
    club.record("A", "B", on="2026-06-01")


@pytest.mark.parametrize("on", [[], ["--on", "today"]], ids=["now", "today"])
def test_a_reset_holds_for_that_season_alone(run, club, db, on, clock, monkeypatch):
    monkeypatch.setattr("ladder.club.api.real_clock", clock)
    printed = run(["season", "start", "Summer", "--reset", *on, "--db", db]).output
    assert "Ratings were reset to 1500." in printed
    assert set(ratings(club).values()) == {1500}
    club.record("A", "B")
    club.start_season("Autumn")
    assert (ratings(club)["A"], faults(club)) == (1516, [])
    assert "reset at the start of Summer." in run(["season", "list", "--db", db]).stderr


def test_a_reset_gives_a_newcomers_deviation(club):
    club.apply_replay(system="glicko2", regress=0.25, regress_to=1000)
    club.start_season("Summer", reset=True)
    assert {(row.rating, row.deviation) for row in club.standings()} == {(1500, 350)}


def test_it_names_those_who_keep_a_rating_that_they_were_given(club):
    club.edit_player("C", rating=1800)
    (notice,) = club.start_season("Summer", reset=True).notices
    assert "keep the ratings that they were given: C." in notice


def test_it_can_be_added_afterwards_and_taken_off(club):
    assert "`ladder season edit Summer --reset`" in club.start_season("Summer").summary
    club.edit_season("Summer", reset=True)
    assert ratings(club)["A"] == 1500
    club.edit_season("Summer", name="June")
    assert ratings(club)["A"] == 1500
    club.edit_season("June", reset=False)
    assert (ratings(club)["A"], faults(club)) == (1516, [])


def test_the_pages_have_a_box_for_it(club):
    organiser = Phone(create_app(club), club.add_organiser("Secretary").rows[0].token)
    form = open_page(organiser, "/organise/do/start_season")
    done = form.press("Save", name="Summer", reset="yes").press("Save")
    assert "Ratings were reset to 1500." in done.text
    done.follow("Change").press("Save", reset=None).press("Save")
    assert ratings(club)["A"] == 1516


@pytest.mark.parametrize(("options", "target"), [({}, 1500), ({"regress_to": 1400}, 1400)])
def test_a_rule_that_regresses_all_the_way_is_called_a_reset(club, options, target):
    sentence = f"When a season starts, ratings are reset to {target}."
    assert club.set_rules(regress=1, **options).after == club.rules()[-1].summary == sentence
    assert club.start_season("Summer").summary.endswith(f"Ratings were reset to {target}.")
