"""What Python callers pass: NumPy's and pandas' values work, and missing ones are refused."""

import inspect
import sys
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from types import ModuleType
from typing import Unpack, get_args, get_origin
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from ladder import BadResultsError, Club, LadderError, StorageError
from tests.refusals import refused

MISSING = [float("nan"), np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "ns")]
MARCH_2 = [
    pd.Timestamp("2026-03-02"),
    np.datetime64("2026-03-02"),
    np.datetime64("2026-03-02T00:00", "ns"),
    np.str_("2026-03-02"),
]


@pytest.mark.parametrize("day", MARCH_2, ids=repr)
def test_a_midnight_stamp_is_a_plain_day_and_so_goes_last_in_it(club, day):
    club.record("A", "B", on="2026-03-02 19:30")
    club.record("C", "D", on=day)
    club.record("D", "A", on="2026-03-03")
    assert [row.match for row in club.history(since=day, until=day)] == [1, 1, 2, 2]
    assert club.standings(as_of=day) == club.standings(as_of="2026-03-02")
    assert club.export_rows("standings", as_of=day)[1] == club.standings(as_of="2026-03-02")


def test_a_stamp_with_a_zone_is_an_instant_unless_only_a_day_is_wanted(club):
    club.set_league(timezone=ZoneInfo("America/New_York"))
    midnight = pd.Timestamp("2026-03-02", tz="UTC")
    club.record("A", "B", on=midnight)
    club.record("A", "B", on=pd.Timestamp("2026-03-02 19:30:00.000000001"))
    assert [row.date for row in club.history("A")] == [date(2026, 3, 1), date(2026, 3, 2)]
    assert len(club.history("A", since=midnight)) == 1
    assert len(club.history("A", since=datetime(2026, 3, 2))) == 1
    with refused("bad_date", naming="2026-03-02", saying="without a time"):
        club.standings(as_of=pd.Timestamp("2026-03-02 19:30"))


@pytest.mark.parametrize(
    ("score", "text"),
    [
        ((2, 1), "2-1"),
        ([1.0, 3.0], "1-3"),
        (np.array([2, 0]), "2-0"),
        (pd.Series([np.int8(2), Decimal("0.5")]), "2-0.5"),
        ((3, -1), "3 to -1"),
        ((900, 1.125), "900-1.1250"),
        ([(11, 9), (9, 11), (11, 7)], "11-9 9-11 11-7"),
        (["11-9", "11-7"], "11-9 11-7"),
        ((9, "DNF"), "9 DNF"),
    ],
)
def test_a_score_may_be_numbers(club, score, text):
    club.record("A", "B", score=score)
    club.record("C", "D", score=text)
    assert club.history("A")[0]._replace(match=2, player="C", opponents="D") == club.history("C")[0]


def test_every_way_of_giving_a_score_takes_numbers(club):
    club.record("A", "B", "C", score=(5, 9, 7))
    club.record_many([{"sides": np.array(["C", "D"]), "score": (2, 1), "on": MARCH_2[0]}])
    club.edit_match(np.int64(2), score=(4, 1))
    player = club.for_visitor(club.visitor(club.issue_links("A").rows[0].token))
    player.report_result(["A", "D"], {"score": (3, 0)})
    club.confirm_match(3)
    assert [row.score for row in club.history("A")] == ["5–9–7", "3–0"]
    assert club.history("C")[0].score == "4–1"


def test_times_may_be_timedeltas(club):
    club.set_league(lowest_wins=True)
    club.record("A", "B", score=(pd.Timedelta(seconds=62.4), timedelta(seconds=61)))
    assert club.standings()[0].player == "B"


def test_numpy_numbers_names_and_flags_are_stored_as_pythons(empty):
    empty.add_players(*np.array(["A", "B"]), rating=np.float32(1400.1), games=np.float64(3))
    empty.set_rules(k=np.int64(20), k_until={np.int64(5): np.float32(40)}, since="2026-01-01")
    empty.record(np.array(["A"]), pd.Series(["B"]), draw=np.True_, weight=np.float32(0.1))
    row = empty.history("A", last=np.int64(1))[0]
    assert (row.rating_before, row.k, row.outcome) == (1400.1, 4.0, "D")
    assert Club.calc(np.float32(1500), Decimal(1500), best_of=3.0).expected == 0.5


