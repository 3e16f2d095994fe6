"""The backups that a server keeps by itself."""

import os
from pathlib import Path

from ladder import Club
from ladder.club.records.dated_backups import DatedBackups
from ladder.web.app import create_app
from ladder.web.server.settings import Settings
from ladder.web.server.site import Site
from tests.web.conftest import Phone


def test_a_private_backup_is_made_only_after_a_change_and_an_hour(club, clock):
    backups, counts = DatedBackups(club.database, clock), []
    for minutes, has_changed in ((0, False), (90, False), (0, True), (59, True), (1, False)):
        clock.advance(minutes=minutes)
        if has_changed:
            club.record("A", "B")
        backups.back_up_if_due()
        counts.append(len(backups.listed()))
    assert (counts, backups.failure) == ([1, 1, 2, 2, 3], None)
    newest = backups.listed()[0].path
    assert len(Club(newest).matches()) == 2
    if os.name != "nt":
        assert [each.stat().st_mode & 0o777 for each in (newest, newest.parent)] == [0o600, 0o700]


def test_only_its_own_are_pruned(club, clock):
    backups = DatedBackups(club.database, clock, "shared")
    other = DatedBackups(Club.create("other.db", clock=clock).database, clock, "shared")
    other.back_up_if_due()
    backups.back_up_if_due()
    first = backups.listed()[0].path
    for month in (4, 5):
        for day in range(1, 21):
            first.with_name(first.name.replace("06-15", f"{month:02}-{day:02}")).touch()
    named = first.with_name(first.name.replace("06-15", "01-01").replace(".db", " keep.db"))
    named.touch()
    club.record("A", "B")
    clock.advance(hours=1)
    backups.back_up_if_due()
    days = [f"{each.at:%m-%d}" for each in backups.listed()]
    assert days == ["06-15", "06-15", *(f"05-{day:02}" for day in range(20, 7, -1)), "04-20"]
    assert (named.exists(), len(other.listed())) == (True, 1)


def test_a_failure_is_shown_to_the_organiser_until_it_is_mended(club, clock):
    backups = DatedBackups(club.database, clock, "stick/backups")
    boss = Phone(create_app(club, backups=backups), club.add_organiser("Sec").rows[0].token)
    another_worker = Site(
        club, Settings("club.db"), backups=DatedBackups(club.database, clock, "stick/backups")
    )
    another_worker.back_up_if_due()
    assert "The automatic backup failed" in boss.text("/organise")
    assert "Cannot write in" in boss.text("/organise/safety")
    Path("stick").mkdir()
    another_worker.back_up_if_due()
    assert "failed" not in boss.text("/organise")
    assert "ladder-2026-06-15-120000" in boss.text("/organise/safety")


def test_a_new_club_in_the_place_of_a_lost_one_leaves_its_backups_alone(clock):
    lost = DatedBackups(Club.create("lost.db", clock=clock).database, clock)
    lost.back_up_if_due()
    rescue = lost.listed()[0].path
    Path("lost.db").unlink()
    clock.advance(minutes=5)
    new = Club.create("lost.db", clock=clock)
    backups = DatedBackups(new.database, clock)
    for name in "ABCDEFG":
        clock.advance(hours=1)
        new.add_players(name)
        backups.back_up_if_due()
    assert (rescue.exists(), len(backups.listed())) == (True, 6)
