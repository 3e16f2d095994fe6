"""What a transaction remembers equals a fresh reading, whatever its action writes."""

from datetime import UTC, datetime

import pytest

from ladder.club.competitions.lookup import ladder_now
from ladder.club.core.view import View
from tests.observing import signed_in


def reading(view):
    ladders = [ladder_now(view, competition) for competition in view.ladders()]
    return view.leagues(), view.competitions(with_void=True), view.rule_changes(), ladders


@pytest.fixture
def club(empty, clock):
    """A ladder with a checkpoint, a result since then, and an open challenge from E to B."""
    clock.now = datetime(2026, 3, 1, 12, tzinfo=UTC)
    empty.add_players(*"ABCDEFG")
    empty.add_competition("Squash", *"ABCDEF", kind="challenge", order="given")
    clock.advance(days=40)
    empty.record("D", "C", competition="Squash")
    empty.issue_challenge("E", "B")
    clock.advance(days=1)
    return empty


ACTIONS = {
    "result": lambda club: club.record("E", "B"),
    "result for tomorrow": lambda club: club.record("E", "B", on="2026-04-12"),
    "backdated result": lambda club: club.record("F", "E", competition="Squash", on="2026-03-02"),
    "waiting result": lambda club: signed_in(club, "E").report_result(["E", "B"], {}),
    "several results": lambda club: club.record_many(
        [{"sides": ["E", "B"]}, {"sides": ["E", "A"]}, {"sides": ["F", "D"], "on": "yesterday"}],
        competition="Squash",
    ),
    "edit": lambda club: club.edit_match(1, "C", "D"),
    "void": lambda club: club.void_match(1),
    "undo": lambda club: club.undo(),
    "merge": lambda club: club.merge_players("D", "G"),
    "rules": lambda club: club.set_rules(k=10),
    "settings": lambda club: club.set_league(timezone="Pacific/Kiritimati"),
    "void competition": lambda club: club.void_competition("Squash"),
}


@pytest.mark.parametrize("act", ACTIONS.values(), ids=ACTIONS)
def test_an_action_leaves_nothing_stale(club, act):
    checked = []

    def compare(action, receipt):
        (view,) = action.league_views()
        assert reading(view) == reading(View(view.connection, view.league, view.utc))
        checked.append(receipt)

    act(club._with(listeners=[compare]))
    assert checked
