"""A tournament laid out for display: its tables, grids, bracket and rounds, and a player's part."""

from collections.abc import Collection
from datetime import date
from itertools import chain, groupby
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.summaries import CompetitionRow, tournament_row
from ladder.club.competitions.swiss.boards import BoardRow, board_rows
from ladder.club.competitions.swiss.remarks import coming_byes, round_remarks
from ladder.club.competitions.swiss.rounds import rounds_of
from ladder.club.competitions.tournament.fixtures import FixtureRow, fixture_rows
from ladder.club.competitions.tournament.lookup import find_tournament, next_cycle_of
from ladder.club.competitions.tournament.shortlist import groups_of, ids_named
from ladder.club.competitions.tournament.tables import (
    PointsAdjustment,
    TableRow,
    chosen_tables,
    points_adjustments,
    read_as_of,
    table_rows,
)
from ladder.club.core.roster import read_names, read_squad_members
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column
from ladder.formats.facts import Entrant
from ladder.formats.knockout import is_for_third_place
from ladder.formats.scoring import TieBreak
from ladder.formats.tables import places_up_and_down
from ladder.formats.tournament import FixtureState, by_sides
from ladder.inputs import When
from ladder.rating.results import Outcome, Result
from ladder.scores.totals import total_text
from ladder.store.tournaments import StoredTournament
from ladder.text import alphabetical_key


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
    """In a Swiss, those to whom the pairing gave one. At a social evening, those who rest."""
    boards: list[BoardRow]
    remarks: list[str]
    """With `boards`, a Swiss's. They say where it departs from FIDE's rules."""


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
    adjustments: list[PointsAdjustment]
    tiebreaks: list[TieBreak]
    draft_round: int | None
    """The round of a Swiss that is still a draft. Only organisers are told."""
    coming_byes: list[str]
    """A sentence for each round to come of a Swiss, on who has asked for a bye in it."""
    squads: dict[str, list[str]]
    """If its sides are squads, the members of each."""
    captains: dict[str, str]
    total: int | None
    """What the scores of a match must add up to."""

    @property
    def current_round(self) -> RoundView | None:
        """At a social evening, the round on court: the latest begun until it has all its scores."""
        if self.about.closed:
            return None
        begun = [
            at
            for at, own in enumerate(self.rounds)
            if not all(row.is_to_play for row in own.fixtures)
        ]
        coming = self.rounds[max(begun, default=0) :]
        to_play = (own for own in coming if any(row.is_to_play for row in own.fixtures))
        return next(to_play, self.rounds[-1] if self.rounds else None)

    def columns(self, rows: Collection[TableRow]) -> list[Column]:
        """Return the columns of a table that has these rows."""
        return TableRow.columns(rows, self.tiebreaks, "Squad" if self.about.scorecard else "Player")

    def is_on(self, side: str | None, player: str) -> bool:
        """Whether a player is a side, or one of its pair or its squad."""
        return bool(side) and player in (
            *self.players[side or ""],
            *self.squads.get(side or "", ()),
        )


