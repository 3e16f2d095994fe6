"""Exports whose rows wait in a temporary file."""

import csv
import errno
import pickle
from pathlib import Path

import pytest

from ladder.club.matches import queries
from ladder.files.write import spool
from tests.refusals import refused


@pytest.fixture
def club(club, monkeypatch):
    """Five matches, which take several batches and do not fit in memory."""
    monkeypatch.setattr(spool, "_ROWS_A_BATCH", 2)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(queries, "_MATCHES_A_BATCH", 2)
    for winner, loser in ("AB", "BA", "AC", "CB", "DA"):
        club.record(winner, loser, score="3-1")
    return club


@pytest.mark.parametrize("report", ["matches", "history", "standings"])
def test_spooled_rows_are_the_reports_rows_each_time(club, report):
    _, rows, _ = club.spooled_rows(report)
    expected = getattr(club, report)()
    assert len(rows) == len(expected)
    assert expected[-1] in rows
    assert list(zip(rows, rows, strict=True)) == list(zip(expected, expected, strict=True))


def test_players_who_first_play_in_a_later_batch_have_their_names(club):
    assert [row.side1 + row.side2 for row in club.matches()] == ["AB", "BA", "AC", "CB", "DA"]


@pytest.mark.parametrize("report", ["matches", "history"])
def test_a_slow_reader_holds_up_no_result_and_sees_none_of_it(club, report):
    expected = getattr(club, report)()
    rows = iter(club.spooled_rows(report)[1])
    first = next(rows)
    club.void_match(5)
    assert [first, *rows] == expected != getattr(club, report)()


def test_a_full_disk_is_named_and_leaves_no_file_and_no_read_open(club, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pickle, "dump", fill_up)
    with refused("cannot_write", saying="No space left"):
        club.export("history", "history.csv")
    assert not Path("history.csv").exists()
    club.void_match(5)
    assert len(club.matches()) == 4


def test_the_matches_of_one_competition_are_exported(club):
    club.add_competition("League", "B", "D", kind="round-robin")
    club.record("B", "D")
    club.export("matches", "league.csv", competition="League")
    rows = csv.DictReader(Path("league.csv").read_text("utf-8-sig").splitlines())
    assert [(row["summary"], row["competition"]) for row in rows] == [("B beat D", "League")]
