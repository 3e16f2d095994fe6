"""A ladder and its challenges as a visitor sees them, and what the visitor may do.

Each report folds a ladder only once, to keep a page quick.
"""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.ladder.tables import (
    LAPSED_LATELY,
    ChallengeRow,
    PositionChangeRow,
    PositionRow,
    challenge_row,
    challenge_rows,
    change_rows,
    read_positions,
)
from ladder.club.competitions.ladder.targets import TargetRow, Targets, target_rows
from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_name,
    find_challenge,
    find_ladder,
    ladder_now,
    parse_entrant,
)
from ladder.club.core.dates import moment_for
from ladder.club.core.roster import find_player
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError, NotFoundError, StaleError
from ladder.formats import facts
from ladder.formats.facts import entrant_of
from ladder.formats.ladder import rule_sentences
from ladder.formats.positions import Ladder
from ladder.inputs import Side, When
from ladder.rating.moments import day_of, start_of
from ladder.store.competitions import read_challenges
from ladder.store.conditions import among
from ladder.store.models import Challenge, Competition, CompetitionStep

_MOST_RECENT = 15


class Prospects(NamedTuple):
    """Where a visitor stands on a ladder, and whom they can challenge."""

    row: PositionRow
    why_nobody: str | None
    """Why they can challenge nobody at present, if that is so."""
    targets: list[TargetRow]
    """Those above them, as far as their reach goes."""


class Overview(NamedTuple):
    """A ladder as it stands."""

    competition: str
    is_closed: bool
    rules: list[str]
    table: list[PositionRow]
    players: dict[str, list[str]]
    """The players of each side in the table."""
    recent: list[ChallengeRow]
    """The latest challenges, newest first."""
    own: Prospects | None


def ladder_overview(
    club: Session, competition: str | None = None, *, as_of: When | None = None
) -> Overview:
    """Return the table, rules and latest challenges of a `competition`, and a visitor's options."""
    with club.reading() as view:
        chosen = find_ladder(view, competition)
        since = dt.date.max if as_of else _first_recent_day(view, chosen)
        ladder, table = read_positions(view, chosen, as_of, since=since)
        recent = sorted(ladder.statuses) if as_of is None else []
        names = EntrantNames(view, ladder.order)
        latest = {number: ladder.statuses[number] for number in recent[-_MOST_RECENT:]}
        own = None
        player = club.visitor.id if club.visitor and as_of is None else None
        if player and (entrant := ladder.entrant_with(player)):
            options, position = Targets(view, ladder, entrant), ladder.position(entrant)
            highest = min(map(ladder.position, options.in_reach), default=1)
            why_nobody = options.why_nobody()
            targets = [] if why_nobody else target_rows(view, options, highest)
            own = Prospects(table[position - 1], why_nobody, targets)
        return Overview(
            chosen.name,
            ladder.is_closed,
            rule_sentences(ladder.rules),
            table,
            {names[side]: names.players(side) for side in ladder.order},
            challenge_rows(view, chosen, latest)[::-1],
            own,
        )


def _first_recent_day(view: View, ladder: Competition) -> dt.date:
    """Return the day from which a ladder must be folded to have its latest challenges."""
    query = select(Challenge.moment).filter_by(competition_id=ladder.id)
    moments = view.connection.scalars(query.order_by(Challenge.id.desc()).limit(_MOST_RECENT))
    return min(map(day_of, moments), default=view.today)


class Place(NamedTuple):
    """A player's position on one ladder. Both `side` and `rank` are None if they are not on it."""

    competition: str
    is_closed: bool
    side: str | None
    rank: int | None
    entrants: int
    changes: list[PositionChangeRow]


def places(club: Session, player: str, *, days: int = 0) -> list[Place]:
    """Say where a `player` is on each of the league's ladders, and why in the last `days`."""
    rows = []
    with club.reading() as view:
        own, since = find_player(view, player), view.today - dt.timedelta(days - 1)
        for competition in view.ladders():
            ladder = ladder_now(view, competition, since)
            entrant = ladder.entrant_with(own)
            changes = [
                change
                for change in ladder.changes
                if days and own in change.entrant and day_of(change.moment) >= since
            ]
            rows.append(
                Place(
                    competition.name,
                    ladder.is_closed,
                    entrant_name(view, entrant) if entrant else None,
                    ladder.position(entrant) if entrant else None,
                    len(ladder.order),
                    change_rows(view, changes),
                )
            )
    return rows


class ChallengeState(NamedTuple):
    """A challenge, and what a visitor may do about it."""

    row: ChallengeRow
    league: str
    challengers: list[str]
    defenders: list[str]
    is_challenger: bool
    is_defender: bool
    was_declined: bool
    awarded_to: str | None
    is_held: bool
    """Whether its result waits or is disputed. Only its players and the organiser are told."""
    is_overdue: bool
    """Whether the day to play has passed."""
    may_accept: bool
    may_decline: bool
    may_cancel: bool
    may_enter: bool
    may_award: bool


def challenge_state(club: Session, challenge_id: int) -> ChallengeState:
    """Say where the challenge `challenge_id` stands."""
    with club.reading() as view:
        competition, challenge = find_challenge(view, challenge_id)
        return _state(club, view, competition, ladder_now(view, competition), challenge)