def tournament_overview(
    club: Session,
    competition: str | None,
    group: int | None,
    as_of: When | None,
    groups: Collection[int] | None,
    player: str | None,
) -> TournamentOverview:
    """Lay out a tournament: all of it, one `group`, or at least some `groups` and a `player`'s."""
    with club.reading() as view:
        stored = find_tournament(view, competition)
        if player is not None:
            groups = {*(groups or ()), *groups_of(view, stored, ids_named(view, player))}
        tournament, last = read_as_of(view, stored, as_of, groups if group is None else [group])
        every_state = tournament.states()
        tables = chosen_tables(tournament, group, states=every_state)
        states = [state for state in every_state if state.fixture.group in tables]
        order = {number: [line.entrant for line in lines] for number, lines in tables.items()}
        entrants = {*tournament.all_entrants, *chain(*order.values())}
        names = EntrantNames(view, entrants)
        rows = fixture_rows(view, tournament, states, club.audience)
        layout = _Layout(tournament, names, states, rows)
        after = next_cycle_of(view, stored)
        return TournamentOverview(
            tournament_row(tournament, every_state),
            [
                layout.group(number, table, order[number])
                for number, table in table_rows(view, tournament, tables, last).items()
            ],
            layout.rounds(view) if tournament.format.has_rounds else [],
            layout.bracket() if tournament.format.winners_advance and states else None,
            {names[entrant]: names.players(entrant) for entrant in entrants},
            [names[entrant] for entrant in tournament.waiting],
            next((row.name for row in view.competitions() if row.id == stored.follows_id), None),
            after.name if after else None,
            rows,
            view.today,
            points_adjustments(view, tournament, list(chain(*order.values()))),
            list(tournament.format.scoring.tiebreaks),
            tournament.draft_round if view.is_for_organiser else None,
            coming_byes(tournament, names),
            *_squads(view, tournament, names),
            tournament.format.scoring.total or None,
        )


