"""Settling a result that waits or is disputed: correcting it and making it count, in one action.

A proposal is a disputer's version of a match, stored so that the organiser can take it as it is. It
names players and competitions by number, so that it outlasts a change of name.
"""

from typing import Unpack

from ladder.club.competitions.assignment import Assignment
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import when_text
from ladder.club.core.phrases import typed_sides
from ladder.club.core.roster import named_player, read_merges, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.matches.claims import check_version, open_disputes, set_status
from ladder.club.matches.corrections import apply_edit
from ladder.club.matches.details import MatchAction, MatchDetails
from ladder.club.matches.history import flag_rerated_history
from ladder.club.matches.queries import StoredMatch, find_match
from ladder.errors import LadderError, about_field
from ladder.inputs import Side, check_keywords, take_action_options
from ladder.messages import Command, Words
from ladder.rating.results import Result
from ladder.scores.formatter import score_text
from ladder.store.models import Competition, JsonObject


def settle_match(
    club: Session,
    match_id: int,
    *sides: Side,
    disputer: str | None = None,
    in_order: bool = False,
    version: str | None = None,
    **details: Unpack[MatchAction],
) -> Receipt:
    """Make a waiting or disputed result count: as entered, or as a disputer has it."""
    check_keywords(details, MatchAction)
    with club.acting("match confirm", take_action_options(details)) as action:
        old = find_match(action, match_id)
        check_version(action, old, version)
        is_void = old.status == "void"
        if is_void or (old.status == "counted" and not open_disputes(action, match_id)):
            state = "is void" if is_void else "counts, and nobody disputes it"
            command = Command("match restore" if is_void else "match edit")
            raise LadderError(
                f"Match {match_id} {state}, so there is nothing to settle.",
                Words("To change that, run {}.", command),
                code="void" if is_void else "already_done",
            )
        how = "as corrected"
        changes: MatchDetails = details
        if disputer is not None:
            if sides or details:
                raise LadderError(
                    "Take a disputer's version or give your own, not both.",
                    code="conflicting_options",
                    field="disputer",
                )
            name, proposal = _proposal(action, match_id, disputer)
            theirs, changes = edit_from_proposal(action, proposal)
            sides, in_order, how = tuple(theirs), True, f"as {name} has it"
        if edited := apply_edit(action, old, sides, changes, in_order=in_order):
            action.name = "match edit"
            new, before, after = edited
        else:
            new, before, after, how = old, old.words, old.words, "as entered"
        set_status(action, new, "counted")
        was = "waiting" if old.status == "waiting" else "disputed"
        summary = f"Settled match {match_id} {how}: {new.summary}."
        receipt = action.finish(summary, f"{before}, {was}", f"{after}, counted")
        return flag_rerated_history(action, receipt)


@about_field("disputer")
def _proposal(action: Action, match_id: int, disputer: str) -> tuple[str, JsonObject]:
    disputes = open_disputes(action, match_id)
    # An organiser who does not play is known by name alone.
    person, name = (disputer, disputer) if disputer in disputes else named_player(action, disputer)
    dispute = disputes.get(person)
    if dispute is None:
        raise LadderError(f"{name} does not dispute match {match_id}.", code="not_found")
    if dispute.proposal is None:
        words = dispute.correction
        said = f"is on file only in words: {words}" if words else "was not given"
        raise LadderError(
            f"{name}'s version {said}.", "Give the right result yourself.", code="missing"
        )
    return name, dispute.proposal


def proposal_of(version: StoredMatch, *, with_day: bool = False) -> JsonObject:
    """Return who played and how it ended, with the home side and the day if they were given."""
    match, result = version.match, version.match.result
    proposal: JsonObject = {
        "sides": [list(side) for side in match.sides],
        "places": list(result.places),
        "score": score_text(result, result.finishing_order),
    }
    if match.label:
        proposal["label"] = match.label
    if version.has_venue:
        proposal["home"] = result.home
    if with_day:
        proposal["on"] = when_text(match.moment, version.timed)
    return proposal


def proposed_assignment(assignment: Assignment | None) -> JsonObject:
    """Return the part of a proposal that has the match count elsewhere."""
    if assignment is None:
        return {"friendly": True}
    competition, challenge, fixture, *_ = assignment
    return {"competition": competition.id, "challenge": challenge, "fixture": fixture}


def edit_from_proposal(view: View, proposal: JsonObject) -> tuple[list[str], MatchDetails]:
    """Return the sides and details that make a match read as proposed."""
    merges = read_merges(view)
    players = [[merges.get(player, player) for player in side] for side in proposal["sides"]]
    names = read_names(view, [player for side in players for player in side])
    sides = [[names[player] for player in side] for side in players]
    details = MatchDetails()
    for name in ("score", "on", "note", "label", "friendly", "challenge", "fixture"):
        if name in proposal:
            details[name] = proposal[name]
    if "home" in proposal:
        home = proposal["home"]
        details |= {"home": None if home is None else sides[home][0], "neutral": home is None}
    if number := proposal.get("competition"):
        competition = view.get(Competition, number, "competition", "competition list")
        details["competition"] = competition.name
    return typed_sides(sides, Result(tuple(proposal["places"]))), details
