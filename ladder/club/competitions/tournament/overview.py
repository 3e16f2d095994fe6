"""A tournament laid out to be drawn: its tables, grids, bracket and rounds."""

from collections import defaultdict
from datetime import date
from itertools import groupby
from typing import NamedTuple

from ladder.club.competitions.lists import CompetitionRow, tournament_row
from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.fixtures import FixtureRow, fixture_rows
from ladder.club.competitions.tournament.lookup import find_tournament, group_title, successor_of
from ladder.club.competitions.tournament.tables import (
    TableRow,
    chosen_tables,
    read_as_of,
    table_rows,
)
from ladder.club.core.session import Session
from ladder.formats.facts import Entrant
from ladder.formats.knockout import is_for_third_place, round_name
from ladder.formats.tables import places_up_and_down
from ladder.formats.tournament import FixtureState, Tournament
from ladder.inputs import When
from ladder.rating.results import Outcome, Result
from ladder.scores.totals import total_text
from ladder.store.competitions import read_competitions
from ladder.store.models import Competition


class Cell(NamedTuple):
    """A fixture in a grid or a bracket, as one of its sides sees it."""

    fixture: FixtureRow
    text: str
    """A score with their own first, or W, D, L, or w/o. It is empty without a result."""
    outcome: Outcome | None


class GroupView(NamedTuple):
    """One group's table."""

    number: int
    title: str | None
    """None if it is the only group."""
    rows: list[TableRow]
    up_line: int | None
    down_line: int | None
    """How many rows stand above the lines of promotion and of relegation."""
    grid: list[list[list[Cell]]]
    """In boxes, the fixtures of each row's entrant against each column's, in the table's order."""


class RoundView(NamedTuple):
    """The fixtures of one round, or with no number those that are in none."""

    number: int | None
    title: str
    fixtures: list[FixtureRow]
    byes: list[str]


class TieSide(NamedTuple):
    """One line of a bracket. `name` is None if it is not known yet, or for nobody."""

    name: str | None
    seed: int | None
    score: str
    has_won: bool


class Tie(NamedTuple):
    """One place in a bracket. A bye has no fixture."""

    fixture: FixtureRow | None
    sides: tuple[TieSide, TieSide]
    follows: bool = True
    """False if it was played by other sides than the round before now gives."""


class Bracket(NamedTuple):
    """Each round's ties from top to bottom, under its name."""

    rounds: dict[str, list[Tie]]
    third_place: Tie | None
    winner: str | None


class TournamentOverview(NamedTuple):
    """Everything that a picture of a tournament needs."""

    about: CompetitionRow
    groups: list[GroupView]
    rounds: list[RoundView]
    bracket: Bracket | None
    players: dict[str, list[str]]
    """The players of each side."""
    waiting: list[str]
    """Those who have joined for the next cycle."""
    before: str | None
    after: str | None
    """The cycles on either side of it."""
    fixtures: list[FixtureRow]
    """All of them, by round and group."""
    today: date


def tournament_overview(
    club: Session,
    competition: str | None = None,
    *,
    group: int | None = None,
    as_of: When | None = None,
) -> TournamentOverview:
    """Lay out a `competition` that is no ladder: all or one `group`, now or `as_of` a day."""
    with club.reading() as view:
        found = find_tournament(view, competition)
        tournament, last = read_as_of(view, found, as_of)
        tables = chosen_tables(tournament, group)
        states = [each for each in tournament.states() if each.fixture.group in tables]
        order = {at: [line.entrant for line in lines] for at, lines in tables.items()}
        entrants = {*tournament.everyone, *(each for own in order.values() for each in own)}
        rows = fixture_rows(view, found, tournament, states, club.audience)
        layout = _Layout(tournament, EntrantNames(view, entrants), states, rows)
        before = read_competitions(view.connection, Competition.id == found.follows_id)
        after = successor_of(view, found)
        return TournamentOverview(
            tournament_row(found, tournament),
            [
                layout.group(at, own, order[at])
                for at, own in table_rows(view, tournament, tables, last).items()
            ],
            layout.rounds(),
            layout.bracket() if found.kind == "knockout" and states else None,
            {layout.names[each]: layout.names.players(each) for each in entrants},
            [layout.names[each] for each in tournament.waiting],
            before[0].name if before else None,
            after and after.name,
            rows,
            view.today,
        )