def _squads(
    view: View, tournament: StoredTournament, names: EntrantNames
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Return the members of each squad of a tournament, and the captains."""
    if tournament.format.scorecard is None:
        return {}, {}
    members = read_squad_members(view, view.today, [side[0] for side in tournament.seats])
    rows = {names[side]: members.get(side[0], []) for side in tournament.seats}
    called = read_names(view, [row.player_id for own in rows.values() for row in own])
    return (
        {squad: [called[row.player_id] for row in own] for squad, own in rows.items()},
        {
            squad: called[row.player_id]
            for squad, own in rows.items()
            for row in own
            if row.is_captain
        },
    )


class _Layout:
    def __init__(
        self,
        tournament: StoredTournament,
        names: EntrantNames,
        states: list[FixtureState],
        rows: list[FixtureRow],
    ) -> None:
        self.tournament, self.names, self.states = tournament, names, states
        self.rows = {row.fixture: row for row in rows}
        self.by_sides = {} if tournament.format.has_rounds else by_sides(states)

    def group(self, group: int, rows: list[TableRow], order: list[Entrant]) -> GroupView:
        tournament = self.tournament
        up, down = places_up_and_down(tournament, group, sum(not row.withdrawn for row in rows))
        # A line moves past those who have left, or who cannot go up as they have not played.
        ups = [at + 1 for at, row in enumerate(rows) if row.zone == "up"]
        downs = [at for at, row in enumerate(rows) if row.zone == "down"]
        return GroupView(
            group,
            tournament.group_title(group) if tournament.group_count > 1 else None,
            rows,
            max([up, *ups]) if up else None,
            min([len(rows) - down, *downs]) if down else None,
            [] if tournament.format.has_rounds else [self._grid_row(own, order) for own in order],
        )

    def _grid_row(self, own: Entrant, rivals: list[Entrant]) -> list[list[Cell]]:
        return [
            [self._cell(state, own) for state in self.by_sides[frozenset((own, rival))]]
            for rival in rivals
        ]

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
        is_plain = all(total[0].isdigit() for total in totals)
        return Cell(row, ("-" if is_plain else " v ").join(totals), outcome)

    def rounds(self, view: View) -> list[RoundView]:
        tournament, last, views = self.tournament, self.tournament.last_round, []
        boards, remarks = {}, {}
        if tournament.format.has_boards:
            rounds = rounds_of(tournament)
            boards = board_rows(view, tournament, rounds, self.names)
            remarks = round_remarks(view, tournament, rounds)
        for number, rows in groupby(self.rows.values(), lambda row: row.round):
            title = tournament.format.round_name(number, last) if number else "Fixtures in no round"
            own, said = boards.get(number or 0, []), remarks.get(number or 0, [])
            byes = [row.side1 for row in own if row.result == "bye"]
            if tournament.format.has_courts:
                resting = (step.entrant for step in tournament.byes if step.place == number)
                byes = sorted(map(self.names.__getitem__, resting), key=alphabetical_key)
            views.append(RoundView(number, title, list(rows), byes, own, said))
        return views

    def bracket(self) -> Bracket:
        last = self.tournament.last_round
        seeds = {entrant: seed for seed, entrant in enumerate(self.tournament.drawn, 1)}
        states = {(state.fixture.round, state.fixture.slot): state for state in self.states}

        def side(entrant: Entrant | None, score: str = "", has_won: bool = False) -> TieSide:
            name = self.names[entrant] if entrant else None
            return TieSide(name, seeds.get(entrant or ()), score, has_won)

        def tie(at: int, slot: int) -> Tie:
            if (state := states.get((at, slot))) is None:
                with_bye = states[2, slot // 2].fixture.sides[slot % 2]
                return Tie(None, (side(with_bye, has_won=True), side(None)))
            first, second = (
                side(entrant, _own_score(state, entrant), bool(entrant) and entrant == state.winner)
                for entrant in state.sides
            )
            return Tie(self.rows[state.fixture.id], (first, second), state.follows)

        rounds = {
            self.tournament.format.round_name(at, last): [
                tie(at, slot) for slot in range(2 ** (last - at))
            ]
            for at in range(1, last + 1)
        }
        has_third = any(is_for_third_place(state.fixture, last) for state in self.states)
        return Bracket(
            rounds, tie(last, 1) if has_third else None, side(states[last, 0].winner).name
        )


def _total(result: Result, side: int) -> str:
    if not result.finished(side):
        return "DNF"
    return total_text(result.scores[side], result.notation) if result.scores else ""


def _own_score(state: FixtureState, entrant: Entrant | None) -> str:
    """Write a side's total in a bracket. The winner's also has any ending, such as "ret"."""
    has_won = bool(entrant) and entrant == state.winner
    if state.status != "played" or not (state.played and entrant):
        both_lost = entrant and state.status == "both lost"
        return "w/o" if has_won else "lost" if both_lost else ""
    result = state.played.result
    total = _total(result, state.played.sides.index(entrant))
    return f"{total} {result.ending or ''}".strip() if has_won else total


class TournamentPlace(NamedTuple):
    """Where a player's side stands, and its fixtures."""

    overview: TournamentOverview
    group: GroupView
    row: TableRow
    fixtures: list[FixtureRow]

    @property
    def to_play(self) -> list[FixtureRow]:
        return [fixture for fixture in self.fixtures if fixture.is_to_play]

    @property
    def has_rank(self) -> bool:
        """Whether the rank means anything: a cup has none, nor has a group that has not begun."""
        has_begun = any(row.played or row.points for row in self.group.rows)
        return (
            has_begun and bool(self.row.rank) and not (self.overview.bracket or self.row.withdrawn)
        )

    @property
    def due_opponents(self) -> list[str]:
        """Those against whom a result of today fills a fixture even if nobody names it."""
        due = (row for row in self.to_play if not row.is_far_ahead(self.overview.today))
        return list(dict.fromkeys(filter(None, map(self.opponent, due))))

    def opponent(self, fixture: FixtureRow) -> str | None:
        return fixture.side2 if fixture.side1 == self.row.player else fixture.side1


def place_in(overview: TournamentOverview, player: str) -> TournamentPlace | None:
    """Find a player in a tournament. If they have been in two pairs, take the present one."""
    theirs = [
        (group, row)
        for group in overview.groups
        for row in group.rows
        if overview.is_on(row.player, player)
    ]
    if not theirs:
        return None
    group, row = min(theirs, key=lambda place: place[1].withdrawn)
    fixtures = [
        fixture for fixture in overview.fixtures if row.player in (fixture.side1, fixture.side2)
    ]
    return TournamentPlace(overview, group, row, sorted(fixtures, key=FixtureRow.day_order))
