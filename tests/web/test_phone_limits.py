"""What one phone can do to the ratings without the organiser."""

import pytest

from tests.observing import ratings, statuses


def enter(player, *sides, **details):
    return player.api("/matches", sides=list(sides), another=True, **details)


def lose(player, times, *sides):
    """Enter losses that are spread over the days on which they are said to have been played."""
    answers = [enter(player, *sides, on=f"2026-06-{1 + at % 14:02}") for at in range(times)]
    return [answer.json[0]["status"] for answer in answers]


def test_past_ten_results_against_one_opponent_they_wait_for_the_organiser(club, phone, clock):
    loser = phone("B")
    assert lose(loser, 12, "A", "B") == ["counted"] * 10 + ["waiting"] * 2
    assert lose(loser, 1, "C", "B") == ["counted"]
    assert phone("A").api("/matches/11/confirm").status_code == 403
    assert "over 10 results against one opponent in a day" in loser.text("/matches/11")

    clock.advance(hours=23)
    assert lose(loser, 1, "A", "B") == ["waiting"]
    clock.advance(hours=1)
    assert lose(loser, 1, "A", "B") == ["counted"]
    clock.advance(days=10)
    assert {result.match.match for result in club.open_results()} == {11, 12, 14}
    assert phone("Boss").api("/matches/11/confirm").json[0]["status"] == "counted"


def test_other_partners_and_other_leagues_do_not_get_round_the_limit(club, phone):
    loser = phone("B")
    club.add_league("Darts")
    lose(loser, 5, "A+C", "B+D")
    lose(loser, 5, "A+D", "B+C")
    loser.api("/matches?league=Darts", sides=["A", "B"], another=True)
    assert [result.waits_for for result in club.open_results()] == ["time"] * 10 + ["organiser"]


def test_a_withdrawn_result_is_not_among_the_ten(phone):
    player = phone("B")
    lose(player, 9, "A", "B")
    enter(player, "B", "A")
    player.api("/matches/10/withdraw")
    assert lose(player, 2, "A", "B") == ["counted", "waiting"]


def test_the_tenth_loss_can_still_be_corrected(club, phone):
    loser = phone("B")
    for _ in range(10):
        enter(loser, "A", "B", score="3-0")
    answer = loser.api("/matches", sides=["A", "B"], score="3-1", same_as=10)
    assert (answer.json[0]["summary"], answer.json[0]["status"]) == ("A beat B 3-1", "counted")


def test_past_a_hundred_results_they_are_refused(club, phone, clock):
    loser = phone("B")
    lose(loser, 99, "A", "B")
    assert enter(loser, "C", "B", request_key="last").status_code == 201
    refused = enter(loser, "D", "B")
    assert (refused.status_code, len(statuses(club))) == (400, 100)
    assert (refused.json["code"], "100" in refused.json["error"]) == ("daily_limit", True)
    assert "100 results" in loser.post("/enter", opponent="D", result="lost").text
    assert enter(loser, "C", "B", request_key="last").status_code == 200
    clock.advance(days=1)
    assert enter(loser, "D", "B").status_code == 201


def test_an_organisers_phone_has_no_limit(phone):
    assert lose(phone("Boss"), 12, "A", "Boss") == ["counted"] * 12


@pytest.mark.parametrize(
    ("rules", "score", "waits_for"),
    [
        ({"margin": "goals"}, "70000-0", "organiser"),
        # Between equals, a lead of 34 adds 74 points to the plain 16, and one of 35 adds 76.
        ({"margin": "goals"}, "34-0", "time"),
        ({"margin": "goals"}, "35-0", "organiser"),
        ({"margin": "goals", "k": 8, "scale": 100}, "34-0", "time"),
        ({"margin": "goals", "k": 8, "scale": 100}, "35-0", "organiser"),
        # At this K, a lead of 5 adds 100 points, but only doubles the move.
        ({"margin": "goals", "k": 200}, "5-0", "time"),
        ({"margin": "goals", "k": 200}, "6-0", "organiser"),
        ({"margin": "log"}, "70000-0", "organiser"),
        ({"margin": "share"}, "70000-0", "time"),
        ({"system": "glicko2", "margin": "lead", "lead_spread": 2}, "70000-0", "organiser"),
        ({"system": "glicko2", "margin": "lead", "lead_spread": 2}, "2-0", "time"),
        ({"margin": "none"}, "70000-0", "time"),
    ],
)
def test_a_score_that_moves_ratings_far_waits_for_the_organiser(
    club, phone, rules, score, waits_for
):
    club.apply_replay(**rules)
    enter(phone("A"), "A", "B", score=score)
    assert club.result_state(1).waits_for == waits_for


def test_two_players_cannot_agree_on_a_huge_score(club, phone, clock):
    club.set_rules(margin="goals")
    winner, loser = phone("A"), phone("B")
    enter(winner, "A", "B")
    loser.api("/matches", sides=["A", "B"], score="70000-0", same_as=1)
    assert winner.api("/matches/1/confirm").status_code == 403
    assert "because its score would move the ratings very far" in winner.text("/")
    clock.advance(days=10)
    assert (statuses(club), ratings(club)["A"]) == (["waiting"], 1500)
