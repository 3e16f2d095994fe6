"""What a visitor can look up: players, matches, past tables and rivals."""

import csv
import html
import io
import re
from importlib import resources

import pytest

from ladder.web.pages.tables import STEPS
from tests.web.forms import open_page


@pytest.fixture(autouse=True)
def history(club):
    club.record("A", "B", on="2020-01-10")
    club.record("A", "C", on="2020-02-10")
    club.start_season("Later", on="2021-01-01")
    club.record("B", "A", on="2021-01-10")
    club.record("B", "A", on="2021-02-10")


def names_in(phone, path):
    return re.findall(r'<th scope="row"[^>]*>\s*<a [^>]*>([^<]+)', phone.text(path))


def downloaded(page, link="Download this table (CSV)"):
    text = page.phone.get(page.links[link]).data.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_a_search_leads_to_the_player_and_so_does_a_former_name(club, phone):
    club.rename_player("A", "Íñigo")
    page = open_page(phone(), "/").follow("Find a player").press("Find", q="inig")
    assert page.follow("Íñigo").path == "/player?name=%C3%8D%C3%B1igo"
    moved = phone().get("/player?name=B&vs=a")
    assert (moved.status_code, moved.location) == (302, "/player?name=B&vs=%C3%8D%C3%B1igo")


@pytest.mark.parametrize(
    ("typed", "matches"),
    [
        ({"player": "C"}, [2]),
        ({"vs": "C"}, [2]),
        ({"player": "A", "vs": "B"}, [1, 3, 4]),
        ({"since": "2020-02-10", "until": "2021-01-10"}, [2, 3]),
        ({"season": "Later"}, [3, 4, 5]),
        ({"competition": "Open"}, [5]),
    ],
)
def test_matches_are_filtered_alike_on_the_page_and_in_its_file(club, phone, typed, matches):
    club.add_competition("Open", kind="table")
    club.record("D", "Boss", competition="Open")
    page = open_page(phone(), "/matches").press("Show", **typed)
    assert re.findall(r"/matches/(\d+)", phone().text(page.path)) == list(map(str, matches[::-1]))
    rows = downloaded(page, "Download these matches (CSV)")
    assert [int(row["match"]) for row in rows] == matches


def test_the_api_and_the_terminal_filter_by_opponent_and_competition(club, phone, run):
    club.add_competition("Open", kind="table")
    club.record("A", "C", competition="Open")
    for query, options, matches in [
        ("player=A&vs=C", "--player A --vs C", [2, 5]),
        ("competition=Open", "--in Open", [5]),
    ]:
        assert [row["match"] for row in phone().api_get(f"/matches?{query}").json] == matches
        assert [row["match"] for row in run.rows(f"match list {options}")] == matches


def test_the_next_page_keeps_the_filter(club, phone, monkeypatch):
    for module in ("server.parameters", "pages.league"):
        monkeypatch.setattr(f"ladder.web.{module}.PAGE_ROWS", 2)
    older = open_page(phone(), "/matches?player=B").follow("Older →")
    assert [words for words in older.links if "beat" in words] == ["A beat B"]
    assert names_in(phone(), open_page(phone(), "/?as_of=2020-12-31").links["Next →"]) == ["B"]


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        ("/matches?as_of=2020-01-01", 'no parameter called "as_of"'),
        ("/?asOf=2020-01-01", 'no parameter called "asOf"'),
        ("/player?name=A&season=Later", 'no parameter called "season"'),
        ("/downloads/standings.csv?season=Later", 'no parameter called "season"'),
        ("/?since=2020-01-01&season=Later", 'no parameter called "season"'),
        ("/?by=points&until=2020-01-01", 'no parameter called "until"'),
        ("/?by=wins", 'no table by "wins"'),
        ("/?as_of=2020-02-30", "is not a day"),
        ("/matches?player=A&player=B", 'gives "player" twice'),
        ("/matches?since=2021-01-01&until=2020-01-01", "Swap them"),
        ("/matches?player=A&vs=A", '"Opponent" must name another player'),
    ],
)
def test_a_page_refuses_what_it_would_have_to_ignore(phone, path, problem):
    page = open_page(phone(), path)
    assert page.status == 400
    assert problem in page.text


def test_what_other_sites_add_to_a_link_passes(phone):
    assert phone().get("/?utm_source=mail&fbclid=1&as_of=").status_code == 200


@pytest.mark.parametrize(
    ("tab", "typed", "games"),
    [
        ("Rating", {"as_of": "2020-01-31"}, {"A": "1", "B": "1"}),
        ("Points", {"season": "Later", "as_of": "2021-01-31"}, {"B": "1", "A": "1"}),
        ("Period", {"since": "2020-02-01", "until": "2020-12-31"}, {"A": "1", "C": "1", "B": "0"}),
    ],
)
def test_a_table_of_the_past_downloads_as_it_is_shown(phone, tab, typed, games):
    page = open_page(phone(), "/").follow(tab).press("Show", **typed)
    assert names_in(phone(), page.path) == list(games)
    assert [(row["player"], row["games"]) for row in downloaded(page)] == list(games.items())


