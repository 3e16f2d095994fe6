"""A dry run holds up no writer, and shows the same on a copy of the club as in place."""

import io
import os
from contextlib import suppress

import pytest
from sqlalchemy import delete

from ladder import Club
from ladder.club.core.action import Action
from ladder.club.snapshots import cached_snapshot
from ladder.store import previews
from ladder.store.models import Standing
from tests.observing import every_report
from tests.refusals import refused

SHEET = "date,winner,loser\n2026-03-01,A,B\n2026-03-02,C,Eve\n"
DRY_RUNS = {
    "import": lambda club: club.import_results(io.StringIO(SHEET), dry_run=True).receipt,
    "players": lambda club: club.import_players(io.StringIO("name\nEve\n"), dry_run=True),
    "rules": lambda club: club.apply_replay(k=16, dry_run=True),
    "record": lambda club: club.record("C", "D", dry_run=True).receipt,
    "undo": lambda club: club.undo(dry_run=True),
    "repair": lambda club: club.repair(dry_run=True),
}
EACH_DRY_RUN = pytest.mark.parametrize("dry_run", DRY_RUNS.values(), ids=DRY_RUNS)


@pytest.fixture
def club(club):
    club.add_competition("League", *"ABCD", kind="round-robin", on="2026-06-01")
    club.record("A", "B", score="3-1")
    return club


@pytest.fixture
def writes_meanwhile(db, clock, monkeypatch):
    """Record a result, without waiting for the lock, as each dry run is about to finish."""
    finish, phone = Action.finish, Club(db, clock=clock, wait=0)

    def finish_after_a_result(action, *words, **options):
        if action.dry_run:
            phone.record("D", "A")
        return finish(action, *words, **options)

    monkeypatch.setattr(Action, "finish", finish_after_a_result)


def test_a_result_is_saved_during_the_dry_run_of_a_long_file(club, writes_meanwhile, monkeypatch):
    monkeypatch.setattr("ladder.club.imports.run._FEW_ROWS", 1)
    assert "Imported 2 matches" in DRY_RUNS["import"](club).summary
    assert [row.summary for row in club.matches()] == ["A beat B 3-1", "D beat A"]


@EACH_DRY_RUN
def test_a_result_is_saved_during_any_slow_dry_run(club, writes_meanwhile, monkeypatch, dry_run):
    monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 0)
    assert dry_run(club).entry is None
    assert [row.summary for row in club.matches()] == ["A beat B 3-1", "D beat A"]


@EACH_DRY_RUN
def test_a_slow_dry_run_shows_the_same_and_writes_nothing(club, monkeypatch, dry_run):
    before, receipt = (every_report(club), club.audit()), dry_run(club)
    monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 0)
    assert dry_run(club) == receipt
    assert (every_report(club), club.audit()) == before


def test_a_slow_dry_run_gives_its_own_refusal(club, monkeypatch):
    monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 0)
    with refused("not_found"):
        club.void_match(9, dry_run=True)


def test_a_quick_dry_run_copies_nothing(club, monkeypatch):
    monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 600)
    monkeypatch.delattr("ladder.club.core.session.private_copy")
    assert "C beat D" in DRY_RUNS["record"](club).summary
    assert "Imported 2 matches" in DRY_RUNS["import"](club).summary


def test_an_endless_statement_is_stopped_and_no_other_runs_after_it(club, monkeypatch):
    monkeypatch.setattr(previews, "TIME_LIMIT_SECONDS", 0.05)
    endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT count(*) FROM n"

    def carry_on_regardless():
        with club.database.writing() as connection, previews.time_limit(connection):
            with suppress(Exception):
                connection.exec_driver_sql(f"UPDATE counters SET last = ({endless})")
            connection.execute(delete(Standing))

    with pytest.raises(previews.TooSlowError):
        carry_on_regardless()
    assert all(check.ok for check in club.verify())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_the_copy_for_publishing_is_for_its_owner_alone(club):
    with cached_snapshot(club) as still:
        assert still.database.path.stat().st_mode & 0o077 == 0
