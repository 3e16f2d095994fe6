"""A second run into a folder draws only what has changed, and gives what a first run would.

LADDER_TEST_SEEDS asks for more orders of the changes.
"""

import shutil
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from ladder import Club
from ladder.club.snapshots import cached_snapshot
from ladder.web.publishing import publish, sources
from ladder.web.publishing.crawler import Crawler
from tests.effort import long_only, seeds
from tests.observing import file
from tests.shortcuts import ready_club

REGULARS = ("Ann", "Bob", "Cy", "Di")
LEAVER = "Zebedee Quux"


def play_a_year(club):
    club.add_players(*REGULARS, LEAVER, "Eve", "Anne", "Fay")
    rows = [*["Ann,Bob", "Bob,Ann"] * 27, "Cy,Di", f"{LEAVER},Cy", "Anne,Di", "Eve,Cy", "Fay,Di"]
    Random(0).shuffle(rows)
    days = (date(2025, 6, 1) + timedelta(6 * number) for number in range(len(rows)))
    club.import_results(file("date,winner,loser", *map("{},{}".format, days, rows)))
    club.add_competition("Rungs", *REGULARS, LEAVER, kind="challenge", order="given")
    club.add_competition("Cup", "Ann", "Cy", "Eve", kind="round-robin")
    club.record("Cy", "Di", label="Darts", friendly=True)


@pytest.fixture
def club(clock):
    return ready_club("ladder.db", clock, (play_a_year,))


@pytest.fixture
def drawn(monkeypatch):
    """The names of the files that have been drawn."""
    names, draw = set(), Crawler._draw
    monkeypatch.setattr(
        Crawler, "_draw", lambda self, name, url: names.add(name) or draw(self, name, url)
    )
    return names


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def changes(club, clock, random, options):
    """Return things that may happen between two runs, in any order."""

    def two():
        return random.sample(REGULARS, 2)

    def delete_a_page():
        random.choice(sorted(Path("site").glob("player-*.html"))).unlink()

    def add_a_league():
        club.add_league("Doubles")
        club.in_league("Doubles").record(["Ann", "Bob"], ["Cy", "Di"])

    def correct_and_undo():
        club.void_match(random.randint(21, 30))
        publish(club, "site", **options)
        club.undo()

    return [
        lambda: club.record(*two(), friendly=True, another=True),
        lambda: club.record(*two(), on="2025-01-01"),
        lambda: club.record("Newcomer", "Di", add=True),
        lambda: club.record("Cy", "Ann", competition="Cup", another=True),
        lambda: club.issue_challenge("Bob", "Ann"),
        lambda: club.edit_match(random.randint(1, 10), score="3-1"),
        lambda: club.void_match(club.matches(statuses=["counted"], last=1)[0].match),
        lambda: club.rename_player("Eve", "Eve <&> Smith"),
        lambda: club.merge_players("Anne", "Cy"),
        lambda: club.forget_player(LEAVER, yes=True),
        lambda: club.retire_player("Fay"),
        lambda: club.adjust_player("Di", by=40, reason="A handicap"),
        lambda: club.rename_label("Darts", "Arrows"),
        lambda: club.set_rules(decay=5, decay_after=7),
        lambda: club.apply_replay(k=16),
        lambda: club.set_league(min_games=2, active_days=40),
        lambda: club.set_league(sport="chess", club_name="Rooks"),
        lambda: club.start_season("Winter", on="2026-01-01"),
        lambda: clock.advance(days=random.randint(20, 60)),
        lambda: options.update(matches=random.choice([2, 7])),
        delete_a_page,
        add_a_league,
        correct_and_undo,
    ]


@pytest.mark.parametrize("seed", seeds(1, 1))
@long_only
def test_a_second_run_gives_the_site_of_a_fresh_one_whatever_has_changed(club, clock, drawn, seed):
    random, options, kept = Random(seed), {"matches": 4}, 0
    publish(club, "site", **options)
    steps = changes(club, clock, random, options)
    for step in random.sample(steps, len(steps)):
        step()
        shutil.rmtree("fresh", ignore_errors=True)
        publish(club, "fresh", **options)
        drawn.clear()
        count = publish(club, "site", **options)
        assert contents("site") == contents("fresh")
        kept += sum(
            name.startswith(("player", "match-")) for name in contents("site").keys() - drawn
        )
        assert count == len(contents("site")) - 1
    assert kept > len(steps)
    assert not any(LEAVER.encode() in content for content in contents("site").values())


def test_a_new_result_leaves_the_pages_of_other_players_and_matches_undrawn(club, drawn):
    publish(club, "site")
    drawn.clear()
    club.record("Anne", "Fay", weight=0)
    publish(club, "site")
    pages = {name for name in drawn if name.startswith(("player", "match-"))}
    assert {"player-7.html", "player-8.html", "match-61.html"} == pages


def test_another_version_of_the_program_draws_every_page(club, drawn, monkeypatch):
    publish(club, "site", matches=1)
    drawn.clear()
    monkeypatch.setattr(sources, "program_digest", lambda _: "another")
    assert publish(club, "site", matches=1) == len(drawn)


def test_any_edit_of_the_program_makes_another_version():
    template = Path("package/templates/base.html")
    template.parent.mkdir(parents=True)
    digests = []
    for text in ("one", "two", "one"):
        template.write_text(text)
        digests.append(sources.program_digest(Path("package")))
    assert digests[0] == digests[2] != digests[1]


def test_what_is_kept_is_outside_the_site_and_useless_without_it(club):
    publish(club, "site", matches=1)
    manifest = Path("site/.ladder-files").read_text()
    club.forget_player(LEAVER, yes=True)
    publish(club, "site", matches=1)
    (notes,) = Path("ladder.db.work/lasting").iterdir()
    assert [path.name for path in Path("site").glob(".*")] == [".ladder-files"]
    assert b"player-1.html" not in notes.read_bytes()
    kept = sources.KeptSources(club)
    assert kept.read(manifest) == {}
    assert "Ann" in repr(now := kept.read(Path("site/.ladder-files").read_text()))
    assert "Zebedee" not in repr(now)


def test_damaged_notes_are_passed_over(club, drawn):
    publish(club, "site", matches=1)
    (notes,) = Path("ladder.db.work/lasting").iterdir()
    notes.write_bytes(notes.read_bytes()[:-20])
    drawn.clear()
    assert publish(club, "site", matches=1) == len(drawn)


@pytest.mark.parametrize(
    ("read", "is_complete"),
    [
        (lambda club: club.player("Ann"), True),
        (Club.rules, False),
        (lambda club: club.clock(), False),
        (lambda club: club.database.reading(), False),
    ],
    ids=["a cached report", "another report", "the clock", "the database"],
)
def test_a_read_that_no_digest_stands_for_is_noticed(club, read, is_complete):
    with cached_snapshot(club) as snapshot, snapshot.noting_reads() as reads:
        read(snapshot)
        snapshot.about()
    assert reads.is_complete == is_complete


def test_a_report_does_not_depend_on_those_that_were_read_before_it(club, clock):
    for sides in [("Bob", "Ann"), ("Ann", "Bob")] * 4:
        club.issue_challenge(*sides)
        club.record(*sides)
        clock.advance(days=25)
    with cached_snapshot(club) as snapshot:
        snapshot.places("Ann", days=90)
        assert snapshot.ladder_overview("Rungs") == club.ladder_overview("Rungs")
