import re
from datetime import timedelta
from pathlib import Path

from ladder import Club
from ladder.club.tables import profiles
from ladder.web.publishing import publish
from ladder.web.publishing.file_names import SiteNames
from tests.observing import file


def pages():
    return {path.name: path.read_text("utf-8") for path in Path("site").glob("*.html")}


def test_what_is_entered_meanwhile_goes_in_and_is_left_for_the_next_run(db, clock):
    club = Club.create(db, timezone="UTC", clock=clock)
    club.add_players(*"ABCDE")
    club.record("A", "B")

    def meanwhile(*_):
        if len(club.players()) == 5:
            club.add_players("Latecomer")
            club.record("Latecomer", "A")

    publish(club, "site", progress=meanwhile)
    assert club.player("Latecomer").row.wins == 1
    assert not re.search("Latecomer|None[.]html|href=.None", "".join([*pages(), *pages().values()]))


def test_a_result_that_has_fallen_due_is_published_without_a_write_to_the_club(club, phone, clock):
    assert phone("A").api("/matches", sides=["A", "B"]).status_code == 201
    club = Club("ladder.db", clock=lambda: clock() + timedelta(30))
    before = Path("ladder.db").read_bytes()
    publish(club, "site")
    assert "match-1.html" in pages()
    assert Path("ladder.db").read_bytes() == before


def test_the_history_is_read_once_for_all_players_pages(club, monkeypatch):
    club.import_results(file("winner,loser", *["A,B"] * 120, "B,A"))
    reads, read = [], profiles.stored_steps
    monkeypatch.setattr(profiles, "stored_steps", lambda *all: reads.append(1) or read(*all))
    publish(club, "site", matches=1)
    assert "player-1-page-3.html" in pages()
    assert len(reads) == 1


def test_past_seasons_and_finished_competitions_are_kept_and_listed(club):
    club.start_season("Old/../one", on="2020-01-01")
    club.record("A", "B", on="2020-02-01")
    club.start_season("New", on="2021-01-01")
    club.record("C", "D", on="2021-02-01")
    for number in range(8):
        club.add_competition(f"Cup {number}", "A", "B", kind="round-robin")
        club.close_competition(f"Cup {number}")
    club.retire_player("Boss")
    publish(club, "site")
    site = pages()
    for table in ("ratings", "points"):
        listed = [
            re.findall(r'player-\d.html">(\w)<', site[f"season-{n}-{table}.html"]) for n in (1, 2)
        ]
        assert (listed[0], listed[1][:2]) == (["A", "B"], ["C", "D"])
    assert "season-1-ratings.html" in site["index.html"]
    found = set(re.findall(r'href="([^"]+)"', site["search.html"]))
    assert {f"competition-{n}.html" for n in range(1, 9)} | {"player-5.html"} <= found & site.keys()


def test_a_link_that_has_no_file_is_left_out(club):
    names = SiteNames(club, 1)
    assert names.file_of("pages.player", {"name": "A", "page": 2}) == "player-1-page-2.html"
    for endpoint, values in [
        ("pages.player", {"name": "Nobody"}),
        ("pages.player", {"name": "A", "vs": "B"}),
        ("pages.standings", {"season": "Never"}),
        ("pages.standings", {"by": "form"}),
        ("pages.download", {"report": "matches", "player": "A"}),
        ("competitions.show", {}),
        ("pages.predict", {}),
    ]:
        assert names.file_of(endpoint, values) is None
