"""A club that 0.2.0 wrote, with sheets, a waiting result and a dispute.

`0011-reports.json` was written through 0.2.0's own `Club`, by the actions that its audit lists,
and is never edited.
"""

from pathlib import Path

import pytest

from ladder import Club
from tests.observing import every_report, faults, signed_in
from tests.store.freeze import fill

SHEETS = {
    "whole.csv": ["2026-01-05,A,B", "2026-01-12,C,A", "2026-01-12,B,D", "2026-01-19,A,D"],
    "window.csv": ["2026-03-09,C,D", "2026-03-09,B,C", "2026-03-16,D,A"],
    "typed.csv": ["2026-04-06,B,A"],
    "undated.csv": [",A,C", ",B,D"],
}


@pytest.fixture
def old(db, clock):
    fill(db, "0011", "0011-reports")
    clock.advance(days=-1, hours=1)  # An hour after its last results.
    return Club(db, clock=clock)


def load(club, name, rows, **options):
    Path(name).write_text("\n".join(["date,winner,loser", *rows]))
    return club.import_results(name, **options)


@pytest.mark.parametrize("sync", [False, True])
def test_importing_its_sheets_again_adds_and_voids_nothing(old, sync):
    before = every_report(old)
    assert [load(old, name, rows, sync=sync).added for name, rows in SHEETS.items()] == [0] * 4
    assert (every_report(old), faults(old)) == (before, [])


def test_a_sheet_that_was_read_as_a_window_rolls_on(old):
    assert load(old, "window.csv", ["2026-03-23,A,C"], sync=True).added == 1
    assert old.matches(statuses=["void"]) == []


def test_each_match_has_the_reporters_that_its_claim_its_dispute_and_the_audit_name(old):
    def match_of(name, *sides):
        return signed_in(old, name).report_result(sides, {}, dry_run=True).match.match

    secretary = old.for_visitor(old.visitor(old.add_organiser("Sec").rows[0].token))
    new = 18
    assert [who.record("B", "D", dry_run=True).match for who in (secretary, old)] == [new, 13]
    assert [who.record("A", "D", dry_run=True).match for who in (secretary, old)] == [14, new]
    assert [match_of(name, "A", "B") for name in "AB"] == [new, 15]
    assert [match_of(name, "C", "D") for name in "CD"] == [new, new]
    assert [match_of(name, "B", "C") for name in "BC"] == [new, new]


def test_a_day_that_nobody_gave_gives_way_to_one_that_is_given(old):
    entered = signed_in(old, "B").report_result(["A", "B"], {"on": "2026-06-13"}, same_as=15)
    assert (entered.done, entered.match.date.day) == ("confirm", 13)


def test_an_undo_and_a_redo_of_its_actions_take_their_reporters_along(old):
    *_, typed = (row.id for row in old.audit() if row.summary.startswith("Match 14"))
    old.undo(old.undo(typed).entry)
    assert old.record("A", "D").match == 18
    old.undo(next(row.id for row in old.audit() if row.action == "match confirm"))
    assert signed_in(old, "C").report_result(["B", "C"], {}).match.match == 17
