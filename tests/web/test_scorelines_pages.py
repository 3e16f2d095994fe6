"""A league's sport on the pages and in the API."""

from tests.web.forms import open_page


def test_the_predictor_shows_scores_a_handicap_and_draws(club, phone):
    club.set_league(sport="squash")
    club.record("A", "B", weight=10)
    page = phone().text("/predict?a=A&b=B")
    for words in ("Likely scores", "3-2", "gives B a start of 2", "with a weight of 0"):
        assert words in page
    assert [row["outcome"] for row in phone().get("/api/scorelines?a=A&b=B").json][:1] == ["3-0"]
    club.set_league(sport="football")
    assert "The expected goals are" in phone().text("/predict?a=A&b=B")
    assert round(sum(row["chance"] for row in phone().get("/api/predict?a=A&b=B").json), 4) == 1


def test_the_api_gives_odds(phone):
    first = phone().get("/api/odds?sport=tennis&a=0.65&b=0.62&best_of=5").json[0]
    assert (first["outcome"], round(first["chance"], 4)) == ("win", 0.6809)
    for query in ("", "sport=tennis&a=x&b=1", "sport=tennis&a=1&b=1", "sport=squash&a=1&b=0&to=1"):
        assert phone().get(f"/api/odds?{query}").status_code == 400


def test_both_players_and_club_night_are_told_of_an_impossible_score(club, phone):
    club.set_league(sport="squash")
    own = phone("A")
    sent = own.post("/enter", opponent="B", result="won", score="5-1")
    for page in (own.text(sent.location), phone("B").text("/matches/1")):
        assert "Check the score 5-1 of A v B" in page
        assert "league set" not in page
    night = open_page(phone("Boss"), "/organise").follow("Club night")
    typed = {"first-1": "C", "second-1": "D", "score-1": "4-0"}
    assert "Check the score 4-0 of C v D" in night.press("Save results", **typed).text


def test_the_settings_form_changes_from_one_sport_to_another(club, phone):
    club.set_league(sport="squash")
    form = open_page(phone("Boss"), "/organise/league").follow("Change the settings")
    form.press("Save", sport="football")
    assert club.about().league.sport == "football"


def test_the_page_and_the_api_give_an_even_series_with_draws(club, phone):
    for day in range(1, 7):
        club.record("A", "B", draw=True, on=f"2026-06-0{day}")
    page = phone().text("/predict?a=A&b=B&best_of=2")
    assert "It ends level 59.3" in page
    assert "1.5-0.5" in page
    assert 'step="2"' not in page
    rows = phone().get("/api/predict?a=A&b=B&best_of=2").json
    assert [round(row["series"], 3) for row in rows] == [0.203, 0.594, 0.203]
    scores = phone().get("/api/scorelines?a=A&b=B&best_of=2").json
    assert [row["outcome"] for row in scores] == ["2-0", "1.5-0.5", "1-1", "0.5-1.5", "0-2"]
