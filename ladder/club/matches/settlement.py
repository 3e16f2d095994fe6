"""Settling a result that waits or is disputed: correcting it and making it count, in one action."""

from typing import Unpack

from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import named_player
from ladder.club.core.session import Session
from ladder.club.matches.claims import check_version, open_disputes, set_status
from ladder.club.matches.corrections import apply_edit
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.proposals import edit_from_proposal
from ladder.club.matches.queries import find_match
from ladder.errors import LadderError, about_field
from ladder.inputs import Side, check_keywords
from ladder.messages import Command, Words
from ladder.store.models import JsonObject


def settle_match(
    club: Session,
    match_id: int,
    *sides: Side,
    disputer: str | None = None,
    in_order: bool = False,
    version: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    **details: Unpack[MatchDetails],
) -> Receipt:
    """Make a waiting or disputed result count: as entered, or as a disputer has it."""
    check_keywords(details, MatchDetails)
    with club.acting("match confirm", {"reason": reason, "dry_run": dry_run}) as action:
        old = find_match(action, match_id)
        check_version(action, old, version)
        is_void = old.status == "void"
        if is_void or (old.status == "counted" and not open_disputes(action, match_id)):
            raise LadderError(
                f"Match {match_id} {'is void' if is_void else 'counts, and nobody disputes it'}, "
                "so there is nothing to settle.",
                Words(
                    "To change that, run {}.", Command(f"match {'restore' if is_void else 'edit'}")
                ),
                code="void" if is_void else "already_done",
            )
        how = "as corrected"
        if disputer is not None:
            if sides or details:
                raise LadderError(
                    "Take a disputer's version or give your own, not both.",
                    code="conflicting_options",
                    field="disputer",
                )
            name, proposal = _proposal(action, match_id, disputer)
            theirs, details = edit_from_proposal(action, proposal)
            sides, in_order, how = tuple(theirs), True, f"as {name} has it"
        if edited := apply_edit(action, old, sides, details, in_order=in_order):
            action.name = "match edit"
            new, before, after = edited
        else:
            new, before, after, how = old, old.words, old.words, "as entered"
        set_status(action, new, "counted")
        was = "waiting" if old.status == "waiting" else "disputed"
        summary = f"Settled match {match_id} {how}: {new.summary}."
        return flag_rerated_history(
            action, action.finish(summary, f"{before}, {was}", f"{after}, counted")
        )


@about_field("disputer")
def _proposal(action: Action, match_id: int, disputer: str) -> tuple[str, JsonObject]:
    disputes = open_disputes(action, match_id)
    # An organiser who does not play is known by name alone.
    person, name = (disputer, disputer) if disputer in disputes else named_player(action, disputer)
    dispute = disputes.get(person)
    if dispute is None:
        raise LadderError(f"{name} does not dispute match {match_id}.", code="not_found")
    if dispute.proposal is None:
        said = (
            f"is on file only in words: {dispute.correction}"
            if dispute.correction
            else "was not given"
        )
        raise LadderError(
            f"{name}'s version {said}.", "Give the right result yourself.", code="missing"
        )
    return name, dispute.proposal
