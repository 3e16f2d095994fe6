"""A ladder's table, its challenges, and how each position came about."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ladder.club.competitions.lookup import (
    EntrantNames,
    entrant_ratings,
    find_ladder,
    ladder_at,
    ladder_now,
    parse_entrant,
)
from ladder.club.core.dates import parse_day, parse_period
from ladder.club.core.phrases import rank_move
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.columns import Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.formats import facts
from ladder.formats.facts import Entrant
from ladder.formats.positions import Change, Ladder, Status
from ladder.inputs import Side, When
from ladder.messages import Option
from ladder.rating import limits
from ladder.rating.moments import day_of, end_of
from ladder.store.competitions import read_challenges
from ladder.store.conditions import among
from ladder.store.models import Challenge, Competition

_A_DAY = dt.timedelta(1)
_WEEK = dt.timedelta(6)
LAPSED_LATELY = dt.timedelta(14)


class PositionRow(NamedTuple):
    """A line of a competition's table. On a challenge ladder, `rank` is the position."""

    group: int
    rank: int
    player: str
    played: int
    wins: int
    draws: int
    losses: int
    scored: float
    conceded: float
    points: float | None
    """A challenge ladder has none."""
    rating: Rating
    movement: int
    """The places gained in the seven days that end with the table's."""
    challenge: int | None
    challenging: str | None
    challenged_by: str | None
    reply_by: dt.date | None
    """None once the challenge is accepted."""
    play_by: dt.date | None
    away_until: dt.date | None

    @property
    def engagement(self) -> str | None:
        """Their open challenge, or that they are away."""
        if self.challenge is None:
            return f"away until {self.away_until}" if self.away_until else None
        return f"challenges {self.challenging}" if self.challenging else f"v {self.challenged_by}"

    @property
    def deadline(self) -> str | None:
        if self.reply_by:
            return f"reply {self.reply_by}"
        return f"play {self.play_by}" if self.play_by else None

    def _page_note(self) -> list[str | None]:
        def short(words: str, day: dt.date | None) -> str | None:
            return f"{words} {day.day} {day:%b}" if day else None

        if self.challenge is None:
            return [short("away until", self.away_until)]
        return [self.engagement, short("reply by", self.reply_by) or short("play by", self.play_by)]

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "rank", "rank", page=OnPage(title="Position")),
            Column("Player", "player", "name", page=OnPage(note=PositionRow._page_note)),
            Column("Week", "movement", "movement"),
            Column("Rating", "rating", places=0),
            Column("W", "wins", hide=Hide.PHONE, page=OnPage(title="Won")),
            Column("D", lambda row: row.draws or None, hide=Hide.PHONE, page=OnPage(title="Drawn")),
            Column("L", "losses", hide=Hide.PHONE, page=OnPage(title="Lost")),
            Column("Challenge", "engagement", "words", hide=Hide.PAGE),
            Column("Deadline", "deadline", "text", hide=Hide.PAGE),
        ]


def positions(
    club: Session,
    competition: str | None = None,
    *,
    as_of: When | None = None,
    top: int | None = None,
) -> list[PositionRow]:
    """Return the table of a `competition`, now or `as_of` a day. `top` keeps the first few."""
    if top is not None:
        limits.COUNT.check(Option("top"), top)
    with club.reading() as view:
        return read_positions(view, find_ladder(view, competition), as_of, top)[1]


def read_positions(
    view: View,
    competition: Competition,
    as_of: When | None,
    top: int | None = None,
    since: dt.date = dt.date.max,
) -> tuple[Ladder, list[PositionRow]]:
    """Return a ladder and its table, now or as of a day, with its history `since` a day."""
    day = view.today if as_of is None else min(parse_day(view, as_of), view.today)
    since = min(since, day - _WEEK)
    if as_of is None:
        ladder, point = ladder_now(view, competition, since), None
    else:
        ladder, point = ladder_at(view, competition, end_of(day), since), (end_of(day), 0)
    shown = ladder.order[:top]
    names, ratings = EntrantNames(view, ladder.order), entrant_ratings(view, shown, point)
    week_ago, busy = _positions_before(ladder, day - _WEEK), ladder.busy()
    rows = []
    for rank, entrant in enumerate(shown, 1):
        seat, challenge = ladder.seats[entrant], busy.get(entrant)
        rival = challenge and names[challenge.rival_of(entrant)]
        is_challenger = challenge and challenge.challenger == entrant
        is_unanswered = challenge and ladder.statuses[challenge.id] == "open"
        rows.append(
            PositionRow(
                group=1,
                rank=rank,
                player=names[entrant],
                played=seat.wins + seat.draws + seat.losses,
                wins=seat.wins,
                draws=seat.draws,
                losses=seat.losses,
                scored=seat.scored,
                conceded=seat.conceded,
                points=None,
                rating=ratings[entrant],
                movement=week_ago.get(entrant, rank) - rank,
                challenge=challenge and challenge.id,
                challenging=rival if is_challenger else None,
                challenged_by=None if is_challenger else rival,
                reply_by=challenge.reply_by if challenge and is_unanswered else None,
                play_by=challenge and challenge.play_by,
                away_until=seat.away_until if ladder.is_away(entrant) else None,
            )
        )
    return ladder, rows


