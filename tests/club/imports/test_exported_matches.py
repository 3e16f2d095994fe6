"""Exported matches count where they counted."""

from pathlib import Path

import pytest

from ladder import Club


def with_competitions(path, clock, *names):
    club = Club.create(path, timezone="UTC", clock=clock)
    club.add_players(*"ABCD")
    for name in names:
        club.add_competition(name, *"ABCD", kind="round-robin", on="2026-06-01")
    return club


@pytest.fixture
def club(db, clock):
    club = with_competitions(db, clock, "League", "Cup")
    club.record("A", "B", on="2026-06-02", friendly=True)
    club.record("B", "A", on="2026-06-03", competition="Cup")
    club.record("A", "B", on="2026-06-04", competition="League")
    return club


def competitions(club):
    return [row.competition for row in club.matches()]


def filled(club):
    return {row.competition: row.match for row in club.fixtures() if row.match}


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_each_match_counts_where_it_did(club, clock, ending):
    club.export("matches", f"out.{ending}")
    other = with_competitions("other.db", clock, "League", "Cup")
    other.import_results(f"out.{ending}")
    assert filled(other) == {"Cup": 2, "League": 3}
    assert competitions(other) == ["friendly", "Cup", "League"]


def test_a_match_of_a_missing_competition_fills_no_other(club, clock):
    club.export("matches", "out.csv")
    other = with_competitions("other.db", clock, "League")
    notices = other.import_results("out.csv").receipt.notices
    assert filled(other) == {"League": 3}
    assert 'Matches of "Cup" are friendlies, as the league has no such competition.' in notices


def test_an_export_without_the_column_fills_fixtures_as_before(club, clock):
    club.export("matches", "out.csv")
    lines = Path("out.csv").read_text("utf-8-sig").splitlines()
    assert lines[0].endswith(",summary,competition,label")
    Path("old.csv").write_text("\n".join(line.rsplit(",", 2)[0] for line in lines))
    other = with_competitions("other.db", clock, "League")
    other.import_results("old.csv")
    assert filled(other) == {"League": 1}
    assert other.import_results("out.csv", source="old.csv").already_on_file == 3


def test_a_match_of_a_void_competition_is_a_friendly(club):
    club.void_competition("Cup")
    assert competitions(club) == ["friendly", "friendly", "League"]
    assert [row.match for row in club.matches(competition="League")] == [3]
