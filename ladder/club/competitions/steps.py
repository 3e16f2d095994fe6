"""A competition's steps, such as joining or changing the rules, and the checks before one."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.lookup import entrant_name, ladder_at
from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_today, moment_for, parse_day
from ladder.club.core.roster import read_names, read_retirements, read_squads, retired_words
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, StepKind, entrant_of
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import Phase, day_of, moment_of
from ladder.store.competitions import entrant_values
from ladder.store.models import Competition, CompetitionStep, JsonObject, Player

if TYPE_CHECKING:
    from ladder.formats.positions import Ladder

_FEW = 100
"""For more players than this, a query reads everyone's steps."""
ADD_PLAYER_HINT = Words("If they are new, first run {}.", Command("player add"))
ADD_ON_JOINING = Words("If they are new, pass {}.", Option("add"))
_LONGEST_AWAY = timedelta(3650)


def moment_in(action: Action, competition: Competition, on: When | None) -> int:
    """Return the moment of something done in a competition, now or on a day since its start."""
    if competition.is_draft:
        return competition.moment
    moment = moment_for(action, on).moment
    check_not_after_today(day_of(moment), action.today)
    if moment < competition.moment:
        raise LadderError(
            f"{competition.name} started on {day_of(competition.moment)}, after {day_of(moment)}. "
            "Check the date.",
            code="dates_out_of_order",
        )
    return moment


def open_ladder(action: Action, competition: Competition, on: When | None) -> tuple[int, "Ladder"]:
    """Return the moment of a step and the ladder as it stood then, unless it had closed."""
    moment = moment_in(action, competition, on)
    ladder = ladder_at(action, competition, moment)
    if ladder.is_closed:
        raise LadderError(f"{competition.name} is closed.", code="closed")
    return moment, ladder


def add_step(
    action: Action,
    competition: Competition,
    moment: int,
    kind: StepKind,
    entrant: Entrant = (),
    **values: object,
) -> None:
    """Store a step."""
    if kind == "join":
        _check_suits(action, competition, [entrant])
    journal = action.journal
    place = {"league_id": competition.league_id, "moment": moment, "seq": journal.take("seq")}
    values |= {"competition_id": competition.id, "kind": kind, **entrant_values(entrant)}
    journal.add(CompetitionStep, **place, **values)
    journal.use(Competition, [competition.id])
    journal.use(Player, entrant)
    if kind == "join" and len(entrant) > 1:
        # Noted as changed, so that a redo cannot bring back a pair whose player has a new one.
        journal.change(Player, entrant, rates=False)


def add_closing(
    action: Action, competition: Competition, moment: int, options: JsonObject | None = None
) -> None:
    """Store the step that closes a competition."""
    if competition.has_old_closing:  # An undo took that back, and today's rules have held since.
        action.journal.change(Competition, [competition.id], has_old_closing=False)
    add_step(action, competition, moment, "close", options=options)


def move_start(action: Action, competition: Competition, day: date) -> None:
    """Give a competition another first day, and with it the steps with which it starts."""
    moment = moment_of(day, phase=Phase.SEASON)
    first_steps = select(CompetitionStep.id).filter_by(
        competition_id=competition.id, moment=competition.moment
    )
    ids = action.connection.scalars(first_steps).all()
    action.journal.change(CompetitionStep, ids, rates=False, moment=moment)
    action.journal.change(Competition, [competition.id], rates=False, moment=moment)


class NewSeat(NamedTuple):
    """An entrant of a new competition or a draft, with their group if it has groups."""

    entrant: Entrant
    group: int | None = None
    is_moved: bool = False
    """Whether the organiser has put them there."""


def add_joins(action: Action, competition: Competition, seats: Sequence[NewSeat]) -> None:
    """Store the entrants with which a competition starts, in order of seed."""
    if not seats:
        return
    _check_suits(action, competition, [seat.entrant for seat in seats])
    journal = action.journal
    first, seq = journal.take("competition_steps", len(seats)), journal.take("seq", len(seats))
    columns = ("id", "seq", "league_id", "moment", "competition_id", "kind", "place", "options")
    shared = competition.league_id, competition.moment, competition.id, "join"
    rows = (
        (
            *(first + at, seq + at, *shared, seat.group),
            json.dumps({"moved": True}) if seat.is_moved else None,
            *entrant_values(seat.entrant).values(),
        )
        for at, seat in enumerate(seats)
    )
    ids = range(first, first + len(seats))
    journal.add_many(CompetitionStep, ids, (*columns, *entrant_values(())), rows)
    journal.use(Player, players_in([seat.entrant for seat in seats]))


def is_for_squads(view: View, competition: Competition) -> bool:
    """Whether a competition's sides are squads."""
    return bool(squad_competitions(view, [competition.id]))


def squad_competitions(view: View, ids: Collection[int]) -> set[int]:
    """Return those of these competitions whose sides are squads."""
    step = CompetitionStep
    query = select(step.competition_id, step.options).filter_by(kind="rules")
    rules = view.rows(query.where(step.competition_id.in_(ids)))
    return {competition for competition, options in rules if "scorecard" in (options or {})}