@pytest.mark.parametrize(
    ("call", "code", "field", "named"),
    [
        (lambda club: club.record("A", "B", on=pd.NaT), "wrong_type", "on", ["NaT", "None"]),
        (lambda club: club.record("A", "B", on=20260302), "wrong_type", "on", "20260302"),
        (lambda club: club.record("A", None), "wrong_type", "sides", "None"),
        (lambda club: club.record("A", ["B", pd.NA]), "wrong_type", "sides", "<NA>"),
        (lambda club: club.record("A", "B", 3, 1, add=True), "wrong_type", "sides", '"3"'),
        (lambda club: club.record("A", "B", score=(2, np.nan)), "wrong_type", "score", "(2, nan)"),
        (lambda club: club.record("A", "B", score={2, 1}), "wrong_type", "score", "{1, 2}"),
        (lambda club: club.record("A", "B", score=(2, 1, 0)), "bad_score", "score", "2 sides"),
        (lambda club: club.record("A", "B", draw="no"), "wrong_type", "draw", "True or False"),
        (lambda club: club.add_players(["E", "F"]), "wrong_type", "names", "*"),
        (lambda club: club.players("Ann"), "wrong_type", "only", "a list"),
        (lambda club: club.replay(k="20"), "wrong_type", "k", '"20"'),
        (lambda club: club.replay(k_until=[30, 40]), "wrong_type", "k_until", "30"),
        (lambda club: club.standings(top=2.5), "wrong_type", "top", "2.5"),
        (lambda club: club.export_rows("history", since=pd.NaT), "wrong_type", "since", "NaT"),
        (lambda club: club.calendar_file(round=pd.NA), "wrong_type", "round", "<NA>"),
        (lambda club: club.in_league(np.nan), "wrong_type", "league", "nan"),
        (lambda _: Club(wait=np.nan), "out_of_range", None, ["wait", "0 to 2,000,000", "nan"]),
        (lambda _: Club(None), "wrong_type", "db", "None"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_by_name(club, call, code, field, named):
    with refused(code, field, naming=named):
        call(club)
    assert len(club.audit()) == 2


def test_none_for_a_flag_is_not_false(club):
    club.issue_links("A", organiser=True)
    token = club.issue_links("A", organiser=None).rows[0].token
    assert club.visitor(token).organiser


def test_each_bad_one_of_several_results_is_listed(club):
    results = [{"sides": ["A", "B"], "on": pd.NaT}, {"sides": ["A", "B"]}, ("A", "B"), {}]
    with pytest.raises(BadResultsError) as refusal:
        club.record_many(results)
    assert [each.number for each in refusal.value.problems] == [1, 3, 4]


def _keywords(method):
    for name, each in inspect.signature(method).parameters.items():
        if get_origin(each.annotation) is Unpack:
            yield from get_args(each.annotation)[0].__annotations__
        elif each.kind is each.KEYWORD_ONLY and name != "progress":
            yield name


@pytest.mark.parametrize(
    ("method", "values"),
    [
        ("record", "AB"),
        ("edit_match", [1]),
        ("add_players", "E"),
        ("edit_player", "A"),
        ("adjust_player", "A"),
        ("add_league", "L"),
        ("set_league", ""),
        ("set_rules", ""),
        ("start_season", "S"),
        ("standings", ""),
        ("grading", ""),
        ("matches", ""),
        ("history", ""),
        ("replay", ""),
        ("predict", "AB"),
        ("audit", ""),
    ],
)
def test_no_option_takes_a_missing_value(club, method, values):
    club.record("A", "B")
    for keyword in _keywords(getattr(Club, method)):
        for missing in MISSING:
            with pytest.raises(LadderError):
                getattr(club.as_it_stands(), method)(*values, **{keyword: missing})


@pytest.mark.parametrize("place", [":memory:", Path(":memory:"), "file::memory:?cache=shared"])
def test_a_club_cannot_be_kept_in_memory(club, place):
    for call in (Club, Club.create, Club.demo, club.backup, lambda db: Club.restore("a", db=db)):
        with refused("bad_location", kind=StorageError, saying="in memory"):
            call(place)
    assert not list(Path().glob("*memory*"))


@pytest.mark.parametrize("library", ["numpy", "pandas"])
def test_a_library_that_another_thread_has_half_imported_is_left_alone(club, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, ModuleType(library))
    club.record("A", "B", on=date(2026, 3, 2))
    assert len(club.matches(since=date(2026, 3, 2))) == 1
