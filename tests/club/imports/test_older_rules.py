"""An import says when its matches fall under older rules."""

import pytest

ROWS = [
    {"date": day, "winner": "A", "loser": "B"} for day in ("2026-01-05", "2026-03-01", "2026-05-01")
]


@pytest.fixture
def club(club):
    club.record("C", "D", on="2025-01-01")
    return club


def said(club, rows=ROWS):
    notices = club.import_results(rows).receipt.notices
    return [notice for notice in notices if "rules" in notice]


def test_the_notice_counts_the_matches_and_gives_a_command_that_works(club):
    club.set_rules(k=16, since="2026-03-01")
    assert said(club) == [
        "Older rules apply to 1 imported match, because the league main changed its rules on "
        "2026-03-01. To apply that change from the file's first new match, run "
        "`ladder rules edit 2 --from 2026-01-05`."
    ]
    club.edit_rules(2, since="2026-01-05")
    assert club.history("A")[0].rating_after == 1508


def test_matches_under_rules_that_came_back_are_not_counted(club):
    club.set_rules(k=16, since="2026-02-01")
    club.set_rules(k=32, since="2026-04-01")
    (notice,) = said(club)
    assert "apply to 1 imported match," in notice
    assert "`ladder replay --apply`" in notice


@pytest.mark.parametrize("since", ["2026-01-05", "2026-09-01"])
def test_nothing_is_said_of_a_change_before_the_matches_or_still_to_come(club, since):
    club.set_rules(k=16, since=since)
    assert said(club) == []
