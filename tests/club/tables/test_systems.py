"""A league under Glicko-2, and decay under either system."""

from datetime import UTC, datetime

import pytest

from ladder import Club
from tests.observing import faults, ratings
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres


def rated(club, player, **filters):
    return next(round(row.rating, 2) for row in club.standings(**filters) if row.player == player)


def test_a_replay_shows_glicko2_and_adopting_it_gives_the_same(club):
    club.record("A", "B", on="2026-03-01")
    club.record("B", "A", on="2026-05-10")
    seen = {row.player: round(row.replay_rating, 2) for row in club.replay(system="glicko2").rows}
    assert club.standings()[0].deviation is None
    club.apply_replay(system="glicko2")
    assert seen["A"] == rated(club, "A") == 1431.68
    assert "takes the deviation from 292.10 to 261.71" in club.match(2).working[-1]
    deviations = [club.standings(**when)[1].deviation for when in ({"as_of": "2026-05-10"}, {})]
    assert [round(each, 1) for each in deviations] == [261.7, 262.8]
    club.void_match(2)
    assert (rated(club, "A"), faults(club)) == (1662.21, [])


@pytest.mark.parametrize(
    ("system", "attempt", "code", "field"),
    [
        ("glicko2", {"k": 20}, "not_applicable", "k"),
        ("glicko2", {"margin": "goals"}, "not_applicable", "margin"),
        ("glicko2", {"margin": "lead"}, "conflicting_options", "margin"),
        ("glicko2", {"deviation": 0}, "out_of_range", "deviation"),
        ("glicko2", {"volatility": 0}, "out_of_range", "volatility"),
        ("elo", {"tau": 1}, "not_applicable", "tau"),
        ("elo", {"decay_after": 1.5}, "wrong_type", "decay_after"),
    ],
)
def test_an_option_of_the_other_system_is_refused_wherever_it_is_typed(
    club, system, attempt, code, field
):
    club.apply_replay(system=system)
    for way in (
        lambda: club.replay(**attempt),
        lambda: club.apply_replay(**attempt),
        lambda: club.set_rules(**attempt),
        lambda: club.edit_rules(1, **attempt),
        lambda: club.add_league("Other", system=system, **attempt),
        lambda: Club.calc(1500, 1500, system=system, **attempt),
    ):
        with refused(code, field):
            way()


def test_inherited_options_are_set_aside_and_presets_leave_the_system_alone(club):
    club.apply_replay(preset="football", decay=5)
    (notice,) = club.apply_replay(system="glicko2").notices
    assert notice == "Set aside, as Glicko-2 has no use for it: --k and --margin goals."
    club.record("A", "B", neutral=True)
    club.set_rules(preset="chess")
    assert (club.rules_now().system, club.rules()[1].decay) == ("glicko2", 5)
    assert "K is" not in club.rules()[0].summary
    with refused("not_applicable", "system", naming="replay --system elo --apply"):
        club.set_rules(system="elo")


@pytest.fixture
def idle(club, clock):
    """A beat B on 1 March, and it is 5 April."""
    clock.now = datetime(2026, 4, 5, 12, tzinfo=UTC)
    club.apply_replay(decay=10)
    club.record("A", "B", on="2026-03-01")
    return club


def test_decay_accrues_without_a_write_and_stops_at_the_start(idle):
    days = ["2026-04-04", "2026-04-05", "2026-04-11", "2026-04-12", "2076-01-01"]
    assert [rated(idle, "A", as_of=day) for day in days] == [1516, 1506, 1506, 1500, 1500]
    assert (rated(idle, "B"), len(idle.history())) == (1484, 2)


def test_every_report_has_the_decayed_rating(idle):
    idle.record("C", "D", weight=0.5)
    idle.add_competition("T", kind="boxes")
    assert [row.player for row in idle.standings(top=1)] == ["C"]
    assert (idle.player("A").row.rank, idle.competition_table()[1].player) == (2, "A")
    (graded,) = (row for row in idle.grading(since="2026-04-01") if row.player == "A")
    assert (graded.rating_before, graded.adjustment) == (1516, -10)
    assert {
        idle.player("A").row.rating,
        idle.players()[0].rating,
        idle.predict("A", "B").stakes.ratings[0],
        idle.competition_table()[1].rating,
        idle.replay().rows[1].replay_rating,
        graded.rating_after,
    } == {1506}


def test_the_next_match_is_preceded_by_a_row_for_the_decay(idle):
    recorded = idle.record("A", "C")
    rows = [(row.cause, round(row.rating_after, 2)) for row in idle.history("A")]
    assert rows == [("match", 1516), ("decay", 1506), ("match", 1521.72)]
    assert [row.player for row in recorded.rows] == ["A", "C"]
    assert "1506.00 − 1500.00" in idle.match(2).working[0]
    assert (rated(idle, "A", as_of="2026-04-05"), faults(idle)) == (1521.72, [])


def test_no_week_is_taken_twice_around_an_adjustment(idle):
    idle.adjust_player("A", to=1600)
    assert [rated(idle, "A", as_of=day) for day in ("2026-04-11", "2026-04-12")] == [1600, 1590]
    assert faults(idle) == []


def test_a_change_of_decay_leaves_the_past_alone(club):
    club.edit_player("A", rating=1900)
    club.record("A", "B", on="2026-01-01", weight=0)
    club.set_rules(decay=10)
    club.set_rules(decay=0, since="2026-07-01")
    assert (ratings(club)["A"], rated(club, "A", as_of="2026-12-31")) == (1900, 1880)


def test_decay_is_no_part_of_the_week_or_the_range_and_a_return_is_no_change_to_the_past(club):
    club.apply_replay(decay=10)
    for day in range(1, 4):
        club.record("A", "B", on=f"2026-03-0{day}")
    days = "2026-03-03", "2026-04-08", "2026-06-01"
    tops = [club.standings(as_of=day)[0] for day in days]
    assert [round(each.rating) for each in tops] == [1544, 1534, 1500]
    assert [round(each.movement) for each in tops] == [44, 44, 44]
    club.record("C", "D", on="2026-03-04")
    before = club.player("A").row.plus_minus
    club.adjust_player("A", by=1)  # It stores the decay so far.
    assert club.player("A").row.plus_minus == pytest.approx(before)
    assert not club.record("C", "D").receipt.rerates_past


@pytest.mark.parametrize("tau", [1e-20, 1e-200])
def test_a_tiny_tau_holds_the_volatility_still(club, tau):
    club.apply_replay(system="glicko2", tau=tau)
    club.record("A", "B")
    assert rated(club, "A") == pytest.approx(1662.21, abs=0.01)
