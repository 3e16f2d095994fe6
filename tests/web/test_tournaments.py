"""Boxes, rounds, cups and tables on the pages, in the API and on the static site."""

import csv
import io
import re
from pathlib import Path

import pytest

from ladder.web.pages.competitions import initials
from ladder.web.publishing import publish
from tests.web.test_ladders import filled_in, words

BOXES = "/competition?name=Boxes"


@pytest.fixture
def boxes(club):
    """Fixture 1 is A v B, and fixture 2 is C v D."""
    club.add_competition("Boxes", *"ABCD", kind="boxes", order="given", group_size=2, up=1, down=1)


@pytest.fixture
def league(club):
    """A and B meet twice, a week apart."""
    club.add_competition("League", *"AB", kind="round-robin", order="given", meetings=2, every=7)


@pytest.fixture
def cup(club):
    club.add_competition("Cup", *"ABC", kind="knockout", order="given")


def offered(response):
    return sorted({int(each) for each in re.findall(r"/enter\?fixture=(\d+)", response.text)})


def choices(response):
    return re.findall(r'name="counts" value="([^"]*)"', response.text)


def test_a_box_is_a_grid_with_each_rows_own_score_first_and_its_lines(club, phone, boxes):
    club.award_fixture(1, "B")
    club.record("D", "C", score="3-1")
    page = phone().get(BOXES)
    assert "# Player B A Pts 1 B w/o 5 2 A L 0" in words(page)
    assert "# Player D C Pts 1 D 3-1 5 2 C 1-3 2" in words(page)
    assert re.findall('<tr class="([^"]+)"', page.text) == [
        "zone-none", "zone-down down-line", "zone-up", "zone-none up-line",
    ]  # fmt: skip


def test_a_table_says_which_tie_break_decided(club, phone):
    club.add_competition("Night", kind="table")
    assert "Players enter it by playing." in words(phone().get("/competition"))
    club.record("A", "B", score="3-0", competition="Night")
    club.record("C", "D", score="3-2", competition="Night")
    assert re.search("1 A by difference .* 2 C by difference", words(phone().get("/competition")))


def test_a_bracket_shows_byes_scores_and_its_winner(club, phone, cup):
    club.record("C", "B", score="3-2")
    said = words(phone().get("/competition"))
    assert "Semi-final 1 A Bye 2 B 2 3 C 3 Final 1 A 3 C" in said
    club.record("C", "A")
    assert "Winner C" in words(phone().get("/competition"))
    assert "fixture 2 (Final) in Cup." in words(phone().get("/matches/2"))
    assert "Cup Winner" in words(phone().get("/player?name=C"))
    assert "Cup Semi-final" in words(phone().get("/player?name=B"))


def test_a_swiss_shows_its_pairings_and_its_bye(club, phone):
    club.add_competition("Swiss", *"ABC", kind="swiss", order="given")
    assert re.search(
        r"Round 1 [AB] \(0\) v [AB] \(0\) Board 1 Bye: C\.", words(phone().get("/competition"))
    )


def test_the_notes_under_a_round_of_chess_are_separate_sentences(club, phone):
    club.set_league(sport="chess")
    club.add_competition("Swiss", *"AB", kind="swiss")
    assert "has White. In brackets" in words(phone().get("/competition"))


@pytest.mark.parametrize(("who", "fixtures"), [(None, []), ("A", [1]), ("Boss", [1, 2])])
def test_a_fixture_is_offered_to_its_players_and_the_organiser(phone, boxes, who, fixtures):
    assert offered(phone(who).get(BOXES)) == fixtures
    assert offered(phone(who).get("/competition/fixtures")) == fixtures


def test_only_its_players_and_the_organiser_learn_that_a_result_waits(phone, boxes):
    phone("A").post("/enter?fixture=1", opponent="B", result="won", counts="fixture:1")
    for who, knows in {None: False, "C": False, "B": True, "Boss": True}.items():
        visitor = phone(who)
        for path in (BOXES, "/competition/fixtures", "/enter?fixture=1"):
            assert ("waits to be" in visitor.text(path)) == knows, (who, path)
        for path in ("/fixtures", "/fixtures/1", "/overview"):
            assert ('"status": "waiting"' in visitor.api_get(path).text) == knows
        assert ("waiting" in visitor.text("/competition/fixtures.csv")) == knows


def test_a_fixture_fills_in_the_form_and_gives_the_home_side(club, phone, league):
    club.set_rules(home_advantage=50)
    second = club.fixture(2)
    guest = phone(second.side2)
    assert offered(guest.get("/")) == [1, 2]
    form = guest.get("/enter?fixture=2")
    assert filled_in(form) == {"opponent": second.side1, "counts": "fixture:2"}
    assert ("Neither" in form.text, choices(form)) == (False, ["fixture:2", "friendly"])
    guest.post("/enter?fixture=2", **filled_in(form), result="lost", home="other")
    club.confirm_match(1)
    assert [row.match for row in club.fixtures()] == [None, 1]
    assert [row.player for row in club.match(1).players if row.home] == [second.side1]
    assert "has been played, as match 1." in guest.text("/enter?fixture=2")


