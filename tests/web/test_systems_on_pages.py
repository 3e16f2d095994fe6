"""The pages under Glicko-2, and under decay."""

import re

import pytest

from ladder.web.pages.charts import rating_chart
from tests.web.forms import open_page


@pytest.fixture
def glicko2(club):
    club.apply_replay(system="glicko2", decay=10)
    club.record("A", "B", on="2026-01-01")
    club.record("A", "C", on="2026-03-01")
    return club


def test_the_chart_has_a_band_within_its_frame_where_there_is_a_deviation(glicko2, phone):
    page = phone().text("/player?name=A")
    (points,) = re.findall(r'class="band" points="(.*?)"', page)
    heights = [float(point.split(",")[1]) for point in points.split()]
    assert len(heights) == 8
    assert all(0 <= heights[at] < heights[-1 - at] <= 100 for at in range(4))
    assert f"deviation {glicko2.player('A').row.deviation:.0f}" in page
    assert "±" not in page
    glicko2.apply_replay(system="elo")
    assert 'class="band"' not in phone().text("/player?name=A")


def test_the_band_is_one_deviation_either_side(glicko2):
    history = glicko2.history("A")
    chart = rating_chart(history)
    (bottom, lowest), *_, (top, highest) = chart.gridlines
    heights = [float(point.split(",")[1]) for point in chart.band.split()]
    last = len(history)
    points = (heights[last + 1] - heights[last]) / (bottom - top) * (int(highest) - int(lowest))
    assert points == pytest.approx(2 * history[-1].deviation, abs=0.5)


def test_a_page_says_why_a_rating_is_below_the_end_of_its_chart(glicko2, phone):
    _, _, below_the_chart = phone().text("/player?name=A").partition("</figure>")
    assert "Idle weeks have since taken 110 off" in below_the_chart
    assert "Idle weeks have since" not in phone().text("/player?name=B")


def test_the_what_if_page_offers_what_the_system_uses(glicko2, phone):
    page = open_page(phone(), "/what-if")
    assert "Here it is 0.06." in page.text
    assert "Would be" in page.follow("Try Elo in place of Glicko-2").text
    assert "Would be" in phone().text("/what-if?volatility=0.2")
    assert "K is for Elo" in phone().get("/what-if?k=20").text
    assert phone().get("/api/replay?system=elo").json[-1]["replay_rating"] == 1484
    for query in ("", "?system=x", "?volatility=0", "?k=20"):
        assert phone().get(f"/api/replay{query}").status_code == 400


def test_the_organiser_switches_system_and_is_then_offered_only_its_rules(club, phone):
    def form(title):
        return open_page(phone("Boss"), "/organise/league").follow(title)

    def offered():
        fields = form("Change the rules from now on").forms[-1]["fields"]
        return fields.keys() & {"system", "k", "gap_cap", "tau", "decay"}

    assert offered() == {"k", "gap_cap", "decay"}
    preview = form("Rate all history under other rules").press("Continue", system="glicko2")
    preview.press(next(iter(preview.forms[-1]["buttons"])))
    assert club.rules_now().system == "glicko2"
    assert offered() == {"tau", "decay"}


def test_statistics_count_all_decay_up_to_today(glicko2):
    drift = {row.subject: row.value for row in glicko2.stats() if row.topic == "drift"}
    ratings = [row.rating for row in glicko2.players() if row.games]
    assert drift["Mean rating now"] == pytest.approx(sum(ratings) / 3)
    assert drift["Points lost to decay"] == pytest.approx(
        sum(ratings) - 4500 - drift["Points made or lost in matches"]
    )
