import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from ladder import Club, StorageError
from ladder.web.app import create_app
from ladder.web.publishing import publish
from tests.effort import long_only
from tests.observing import faults, file
from tests.refusals import refused
from tests.web.conftest import Phone
from tests.web.serving import served

HOSTILE = "<img src=x>\"'&/../?#{{7*7}}"
NAME = quote(HOSTILE, safe="")


def test_names_and_notes_stay_text_on_every_page(club, phone):
    club.rename_player("A", HOSTILE)
    club.set_league(club_name=HOSTILE)
    club.add_league(HOSTILE)
    club.start_season(HOSTILE)
    club.record(HOSTILE, "B", note=HOSTILE, reason=HOSTILE)
    boss = phone("Boss")
    paths = [
        "/",
        "/?by=points",
        f"/?league={NAME}",
        f"/player?name={NAME}",
        "/matches",
        "/matches/1",
        "/matches/1/edit",
    ]
    for path in [
        *paths,
        "/enter",
        f"/predict?a={NAME}&b=B",
        "/what-if?k=8",
        "/downloads",
        "/audit",
    ]:
        response = boss.get(path)
        assert response.status_code == 200, path
        assert "<img src=x>" not in response.text
        assert HOSTILE in boss.text(path)
        assert "default-src 'none'" in response.headers["Content-Security-Policy"]
        assert not re.search(r'(src|href)="(https?:)?//', response.text)


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/player?name=Bos", 404, 'Did you mean "Boss"?'),
        ("/player?name=%00", 400, "control character"),
        ("/matches/99999999999999999999", 404, "There is no match"),
        ("/?league=none", 404, "No league"),
        ("/?page=-1", 400, "whole number"),
        ("/what-if?k=nan", 400, "K must be a number"),
        ("/what-if?k=0", 400, "K must be above 0"),
        ("/predict?a=A&b=A", 400, "named twice"),
        ("/nowhere", 404, "Not found"),
        ("/api/standings?tpo=3", 400, '"unknown_field"'),
        ("/api/nowhere", 404, '"not_found"'),
    ],
)
def test_bad_input_gets_a_helpful_page(phone, path, status, message):
    stranger = phone()
    assert stranger.get(path).status_code == status
    assert message in stranger.text(path)
    assert "`ladder" not in stranger.text(path)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"sides": "AB"}, "sides"),
        ({"sides": [1, 2]}, "sides"),
        ({"sides": ["A", []]}, "sides"),
        ({"sides": ["A", "B"], "score": 3}, "score"),
        ({"sides": ["A", "B"], "on": "soon"}, "on"),
        ({"add": True}, None),
        ({"\ud83d": 1}, None),
        ({}, "sides"),
    ],
)
def test_a_malformed_result_gets_an_error_in_json(phone, body, field):
    response = phone("A").api("/matches", **body)
    answer = response.json
    assert (response.status_code, answer.pop("field", None), list(answer)) == (
        400,
        field,
        ["code", "error"],
    )


def test_a_refused_form_keeps_what_was_typed(phone):
    page = (
        phone("A").post("/enter", opponent="C", result="lost", score="lots", note="close one").text
    )
    assert "Cannot read the score" in page
    for kept in ('value="C" selected', 'value="lost" checked', 'value="lots"', 'value="close one"'):
        assert kept in page


def test_a_request_that_is_too_long_is_refused(phone):
    assert phone("A").post("/enter", note="x" * 100_000).status_code == 413


def test_a_lost_database_shows_neither_a_traceback_nor_its_path():
    stranger = Phone(create_app(Club.create("ladder.db")))
    Path("ladder.db").unlink()
    response = stranger.get("/")
    assert response.status_code == 503
    assert not re.search("Traceback|ladder.db", response.text)


@pytest.mark.parametrize(
    ("path", "method"), [("/predict?a=A&b=B", "predict"), ("/what-if?k=20", "replay")]
)
def test_a_database_that_fails_during_a_forecast_is_not_named(phone, monkeypatch, path, method):
    def fail(*_values, **_options):
        raise StorageError("Cannot read secret.db.")

    monkeypatch.setattr(Club, method, fail)
    response = phone().get(path)
    assert response.status_code == 503
    assert "secret.db" not in response.text


def test_only_the_clubs_own_host_names_are_answered(club, phone):
    club.set_league(club_name="Secret Club")
    club.set_address("https://ladder.example")
    answers = {
        host: phone().get("/", headers={"Host": host})
        for host in ("ladder.example", "192.0.2.1:8000", "rebound.example")
    }
    assert [response.status_code for response in answers.values()] == [200, 200, 400]
    assert "Secret Club" not in answers["rebound.example"].text


def test_notes_are_for_those_who_are_signed_in(club, phone):
    club.record("A", "B", note="private words")
    paths = ["/matches", "/matches/1", "/downloads/matches.csv"]
    assert all("private words" in phone("C").text(path) for path in paths)
    assert not any("private words" in phone().text(path) for path in [*paths, "/api/matches"])