def open_challenges(club: Session) -> list[ChallengeState]:
    """List a visitor's open challenges in every league, and for the organiser the lately lapsed."""
    states = []
    with club.reading() as first:
        ladders = [(view, ladder) for view in first.league_views() for ladder in view.ladders()]
        for view, competition in sorted(ladders, key=lambda pair: pair[1].id):
            since = view.today - LAPSED_LATELY
            ladder = ladder_now(view, competition, dt.date.max if club.audience else since)
            listed = [challenge for challenge in ladder.open.values() if _side_of(club, challenge)]
            if not (club.audience or ladder.is_closed):
                ids = [number for number, status in ladder.statuses.items() if status == "lapsed"]
                own = Challenge.competition_id == competition.id, *among(Challenge.id, ids)
                listed += [
                    challenge
                    for challenge in read_challenges(view.connection, *own).values()
                    if challenge.id in ids and challenge.play_by >= since
                ]
            states += [_state(club, view, competition, ladder, challenge) for challenge in listed]
    return states


def fillable_challenges(club: Session) -> list[ChallengeState]:
    """List a visitor's challenges that a result of today would fill. Some may be forfeited."""
    states = []
    with club.reading() as view:
        for competition in view.ladders():
            own = Challenge.competition_id == competition.id
            in_time = Challenge.play_by >= start_of(view.today)
            theirs = [
                challenge
                for challenge in read_challenges(view.connection, own, in_time).values()
                if _side_of(club, challenge) and not challenge.match
            ]
            if theirs:
                ladder = ladder_now(view, competition)
                states += [
                    _state(club, view, competition, ladder, challenge) for challenge in theirs
                ]
    return [state for state in states if state.may_enter]


def check_result_fits(
    club: Session, challenge_id: int, sides: Sequence[Side], *, on: When | None = None
) -> None:
    """Refuse a result of these `sides`, now or `on` a day, that cannot fill `challenge_id`."""
    with club.reading() as view:
        league = view.league
        competition, challenge = find_challenge(view, challenge_id)
        if competition.league_id != league.id:
            raise NotFoundError(f"{league.name} has no challenge {challenge_id}.")
        if {parse_entrant(view, side) for side in sides} != set(challenge.sides):
            names = EntrantNames(view, challenge.sides)
            raise LadderError(
                f"Challenge {challenge_id} is between {names[challenge.challenger]} and "
                f"{names[challenge.defender]}.",
                "Correct the players, or enter this as a friendly.",
                code="not_a_side",
            )
        steps = _steps(view, challenge)
        for kind, said in (("decline", "declined"), ("cancel", "cancelled")):
            if kind in steps:
                raise StaleError(
                    f"Challenge {challenge_id} has been {said}, so it takes no result.",
                    "If you played all the same, choose where the match counts.",
                )
        issued, day = day_of(challenge.moment), day_of(moment_for(view, on).moment)
        if not issued <= day <= challenge.play_by:
            raise LadderError(
                f"The result of challenge {challenge_id} must be dated from {issued} to "
                f"{challenge.play_by}.",
                "Give the day on which you played, or enter this as a friendly.",
                code="outside_dates",
                field="on",
            )


def _steps(view: View, challenge: facts.Challenge) -> dict[facts.StepKind, facts.Entrant]:
    """Read what has been done about a challenge, with the side that it was done for."""
    step = CompetitionStep
    query = select(step.kind, step.player_id, step.partner_id)
    rows = view.rows(query.where(step.challenge_id == challenge.id).order_by(step.moment, step.seq))
    return {kind: entrant_of(players) for kind, *players in rows}


def _side_of(club: Session, challenge: facts.Challenge) -> facts.Entrant | None:
    own = club.visitor.id if club.visitor else None
    return next((side for side in challenge.sides if own in side), None)


def _state(
    club: Session, view: View, competition: Competition, ladder: Ladder, challenge: facts.Challenge
) -> ChallengeState:
    status, steps = ladder.status_of(challenge), _steps(view, challenge)
    names, own = EntrantNames(view, challenge.sides), _side_of(club, challenge)
    is_challenger, is_defender = own == challenge.challenger, own == challenge.defender
    is_concerned = own is not None or club.audience is None
    is_unplayed = not (challenge.match or challenge.is_held or ladder.is_closed)
    is_live = is_unplayed and status in ("open", "accepted")
    return ChallengeState(
        challenge_row(competition, challenge, status, names),
        view.league.name,
        names.players(challenge.challenger),
        names.players(challenge.defender),
        is_challenger,
        is_defender,
        was_declined="decline" in steps,
        awarded_to=names[steps["award"]] if status == "awarded" else None,
        is_held=challenge.is_held and is_concerned,
        is_overdue=challenge.play_by < view.today,
        may_accept=is_live and is_defender and status == "open",
        may_decline=is_live and is_defender,
        may_cancel=is_live and is_challenger,
        may_enter=is_unplayed and is_concerned and status != "cancelled" and "decline" not in steps,
        may_award=is_unplayed and club.audience is None and status == "lapsed",
    )
