"""A league's sport, in its settings, predictions, simulations and notices."""

import io

import pytest

from ladder import Club
from ladder.club.forecasts import scorelines
from ladder.forecast.score_models import goal_score_odds
from ladder.scores.sports.football import Football
from tests.refusals import refused


def length(club):
    league = club.about().league
    return league.sport, league.best_of, league.to


def chances(club, *sides):
    return [row.chance for row in club.predict(*sides).stakes.rows]


def test_a_sport_brings_its_own_length_and_can_be_undone(club):
    club.set_league(sport="squash", to=15)
    club.set_league(best_of=3)
    assert length(club) == ("squash", 3, 15)
    club.set_league(sport="badminton")
    assert length(club) == ("badminton", 3, 21)
    club.set_league(sport="other")
    assert length(club) == ("other", None, None)
    club.undo()
    assert length(club) == ("badminton", 3, 21)


@pytest.mark.parametrize(
    ("settings", "code", "field"),
    [
        ({"best_of": 3}, "conflicting_options", "best_of"),
        ({"sport": "squash", "best_of": 2}, "out_of_range", "best_of"),
        ({"sport": "squash", "to": 0}, "out_of_range", "to"),
        ({"sport": "tennis", "lowest_wins": True}, "conflicting_options", None),
        ({"sport": "darts"}, "invalid_choice", "sport"),
    ],
)
def test_bad_settings_are_refused(club, settings, code, field):
    with refused(code, field):
        club.set_league(**settings)


@pytest.mark.parametrize("system", ["elo", "glicko2"])
@pytest.mark.parametrize("sport", ["tennis", "squash", "football", "penalties"])
def test_the_scorelines_agree_with_the_ratings(db, system, sport):
    club = Club.create(db, system=system)
    club.set_league(sport=sport)
    club.record("A", "B", add=True)
    stakes = club.predict("B", "A").stakes
    odds = dict(Club.odds(sport, *stakes.scorelines.inputs))
    assert odds["win"] + odds["draw"] / 2 == pytest.approx(stakes.expected)
    assert all(row.chance == odds[row.outcome] for row in stakes.scorelines.scores[:4])
    results = [odds["win"], odds["draw"], odds["loss"]] if sport == "football" else [None] * 3
    assert chances(club, "B", "A") == pytest.approx(results)


def test_best_of_plays_the_same_rallies_over_another_length(club):
    club.record("A", "B")
    club.set_league(sport="squash")
    usual, same, short = (club.predict("A", "B", best_of=n).stakes for n in (None, 5, 1))
    assert (usual.rows[0].series, same.rows[0].series) == (None, pytest.approx(usual.expected))
    assert short.scorelines.inputs == usual.scorelines.inputs
    assert 0.5 < short.rows[0].series < usual.expected


def test_there_are_no_scorelines_under_the_margin_share(club):
    club.set_league(sport="football")
    club.apply_replay(margin="share")
    stakes = club.predict("A", "B").stakes
    assert stakes.scorelines is None
    assert any("no scorelines" in each for each in stakes.notices)


def test_draws_come_from_the_latest_rated_matches_of_two_sides(club, monkeypatch):
    club.record("A", "B", draw=True, weight=0)
    club.record("A", "B", "C", draw=True)
    assert chances(club, "A", "B") == [None] * 3
    club.record("A+C", "B+D", draw=True)
    club.record("A", "B", draw=True)
    assert chances(club, "A", "B") == pytest.approx([0.25, 0.5, 0.25])
    club.record("A", "B")
    win, draw, loss = chances(club, "A", "B")
    assert (win + draw + loss, win + draw / 2) == pytest.approx(
        (1, club.predict("A", "B").stakes.expected)
    )
    monkeypatch.setattr(scorelines, "_LATEST", 1)
    assert chances(club, "A", "B") == [None] * 3


def test_footballs_goals_are_fitted_to_the_league(club):
    club.set_league(sport="football")
    for score in ("4-4", "3-5", "9-9 ret", "100-100"):
        club.record("A", "B", score=score)
    own, theirs = club.predict("A", "B").stakes.scorelines.inputs
    assert own * theirs == pytest.approx((16 + 15 + 17) / 12)


@pytest.mark.parametrize("expected", [0, 0.1, 0.5, 0.77, 1])
def test_simulated_goals_keep_the_expected_score(expected):
    odds = goal_score_odds(expected, Football())
    worth = {"W": 1, "D": 0.5, "L": 0}
    mean = sum(chance * worth[result.outcome(0)] for result, chance in odds.items())
    assert mean == pytest.approx(expected, abs=0.0002)


@pytest.mark.parametrize("is_competition", [False, True])
def test_goals_still_to_come_decide_the_tie_breaks(empty, is_competition):
    """B must beat C to draw level with A, and then needs to better 2-0."""
    empty.add_players(*"ABC")
    empty.set_league(sport="football", win_points=1, draw_points=0)
    if is_competition:
        empty.add_competition("League", kind="round-robin")
    empty.record("A", "C", score="2-0", weight=0)
    empty.record("A", "B", score="0-0", weight=0)
    found = (
        empty.simulate_competition("League") if is_competition else empty.simulate(round_robin=1)
    )
    football = Football()
    scores = football.odds(football.inputs_at(0)).scores
    ahead = sum(p for (own, theirs), p in scores.items() if (own - theirs, own) > (2, 2))
    title = next(row.title for row in found.rows if row.player == "B")
    assert title == pytest.approx(ahead + scores[2, 0] / 2, abs=0.012)
    assert "with goals" in found.notices[0]


def test_an_impossible_score_is_kept_with_a_notice(club):
    club.set_league(sport="squash")
    assert club.record("A", "B", score="3-1").receipt.notices == []
    receipts = [
        club.record("A", "B", score="5-1").receipt,
        club.edit_match(1, score="5-1"),
        club.record_many([{"sides": ["A", "B"], "score": "5-1"}]).receipt,
    ]
    for receipt in receipts:
        assert "5-1 of A v B: in squash, a best of 5 ends when" in receipt.notices[0]
    assert [row.summary for row in club.matches()] == ["A beat B 5-1"] * 3


def test_an_import_counts_its_impossible_scores_once(club):
    club.set_league(sport="squash")
    file = io.BytesIO(b"player1,player2,score\nA,B,3-1\nA,C,5-1\nB,C,4-0\n")
    (notice,) = [each for each in club.import_results(file).receipt.notices if "squash" in each]
    assert "2 scores that squash cannot produce, kept as given. Line 3 has 5-1" in notice


def test_the_scorelines_as_of_a_day_are_what_they_were_on_that_day(club, clock):
    club.set_league(sport="football")
    club.record("A", "B", score="1-0", on="2026-06-14")
    then = club.predict("A", "B").stakes.scorelines
    clock.advance(days=2)
    club.record("A", "B", score="9-5")
    assert club.predict("A", "B", as_of="2026-06-15").stakes.scorelines == then
    assert club.predict("A", "B").stakes.scorelines != then


def test_a_sport_without_draws_is_predicted_none_though_one_is_on_record(club):
    club.record("C", "D", draw=True)
    assert chances(club, "A", "B")[1] > 0
    club.set_league(sport="squash")
    assert chances(club, "A", "B") == [None] * 3
