"""A challenge ladder at any moment. A stored checkpoint saves folding its whole history.

Positions depend on the day as well as the facts, so they are never stored as they now stand. A
checkpoint is the ladder some weeks ago, from before any challenge that a new result could fill.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import astuple
from datetime import date, timedelta

from sqlalchemy import Connection, Select, delete, func, insert, select

from ladder.formats.breaches import OUT_OF_REACH, Breach
from ladder.formats.challenge_fold import fold
from ladder.formats.positions import Ladder, LadderRules, Rest, Seat
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.competitions import read_ladder_facts
from ladder.store.models import (
    Challenge,
    Checkpoint,
    Competition,
    CompetitionStep,
    JsonObject,
    load,
)

_DAYS_BACK = (90, 14)
"""The older checkpoint is for the pages that show recent history. A result that is entered up to
two weeks late leaves the newer one as it is."""
_STALE = timedelta(7)


def read_ladder(
    connection: Connection, competition: Competition, today: date, last: int, since: date = date.max
) -> Ladder:
    """Fold a ladder's facts up to the moment `last`, and its deadlines up to `today`.

    It holds every challenge and every change of position from the day `since` on.
    """
    query = select(Checkpoint).filter_by(competition_id=competition.id)
    query = query.where(Checkpoint.moment <= end_of(today), Checkpoint.moment < start_of(since))
    usable = load(connection, query.order_by(Checkpoint.moment.desc()).limit(1))
    return _folded(connection, competition, next(iter(usable), None), today, last)


def refresh_checkpoints(
    connection: Connection, ladders: Iterable[Competition], changed: int, today: date
) -> list[int]:
    """Make these ladders' checkpoints follow their facts, which have changed from a moment on.

    Return the ids of the ladders whose checkpoint was added, replaced or deleted.
    """
    refreshed = []
    for competition in ladders:
        stored = load(connection, _checkpoints_of(competition))
        reached = _reached_from(connection, competition.id, changed)
        # One that the change reaches back into is no longer true.
        sound = [own for own in stored if own.moment <= reached]
        if competition.has_old_closing:
            has_old_rules = _has_old_rules(connection, competition)
            sound = [own for own in sound if own.state.get("has_old_rules") == has_old_rules]
        fresh = list(_fresh_checkpoints(connection, competition, sound, today))
        if fresh != stored:
            connection.execute(delete(Checkpoint).filter_by(competition_id=competition.id))
            for own in fresh:
                connection.execute(insert(Checkpoint).values(own.as_tuple()))
            refreshed.append(competition.id)
    return refreshed


def _fresh_checkpoints(
    connection: Connection, competition: Competition, sound: list[Checkpoint], today: date
) -> Iterator[Checkpoint]:
    """Yield those of the `sound` checkpoints that are not stale, and new ones for the others."""
    for days_back in _DAYS_BACK:
        moment = start_of(today - timedelta(days_back))
        day = day_of(_reached_from(connection, competition.id, moment))
        own = next((own for own in sound if own.days_back == days_back), None)
        if own and day - day_of(own.moment) < _STALE:
            yield own
        elif not (competition.voided or competition.is_draft) and day > day_of(competition.moment):
            earlier = (own for own in sound if own.moment <= start_of(day))
            base = max(earlier, key=lambda own: own.moment, default=None)
            state = _state_on(connection, competition, base, day)
            new = Checkpoint(
                competition_id=competition.id,
                days_back=days_back,
                moment=start_of(day),
                state=state,
            )
            sound = [*sound, new]
            yield new


def wrong_checkpoints(connection: Connection, league_id: int) -> list[str]:
    """Name the competitions whose checkpoint is not what a fold of all their facts gives."""
    query = select(Competition).where(Competition.league_id == league_id, ~Competition.voided)
    return [
        competition.name
        for competition in load(connection, query.order_by(Competition.id))
        for stored in load(connection, _checkpoints_of(competition))
        if stored.state != _state_on(connection, competition, None, day_of(stored.moment))
    ]


def _reached_from(connection: Connection, competition_id: int, moment: int) -> int:
    """Return the earliest moment that a change affects, as a result can undo a forfeit."""
    issued = connection.scalar(
        select(func.min(Challenge.moment + 0)).where(  # The sum keeps SQLite on play_by's index.
            Challenge.competition_id == competition_id, Challenge.play_by >= moment
        )
    )
    return min(issued or moment, moment)


def _checkpoints_of(competition: Competition) -> Select[Checkpoint]:
    query = select(Checkpoint).filter_by(competition_id=competition.id)
    return query.order_by(Checkpoint.days_back.desc())


def _has_old_rules(connection: Connection, competition: Competition) -> bool:
    """Whether a ladder was closed before format 0014, and an undo has not opened it again."""
    closing = select(CompetitionStep.id).filter_by(competition_id=competition.id, kind="close")
    return competition.has_old_closing and connection.scalar(closing.limit(1)) is not None


def _folded(
    connection: Connection,
    competition: Competition,
    stored: Checkpoint | None,
    today: date,
    last: int,
) -> Ladder:
    has_old_rules = _has_old_rules(connection, competition)
    start = Ladder(min(day_of(competition.moment), today), has_old_rules=has_old_rules)
    ladder, first = start, 0
    if stored is not None:
        # A damaged checkpoint must not stop the repair that replaces it. `verify` reports it.
        with suppress(KeyError, TypeError, ValueError):
            ladder, first = _restored(stored), stored.moment
    if ladder.has_old_rules != has_old_rules:
        ladder, first = start, 0
    facts, challenges = read_ladder_facts(connection, competition, first, last, ladder.statuses)
    ladder.open = {number: challenges[number] for number in ladder.statuses}
    return fold(ladder, facts, today)


def _state_on(
    connection: Connection, competition: Competition, stored: Checkpoint | None, day: date
) -> JsonObject:
    """Return a ladder at the start of a day, as JSON."""
    ladder = _folded(connection, competition, stored, day, end_of(day - timedelta(1)))
    seats = []
    for entrant in ladder.order:
        idle_since, away_until, *counts = astuple(ladder.seats[entrant])
        seats.append([list(entrant), idle_since.toordinal(), away_until.toordinal(), *counts])
    return {
        "rules": ladder.rules._asdict(),
        "seats": seats,
        "open": [[number, ladder.statuses[number]] for number in ladder.open],
        "is_closed": ladder.is_closed,
        "has_old_rules": ladder.has_old_rules,
        "unplayed": [list(ended) for ended in sorted(ladder.ended_unplayed.items())],
        "revived": sorted(ladder.revived),
        "rests": [
            [list(challenger), list(defender), since.toordinal(), cause]
            for (challenger, defender), (since, cause) in sorted(ladder.present_rests().items())
        ],
        # Matches out of reach can be most of a history, and are told of only as they are entered.
        "breaches": [list(breach) for breach in ladder.breaches if breach.rule != OUT_OF_REACH],
    }


def _restored(stored: Checkpoint) -> Ladder:
    state = stored.state
    seats = {
        tuple(entrant): Seat(date.fromordinal(idle_since), date.fromordinal(away_until), *counts)
        for entrant, idle_since, away_until, *counts in state["seats"]
    }
    return Ladder(
        day_of(stored.moment),
        LadderRules(**state["rules"]),
        order=list(seats),
        seats=seats,
        statuses=dict(state["open"]),
        ended_unplayed=dict(state["unplayed"]),
        revived=set(state["revived"]),
        rests={
            (tuple(challenger), tuple(defender)): Rest(date.fromordinal(since), cause)
            for challenger, defender, since, cause in state["rests"]
        },
        breaches=[Breach(*breach) for breach in state["breaches"]],
        is_closed=state["is_closed"],
        has_old_rules=state["has_old_rules"],
        resumed_on=day_of(stored.moment),
    )