def test_a_pairs_fixture_is_filled_in_from_the_visitors_side(club, phone):
    club.add_competition("Pairs", "A+B", "C+D", kind="knockout")
    assert filled_in(phone("D").get("/enter?fixture=1")) == {
        "opponent": "A", "opponent2": "B", "partner": "C", "counts": "fixture:1",
    }  # fmt: skip


def test_a_result_that_does_not_fit_its_fixture_is_refused_and_kept_in_the_form(club, phone, cup):
    sent = {"opponent": "C", "result": "draw", "counts": "fixture:1"}
    page = phone("B").post("/enter?fixture=1", **sent)
    assert (page.status_code, filled_in(page), club.matches()) == (400, sent, [])
    assert "A tie in Cup cannot be drawn." in words(page)
    assert "no result for you to enter" in phone("A").text("/enter?fixture=1")


def test_the_form_says_where_a_result_will_count(club, phone, boxes):
    club.add_competition("Night", kind="table")
    form = phone("A").get("/enter")
    assert "Against B, it counts in Boxes. Otherwise it is a friendly." in words(form)
    assert choices(form) == ["", "in:Night", "in:Boxes", "friendly"]
    club.record("C", "D")
    assert choices(phone("C").get("/enter")) == ["in:Night", ""]
    phone("A").post("/enter", opponent="B", result="lost", counts="in:Night")
    assert club.match(2).competition == "Night"


def test_the_organiser_moves_a_match_between_fixtures_and_out_of_them(club, phone, league):
    club.record("A", "B")
    boss = phone("Boss")
    assert 'value="fixture:2"' in boss.text("/matches/1/edit")
    for counts, matches in {"fixture:2": [None, 1], "friendly": [None, None]}.items():
        assert boss.post("/matches/1/edit", counts=counts).status_code == 303
        assert [row.match for row in club.fixtures()] == matches
    assert "It is a friendly, and counts in no competition." in boss.text("/matches/1")


def test_open_competitions_come_first_and_cycles_are_linked(club, phone, cup, boxes):
    club.set_league(front_page="Boxes")
    club.record("A", "B")
    club.next_in_competition("Boxes", "Summer")
    listed = words(phone().get("/competitions"))
    assert re.search("Open Summer.*Cup.* Closed Boxes", listed)
    assert "<h1>Summer" in phone().text("/")
    assert "BoxesThe cycle before" in words(phone().get("/"))
    assert "SummerThe next cycle" in words(phone().get(BOXES))
    assert "Boxes1st of 2 in Box 1" in words(phone().get("/player?name=A"))


def test_long_lists_are_cut_into_pages(club, phone, monkeypatch):
    monkeypatch.setattr("ladder.web.pages.tournament_paging.TABLE_ROWS", 3)
    club.add_competition("League", *"ABCD", kind="round-robin", meetings=10)
    get = phone().get
    assert [get(f"/competition?page={at}").text.count('scope="row"') for at in (1, 2)] == [3, 1]
    lists = (get(f"/competition/fixtures?{each}") for each in ("", "page=2", "round=30"))
    assert [page.text.count('class="side') // 2 for page in lists] == [50, 10, 2]


def test_a_page_has_whole_boxes_and_says_where_the_visitor_is_on_another(club, phone, monkeypatch):
    monkeypatch.setattr("ladder.web.pages.tournament_paging.TABLE_ROWS", 5)
    club.add_players(*"EFGHIJ")
    club.add_competition(
        "Boxes", *"ABCDEFGHIJ", kind="boxes", order="given", group_size=2, meetings=2
    )
    club.record("J", "I", score="3-0")
    get = phone("J").get
    pages = [get(f"/competition?page={at}") for at in (1, 2, 3)]
    assert [re.findall('id="group-(.)"', page.text) for page in pages] == [[*"12"], [*"34"], ["5"]]
    assert ["page=" + str(at) in page.text for at, page in enumerate(pages, 2)] == [
        True,
        True,
        False,
    ]
    assert "You are 1st of 2 in Box 5" in words(pages[0])
    assert "page=3#group-5" in pages[0].text
    assert "1 of 10 fixtures settled" in words(pages[0])
    assert get("/competition?page=4").status_code == 404


def test_a_page_of_divisions_has_their_own_round_and_deductions(club, phone, monkeypatch):
    monkeypatch.setattr("ladder.web.pages.tournament_paging.TABLE_ROWS", 2)
    club.add_competition("League", *"ABCD", kind="round-robin", order="given", groups=2)
    club.deduct_points("League", "D", 1)
    for visitor in (phone(), phone("D")):
        first, second = (visitor.get(f"/competition?page={at}") for at in (1, 2))
        assert ["1 point deducted" in words(page) for page in (first, second)] == [False, True]
        assert [page.text.count('class="side') for page in (first, second)] == [2, 2]
        assert "The whole round" in first.text


def test_a_list_of_fixtures_goes_on_past_the_boxes_of_the_first_page(club, phone, monkeypatch):
    monkeypatch.setattr("ladder.web.pages.tournament_paging.TABLE_ROWS", 4)
    club.add_players(*"EFGH")
    club.add_competition("Boxes", *"ABCDEFGH", kind="boxes", group_size=4, meetings=10)
    lists = [phone().get(f"/competition/fixtures?page={at}") for at in (1, 2, 3)]
    assert [page.text.count('class="side') // 2 for page in lists] == [50, 50, 20]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/competition?name=Golf", 404),
        ("/competition?page=2", 404),
        ("/competition/fixtures?round=1", 404),
        ("/competition/fixtures?round=x", 400),
        ("/enter?fixture=99", 404),
        ("/api/fixtures/99", 404),
        ("/api/fixtures?to_play=yes", 400),
        ("/api/table?group=3", 400),
    ],
)
def test_what_is_not_there_is_refused(phone, boxes, path, status):
    assert phone("A").get(path).status_code == status


