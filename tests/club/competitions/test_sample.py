from ladder import Club
from tests.observing import faults


def test_the_sample_has_boxes_and_a_cup_that_are_over():
    club = Club.demo()
    boxes, cup = map(club.tournament_overview, ("Lantern Boxes", "Lantern Cup"))
    assert [len(group.rows) for group in boxes.groups] == [4, 4, 3]
    assert boxes.about.settled >= 12
    assert (cup.about.settled, cup.about.fixtures) == (7, 7)
    assert club.fixtures() == []


def test_the_sample_has_a_ladder_with_a_past_and_a_present():
    club = Club.demo()
    *past, forfeited, accepted, waiting = (row.status for row in club.challenges())
    assert (forfeited, accepted, waiting) == ("forfeited", "accepted", "open")
    assert (set(past), len(past) > 20, faults(club)) == ({"played"}, True, [])
    table = club.standings()
    club.undo(3)
    assert (club.competitions(), club.standings()) == ([], table)


def test_the_sample_has_labels_and_a_league_for_each_other_format():
    club = Club.demo()
    chess, padel, pool = map(club.in_league, ("chess", "padel", "pool"))
    assert [row.label for row in club.labels()] == ["Club night", "Lunchtime"]
    assert [
        (row.kind, row.settled) for league in (chess, padel, pool) for row in league.competitions()
    ] == [("swiss", 3), ("social", 3), ("round-robin", 2)]
    assert len(pool.averages("Pool League")) == 6
    assert faults(club) == []
