"""Results that players enter themselves, and who may confirm or dispute them."""

import datetime as dt
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar, Unpack

from sqlalchemy import BigInteger, cast, select

from ladder.club.action import Acting, Action, Receipt
from ladder.club.corrections import change_status
from ladder.club.desk import Desk
from ladder.club.identities import identity
from ladder.club.links import Visitor
from ladder.club.matches import MatchRow, Stored, find_match, played_by, read_stored, with_status
from ladder.club.phrases import team
from ladder.club.recording import drafted, entered
from ladder.club.roster import Side, named_sides, read_merges, read_names
from ladder.club.timing import When
from ladder.club.view import View
from ladder.errors import LadderError, NotAllowedError
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, end_of, start_of
from ladder.store.failures import ReadOnlyError
from ladder.store.models import Claim, League, Match, Player, Status
from ladder.text import counted

AnyDesk = TypeVar("AnyDesk", bound=Desk)
PLAYERS_DAYS = 30
"""How far back a player can date a result. A mistyped year would re-rate years unasked."""
_SECONDS_A_DAY = 86_400


class AlreadyEnteredError(LadderError):
    """The same players already have a match about then, which may be this one."""

    def __init__(self, match: MatchRow, agrees: bool) -> None:
        super().__init__(
            f"Match {match.match} is already on file for {match.date}: {match.summary}."
        )
        self.match = match
        self.agrees = agrees
        """Whether its result is the one that was just given."""


class Reported(NamedTuple):
    match: MatchRow
    is_new: bool
    """False where the same request had been made before."""


class OpenResult(NamedTuple):
    """A result that is waiting or disputed, and what a visitor may do about it."""

    match: MatchRow
    league: str
    reporter: str
    home: str | None
    counts_on: dt.date | None
    may_confirm: bool
    may_dispute: bool
    may_withdraw: bool


def report_result(
    club: Desk,
    visitor: Visitor,
    *sides: Side,
    score: str | None = None,
    draw: bool = False,
    on: When | None = None,
    home: str | None = None,
    neutral: bool = False,
    weight: float | None = None,
    note: str | None = None,
    request_key: str | None = None,
    another: bool = False,
    in_order: bool = False,
) -> Reported:
    """Enter a result as a signed-in visitor.

    The same result with the same `request_key` records once. `another` says that a like match on
    file is a different one. With `in_order`, a score may not overrule the order of the sides.
    """
    if request_key:
        # A phone's Back button brings an old key back with a new result.
        content = request_key, club.league_name, sides, score, draw, on, home, neutral, weight, note
        request_key = hashlib.sha256(ascii(content).encode()).hexdigest()
    with _as_visitor(club, visitor).acting("record", {}) as action:
        same = select(Claim.match_id).where(Claim.reporter_id == visitor.id)
        if request_key and (found := action.rows(same.where(Claim.request_key == request_key))):
            return Reported(find_match(action, found[0].match_id).row, is_new=False)
        if weight is not None and not visitor.organiser:
            raise NotAllowedError("Only the organiser can set a match's weight.")
        stored = drafted(action, sides, score, draw, on, home, neutral, weight, note)
        places = stored.match.result.places
        if in_order and not draw and places != named_sides(action, sides)[1]:
            raise LadderError("The score does not fit the result. Write the winner's score first.")
        status = _first_status(action, visitor, stored)
        if not another:
            _check_not_entered(action, visitor, stored)
        claim = {"reported_at": int(action.utc.timestamp()), "request_key": request_key}
        entered(action, stored, status, {"reporter_id": visitor.id, **claim})
        return Reported(stored._replace(status=status).row, is_new=True)


def _as_visitor(club: AnyDesk, visitor: Visitor) -> AnyDesk:
    """Return the club with a visitor's name for the audit."""
    return club.acting_as(f"{visitor.name} (web)")


def as_organiser(club: AnyDesk, visitor: Visitor) -> AnyDesk:
    """Return the club for a visitor who may correct anything and read the audit, or refuse."""
    if not visitor.organiser:
        raise NotAllowedError("Only the organiser can do this.")
    return _as_visitor(club, visitor)


def _first_status(action: Action, visitor: Visitor, stored: Stored) -> Status:
    if visitor.organiser:
        return "counted"
    match = stored.match
    side = match.side_of(visitor.id)
    if side < 0:
        raise NotAllowedError("You can enter only a match that you played in.")
    if not 0 <= (action.today - day_of(match.moment)).days <= PLAYERS_DAYS:
        raise LadderError(
            f"Only the organiser can enter a result that is not of the last {PLAYERS_DAYS} days."
        )
    own_loss = len(match.sides) == 2 and match.result.outcome(side) == "L"
    return "counted" if own_loss or not action.league.confirm_days else "waiting"


