"""Reading some groups of a tournament, and the stored counts that stand for the rest."""

import pytest

from ladder import Club
from tests.observing import faults, sql


@pytest.fixture
def boxes(draw):
    """A and B are in the first box, C and D in the second, and E and F in the third."""
    club = draw("boxes", "ABCDEF", group_size=2)
    club.record("A", "B", score="3-1")
    return club


def counts(club):
    (row,) = club.competitions()
    return row.entrants, row.groups, row.fixtures, row.settled


def test_only_the_groups_that_are_asked_for_are_read(boxes):
    whole = boxes.tournament_overview()
    part = boxes.tournament_overview(groups=[2], player="F")
    assert (part.about, part.groups) == (whole.about, whole.groups[1:])
    assert [row.fixture for row in part.fixtures] == [2, 3]
    assert boxes.tournament_overview(player="Nobody").groups == []


def test_the_counts_follow_every_action_and_its_undo(boxes):
    for action, after in (
        (lambda: boxes.record("C", "D"), (6, 3, 3, 2)),
        (lambda: boxes.void_match(1), (6, 3, 3, 0)),
        (lambda: boxes.award_fixture(3, "E"), (6, 3, 3, 2)),
        (lambda: boxes.retire_player("F"), (5, 3, 3, 2)),
    ):
        action()
        assert (counts(boxes), faults(boxes)) == (after, [])
        boxes.undo()
        assert (counts(boxes), faults(boxes)) == ((6, 3, 3, 1), [])


def test_a_group_is_ranked_the_way_that_the_first_score_of_any_group_went(draw):
    club = draw("round-robin", "ABCDEF", groups=2, tiebreaks="difference")
    club.record("A", "B", score="3-1", competition="T")
    club.set_league(lowest_wins=True)
    for winner, loser, score in (("D", "E", "1-9"), ("E", "F", "1-2"), ("F", "D", "1-3")):
        club.record(winner, loser, score=score, competition="T")
    assert club.competition_table(group=2) == club.competition_table()[3:]


def test_a_successor_who_has_moved_keeps_a_result_from_the_leavers_group(draw):
    club = draw("boxes", "ABCDEF", group_size=3)
    club.add_players("N")
    club.record("A", "B", score="3-1")
    club.replace_entrant("T", "A", "N")
    club.move_entrant("T", "N", to=2)
    club.void_match(1)
    club.record("N", "B", score="3-0")
    second = club.competition_table(group=2)
    assert (second[0].player, second) == ("N", club.competition_table()[-len(second) :])


def test_without_its_counts_a_tournament_is_read_whole(boxes):
    before = boxes.competitions(), boxes.tournament_overview(group=2), boxes.fixtures(to_play=True)
    sql(boxes, "DELETE FROM outlines")
    after = boxes.competitions(), boxes.tournament_overview(group=2), boxes.fixtures(to_play=True)
    assert (after[0], after[1].groups, after[2]) == (before[0], before[1].groups, before[2])
    assert faults(boxes) == []


def test_wrong_counts_are_found_and_repaired(boxes):
    sql(boxes, "UPDATE outlines SET settled = 3")
    assert "stored counts of T" in faults(boxes)[0]
    boxes.repair()
    assert (counts(boxes), faults(boxes)) == ((6, 3, 3, 1), [])


def test_a_backup_with_wrong_counts_is_restored_with_right_ones(boxes, clock):
    sql(boxes, "UPDATE outlines SET settled = 3")
    boxes.backup("copy.db")
    Club.restore("copy.db", db="restored.db")
    assert counts(Club("restored.db", clock=clock)) == (6, 3, 3, 1)
