"""What is kept about a result besides its facts: who entered it, and who disputes it."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.assignment import placing_if_it_fits, read_placing
from ladder.club.competitions.assignment_changes import move_placing, note_filled, release_if_late
from ladder.club.core.action import Action
from ladder.club.core.roster import read_merges, read_names, with_present_names
from ladder.club.core.session import Person
from ladder.club.core.view import View
from ladder.club.matches.deadlines import overdue
from ladder.club.matches.queries import StoredMatch
from ladder.errors import StaleError
from ladder.messages import Command, Words
from ladder.rating.events import players_in
from ladder.store.journal import earlier_rows
from ladder.store.models import Claim, Dispute, Match, Participant, Player, Status, WaitsFor
from ladder.text import numbered

OPEN: tuple[Status, ...] = ("waiting", "disputed")


class DisputeRow(NamedTuple):
    """A player's objection to a result. `correction` is their own version of it, in words."""

    player: str
    reason: str | None
    correction: str | None
    can_be_taken: bool = False
    """Whether `settle_match` can make their version the result."""

    @property
    def words(self) -> str:
        reason = f': "{self.reason}"' if self.reason else ""
        version = f" Their version: {self.correction}." if self.correction else ""
        return f"{self.player} disputes it{reason}.{version}"


def read_claim(view: View, match_id: int) -> Any:
    """Read who entered a match on the web, or None if it came another way."""
    return view.connection.execute(select(Claim).where(Claim.match_id == match_id)).first()


def reporter_of(view: View, claim: Any) -> int | None:
    """Return the player who entered a match, or whom they have been merged into, if any did."""
    reporter: int | None = claim.reporter_id
    return reporter and read_merges(view).get(reporter, reporter)


def reporters_name(view: View, claim: Any) -> str:
    """Name whoever entered a match, be it a player or an organiser who does not play."""
    reporter = reporter_of(view, claim)
    return read_names(view, [reporter])[reporter] if reporter else str(claim.organiser_name)


def open_disputes(view: View, match_id: int) -> dict[Person, Any]:
    """Read a match's unsettled disputes, by who made them."""
    query = select(Dispute).where(Dispute.match_id == match_id, ~Dispute.settled)
    rows = view.rows(query.order_by(Dispute.id))
    merges = read_merges(view) if rows else {}
    return {row.organiser_name or merges.get(row.player_id, row.player_id): row for row in rows}


def dispute_rows(view: View, match_id: int) -> list[DisputeRow]:
    """Read who disputes a match, and why."""
    disputes = open_disputes(view, match_id)
    players = [each for each in disputes if isinstance(each, int)]
    names = read_names(view, players) if players else {}
    played = select(Participant.player_id).where(Participant.match_id == match_id)
    return [
        DisputeRow(
            names[each] if isinstance(each, int) else each,
            row.reason,
            row.correction and with_present_names(view, row.correction, played),
            row.proposal is not None,
        )
        for each, row in disputes.items()
    ]


def settle_disputes(action: Action, match_id: int) -> None:
    """Close every dispute of a match."""
    ids = [row.id for row in open_disputes(action, match_id).values()]
    action.journal.change(Dispute, ids, settled=True)


def set_status(action: Action, stored: StoredMatch, status: Status) -> None:
    """Give a match a status. Making it count settles its disputes, unless it is being restored."""
    if status != stored.status:
        action.journal.change(Match, [stored.match.id], status=status)
        _follow_status(action, stored, status)
    action.journal.use(Match, [stored.match.id])
    action.journal.use(Player, players_in(stored.match.sides))
    if status == "counted" and stored.status != "void":
        settle_disputes(action, stored.match.id)


def _follow_status(action: Action, stored: StoredMatch, status: Status) -> None:
    """See whether a match that is voided or restored still fills what it did."""
    view, match = action.in_league(stored.league_id), stored.match
    was = read_placing(action, match.id)
    if "void" in (status, stored.status):
        note_filled(action, [was])
    if status == "void" and (claim := read_claim(action, match.id)):
        entered = datetime.fromtimestamp(claim.reported_at, view.now.tzinfo).date()
        release_if_late(action, match, entered)
    elif stored.status == "void" and was:
        # A fixture has one result, so if it has another by now, this is a friendly.
        otherwise = None if was.fixture else was
        move_placing(action, match, placing_if_it_fits(view, match, was) or otherwise)


def take_over(action: Action, match_id: int) -> None:
    """Note that a player's entry is now the organiser's too, so it cannot be withdrawn."""
    if (claim := read_claim(action, match_id)) and not claim.taken_over:
        action.journal.change(Claim, [match_id], taken_over=True)


def status_before_void(view: View, match_id: int) -> Status:
    """Return whether a void match had counted, was waiting or was disputed."""
    if read_claim(view, match_id) is None:
        return "counted"
    statuses = (row["status"] for row in earlier_rows(view.connection, Match, match_id))
    status: Status = next((each for each in statuses if each != "void"), "counted")
    return status


def hold(action: Action, match_ids: Collection[int], until: WaitsFor = "opponent") -> None:
    """Keep waiting results from counting until a person confirms them."""
    action.journal.change(Claim, match_ids, waits_for=until)


@contextmanager
def holding_revived(action: Action) -> Iterator[None]:
    """Hold the results that this work brings back after their time, or they would count at once."""
    before = set(overdue(action))
    yield
    if revived := sorted(set(overdue(action)) - before):
        hold(action, revived)
        action.notices.append(
            Words(
                "The time for {} is up, so only an opponent or {} now makes it count.",
                numbered("match", revived),
                Command("match confirm"),
            )
        )


def version_of(view: View, stored: StoredMatch) -> str:
    """Return a mark of a match as it is shown: one part for its facts, and one for its standing."""
    placing = read_placing(view, stored.match.id)
    facts = stored.match, stored.timed, stored.note, placing and placing.competition.id
    standing = stored.status, list(map(tuple, open_disputes(view, stored.match.id).values()))
    return "-".join(
        hashlib.sha256(ascii(each).encode()).hexdigest()[:10] for each in (facts, standing)
    )


def check_version(
    view: View, stored: StoredMatch, version: str | None, *, facts_only: bool = False
) -> None:
    """Refuse to act on a match that has changed since it was shown."""
    parts = slice(1 if facts_only else 2)
    if (
        version is not None
        and version.split("-")[parts] != version_of(view, stored).split("-")[parts]
    ):
        raise StaleError(
            f"Match {stored.match.id} has changed since you saw it, so nothing was done. "
            "Look at it again first."
        )
