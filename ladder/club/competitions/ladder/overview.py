"""A ladder at a glance, and a player's places. Each folds a ladder once, to keep a page quick."""

import datetime as dt
from typing import NamedTuple

from ladder.club.competitions.ladder.tables import (
    ChallengeRow,
    PositionChangeRow,
    PositionRow,
    challenge_rows,
    change_rows,
    read_positions,
)
from ladder.club.competitions.ladder.targets import TargetRow, Targets, target_rows
from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_name,
    find_ladder,
    ladder_now,
)
from ladder.club.core.roster import find_player
from ladder.club.core.session import Session
from ladder.formats.ladder import rule_sentences
from ladder.inputs import When
from ladder.rating.moments import day_of

_RECENT = dt.timedelta(28)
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
        ladder, table = read_positions(view, chosen, as_of, _RECENT)
        recent = sorted(ladder.statuses) if as_of is None else []
        names = EntrantNames(view, ladder.order)
        latest = {number: ladder.statuses[number] for number in recent[-_MOST_RECENT:]}
        own = None
        player = club.visitor.id if club.visitor and as_of is None else None
        if player and (entrant := ladder.entrant_with(player)):
            options, position = Targets(view, chosen, ladder, entrant), ladder.position(entrant)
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
