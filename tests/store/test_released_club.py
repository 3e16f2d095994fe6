"""A club that 0.1.0 wrote, with imports, results that wait, and links.

`0002-club.json` holds its rows. `0002-club-seen.json` holds its invented tokens, what 0.1.0 showed
of it, and what 0.1.0 showed after undoing each action in turn, latest first. Both were
written through 0.1.0's own `Club`, by the actions that the audit lists, and are never edited.
"""

import json
from pathlib import Path

import pytest

from ladder import Club
from tests.observing import faults
from tests.refusals import refused
from tests.store.freeze import FILLED, fill

pytestmark = pytest.mark.every_case_on_postgres

SEEN = json.loads((FILLED / "0002-club-seen.json").read_text("utf-8"))


@pytest.fixture
def old(db, clock):
    fill(db, "0002", "0002-club")
    return Club(db, clock=clock)


def shown(club):
    def of(league):
        matches = league.matches(statuses=["counted", "void", "waiting", "disputed"])
        return {
            "ratings": {
                row.player: round(row.rating, 6) for row in league.standings() if row.games
            },
            "matches": [f"{row.match} {row.status}: {row.summary}" for row in matches],
        }

    return {league.name: of(club.in_league(league.name)) for league in club.leagues()}


def test_it_opens_whole_and_every_action_is_undone_as_it_was_then(old):
    assert shown(old) == SEEN["club"]
    for entry, expected in SEEN["after each undo"]:
        old.undo(entry)
        assert shown(old) == expected, entry
        assert faults(old) == []
    assert old.players() == []


def test_its_links_sign_in_and_its_waiting_result_can_be_confirmed(old):
    visitors = {name: old.visitor(token) for name, token in SEEN["tokens"].items()}
    assert [(each.name, each.organiser) for each in visitors.values()] == [
        ("Ada", True),
        ("Bo", False),
        ("Dée", False),
    ]
    (waiting,) = old.matches(statuses=["waiting"])
    old.for_visitor(visitors["Dée"]).confirm_match(waiting.match)
    assert old.match(waiting.match).match.status == "counted"


def test_its_waiting_result_counts_when_its_time_is_up(old, clock):
    clock.advance(days=4)
    assert [row.status for row in old.matches(statuses=["waiting", "disputed"])] == ["disputed"]


def test_its_sheet_adds_only_new_rows_and_leaves_the_corrections(old):
    sheet = Path("spring.csv")
    sheet.write_text(
        "date,winner,loser,score\n2026-03-02,Ada,Bo,3-1\n2026-03-02,Dée,Cyd,3-2\n"
        "2026-03-09,Bo,Eli,3-0\n2026-03-16,Eli,Ada,3-2\n2026-03-16,Cyd,Bo,3-1\n"
        "2026-03-23,Ada,Dée,3-0",
        "utf-8",
    )
    with refused("sheet_changed", naming="Match 11, line 7"):  # That one still waits.
        old.import_results(sheet)
    imported = old.import_results(sheet, new=[7])
    assert (imported.added, imported.already_on_file) == (1, 5)
    assert set(shown(old)["main"]["matches"]) > set(SEEN["club"]["main"]["matches"])
