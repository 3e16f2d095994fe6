"""`predict --best-of`, in leagues with and without draws."""

import pytest

from ladder import Club
from tests.refusals import refused


def draw_three_in_four(club):
    """Six draws, with the two decided matches that steady the fit, make 75% between equals."""
    for day in range(1, 7):
        club.record("A", "B", draw=True, on=f"2026-06-0{day}")


def outcomes(stakes):
    return [row.series for row in stakes.rows]


def test_a_series_has_the_leagues_draws(club):
    draw_three_in_four(club)
    stakes = club.predict("A", "B", best_of=3).stakes
    level = 0.75**3 + 6 * 0.75 * 0.125**2
    assert stakes.series[2, 0] == pytest.approx(0.125**2)
    assert stakes.series[1.5, 1.5] == pytest.approx(level)
    assert outcomes(stakes) == pytest.approx([(1 - level) / 2, level, (1 - level) / 2])


@pytest.mark.parametrize("sport", ["other", "chess", "football"])
def test_a_series_of_one_game_has_the_chances_of_the_match(club, sport):
    club.set_league(sport=sport)
    draw_three_in_four(club)
    club.record("A", "B")
    stakes = club.predict("A", "B", best_of=1).stakes
    assert outcomes(stakes) == pytest.approx([row.chance for row in stakes.rows])


def test_a_series_as_of_a_day_has_only_the_draws_known_by_then(club):
    draw_three_in_four(club)
    assert outcomes(club.predict("A", "B", best_of=2, as_of="2026-05-31").stakes)[1] == 0.5


def test_an_even_series_can_end_level_without_a_drawn_game():
    assert outcomes(Club.calc(1500, 1500, best_of=4)) == pytest.approx([5 / 16, 6 / 16, 5 / 16])


@pytest.mark.parametrize(
    ("sport", "best_of", "named"),
    [
        ("squash", 4, "odd"),
        ("squash", 0, ["1 to 99", "not 0"]),
        ("chess", 0, ["1 to 199", "not 0"]),
        ("football", 10**9, "1 to 199"),
    ],
)
def test_a_length_that_cannot_be_played_is_refused(club, sport, best_of, named):
    club.set_league(sport=sport)
    with refused("out_of_range", "best_of", naming=named):
        club.predict("A", "B", best_of=best_of)


def test_the_command_prints_an_even_series_with_its_half_points(run, clock):
    club = Club.create("ladder.db", clock=clock)
    club.add_players("A", "B")
    draw_three_in_four(club)
    printed = " ".join(run("predict A B --best-of 2").stdout.split())
    assert "A wins 20.31% of the time and B 20.31%. It ends level 59.3" in printed
    assert "2-0 1.56% 1.5-0.5 18.75% 1-1 59.3" in printed
