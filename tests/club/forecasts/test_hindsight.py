"""A replay's history and Brier score, and predictions as of a day."""

import pickle

import pytest

from tests.refusals import refused


@pytest.fixture
def played(club):
    club.record("A", "B", score="3-1", on="2026-01-05", home="B")
    club.record("A+C", "B+D", on="2026-01-12")
    club.adjust_player("D", by=40, on="2026-02-01")
    club.record("C", "A=B", "D", on="2026-03-02", home="D", weight=2)
    club.record("B", "C", score="w/o", on="2026-03-09")
    club.start_season("Spring", on="2026-04-01")
    club.record("D", "A", draw=True, on="2026-05-04")
    return club


@pytest.mark.parametrize(
    "rules",
    [
        {"k": 20, "regress": 0.25, "home_advantage": 50, "decay": 5, "decay_after": 10},
        {"system": "glicko2", "decay": 5, "decay_after": 10},
    ],
)
def test_a_replays_history_is_the_history_after_adopting_it(played, rules):
    found = played.replay(history=True, brier=True, **rules)
    assert found.history != played.history()
    assert found.rows == played.replay(**rules).rows
    played.apply_replay(**rules)
    assert found.history == played.history()
    assert "decay" in {row.cause for row in found.history}
    last = found.history[-1]
    assert played.replay(brier_since=last.date).brier == pytest.approx((0.5 - last.expected) ** 2)


def test_a_replays_brier_score_is_tunes(played):
    found = played.replay(brier=True, home_advantage=80, k=50)
    played.apply_replay(home_advantage=80, k=50)
    current = played.tune().rows[0]
    assert (found.brier, found.brier_matches) == (pytest.approx(current.brier), 4)


def test_the_brier_score_by_hand(club):
    club.record("A", "B", on="2026-03-01")
    club.record("A", "B", on="2026-03-02")
    second = (1 - 1 / (1 + 10 ** (-32 / 400))) ** 2
    assert club.replay(brier=True).brier == pytest.approx((0.25 + second) / 2)
    assert club.replay(brier_since="2026-03-02").brier == pytest.approx(second)
    assert club.replay(brier_since="2026-03-03").brier is None


def test_a_replay_gives_only_what_is_asked_and_still_unpacks(played):
    rows, notices = found = played.replay()
    assert (rows, notices, found.history, found.brier) == (found.rows, found.notices, None, None)
    scored = played.replay(brier=True)
    assert pickle.loads(pickle.dumps(scored)).brier == scored.brier


@pytest.mark.parametrize("system", ["elo", "glicko2"])
def test_a_prediction_as_of_a_day_is_what_it_was_on_that_day(club, clock, system):
    club.apply_replay(system=system, decay=5, decay_after=10)
    club.record("A", "B", on="2026-01-05")
    clock.now = clock.now.replace(hour=23, minute=59, second=59)
    then = [club.predict("A", other, home="A") for other in "BC"]
    clock.advance(days=60)
    club.set_rules(home_advantage=100, start=1200, since="2026-06-16")
    club.record("B", "A", on="2026-06-16", neutral=True)
    club.record("C", "A", neutral=True)
    assert [club.predict("A", other, home="A", as_of="2026-06-15") for other in "BC"] == then
    assert club.predict("A", "B", as_of="2026-06-16").losses == 1
    assert club.predict("A", "B", as_of="2026-01-04").stakes.expected == 0.5
    with refused("bad_date"):
        club.predict("A", "B", as_of="June")


def test_the_commands_take_them(run):
    run("init")
    run("record A B --add --on 2026-03-02")
    assert "they have not met" in run("predict A B --as-of 2026-03-01").output
    assert "Brier" not in run("replay").output
    assert "The Brier score is 0.2500 over 1 match." in run("replay --brier").output
    assert "no rated match" in run("replay --brier-since 2026-03-03").output
    assert "without it" in run("replay --k 9 --brier --apply", exit_code=1).output