def _positions_before(ladder: Ladder, day: dt.date) -> dict[Entrant, int]:
    """Return the position on a day of each entrant who has moved since, or where they joined."""
    return {
        change.entrant: change.before or change.after or 0
        for change in reversed(ladder.changes)
        if day_of(change.moment) >= day
    }


class ChallengeRow(NamedTuple):
    """A challenge. `match` is its result, once that counts."""

    challenge: int
    challenger: str
    defender: str
    status: Status
    issued: dt.date
    reply_by: dt.date
    play_by: dt.date
    match: int | None
    competition: str

    @staticmethod
    def columns(with_competition: bool = False) -> list[Column]:
        return [
            Column("#", "challenge", page=OnPage(title="Challenge")),
            Column("Challenger", "challenger", "words"),
            Column("Defender", "defender", "words"),
            Column("Status", "status", "text"),
            Column("Issued", "issued", "day", hide=Hide.PHONE),
            Column("Reply by", lambda row: row.reply_by if row.status == "open" else None, "day"),
            Column("Play by", "play_by", "day"),
            Column("Match", "match"),
            *([Column("Ladder", "competition", "words")] if with_competition else []),
        ]


def challenges(
    club: Session,
    side: Side | None = None,
    *,
    competition: str | None = None,
    unsettled: bool = False,
) -> list[ChallengeRow]:
    """List challenges, oldest first: everyone's or one `side`'s, in one `competition` or all."""
    rows = []
    with club.reading() as view:
        players = set(() if side is None else parse_entrant(view, side))
        since = view.today - LAPSED_LATELY if unsettled else dt.date.min
        for ladder in view.ladders() if competition is None else [find_ladder(view, competition)]:
            statuses = {
                number: status
                for number, status in ladder_now(view, ladder, since + _A_DAY).statuses.items()
                if not unsettled or status in ("open", "accepted", "lapsed")
            }
            rows += [
                row
                for row in challenge_rows(view, ladder, statuses, players)
                if row.status != "lapsed" or row.play_by >= since
            ]
    return sorted(rows, key=lambda row: (row.issued, row.challenge))


def challenge_rows(
    view: View,
    competition: Competition,
    statuses: Mapping[int, Status],
    players: set[int] | None = None,
) -> list[ChallengeRow]:
    """Describe the challenges that have these statuses: all, or those of a side's players."""
    own = Challenge.competition_id == competition.id, *among(Challenge.id, statuses)
    chosen = [
        challenge
        for challenge in read_challenges(view.connection, *own).values()
        if challenge.id in statuses
        and (not players or any(players <= set(side) for side in challenge.sides))
    ]
    names = EntrantNames(view, [entrant for challenge in chosen for entrant in challenge.sides])
    return [
        challenge_row(competition, challenge, statuses[challenge.id], names) for challenge in chosen
    ]


def challenge_row(
    competition: Competition, challenge: facts.Challenge, status: Status, names: EntrantNames
) -> ChallengeRow:
    """Describe one challenge."""
    return ChallengeRow(
        challenge.id,
        names[challenge.challenger],
        names[challenge.defender],
        status,
        day_of(challenge.moment),
        challenge.reply_by,
        challenge.play_by,
        challenge.match,
        competition.name,
    )


class PositionChangeRow(NamedTuple):
    """A change of position, and its cause. None is off the ladder."""

    date: dt.date
    player: str
    rank_before: int | None
    rank_after: int | None
    cause: str
    match: int | None
    challenge: int | None

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Date", "date", "day"),
            Column("Player", "player", "name"),
            Column("Position", lambda row: rank_move(row.rank_before, row.rank_after)),
            Column("Cause", "cause", "words"),
            Column("Match", "match"),
            Column("Challenge", "challenge", hide=Hide.PHONE),
        ]


_CAUSES = {
    "join": "{0} joined",
    "withdraw": "{0} left",
    "move": "The organiser moved {0}",
    "idle": "{0} was idle",
    "win": "{0} beat {1}",
    "forfeit": "{1} forfeited to {0}",
    "award": "{0} was awarded the win over {1}",
}


def position_history(
    club: Session,
    side: Side | None = None,
    *,
    competition: str | None = None,
    since: When | None = None,
    until: When | None = None,
) -> list[PositionChangeRow]:
    """List the changes of position in a `competition`, oldest first: all, or one `side`'s."""
    with club.reading() as view:
        players = set(() if side is None else parse_entrant(view, side))
        first, last = parse_period(view, since, until)
        first, last = first or dt.date.min, last or dt.date.max
        changes = [
            change
            for change in ladder_now(view, find_ladder(view, competition), first).changes
            if players <= set(change.entrant) and first <= day_of(change.moment) <= last
        ]
        return change_rows(view, changes)


def change_rows(view: View, changes: Sequence[Change]) -> list[PositionChangeRow]:
    """Put changes of position into words."""
    named = {side for change in changes for side in (change.entrant, *change.cause.sides)}
    names = EntrantNames(view, named)
    return [
        PositionChangeRow(
            day_of(moment),
            names[entrant],
            before,
            after,
            _CAUSES[cause.kind].format(*(names[side] for side in cause.sides)),
            cause.match,
            cause.challenge,
        )
        for moment, entrant, before, after, cause in changes
    ]
