"""The copy of the matches that replays read. In the tests, a block has three."""

import pytest

from tests.observing import faults, play, ratings, sql
from tests.refusals import refused

pytestmark = pytest.mark.every_case_on_postgres


def replayed(club):
    return {row.player: round(row.replay_rating, 2) for row in club.replay().rows}


def ends(club):
    return [seq for (seq,) in sql(club, "SELECT seq FROM match_blocks ORDER BY moment, seq")]


def test_only_full_blocks_are_stored_and_a_correction_rewrites_them_from_its_own(club):
    play(club, "AB CD AC3-1 BD DA BC2-2 AD", label="Pool")
    first, second = ends(club)
    club.void_match(5)
    assert ends(club) == [first, second + 1]
    club.record("A+B", "C+D", on="2026-01-01")
    club.rename_label("Pool", "Snooker")
    club.add_players("E")
    club.merge_players("A", "E")
    assert (len(ends(club)), faults(club), replayed(club)) == (2, [], ratings(club))
    assert sum(row.games for row in club.standings(label="Snooker")) == 12


def test_labels_are_counted_in_the_blocks_and_after_them(club):
    play(club, "AB CD AC BD", label="Pool")
    play(club, "AD")
    play(club, "DA BC AB", label="Darts")
    club.add_league("other")
    club.in_league("other").record("A", "B", label="Pool")
    club.void_match(2)
    assert [(row.label, row.matches) for row in club.labels()] == [("Darts", 3), ("Pool", 3)]
    club.merge_labels("Pool", "Darts")
    assert ([row.matches for row in club.labels()], faults(club)) == ([6], [])
    club.undo()
    assert ([row.matches for row in club.labels()], faults(club)) == ([3, 3], [])


@pytest.mark.parametrize("counts", ["[[1, 2]]", "[]", "x"])
def test_verify_finds_a_wrong_count_of_labels(club, counts):
    play(club, "AB CD AC BD", label="Pool")
    sql(club, f"UPDATE match_blocks SET label_counts = '{counts}'")
    assert "that replays read" in faults(club)[0]
    club.repair()
    assert (faults(club), club.labels()[0].matches) == ([], 4)


def test_missing_blocks_only_cost_time_and_the_next_result_makes_them(club):
    play(club, "AB CD AC BD DA BC")
    sql(club, "DELETE FROM match_blocks")
    assert (faults(club), replayed(club)) == ([], ratings(club))
    club.record("A", "D")
    assert (len(ends(club)), faults(club)) == (2, [])


@pytest.mark.parametrize("damage", ["kinds = replace(kinds, '[1,2]', '[2,1]')", "kinds = 'x'"])
def test_verify_finds_a_wrong_block_and_repair_mends_it(club, damage):
    play(club, "AB CD AC BD")
    sql(club, f"UPDATE match_blocks SET {damage}")
    assert "that replays read" in faults(club)[0]
    if "x" in damage:
        with refused("damaged", naming="verify --repair"):
            club.replay()
    club.repair()
    assert (faults(club), replayed(club)) == ([], ratings(club))
