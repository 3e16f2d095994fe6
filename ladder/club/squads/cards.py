"""A fixture's card as it is shown, and who may do what with it."""

import datetime as dt
from itertools import chain
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.tournament.fixtures import FixtureRow, fixture_rows
from ladder.club.competitions.tournament.lookup import (
    find_fixture,
    find_tournament,
    load_tournament,
)
from ladder.club.core.dates import Timing
from ladder.club.core.requests import digest
from ladder.club.core.roster import read_names, read_squad_members
from ladder.club.core.session import Session, Visitor
from ladder.club.core.view import View
from ladder.club.squads.card_drafts import CardDraft, rubber_words, squads_of, stored_card
from ladder.columns import Column, Hide
from ladder.errors import LadderError, StaleError
from ladder.files.sides import write_sides
from ladder.formats.scorecards import card_result
from ladder.formats.tournament import FixtureState
from ladder.rating.moments import day_of
from ladder.rating.results import Result
from ladder.scores.formatter import score_text
from ladder.store.models import Card, CardStatus, Fixture
from ladder.store.tournaments import StoredTournament
from ladder.text import alphabetical_key


class OpenCard(NamedTuple):
    """A fixture between squads, with its card if it has one, and a visitor's rights over that."""

    tournament: StoredTournament
    state: FixtureState
    card: CardDraft | None
    row: Card | None
    captains: dict[int, int]
    """By squad."""
    may_enter: bool
    may_confirm: bool

    @property
    def version(self) -> str:
        return digest(self.card and self.card.facts)[:20]


def check_has_squads(tournament: StoredTournament) -> None:
    if tournament.format.scorecard is None:
        problem = f"{tournament.name} is not between squads, so it has no cards or rubbers."
        raise LadderError(problem, code="not_applicable")


def read_card_row(view: View, fixture_id: int) -> Card | None:
    return next(iter(view.load(select(Card).filter_by(fixture_id=fixture_id))), None)


def open_card(
    view: View, visitor: Visitor | None, tournament: StoredTournament, state: FixtureState
) -> OpenCard:
    """Read a fixture's card. None stands for the organiser's terminal."""
    check_has_squads(tournament)
    members = read_squad_members(view, view.today, squads_of(state))
    card, rows = stored_card(tournament, state), chain.from_iterable(members.values())
    captains = {row.squad_id: row.player_id for row in rows if row.is_captain}
    row = read_card_row(view, state.fixture.id) if card else None
    if card and row:
        card = card._replace(when=Timing(row.played_at, row.timed))
    is_open = row is not None and row.status != "counted"
    if view.is_for_organiser:
        return OpenCard(tournament, state, card, row, captains, True, is_open)
    own = {squad for squad, captain in captains.items() if visitor and captain == visitor.id}
    senders = {
        squad
        for squad in captains
        for member in members[squad]
        if row and member.player_id == row.captain_id
    }
    may_confirm = (
        is_open and bool(own - senders) and bool(row and visitor and row.captain_id != visitor.id)
    )
    return OpenCard(
        tournament, state, card, row, captains, bool(own) and (is_open or not row), may_confirm
    )


def check_card_version(fixture: OpenCard, version: str | None) -> None:
    """Refuse to act on a card that has changed since it was shown."""
    if version not in (None, fixture.version):
        raise StaleError(
            f"The card of fixture {fixture.state.fixture.id} has changed since you saw it, so "
            "nothing was done. Look at it again first."
        )


class RubberRow(NamedTuple):
    """A rubber. A card that is known only by its total is one row without a `rubber`."""

    fixture: int
    date: dt.date
    squad1: str
    squad2: str
    rubber: int | None
    player1: str | None
    player2: str | None
    """A forfeit has no players."""
    winner: str
    """A squad, "draw" or "unplayed"."""
    score: str | None
    """In the order of the squads, with an en dash: a spreadsheet takes "3-1" for a date."""
    match: int | None
    summary: str

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "rubber"),
            Column("Rubber", "summary", "match"),
            Column("To", "winner", "words"),
            Column("Match", "match", hide=Hide.PAGE),
        ]


class CardLine(NamedTuple):
    """One line of a card's form."""

    players: tuple[list[str], list[str]]
    """Each squad's, with an empty name for each place that is not filled."""
    winner: str = ""
    """It is "first", "second", "draw" or "unplayed", or empty if that is not known yet."""
    score: str = ""
    """The winner's first."""


class CardView(NamedTuple):
    """A fixture between squads, with all that its page shows."""

    fixture: FixtureRow
    league: str
    status: CardStatus | None
    """None if it has no card, or one that only its squads may see yet."""
    summary: str | None
    date: dt.date | None
    rubbers: list[RubberRow]
    lines: list[CardLine]
    total: str | None
    """Its score, if that is all that is known of it."""
    members: tuple[list[str], list[str]]
    sent_by: str | None
    counts_on: dt.date | None
    objection: str | None
    version: str
    may_enter: bool
    may_confirm: bool