class _Layout:
    def __init__(
        self,
        tournament: Tournament,
        names: EntrantNames,
        states: list[FixtureState],
        rows: list[FixtureRow],
    ) -> None:
        self.tournament, self.names, self.states = tournament, names, states
        self.rows = {row.fixture: row for row in rows}
        self.between: dict[frozenset[Entrant | None], list[FixtureState]] = defaultdict(list)
        for state in states if tournament.kind == "boxes" else ():
            self.between[frozenset(state.sides)].append(state)

    def group(self, group: int, rows: list[TableRow], order: list[Entrant]) -> GroupView:
        tournament = self.tournament
        up, down = places_up_and_down(tournament, group, sum(not row.withdrawn for row in rows))
        # A line moves past those who have left, or who cannot go up as they have not played.
        ups = [at + 1 for at, row in enumerate(rows) if row.zone == "up"]
        downs = [at for at, row in enumerate(rows) if row.zone == "down"]
        grid = [
            [
                [self._cell(each, own) for each in self.between[frozenset((own, other))]]
                for other in order
            ]
            for own in (order if tournament.kind == "boxes" else ())
        ]
        return GroupView(
            group,
            group_title(tournament, group) if tournament.group_count > 1 else None,
            rows,
            max([up, *ups]) if up else None,
            min([len(rows) - down, *downs]) if down else None,
            grid,
        )

    def _cell(self, state: FixtureState, own: Entrant) -> Cell:
        row = self.rows[state.fixture.id]
        if state.status not in ("played", "walkover", "both lost"):
            return Cell(row, "", None)
        outcome: Outcome = "D" if state.winner is None else "W" if state.winner == own else "L"
        if not state.played or state.played.result.ending == "w/o":
            return Cell(row, "w/o" if outcome == "W" else "L", outcome)
        if not state.played.result.scores:
            return Cell(row, outcome, outcome)
        at = state.played.sides.index(own)
        totals = [_total(state.played.result, side) for side in (at, 1 - at)]
        is_plain = all(each[0].isdigit() for each in totals)
        return Cell(row, ("-" if is_plain else " v ").join(totals), outcome)

    def rounds(self) -> list[RoundView]:
        tournament, views = self.tournament, []
        for at, run in groupby(self.rows.values(), lambda row: row.round):
            rows, title = list(run), f"Round {at}" if at else "Fixtures in no round"
            byes = [self.names[step.entrant] for step in tournament.byes if step.place == at]
            if at and tournament.kind == "knockout":
                title = round_name(at, tournament.last_round)
            views.append(RoundView(at, title, rows, byes))
        return [] if tournament.kind == "boxes" else views

    def bracket(self) -> Bracket:
        last = self.tournament.last_round
        seeds = {each: seed for seed, each in enumerate(self.tournament.drawn, 1)}
        states = {(each.fixture.round, each.fixture.slot): each for each in self.states}

        def side(entrant: Entrant | None, score: str = "", has_won: bool = False) -> TieSide:
            name = self.names[entrant] if entrant else None
            return TieSide(name, seeds.get(entrant or ()), score, has_won)

        def tie(at: int, slot: int) -> Tie:
            if (state := states.get((at, slot))) is None:
                rested = states[2, slot // 2].fixture.sides[slot % 2]
                return Tie(None, (side(rested, has_won=True), side(None)))
            first, second = (
                side(each, _own_score(state, each), bool(each) and each == state.winner)
                for each in state.sides
            )
            return Tie(self.rows[state.fixture.id], (first, second), state.follows)

        rounds = {
            round_name(at, last): [tie(at, slot) for slot in range(2 ** (last - at))]
            for at in range(1, last + 1)
        }
        has_third = any(is_for_third_place(each.fixture, last) for each in self.states)
        return Bracket(
            rounds, tie(last, 1) if has_third else None, side(states[last, 0].winner).name
        )


def _total(result: Result, side: int) -> str:
    if not result.finished(side):
        return "DNF"
    return total_text(result.scores[side], result.notation) if result.scores else ""


def _own_score(state: FixtureState, entrant: Entrant | None) -> str:
    """Write a side's own total in a bracket. The winner's says if that did not decide it."""
    has_won = bool(entrant) and entrant == state.winner
    if state.status != "played" or not (state.played and entrant):
        both_lost = entrant and state.status == "both lost"
        return "w/o" if has_won else "lost" if both_lost else ""
    result = state.played.result
    total = _total(result, state.played.sides.index(entrant))
    return f"{total} {result.ending or ''}".strip() if has_won else total