@pytest.mark.parametrize("kind", ["challenge", "round-robin"])
def test_a_competition_is_shown_as_it_stood_even_on_the_front_page(club, phone, kind):
    club.add_competition("Open", "C", "D", kind=kind, on="2022-01-01")
    first, second = names_in(phone(), "/competition")
    if kind == "challenge":
        club.issue_challenge(second, first, on="2022-02-01")
    club.record(second, first, competition="Open", on="2022-02-02")
    club.set_league(front_page="Open")
    assert names_in(phone(), "/") == [second, first]
    assert names_in(phone(), "/?as_of=2022-01-31") == [first, second]
    page = open_page(phone("Boss"), "/").press("Show", as_of="2022-01-31")
    assert "fixture=" not in page.phone.text(page.path)
    link = next(words for words in page.links if "able (CSV)" in words)
    assert [row["player"] for row in downloaded(page, link)] == [first, second]


def test_hidden_players_are_counted_and_can_be_shown(club, phone):
    club.set_league(min_games=2)
    club.retire_player("B")
    page = open_page(phone(), "/")
    assert "3 players are hidden, for having under 2 matches." in page.text
    assert "leaves out 1 retired player." in page.text
    shown = page.follow("Show them")
    assert {row["player"] for row in downloaded(shown)} == {"A", "C", "D", "Boss"}
    assert names_in(phone(), shown.links["Hide them"]) == ["A"]


def test_a_rival_leads_to_their_meetings_and_a_second_line(phone):
    page = open_page(phone(), "/player?name=A").follow("B")
    assert "A has won 1, drawn 0 and lost 2." in page.text
    assert names_in(phone(), page.path) == ["B"] * 3
    lines = re.findall(r'<polyline[^>]* points="([^"]+)"', phone().text(page.path))
    # They met first and last, so both lines cross the whole chart.
    assert [(each[:4], each.split()[-1][:6]) for each in lines] == [("0.00", "100.00")] * 2
    assert "They have not met." in page.press("Show", vs="D").text


def test_every_rival_is_listed(club, phone):
    club.record("D", *(f"Rival {at}" for at in range(17)), add=True)
    assert "Rival 9" in open_page(phone(), "/player?name=D").links
    assert phone().text("/player?name=D").count("vs=Rival") == 17


def test_a_player_page_links_to_the_leagues_that_they_are_in(club, phone):
    for league in ("Doubles", "Juniors"):
        club.add_league(league)
    club.in_league("Doubles").record("C", "A")
    page = open_page(phone(), "/player?name=A")
    assert "Juniors" not in page.links
    assert "0–0–1" in page.follow("Doubles").text


def test_odds_say_whom_they_favour(phone):
    assert "to 1 in favour of B." in open_page(phone(), "/predict?a=C&b=B").text
    assert "The odds are even." in open_page(phone(), "/predict?a=D&b=Boss").text


@pytest.mark.parametrize("query", ["", "by=points", "competition=Open", "season=None"])
def test_the_bare_table_may_be_framed_and_is_the_same_for_everyone(club, phone, query):
    club.add_competition("Open", "A", "Boss", kind="round-robin")
    answer = phone("Boss").get(f"/embed?{query}")
    assert answer.status_code == (404 if "None" in query else 200)
    assert answer.text == phone().get(f"/embed?{query}").text
    assert "frame-ancestors" not in answer.headers["Content-Security-Policy"]
    assert '<base target="_blank">' in answer.text
    assert not re.search("<(form|nav|script)", answer.text)


def test_the_code_to_paste_frames_the_table_that_was_shown(club, phone):
    club.set_address("https://ladder.example.org")
    page = open_page(phone(), "/?by=points").follow("Put it on a website").press("Change", top="1")
    address = html.unescape(re.search(r'<iframe src="([^"]+)"', page.text)[1])
    assert address == "https://ladder.example.org/embed?by=points&top=1"
    assert names_in(phone(), page.links["See how it looks"]) == ["B"]
    assert "frame-ancestors 'none'" in phone().get(page.path).headers["Content-Security-Policy"]


def test_the_style_sheet_knows_every_width_that_a_table_may_ask_for():
    sheet = (resources.files("ladder.web") / "static/fitting.css").read_text()
    found = re.findall(r"width < (\d+)rem\) { tr > \.needs-\1 .* \.wraps-\1 ", sheet)
    assert tuple(map(int, found)) == STEPS


def test_scores_of_rivals_are_one_link_away(club, phone):
    club.record("D", *(f"Rival {at}" for at in range(70)), add=True)
    assert phone().text("/player?name=D").count("vs=Rival") == 15
    address = open_page(phone(), "/player?name=D").links["55 more rivals"]
    assert phone().text(address.removesuffix("#rivals")).count("vs=Rival") == 70
