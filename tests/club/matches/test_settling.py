"""Settling a dispute in one action."""

import pytest

from ladder import NotAllowedError, StaleError
from tests.club.matches.test_batches import as_player
from tests.observing import every_report, faults, sql, statuses, summaries
from tests.refusals import refused


@pytest.fixture
def disputed(club):
    as_player(club, "A").report_result(["A", "B"], {"score": "3-1", "home": "A"})
    as_player(club, "B").dispute_match(1, score="2-3")
    return club


@pytest.mark.parametrize(
    ("how", "summary"),
    [({}, "A beat B 3-1"), ({"disputer": "B"}, "B beat A 3-2"), ({"score": "3-2"}, "A beat B 3-2")],
)
def test_any_version_counts_in_one_action_that_can_be_undone(disputed, how, summary):
    before = every_report(disputed)
    disputed.settle_match(1, **how)
    assert (summaries(disputed), statuses(disputed)) == ([summary], ["counted"])
    assert [each.player for each in disputed.match(1).players if each.home] == ["A"]
    assert (disputed.open_results(), faults(disputed)) == ([], [])
    disputed.undo()
    assert every_report(disputed) == before
    assert disputed.match(1).disputes[0].can_be_taken


def test_a_whole_account_is_taken_even_after_new_names(club):
    club.add_competition("T", kind="table", on="2026-01-01")
    as_player(club, "A").report_result(["A", "B"], {"score": "3-1"})
    theirs = {"draw": True, "home": "B", "on": "yesterday", "competition": "T", "note": "rain"}
    as_player(club, "B").report_result(["B", "A"], theirs, same_as=1)
    day = club.matches()[0].date
    club.rename_player("B", "Bo")
    club.set_competition("T", name="U")
    club.settle_match(1, disputer="Bo")
    found = club.match(1)
    assert (found.match.summary, found.competition, found.match.note) == (
        "Bo drew with A",
        "U",
        "rain",
    )
    assert ((day - found.match.date).days, found.match.home_side) == (1, 1)


def test_a_dispute_that_has_only_words_is_settled_by_giving_the_result(disputed):
    sql(disputed, "UPDATE disputes SET proposal = NULL")
    with refused("missing", "disputer", naming="B beat A 3-2"):
        disputed.settle_match(1, disputer="B")
    disputed.settle_match(1, "B", "A", score="3-2")
    assert (summaries(disputed), statuses(disputed)) == (["B beat A 3-2"], ["counted"])


def test_settling_is_refused_to_a_player_on_a_stale_version_and_without_a_dispute(disputed):
    seen, b = disputed.match(1).version, as_player(disputed, "B")
    b.dispute_match(1, score="0-3")
    with pytest.raises(NotAllowedError):
        b.settle_match(1, disputer="B")
    with pytest.raises(StaleError):
        disputed.settle_match(1, disputer="B", version=seen)
    with refused("not_found", "disputer"):
        disputed.settle_match(1, disputer="A")
    b.dispute_match(1, reason="I have the card")
    assert disputed.settle_match(1, disputer="B").summary.endswith("B beat A 3-0.")
    with refused("already_done"):
        disputed.settle_match(1)
