"""Social evenings: who partners whom, who sits out, and what the table says."""

from collections import Counter
from itertools import combinations, count, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder import NotAllowedError
from tests.effort import long_only, tries
from tests.observing import faults, points, signed_in
from tests.refusals import refused


@pytest.fixture
def evening(ready):
    """Starts an evening of so many players, each time in a new club."""
    numbers = count()

    def evening(players, **options):
        club = ready(f"{next(numbers)}.db")
        club.add_players(*(f"P{number}" for number in range(players)))
        club.add_competition("T", kind="social", **options)
        return club

    return evening


def rounds(club):
    """Each round's courts, each of which is two pairs of names."""
    courts = {}
    for row in club.fixtures(competition="T"):
        sides = [frozenset(side.split(" + ")) for side in (row.side1, row.side2)]
        courts.setdefault(row.round, []).append(sides)
    return list(courts.values())


def playing(courts):
    return [player for court in courts for side in court for player in side]


def partnerships(drawn):
    return Counter(side for courts in drawn for court in courts for side in court)


def meetings(drawn):
    courts = (court for courts in drawn for court in courts)
    return Counter(frozenset(pair) for court in courts for pair in product(*court))


def score_round(club, number, score="15-9"):
    for row in club.fixtures(competition="T"):
        if row.round == number:
            club.score_fixture(row.fixture, score)


@pytest.mark.parametrize("players", [4, 8, 12, 16, 20, 24])
def test_in_a_whist_everyone_partners_everyone_once_and_meets_everyone_twice(evening, players):
    drawn, pairs = rounds(evening(players)), players * (players - 1) // 2
    assert list(partnerships(drawn).values()) == [1] * pairs
    assert list(meetings(drawn).values()) == [2] * pairs


