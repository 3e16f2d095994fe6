"""Several results as one action."""

import pytest

from ladder import BadResultsError, Club, LadderError
from tests.observing import every_report, faults, statuses, summaries
from tests.refusals import refused


def as_player(club, name):
    return club.for_visitor(club.visitor(club.issue_links(name).rows[0].token))


def test_a_batch_does_what_its_results_do_one_by_one_and_one_undo_reverses_it(club, clock):
    club.add_players(*"EFGH")
    club.add_competition("Cup", *"EFGH", kind="knockout", order="given")
    club.add_competition("Squash", "A", "B", kind="challenge", order="given")
    club.issue_challenge("B", "A")
    as_player(club, "C").report_result(["C", "D"], {"score": "3-0"})
    results = [
        {"sides": ["E", "H"]},
        {"sides": ["G", "F"], "score": "3-2"},
        {"sides": ["G", "E"]},
        {"sides": ["B", "A"]},
        {"sides": ["C", "D"], "score": "3-0"},
        {"sides": ["C", "D"]},
        {"sides": ["New+A", ["B", "C"]], "draw": True, "home": "B"},
        {"sides": ["New", "D"], "on": "2026-01-05"},
    ]
    before = every_report(club)
    club.backup("twin.db")
    twin = Club("twin.db", clock=clock)
    for each in map(dict, results):
        twin.record(*each.pop("sides"), **each, add=True)

    night = club.record_many(results, newcomers=["New"])
    assert night.matches == [2, 3, 4, 5, 1, 6, 7, 8]
    for report in (Club.matches, Club.history, Club.fixtures, Club.challenges, Club.standings):
        assert report(club) == report(twin)
    assert ({row.status for row in club.fixtures(competition="Cup")}, faults(club)) == (
        {"played"},
        [],
    )
    club.undo()
    assert (every_report(club), faults(club)) == (before, [])


def test_every_bad_result_is_named_and_nothing_is_written(club):
    as_player(club, "D").report_result(["C", "D"], {})
    sides = [["New", "A"], ["Nwe", "Zed"], ["A", "A"], ["D", "C"], ["bye", "B"]]
    before = every_report(club)
    with pytest.raises(BadResultsError) as refusal:
        club.record_many([{"sides": each} for each in sides], newcomers=["New", "bye"])
    assert [(each.number, each.field, each.unknown) for each in refusal.value.problems] == [
        (2, "sides", ["Nwe", "Zed"]),
        (3, "sides", []),
        (4, "another", []),
        (5, "sides", []),
    ]
    assert every_report(club) == before


@pytest.mark.parametrize(
    ("field", "value"),
    [("on", "2099-01-01"), ("competition", "None"), ("newcomers", ["a"]), ("newcomers", ["Idle"])],
)
def test_what_all_results_share_is_refused_once(club, field, value):
    with pytest.raises(LadderError) as refusal:
        club.record_many([{"sides": ["A", "B"]}] * 2, **{field: value})
    assert (refusal.value.field, statuses(club)) == (field, [])


def test_a_result_can_differ_from_the_rest_in_its_day_and_where_it_counts(club):
    club.add_competition("T", kind="table", on="2026-01-01")
    results = [{"sides": ["A", "B"]}, {"sides": ["C", "D"], "friendly": True, "on": "2026-02-01"}]
    club.record_many(results, on="2026-03-01", competition="T")
    assert summaries(club) == ["C beat D", "A beat B"]
    assert [club.match(each).competition for each in (1, 2)] == ["T", None]


def test_a_receipt_says_whether_the_past_was_rated_again(club):
    club.record("A", "B", on="2026-03-01")
    tried = {"dry_run": True}
    assert not club.record("C", "D", on="2026-02-01", **tried).receipt.rerates_past
    assert club.record("A", "D", on="2026-02-01", **tried).receipt.rerates_past
    assert not club.void_match(1, **tried).rerates_past
    club.record("B", "C", on="2026-03-01")
    assert club.void_match(1, **tried).rerates_past
    assert club.edit_match(1, "A", "D", **tried).rerates_past
    assert not club.edit_match(1, note="let", **tried).rerates_past
    assert not club.edit_match(2, "C", "B", **tried).rerates_past


def test_each_match_on_file_goes_to_the_result_that_fits_it_best(club):
    as_player(club, "A").report_result(["A", "B"], {"score": "3-1"})
    results = [{"sides": ["A", "B"], "score": score} for score in ("3-2", None, "3-1")]
    assert club.record_many(results).matches == [2, 3, 1]


def test_two_results_cannot_be_one_match_on_file(club):
    as_player(club, "A").report_result(["A", "B"], {})
    with refused("bad_results", naming="Result 2"):
        club.record_many([{"sides": ["A", "B"], "same_as": 1}] * 2)