def card(club: Session, fixture_id: int) -> CardView:
    """Show the card of the fixture `fixture_id`, which is between squads."""
    with club.reading() as view:
        return _card_view(club, view, *find_fixture(view, fixture_id))


def open_cards(club: Session) -> list[CardView]:
    """List the cards of every league that wait or are disputed. A captain gets only their own."""
    with club.reading() as view:
        query = select(Card.fixture_id, Fixture.competition_id).join(Fixture)
        unsettled = dict(view.rows(query.where(Card.status != "counted")))
        cards = []
        for competition in view.club_tournaments() if unsettled else ():
            if competition.id in unsettled.values():
                league = view.in_league(competition.league_id)
                tournament = load_tournament(league, competition)
                states = (own for own in tournament.states() if own.fixture.id in unsettled)
                cards += [_card_view(club, league, tournament, own) for own in states if own.played]
    return [own for own in cards if own.may_enter]


def _card_view(
    club: Session, view: View, tournament: StoredTournament, state: FixtureState
) -> CardView:
    fixture = open_card(view, club.visitor, tournament, state)
    (shown,) = fixture_rows(view, tournament, [state], club.audience)
    is_seen = fixture.row and (fixture.row.status == "counted" or shown.status == "waiting")
    card, row = (fixture.card, fixture.row) if is_seen else (None, None)
    members = read_squad_members(view, view.today, squads_of(state))
    teams = [{own.player_id for own in members.get(squad, ())} for squad in squads_of(state)]
    for rubber in card.rubbers if card else ():
        teams = [team | {*side} for team, side in zip(teams, rubber.sides, strict=True)]
    sender = row and row.captain_id
    names = read_names(view, {*teams[0], *teams[1], sender or 0})
    first, second = (sorted(map(names.__getitem__, team), key=alphabetical_key) for team in teams)
    return CardView(
        shown,
        view.league.name,
        row.status if row else None,
        card.words(view) if card else None,
        day_of(card.when.moment) if card else None,
        rubber_rows(view, card) if card and card.rubbers else [],
        _lines(tournament, card, names),
        score_text(card_result(card.total), [0, 1]) if card and card.total else None,
        (first, second),
        names[sender] if sender else None,
        view.day_at(row.counts_at) if row and row.counts_at else None,
        row.objection if row else None,
        fixture.version if card else digest(None)[:20],
        fixture.may_enter and not (state.is_awarded or tournament.competition.is_draft),
        fixture.may_confirm,
    )


def _lines(
    tournament: StoredTournament, card: CardDraft | None, names: dict[int, str]
) -> list[CardLine]:
    """Return a line for each rubber of the scorecard, and for any other that the card has."""
    sizes = dict(enumerate(tournament.format.scorecard or (), 1))
    lines = {at: CardLine(([""] * size, [""] * size)) for at, size in sizes.items()}
    for rubber in card.rubbers if card else ():
        blank = [""] * sizes.get(rubber.number, 1)
        first, second = ([names[player] for player in side] or blank for side in rubber.sides)
        result = rubber.result
        score = score_text(result, result.finishing_order) if result else ""
        lines[rubber.number] = CardLine((first, second), _winner(result, "first", "second"), score)
    return [lines[at] for at in sorted(lines)]


def _winner(result: Result | None, first: str, second: str) -> str:
    if result is None:
        return "unplayed"
    return {"W": first, "D": "draw", "L": second}[result.outcome(0)]


def rubber_rows(view: View, card: CardDraft) -> list[RubberRow]:
    """Describe a card's rubbers, or else its total."""
    names = card.names(view)
    squads = names[card.squads[:1]], names[card.squads[1:]]
    start = card.fixture, day_of(card.when.moment), *squads

    def ending(result: Result | None) -> tuple[str, str | None]:
        score = score_text(result, [0, 1]).replace("-", "–") if result else ""
        return _winner(result, *squads), score or None

    if card.total:
        return [
            RubberRow(
                *start, None, None, None, *ending(card_result(card.total)), None, card.words(view)
            )
        ]
    rows = []
    for rubber, words in zip(
        card.rubbers, rubber_words(names, card.squads, card.rubbers), strict=True
    ):
        first, second = (write_sides([names.players(side)]) or None for side in rubber.sides)
        rows.append(
            RubberRow(
                *start, rubber.number, first, second, *ending(rubber.result), rubber.match, words
            )
        )
    return rows


def rubbers(club: Session, competition: str | None = None) -> list[RubberRow]:
    """List the rubbers that count in a `competition` between squads, oldest first."""
    with club.reading() as view:
        tournament = load_tournament(view, find_tournament(view, competition))
        check_has_squads(tournament)
        states = (state for state in tournament.states() if state.status == "played")
        cards = filter(None, (stored_card(tournament, state) for state in states))
        in_order = sorted(cards, key=lambda own: own.when.moment)
        return [row for own in in_order for row in rubber_rows(view, own)]
