"""What is kept about a result besides its facts: who entered it, and who disputes it."""

import hashlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.competitions.assignment import Assignment, assignment_if_it_fits, read_assignment
from ladder.club.competitions.assignment_changes import (
    mark_fixtures_changed,
    reassign_with_notice,
)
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

Disputes = dict[Person, Dispute]
"""A match's unsettled disputes, by who made them."""


class DisputeRow(NamedTuple):
    """A player's objection to a result. `correction` is their own version of it, in words."""

    player: str
    reason: str | None
    correction: str | None
    can_be_taken: bool = False
    """Whether `settle_match` can make their version the result."""
    is_addition: bool = False
    """Whether they agree with the result, and their version only adds to it."""

    @property
    def words(self) -> str:
        if self.is_addition:
            return f"{self.player} adds to it, once an opponent confirms: {self.correction}."
        reason = f': "{self.reason}"' if self.reason else ""
        version = f" Their version: {self.correction}." if self.correction else ""
        return f"{self.player} disputes it{reason}.{version}"


def read_claim(view: View, match_id: int) -> Claim | None:
    """Read who entered a match on the web, or None if it came another way."""
    return next(iter(view.load(select(Claim).where(Claim.match_id == match_id))), None)


def reporter_of(view: View, claim: Claim) -> int | None:
    """Return the player who entered a match, or whom they have been merged into, if any did."""
    reporter = claim.reporter_id
    return reporter and read_merges(view).get(reporter, reporter)


def reporters_name(view: View, claim: Claim) -> str:
    """Name whoever entered a match, be it a player or an organiser who does not play."""
    reporter = reporter_of(view, claim)
    return read_names(view, [reporter])[reporter] if reporter else str(claim.organiser_name)


def open_disputes(view: View, match_id: int) -> Disputes:
    """Read a match's unsettled disputes."""
    query = select(Dispute).where(Dispute.match_id == match_id, ~Dispute.settled)
    disputes = view.load(query.order_by(Dispute.id))
    merges = read_merges(view) if disputes else {}

    def disputer(dispute: Dispute) -> Person:
        player = dispute.player_id or 0
        return dispute.organiser_name or merges.get(player, player)

    return {disputer(dispute): dispute for dispute in disputes}


def dispute_rows(view: View, match_id: int, disputes: Disputes) -> list[DisputeRow]:
    """Say who disputes a match, and why."""
    players = [person for person in disputes if isinstance(person, int)]
    names = read_names(view, players) if players else {}
    played = select(Participant.player_id).where(Participant.match_id == match_id)
    return [
        DisputeRow(
            names[person] if isinstance(person, int) else person,
            dispute.reason,
            dispute.correction and with_present_names(view, dispute.correction, played),
            dispute.proposal is not None,
            dispute.is_addition,
        )
        for person, dispute in disputes.items()
    ]


def settle_disputes(action: Action, match_id: int) -> None:
    """Close every dispute of a match."""
    ids = [dispute.id for dispute in open_disputes(action, match_id).values()]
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
    """Update the assignment of a match that is voided or restored."""
    view, match = action.in_league(stored.league_id), stored.match
    was = read_assignment(action, match.id)
    if "void" in (status, stored.status):
        mark_fixtures_changed(action, [was])
    if stored.status == "void" and was:
        # A fixture has one result, so if it has another by now, this is a friendly.
        otherwise = None if was.fixture else was
        reassign_with_notice(action, match, assignment_if_it_fits(view, match, was) or otherwise)


def take_over(action: Action, match_id: int) -> None:
    """Note that a player's entry is now the organiser's too, so it cannot be withdrawn."""
    if (claim := read_claim(action, match_id)) and not claim.taken_over:
        action.journal.change(Claim, [match_id], taken_over=True)


def status_before_void(view: View, match_id: int) -> Status:
    """Return whether a void match had counted, was waiting or was disputed."""
    if read_claim(view, match_id) is None:
        return "counted"
    earlier = earlier_rows(view.connection, Match, match_id)
    return next((row["status"] for row in earlier if row["status"] != "void"), "counted")


def hold(action: Action, match_ids: Collection[int], until: WaitsFor = "opponent") -> None:
    """Keep waiting results from counting until a person confirms them."""
    action.journal.change(Claim, match_ids, waits_for=until)


@contextmanager
def hold_revived_results(action: Action) -> Iterator[None]:
    """Hold any overdue result that the block brings back, which would otherwise count at once."""
    before = set(overdue(action.connection, action.utc))
    yield
    if revived := sorted(set(overdue(action.connection, action.utc)) - before):
        hold(action, revived)
        action.notices.append(
            Words(
                "The time for {} is up, so only an opponent or {} now makes it count.",
                numbered("match", revived),
                Command("match confirm"),
            )
        )


def version_of(stored: StoredMatch, assignment: Assignment | None, disputes: Disputes) -> str:
    """Return a hash of a match as it is shown: one part for its facts, and one for its status."""
    facts = stored.match, stored.timed, stored.note, assignment and assignment.competition.id
    standing = stored.status, [dispute.as_tuple() for dispute in disputes.values()]
    return "-".join(
        hashlib.sha256(ascii(part).encode()).hexdigest()[:10] for part in (facts, standing)
    )


def check_version(
    view: View, stored: StoredMatch, version: str | None, *, facts_only: bool = False
) -> None:
    """Refuse to act on a match that has changed since it was shown."""
    if version is None:
        return
    match_id, parts = stored.match.id, slice(1 if facts_only else 2)
    present = version_of(stored, read_assignment(view, match_id), open_disputes(view, match_id))
    if version.split("-")[parts] != present.split("-")[parts]:
        raise StaleError(
            f"Match {match_id} has changed since you saw it, so nothing was done. "
            "Look at it again first."
        )