def test_long_lists_are_paged_without_gaps(club, phone):
    club.import_results(file("winner,loser", *(f"P{number},A" for number in range(120))))
    pages = [phone().text(f"/matches?page={page}") for page in (1, 2, 3)]
    assert [
        int(each) for page in pages for each in re.findall(r'href="/matches/(\d+)"', page)
    ] == list(range(120, 0, -1))
    assert ['rel="next"' in page for page in pages] == [True, True, False]
    assert [phone().text(f"/?page={page}").count('scope="row"') for page in (1, 2, 3)] == [
        50,
        50,
        25,
    ]


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("standings?top=3&as_of=2025-06-01", "standings --top 3 --as-of 2025-06-01"),
        ("standings?by=points", "standings --by points"),
        ("players", "player list"),
        ("players?name=Noor", "player show Noor"),
        ("history?player=Noor&vs=Priya", "history Noor --vs Priya"),
        ("matches?since=2025-12-01", "match list --since 2025-12-01"),
        ("matches/3", "match show 3"),
        ("predict?a=Noor&b=Priya&best_of=3", "predict Noor Priya --best-of 3"),
        ("replay?k=16", "replay --k 16"),
    ],
)
def test_the_api_gives_the_rows_of_format_json(run, path, line):
    client = create_app(Club.demo()).test_client()
    assert client.get(f"/api/{path}").json == run.rows(line)


def test_a_what_if_is_remembered_only_until_the_club_changes(club, phone):
    club.record("A", "B")
    assert phone().get("/api/replay?k=10").json[0]["replay_rating"] == 1505
    club.edit_match(1, weight=2)
    assert phone().get("/api/replay?k=10").json[0]["replay_rating"] == 1510


def test_a_what_if_is_not_remembered_across_a_restore():
    club = Club.create("ladder.db")
    club.add_players("A", "B")
    phone = Phone(create_app(club))
    club.backup("copy.db")
    club.record("A", "B")
    club.record("A", "B")
    assert phone.get("/api/replay?k=10").json[0]["player"] == "A"
    Path("ladder.db").unlink()  # Its entries' numbers are then given out again.
    Club.restore("copy.db", db="ladder.db")
    club.record("B", "A")
    assert phone.get("/api/replay?k=10").json[0]["player"] == "B"


@long_only
def test_twenty_clients_and_the_terminal_lose_and_double_nothing(run):
    club = Club.create("ladder.db")
    club.add_players("Top", *(f"P{number}" for number in range(20)))
    links = [row for row in club.issue_links().rows if row.player != "Top"]

    def client(link):
        fetch, codes = build_opener(ProxyHandler({})).open, []
        for turn in range(3):
            body = {"sides": ["Top", link.player], "request_key": str(turn), "another": True}
            headers = {"Authorization": f"Bearer {link.token}", "Content-Type": "application/json"}
            entry = Request(f"{address}/api/matches", json.dumps(body).encode(), headers)
            for request in (entry, f"{address}/", entry, f"{address}/what-if?k=16"):
                with fetch(request, timeout=120) as response:
                    codes.append(response.status)
        return codes

    with served() as address, ThreadPoolExecutor(20) as pool:
        answers = pool.map(client, links)
        for _ in range(10):
            run("record P0 Top --another")
        assert list(answers) == [[201, 200, 200, 200] * 3] * 20
    top = club.player("Top").row
    assert (top.wins, top.losses, faults(club)) == (60, 10, [])


@pytest.fixture
def site(club, phone):
    club.rename_player("D", HOSTILE)
    club.add_league("doubles")
    club.in_league("doubles").record(["A", "B"], ["C", HOSTILE])
    club.record("A", HOSTILE, note="private words", reason="private words")
    publish(club, "site")
    return Path("site")


def test_a_published_site_links_only_to_its_own_files_and_holds_nothing_private(site):
    pages = {path.name: path.read_text("utf-8") for path in site.iterdir()}
    links = {
        link for text in pages.values() for link in re.findall(r'(?:href|src)="([^"#]+)"', text)
    }
    assert links == pages.keys() - {".ladder-files"}
    assert {
        "index.html",
        "match-2.html",
        "player-4.html",
        "league-2-index.html",
        "matches.csv",
    } <= links
    assert not re.search("private words|organiser|<form|sign-in", "".join(pages.values()))
    assert all(name.endswith("search.html") for name in pages if "<script" in pages[name])


def test_publishing_again_removes_only_what_it_wrote_itself(club, site):
    (site / "CNAME").write_text("ours")
    (site / "match-77.html").write_text("ours")
    club.void_match(2)
    publish(club, site)
    assert [(site / name).exists() for name in ("CNAME", "match-77.html", "match-2.html")] == [
        True,
        True,
        False,
    ]


def test_publishing_overwrites_nobody_elses_file(club):
    Path("index.html").write_text("our home page")
    with refused("file_exists"):
        publish(club, ".")
    assert sorted(path.name for path in Path().iterdir()) == ["index.html", "ladder.db"]