def _check_not_entered(action: Action, visitor: Visitor, new: Stored) -> None:
    """Refuse a result that may be on file: two who report one match may differ on its day."""
    day, own = day_of(new.match.moment), identity(new.match.sides, new.match.result)
    near = Match.moment.between(start_of(day - dt.timedelta(1)), end_of(day + dt.timedelta(1)))
    theirs = played_by(action, new.match.sides[0][0]), Match.status != "void"
    reported = set(
        action.connection.scalars(select(Claim.match_id).where(Claim.reporter_id == visitor.id))
    )
    found = []
    for old in read_stored(action, *theirs, near | (Match.status != "counted")):
        other = identity(old.match.sides, old.match.result)
        agrees, is_open = other.agrees_with(own), old.status != "counted"
        from_another = old.match.id not in reported and (agrees or is_open)
        if other.players == own.players and (day_of(old.match.moment) == day or from_another):
            found.append((agrees, is_open, old.match.seq, old))
    if found:
        agrees, _, _, likeliest = max(found)
        raise AlreadyEnteredError(likeliest.row, agrees)


def open_results(club: Desk, visitor: Visitor | None = None) -> list[OpenResult]:
    """List the waiting and disputed results that concern a visitor, or all, in every league."""
    with club.reading() as view:
        found = read_stored(view, *with_status(["waiting", "disputed"]))
        return [
            _open_result(view, stored, visitor)
            for stored in found
            if visitor is None or visitor.organiser or visitor.id in players_in(stored.match.sides)
        ]


def _open_result(view: View, stored: Stored, visitor: Visitor | None) -> OpenResult:
    view.get(Match, stored.match.id, "match", "match list")
    claim = view.rows(select(Claim).where(Claim.match_id == stored.match.id))[0]
    reporter = read_merges(view).get(claim.reporter_id, claim.reporter_id)
    waiting = stored.status == "waiting"
    due = claim.reported_at + view.league.confirm_days * _SECONDS_A_DAY
    in_charge = visitor is None or visitor.organiser
    own_side = -1 if visitor is None else stored.match.side_of(visitor.id)
    reporters_side = stored.match.side_of(reporter)
    opponent = own_side not in (-1, reporters_side)
    opponents = sum(len(side) for at, side in enumerate(stored.match.sides) if at != reporters_side)
    home = stored.match.result.home
    return OpenResult(
        stored.row,
        view.league.name,
        read_names(view, [reporter])[reporter],
        home=None if home is None else team(stored.sides[home]),
        counts_on=dt.datetime.fromtimestamp(due, view.now.tzinfo).date() if waiting else None,
        # One opponent must not overrule another's dispute.
        may_confirm=in_charge or (opponent and (waiting or opponents == 1)),
        may_dispute=waiting and (in_charge or opponent),
        may_withdraw=visitor is not None and visitor.id == reporter,
    )


def confirm_match(
    club: Desk, match_id: int, visitor: Visitor | None = None, **acting: Unpack[Acting]
) -> Receipt:
    """Make a waiting or disputed result count. Without a visitor, the organiser does it."""
    return _settle(club, match_id, visitor, acting, "confirm")


def dispute_match(club: Desk, match_id: int, visitor: Visitor, **acting: Unpack[Acting]) -> Receipt:
    """Keep a waiting result from counting until it is settled."""
    return _settle(club, match_id, visitor, acting, "dispute")


def withdraw_match(
    club: Desk, match_id: int, visitor: Visitor, **acting: Unpack[Acting]
) -> Receipt:
    """Take back one's own result before it counts."""
    return _settle(club, match_id, visitor, acting, "withdraw")


_SETTLEMENTS: dict[str, tuple[Status, str, str]] = {
    "confirm": ("counted", "Confirmed", "an opponent or the organiser"),
    "dispute": ("disputed", "Disputed", "an opponent or the organiser"),
    "withdraw": ("void", "Withdrew", "the player who entered it"),
}


def _settle(
    club: Desk, match_id: int, visitor: Visitor | None, acting: Acting, verb: str
) -> Receipt:
    status, done, who = _SETTLEMENTS[verb]
    club = club if visitor is None else _as_visitor(club, visitor)
    with club.acting(f"match {verb}", acting) as action:
        stored = find_match(action, match_id)
        if stored.status == status:
            return action.unchanged(f"Match {match_id} is already {status}.")
        if stored.status not in ("waiting", "disputed"):
            raise LadderError(f"Match {match_id} is {stored.status}, so it waits for nobody.")
        if not getattr(_open_result(action, stored, visitor), f"may_{verb}"):
            raise NotAllowedError(f"Only {who} can {verb} this result.")
        return change_status(action, stored, status, done)


def count_overdue(club: Desk) -> None:
    """Count the results that nobody disputed in time. No daemon runs, so each use does this."""
    plain = Desk(club.database, actor="ladder", clock=club.clock)
    with plain.reading() as view:
        if not _overdue(view):
            return
    # A read-only copy still shows its table, as it stood.
    with suppress(ReadOnlyError), plain.acting("match confirm", {}) as action:
        if overdue := _overdue(action):
            action.journal.change(Match, overdue, status="counted")
            matches = read_stored(action, Match.id.in_(overdue))
            action.journal.use(
                Player, [p for each in matches for p in players_in(each.match.sides)]
            )
            summary = f"Counted {counted(len(overdue), 'result')} that nobody disputed in time."
            action.finish(summary, "waiting", "counted")


def _overdue(view: View) -> Sequence[int]:
    due = Claim.reported_at + cast(League.confirm_days, BigInteger) * _SECONDS_A_DAY
    query = select(Match.id).join(Claim).join(League).where(*with_status(["waiting"]))
    return view.connection.scalars(query.where(due <= int(view.utc.timestamp()))).all()