def _check_suits(view: View, competition: Competition, entrants: Sequence[Entrant]) -> None:
    """Refuse a squad where players enter, a player where squads do, or a pair at a social."""
    from ladder.formats.catalogue import FORMATS

    squads, wants_squads = read_squads(view), is_for_squads(view, competition)
    for entrant in entrants:
        if (entrant[0] in squads) != wants_squads:
            name = entrant_name(view, entrant)
            raise LadderError(
                f"{competition.name} is for squads, and {name} is none."
                if wants_squads
                else f"{name} is a squad, and {competition.name} is for players.",
                Words("{} makes one.", Command("squad add"))
                if wants_squads
                else "Squads play each other, in a round robin or a cup.",
                code="bad_sides",
            )
        if entrant[1:] and FORMATS[competition.kind].has_courts:
            problem = f"In {competition.name} everyone enters alone, and is given partners."
            raise LadderError(problem, code="bad_sides")


def steps_of(view: View, competition: Competition, *kinds: StepKind) -> list[CompetitionStep]:
    """Read a competition's steps of these kinds, in the order in which they were entered."""
    query = select(CompetitionStep).filter_by(competition_id=competition.id)
    return view.load(query.where(CompetitionStep.kind.in_(kinds)).order_by(CompetitionStep.seq))


def read_source(view: View, competition: Competition) -> JsonObject:
    """Read what a competition's entrants were taken from, as it stood then. Most have nothing."""
    return next((step.options or {} for step in steps_of(view, competition, "source")), {})


def store_source(action: Action, competition: Competition, source: JsonObject) -> None:
    """Store what a competition's entrants are taken from."""
    if ids := [step.id for step in steps_of(action, competition, "source")]:
        action.journal.change(CompetitionStep, ids, rates=False, options=source)
    else:
        add_step(action, competition, competition.moment, "source", options=source)


def remove_steps(action: Action, competition: Competition, *kinds: StepKind) -> None:
    """Delete a competition's steps of these kinds."""
    steps = steps_of(action, competition, *kinds)
    action.journal.remove(CompetitionStep, [step.id for step in steps])


class EntryStep(NamedTuple):
    """An entrant's join or withdrawal."""

    moment: int
    seq: int
    kind: StepKind
    id: int


def joins_and_withdrawals(
    view: View, competition: Competition, players: Collection[int] | None = None
) -> dict[Entrant, list[EntryStep]]:
    """Read the joins and withdrawals, in order, of each entrant or each with one of `players`."""
    step = CompetitionStep
    query = select(step.moment, step.seq, step.kind, step.id, step.player_id, step.partner_id)
    query = query.where(step.competition_id == competition.id, step.kind.in_(["join", "withdraw"]))
    if players is not None and len(players) <= _FEW:
        query = query.where(step.player_id.in_(players) | step.partner_id.in_(players))
    steps: dict[Entrant, list[EntryStep]] = {}
    for moment, seq, kind, number, *entrant in sorted(view.rows(query), key=lambda row: row[:2]):
        steps.setdefault(entrant_of(entrant), []).append(EntryStep(moment, seq, kind, number))
    return steps


def rely_on(action: Action, competition: Competition, entrants: Collection[Entrant]) -> None:
    """Note that the action needs these players' joins and withdrawals, so none can be undone."""
    players = set(players_in(entrants))
    for entrant, steps in joins_and_withdrawals(action, competition, players).items():
        if players.intersection(entrant):
            action.journal.use(CompetitionStep, [step.id for step in steps])
    action.journal.use(Competition, [competition.id])
    action.journal.use(Player, players)


def check_may_enter(
    view: View, new: Sequence[Entrant], present: Sequence[Entrant] = (), *, may_mix: bool = False
) -> None:
    """Refuse entrants who have retired, are in twice, or would mix singles and pairs."""
    everyone, retired = [*present, *new], read_retirements(view)
    times = Counter(players_in(everyone))
    for player in players_in(new):
        if player in retired:
            raise LadderError(
                retired_words(read_names(view, [player])[player], retired[player]), code="retired"
            )
        if times[player] > 1:
            why = "is already in this competition" if present else "is named twice"
            raise LadderError(
                f"{read_names(view, [player])[player]} {why}. Nobody has two places.",
                code="already_an_entrant",
            )
    if len(set(map(len, everyone))) > 1 and not may_mix:
        raise LadderError(
            "A competition is for single players or for pairs, written A+B, and not both.",
            code="bad_sides",
        )


def last_day_away(view: View, name: str, until: When, day: date, is_away: bool) -> date:
    """Return the last day of an absence that starts on `day`, or the day before if it is over."""
    last = parse_day(view, until, "ahead")
    if last > day + _LONGEST_AWAY:
        raise LadderError(
            f"{last} is more than ten years on. Check the year.", code="out_of_range", field="until"
        )
    if last < day and not is_away:
        raise LadderError(
            f"{last} is before {day}, when {name} would go away.",
            code="dates_out_of_order",
            field="until",
        )
    return max(last, day - timedelta(1))
