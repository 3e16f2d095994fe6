"""Seeded events with byes, forfeits and withdrawals. Gacrux is told only what their reports hold.

LADDER_TEST_SEEDS asks for more events.
"""

import io
from random import Random

import pytest
from gacrux.trf2json import trf2json

from ladder import Club
from ladder.files.tournament_reports import TIEBREAK_CODES
from tests.club.competitions.swiss.events import (
    come_and_go,
    gacrux_boards,
    gacrux_table,
    play_round,
    read_by_gacrux,
)
from tests.effort import seeds
from tests.observing import faults

pytestmark = pytest.mark.no_case_on_postgres
ROUNDS = 5
WITH_COLUMNS = [name for name in TIEBREAK_CODES if name not in ("wins", "head-to-head")]


def numbers(club):
    return {row.player: row.number for row in club.wall_chart("T")}


def check_table(club, chance, rounds):
    """Compare every value. Wins and head-to-head have no column, so they show in the ranks."""
    first = chance.choice(["head-to-head", "wins"])
    order = [first, *chance.sample([name for name in TIEBREAK_CODES if name != first], 8)]
    club.set_competition("T", tiebreaks=",".join(order))
    theirs = gacrux_table(read_by_gacrux(club), rounds, [TIEBREAK_CODES[name] for name in order])
    number_of = numbers(club)
    for row in club.competition_table("T"):
        rank, points, *values = theirs[number_of[row.player]]
        assert (row.rank, row.points) == (rank, points), (row, order)
        for name in WITH_COLUMNS:
            assert getattr(row, name.replace("-", "_")) == values[order.index(name)], (row, name)


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_every_pairing_and_tie_break_is_that_of_gacrux(empty, clock, seed):
    chance, club = Random(seed), empty
    club.set_league(sport="chess", win_points=1, draw_points=0.5)
    for at in range(chance.randint(13, 18)):
        club.add_players(f"Player {at}", official_rating=chance.randint(1400, 2200))
    points = [{}, {"bye_points": 0.5}, {"win_points": 3, "draw_points": 1}, {}][seed % 4]
    colour = chance.choice(["white", "black"])
    club.add_competition(
        "T", kind="swiss", rounds=ROUNDS, order="official", first_colour=colour, **points
    )
    for number in range(1, ROUNDS + 1):
        if number > 1:
            come_and_go(club, chance, number)
            expected, number_of = gacrux_boards(read_by_gacrux(club), number), numbers(club)
            assert club.next_in_competition("T").receipt.notices == []
            rows = [row for row in club.pairings("T").boards if row.board or row.result == "bye"]
            assert [(number_of[row.side1], number_of.get(row.side2, 0)) for row in rows] == expected
        play_round(club, chance)
        check_table(club, chance, number)
        clock.advance(days=7)

        if number in (3, ROUNDS):
            report, other = (
                club.tournament_report("T").data,
                Club.create(f"{number}.db", clock=clock),
            )
            other.set_league(sport="chess")
            other.import_results(io.BytesIO(report), competition="T", create=True)
            assert other.tournament_report("T").data == report
            assert (other.wall_chart(), faults(other)) == (club.wall_chart(), [])


def test_a_deduction_counts_in_the_pairing_and_in_the_report(chess):
    club = chess("ABCDEFGH")
    club.record_boards("T", "1=1-0", "2=0-1", "3=1-0", "4=0-1")
    club.deduct_points("T", "A", 1)
    club.deduct_points("T", "B", 0.5)
    expected = gacrux_boards(read_by_gacrux(club), 2)
    club.next_in_competition("T")
    rows = club.pairings("T").boards
    assert [
        (" ABCDEFGH".index(row.side1), " ABCDEFGH".index(row.side2)) for row in rows
    ] == expected
    assert {rows[0].side1, rows[0].side2} == {"C", "D"}


@pytest.mark.parametrize("size", [7, 8])
def test_a_round_robin_counts_a_forfeit_as_played_and_ignores_a_rest(draw, empty, size):
    empty.set_league(sport="chess", win_points=1, draw_points=0.5)
    chance, names = Random(size), "ABCDEFGH"[:size]
    order = {"koya": "KS", "sonneborn-berger": "SB", "buchholz-cut-1": "BH/C1"}
    order |= {"median-buchholz": "BH/M1", "progressive": "PS", "blacks": "BPG"}
    club = draw("round-robin", names, tiebreaks=",".join(order))
    cells = {name: ["0000 - Z"] * 7 for name in names}
    for row in club.fixtures(competition="T"):
        sides, codes = (row.side1, row.side2), chance.choice(["10", "01", "==", "10", "+-", "-+"])
        if "+" in codes:
            club.award_fixture(row.fixture, sides[codes.index("+")])
        else:
            club.record(*sides[:: -1 if codes == "01" else 1], draw=codes == "==")
        for side, other, colour, code in zip(sides, sides[::-1], "wb", codes, strict=True):
            cells[side][row.round - 1] = f"{names.index(other) + 1:4} {colour} {code}"
    table, reader = {row.player: row for row in club.competition_table("T")}, trf2json()
    lines = (
        f"001 {at:4}      {name:66}{table[name].points:4.1f} {at:4}  {'  '.join(cells[name])}"
        for at, name in enumerate(names, 1)
    )
    reader.parse_file("\n".join(lines), 0)
    theirs = gacrux_table(reader.get_tournament(1), 7, order.values(), is_swiss=False)
    for at, name in enumerate(names, 1):
        own = [getattr(table[name], tiebreak.replace("-", "_")) for tiebreak in order]
        assert [table[name].rank, table[name].points, *own] == theirs[at]