@pytest.mark.parametrize("players", range(4, 41))
@long_only
def test_with_enough_courts_no_partner_repeats_in_the_first_half(evening, players):
    drawn = rounds(evening(players, rounds=players // 2))
    assert len(drawn) == players // 2
    assert set(partnerships(drawn).values()) == {1}


@settings(max_examples=tries(15, 40))
@given(st.integers(4, 40), st.integers(1, 10), st.integers(1, 12))
def test_sit_outs_are_shared_and_come_twice_running_only_if_they_must(
    evening, players, courts, length
):
    drawn = rounds(evening(players, courts=courts, rounds=length))
    everyone, places = {f"P{number}" for number in range(players)}, 4 * min(courts, players // 4)
    assert [len(set(playing(own))) for own in drawn] == [places] * length
    resting, turns = [everyone - set(playing(own)) for own in drawn], Counter()
    for own in resting:
        turns.update(own)
        assert max(turns.values(), default=0) - min(turns[name] for name in everyone) <= 1
    for before, after in pairwise(resting):
        assert len(before & after) == max(0, players - 2 * places)


@settings(max_examples=tries(4, 10))
@given(
    st.integers(4, 40),
    st.integers(1, 10),
    st.sampled_from(["americano", "mexicano", "balanced"]),
    st.integers(1, 2),
)
def test_a_latecomer_plays_next_and_the_others_still_share_sit_outs(
    evening, players, courts, how, late
):
    club = evening(players, courts=courts, rounds=4, pairing=how)
    club.add_players("Late")
    for number in range(1, 5):
        if number == late + 1:
            played = rounds(club)[:late]
            club.join_competition("T", "Late")
        if number > len(rounds(club)):
            club.next_in_competition("T")
        score_round(club, number)
    drawn = rounds(club)
    assert drawn[:late] == played
    assert "Late" in playing(drawn[late])
    games = Counter(player for courts in drawn for player in playing(courts))
    counts = [games[f"P{number}"] for number in range(players)]
    assert max(counts) - min(counts) <= 1


def test_each_earns_what_their_side_scored_and_the_match_is_rated_as_doubles(draw):
    club = draw("social")
    (winners, losers), *_ = rounds(club)[0]
    club.score_fixture(1, "15-9")
    assert points(club) == dict.fromkeys(winners, 15) | dict.fromkeys(losers, 9)
    assert {row.player for row in club.standings() if row.rating == 1516} == winners


def test_a_correction_corrects_the_table(draw):
    club = draw("social", total=24)
    (winners, losers), *_ = rounds(club)[0]
    club.score_fixture(1, "15")
    club.score_fixture(1, "4")
    assert points(club) == dict.fromkeys(winners, 4) | dict.fromkeys(losers, 20)
    assert len(club.matches()) == 1
    club.void_match(1)
    assert set(points(club).values()) == {0}


@pytest.mark.parametrize("score", ["15-8", "25", "w/o", "6-4 6-4"])
def test_a_score_that_misses_the_total_is_refused(draw, score):
    club = draw("social", total=24)
    with refused("bad_score"):
        club.score_fixture(1, score)
    assert club.matches() == []


def test_record_fills_the_court_of_the_same_four_and_one_number_is_enough(draw):
    club = draw("social", total=24)
    court = club.fixture(1)
    club.record(court.side2, court.side1, score="14")
    assert club.fixture(1).score == "10-14"


def test_unequal_numbers_of_matches_rank_by_points_a_match(draw):
    club = draw("social", rounds=4)
    for number in (1, 2, 3):
        score_round(club, number, "10-10")
    club.add_players("E")
    club.join_competition("T", "E")
    ((first, _),) = rounds(club)[3]
    score_round(club, 4, "20-0" if "E" in first else "0-20")
    rows = club.competition_table("T")
    assert [(row.rank, row.played, row.points_a_match) for row in rows] == [
        (1, 4, 12.5),
        (2, 3, 10),
        (3, 4, 7.5),
        (3, 4, 7.5),
        (None, 1, 20),
    ]


def test_a_mexicano_puts_first_and_fourth_against_second_and_third(draw):
    club = draw("social", "ABCDEFGH", pairing="mexicano")
    with refused("results_outstanding"):
        club.next_in_competition("T")
    club.score_fixture(1, "20-4")
    club.score_fixture(2, "13-11")
    table = [row.player for row in club.competition_table("T")]
    club.next_in_competition("T")
    fours = table[:4], table[4:]
    assert list(map(set, rounds(club)[1])) == [
        {frozenset((first, fourth)), frozenset((second, third))}
        for first, second, third, fourth in fours
    ]


def test_a_balanced_round_has_the_closest_matches(empty):
    ratings = dict(zip("ABCDEFGH", (1900, 1800, 1650, 1600, 1500, 1450, 1300, 1200), strict=True))
    for name, rating in ratings.items():
        empty.add_players(name, rating=rating)
    empty.add_competition("T", kind="social", pairing="balanced")
    for court in rounds(empty)[0]:
        assert len({sum(map(ratings.get, side)) for side in court}) == 1


def test_someone_who_leaves_keeps_their_points_and_is_in_no_round_to_come(draw):
    club = draw("social", "ABCDEFGHI", rounds=5)
    first = rounds(club)[0]
    leaver = playing(first)[-1]
    club.score_fixture(1, "15-9")
    receipt = club.withdraw_entrant("T", leaver)
    assert "Rounds 2 to 5 are drawn again." in receipt.notices
    club.score_fixture(2, "15-9")
    assert rounds(club)[0] == first
    assert [leaver in playing(courts) for courts in rounds(club)] == [True, *[False] * 4]
    assert points(club)[leaver] == 9
    assert set(partnerships(rounds(club)).values()) == {1}


def test_a_court_that_is_called_off_counts_for_nobody(draw):
    club = draw("social", pairing="mexicano")
    club.award_fixture(1, neither=True)
    club.next_in_competition("T")
    assert (len(rounds(club)), {row.played for row in club.competition_table("T")}) == (2, {0})


def test_any_player_of_a_court_enters_its_score_and_it_counts_at_once(draw):
    club = draw("social", "ABCDE", total=24)
    ((winners, losers),) = rounds(club)[0]
    (resting,) = set("ABCDE") - winners - losers
    with pytest.raises(NotAllowedError):
        signed_in(club, resting).score_fixture(1, "24")
    signed_in(club, min(winners)).score_fixture(1, "15")
    assert club.fixture(1).status == "played"
    signed_in(club, min(losers)).score_fixture(1, "15")
    assert club.open_results() == []
    signed_in(club, max(losers)).score_fixture(1, "13")
    assert (len(club.open_results()), club.fixture(1).score) == (1, "15-9")


def test_the_same_four_meet_again_without_a_question(draw):
    club = draw("social", rounds=6)
    for number in range(1, 7):
        score_round(club, number)
    assert (len(club.matches()), faults(club)) == (6, [])


def test_a_court_takes_no_score_before_its_players_have_finished_the_last(draw):
    club = draw("social")
    with refused("no_open_fixture", naming="fixture 1"):
        club.score_fixture(2, "15-9")
    club.award_fixture(1, neither=True)
    club.score_fixture(2, "15-9")
    assert [row.status for row in club.fixtures(competition="T")] == ["cancelled", "played", "open"]


def test_next_weeks_match_of_the_same_pairs_is_a_friendly(draw, clock):
    club = draw("social", total=24)
    clock.advance(days=7)
    court = club.fixture(1)
    club.record(court.side1, court.side2, score="6-3")
    club.score_fixture(1, "15")
    clock.advance(hours=1)
    club.close_competition("T")
    club.score_fixture(1, "16")
    assert [row.competition for row in club.matches()] == ["friendly", "T"]
    assert club.fixture(1).score == "16-8"


@pytest.mark.parametrize("label", ["Golf", "Friendly"])
def test_a_players_label_neither_turns_the_table_nor_escapes_a_loss(draw, label):
    club = draw("social")
    club.set_label("Golf", lowest_wins=True)
    club.apply_replay(label_weight={"Friendly": 0})
    court = club.fixture(1)
    sides = [court.side1, court.side2]
    signed_in(club, "A").report_result(sides, {"score": "9-15", "label": label})
    assert club.fixture(1).status == "waiting"
    club.confirm_match(1)
    assert list(points(club).values()) == [15, 15, 9, 9]


def test_a_mexicano_is_drawn_again_after_a_correction(draw):
    club = draw("social", "ABCDEFGH", pairing="mexicano")
    club.score_fixture(1, "20-4")
    club.score_fixture(2, "13-11")
    with refused("already_done"):
        club.redraw_draft("T")
    club.next_in_competition("T")
    club.score_fixture(1, "4-20")
    club.redraw_draft("T")
    assert set(playing(rounds(club)[1][:1])) == set(list(points(club))[:4])


def test_a_latecomer_may_be_new_to_the_club(draw):
    club = draw("social")
    club.join_competition("T", "Kit", add=True)
    assert "Kit" in points(club)


def test_a_draft_follows_its_entrants(draw):
    club = draw("social", draft=True)
    club.add_players("Y", "Z")
    club.join_competition("T", "Z")
    club.withdraw_entrant("T", "B")
    club.replace_entrant("T", "C", "Y")
    club.publish_competition("T")
    assert partnerships(rounds(club)).keys() == set(map(frozenset, combinations("ADYZ", 2)))


def test_a_merge_keeps_the_courts(draw):
    club = draw("social", "ABCDE")
    score_round(club, 1)
    club.add_players("Z")
    club.merge_players("A", "Z")
    score_round(club, 2)
    assert (set(points(club)), faults(club)) == (set("ZBCDE"), [])


@pytest.mark.parametrize(
    ("sides", "options", "code"),
    [
        ("ABC", {}, "too_few"),
        (["A+B", "C+D", "E+F", "G+H"], {}, "bad_sides"),
        ("ABCD", {"courts": 0}, "out_of_range"),
        ("ABCD", {"win_points": 3}, "not_applicable"),
    ],
)
def test_an_evening_that_cannot_be_played_is_refused(empty, sides, options, code):
    empty.add_players(*"ABCDEFGH")
    with refused(code):
        empty.add_competition("T", *sides, kind="social", **options)
