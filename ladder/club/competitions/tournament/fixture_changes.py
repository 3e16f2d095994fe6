"""What the organiser does to one fixture: giving it a day or a venue, and awarding it."""

from datetime import datetime
from typing import Unpack

from ladder.club.competitions.lookup import (
    EntrantNames,
    check_published,
    entrant_name,
    parse_entrant,
)
from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.draws import moment_within
from ladder.club.competitions.tournament.fixtures import fixture_rows
from ladder.club.competitions.tournament.lifecycle import playing_day
from ladder.club.competitions.tournament.lookup import find_fixture, taking_back
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import parse_when
from ladder.club.core.session import Session
from ladder.errors import LadderError, about_field
from ladder.formats import facts
from ladder.formats.facts import StepKind
from ladder.formats.tournament import FixtureState, Tournament
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Option, Words
from ladder.rating.moments import moment_of
from ladder.refusal_codes import Code
from ladder.store.models import Competition, CompetitionStep, Fixture
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.cards import remove_card
from ladder.store.tournaments.fixtures import change_fixture
from ladder.text import clean_note, counted


def edit_fixture(
    club: Session,
    fixture_id: int,
    *,
    on: When | None = None,
    home: Side | None = None,
    neutral: bool = False,
    note: str | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Set the fixture `fixture_id` `on` a day, at a side's `home` or on `neutral` ground."""
    if on is None and home is None and note is None and not neutral:
        raise LadderError(
            Words("Say what to change, as with {}.", Option("on", "DAY")), code="missing"
        )
    if home is not None and neutral:
        raise LadderError(
            Words("Give {} or {}, not both.", Option("home"), Option("neutral")),
            code="conflicting_options",
        )
    with club.acting("fixture edit", acting) as action:
        tournament, state = find_fixture(action, fixture_id)
        new = state.fixture
        if on is not None:
            new = _rescheduled(action, tournament.competition, new, on)
        if home is not None or neutral:
            index = None if home is None else _side_index(action, state, home, "home")
            new = new._replace(home=index)
        if note is not None:
            new = new._replace(note=clean_note(note))
        before, after = (
            _describe(action, tournament, state._replace(fixture=fixture))
            for fixture in (state.fixture, new)
        )
        if new == state.fixture:
            return action.unchanged(f"Fixture {fixture_id} already reads so: {before}.")
        if state.played and new._replace(note=None) != state.fixture._replace(note=None):
            match = state.played.match
            edit = Command(f"match edit {match}" if match else f"fixture score {fixture_id}")
            action.notices.append(Words("Its result keeps its own day and venue. See {}.", edit))
        change_fixture(action.journal, new.as_edit_of(state.fixture))
        action.journal.use(Competition, [tournament.competition.id])
        return action.finish(f"Changed fixture {fixture_id} in {tournament.name}.", before, after)


@about_field("on")
def _rescheduled(
    action: Action, competition: Competition, fixture: facts.Fixture, on: When
) -> facts.Fixture:
    """Return a fixture with this day and time. An empty text or "none" removes its day."""
    if isinstance(on, str) and on.strip().lower() in ("", "none"):
        return fixture._replace(due=None, timed=False)
    when = parse_when(action, on, "ahead")
    day = playing_day(action, competition, when.date() if isinstance(when, datetime) else when)
    if isinstance(when, datetime):
        return fixture._replace(due=moment_of(day, when.time()), timed=True)
    return fixture._replace(due=moment_of(day), timed=False)


def _describe(action: Action, tournament: Tournament, state: FixtureState) -> str:
    (row,) = fixture_rows(action, tournament, [state])
    parts = [f"{row.side1 or '?'} v {row.side2 or '?'}", row.when if row.date else "no day"]
    parts += [
        f"{row.side1} {action.league.terms.at_home}" if row.has_home else None,
        row.note and f'note "{row.note}"',
    ]
    return ", ".join(filter(None, parts))


def _side_index(action: Action, state: FixtureState, side: Side, field: str) -> int:
    """Return the index of a fixture's side. One player's name stands for their pair."""
    entrant = parse_entrant(action, side)
    for at, players in enumerate(state.sides):
        if set(entrant).issubset(players or ()):
            return at
    name = entrant_name(action, entrant)
    raise LadderError(
        f"{name} is not a side of fixture {state.fixture.id}.", code="not_a_side", field=field
    )


def award_fixture(
    club: Session,
    fixture_id: int,
    side: Side | None = None,
    *,
    neither: bool = False,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Give a fixture to a side as a walkover, or to neither, so that both lose."""
    if (side is None) != neither:
        problem = "Name the side that has the walkover, or pass {} if both lose."
        code: Code = "conflicting_options" if neither else "missing"
        raise LadderError(Words(problem, Option("neither")), code=code)
    with club.acting("fixture award", acting) as action:
        tournament, state = find_fixture(action, fixture_id)
        check_published(tournament.competition)
        first, second = _check_may_award(tournament, state)
        if tournament.format.has_courts and not neither:
            raise LadderError(
                f"In {tournament.name} only a score earns points, so there is no walkover.",
                Words("To call the match off, pass {}.", Option("neither")),
                code="not_applicable",
                field="side",
            )
        winner = None if side is None else (first, second)[_side_index(action, state, side, "side")]
        if state.is_awarded and (state.winner or None) == winner:
            return action.unchanged(f"Fixture {fixture_id} is already awarded so.")
        store_award(action, tournament, state, winner, on)
        names = EntrantNames(action, (first, second))
        losers = [entrant for entrant in (first, second) if entrant != winner]
        what = f"fixture {fixture_id} in {tournament.name}"
        if tournament.format.has_courts:
            return action.finish(f"Called off {what}. It counts for nobody.")
        if winner is None:
            return action.finish(f"{names[first]} and {names[second]} both lose {what}.")
        return action.finish(
            f"{names[winner]} has a walkover against {names[losers[0]]}, in {what}."
        )


def _check_may_award(
    tournament: Tournament, state: FixtureState
) -> tuple[facts.Entrant, facts.Entrant]:
    number, (first, second) = state.fixture.id, state.sides
    if state.played:
        raise LadderError(
            f"Fixture {number} has match {state.played.match} as its result."
            if state.played.match
            else f"Fixture {number} has a card.",
            Words("To award it, first run {}.", taking_back(state)),
            code="no_open_fixture",
        )
    if not (first and second):
        raise LadderError(
            f"Fixture {number} does not have both its sides yet.", code="no_open_fixture"
        )
    if any(seat and seat.is_expunged for seat in map(tournament.seats.get, (first, second))):
        raise LadderError(
            f"A side of fixture {number} has been taken out with its results.", code="void"
        )
    return first, second


def store_award(
    action: Action,
    tournament: StoredTournament,
    state: FixtureState,
    winner: facts.Entrant | None,
    on: When | None,
) -> None:
    """Give a fixture to one side, or for None to neither, in place of any earlier award."""
    drop_award(action, tournament, state.fixture.id)
    moment = moment_within(action, tournament, on)
    for entrant in state.as_fixture.sides:
        # The winner is named too, so that the award lapses if a correction changes either side.
        kind: StepKind = "award" if entrant == winner else "forfeit"
        add_step(action, tournament.competition, moment, kind, entrant, fixture_id=state.fixture.id)


def drop_award(action: Action, tournament: Tournament, fixture_id: int) -> None:
    action.journal.remove(CompetitionStep, [step.id for step in tournament.forfeits[fixture_id]])
    action.journal.change(Fixture, [fixture_id])


def reopen_fixture(club: Session, fixture_id: int, **acting: Unpack[ActionOptions]) -> Receipt:
    """Take back the award or the card of the fixture `fixture_id`, so that it can be played."""
    with club.acting("fixture reopen", acting) as action:
        tournament, state = find_fixture(action, fixture_id)
        if state.played and not state.played.match:
            voided = counted(remove_card(action.journal, fixture_id), "rubber")
            action.journal.use(Competition, [tournament.competition.id])
            summary = f"Took back the card of fixture {fixture_id} in {tournament.name}"
            return action.finish(f"{summary}, and voided {voided}.")
        if not state.is_awarded:
            void = state.played and Command(f"match void {state.played.match}")
            raise LadderError(
                f"Fixture {fixture_id} has not been awarded.",
                Words("{} takes back its result.", void) if void else "",
                code="already_done",
            )
        drop_award(action, tournament, fixture_id)
        action.journal.use(Competition, [tournament.competition.id])
        return action.finish(f"Fixture {fixture_id} in {tournament.name} is no longer awarded.")