def test_the_api_gives_tables_fixtures_and_overviews_and_takes_a_fixture(phone, boxes, cup):
    boss = phone("Boss")
    assert boss.api("/matches", sides=["C", "B"], score="3-1", fixture=3).status_code == 201
    to_play = boss.api_get("/fixtures?player=C&to_play=true").json
    assert [(row["competition"], row["side1"]) for row in to_play] == [("Boxes", "C"), ("Cup", "A")]
    table = boss.api_get("/table?competition=Boxes&group=2").json
    assert [row["player"] for row in table] == ["C", "D"]
    (overview,) = boss.api_get("/overview?competition=Cup").json
    tie = overview["bracket"]["rounds"]["Semi-final"][1]
    assert tie["sides"][1] == {"name": "C", "seed": 3, "score": "3", "has_won": True}
    assert (tie["fixture"], overview["fixtures"][0]["match"]) == (3, 1)


def test_the_static_site_has_every_picture_of_every_league_and_no_note(club, league, cup, boxes):
    club.edit_fixture(1, note="Gate code 1234")
    club.rename_player("A", "<i>A")
    club.add_league("Padel")
    padel = club.in_league("Padel")
    padel.add_competition("Cup", *"CD", kind="knockout")
    padel.record("C", "D")
    publish(club, "site")
    files = {path.name: path.read_text("utf-8-sig") for path in Path("site").glob("*-*.*")}
    assert 'class="grid"' in files["competition-3.html"]
    assert 'class="bracket"' in files["league-2-competition-4.html"]
    assert "<h1>Round 2" in files["competition-1-round-2.html"]
    for report, rows in {"table": 4, "fixtures": 2}.items():
        assert len(list(csv.DictReader(io.StringIO(files[f"competition-3-{report}.csv"])))) == rows
    for name, text in files.items():
        assert "1234" not in text
        assert name.endswith((".csv", ".ics")) or "<i>" not in text
        assert all(Path("site", each).exists() for each in re.findall('href="([^"#]+)"', text))


@pytest.mark.parametrize(
    ("side", "short"), [("Priya", "Pri"), ("Mei Lin", "ML"), ("Ann + Bo", "AB"), ("?!", "?!")]
)
def test_a_column_is_headed_by_initials(side, short):
    assert initials(side) == short


def test_a_calendar_is_served_for_a_competition_and_for_a_player(club, phone):
    club.add_competition("Season", *"ABCD", kind="round-robin", every=7)
    stranger = phone()
    for page, link, events in (
        ("/competition?name=Season", "/fixtures.ics?name=Season", 6),
        ("/player?name=A", "/fixtures.ics?player=A", 3),
    ):
        assert f'href="{link}"' in stranger.text(page)
        answer = stranger.get(link)
        assert (answer.mimetype, answer.text.count("BEGIN:VEVENT")) == ("text/calendar", events)


@pytest.mark.parametrize(
    ("first", "again", "is_added"),
    [("4-0", "11-0 11-0 11-0 11-0", False), ("3-0", "11-0 11-0 11-0", True)],
)
def test_a_player_adds_to_a_result_only_what_changes_no_points(
    club, phone, boxes, first, again, is_added
):
    club.set_competition("Boxes", scores_are="games" if is_added else "points")
    club.record("A", "B", score=first)
    table, a, body = club.competition_table(), phone("A"), {"sides": ["A", "B"], "score": again}
    assert a.api("/matches", **body).status_code == 200
    assert club.competition_table() == table
    assert (club.fixture(1).score == again) == is_added


def test_the_form_says_that_a_score_matters_in_boxes(club, phone, boxes):
    assert "can earn points" in phone("A").text("/enter?fixture=1")
    club.close_competition("Boxes")
    assert "can earn points" not in phone("A").text("/enter")
