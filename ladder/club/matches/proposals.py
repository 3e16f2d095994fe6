"""A disputer's version of a match, stored so that the organiser can take it as it is.

A proposal names players and competitions by number, so that it outlasts a change of name.
"""

from ladder.club.competitions.assignment import Assignment
from ladder.club.core.dates import when_text
from ladder.club.core.phrases import typed_sides
from ladder.club.core.roster import read_merges, read_names
from ladder.club.core.view import View
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.queries import StoredMatch
from ladder.rating.results import Result
from ladder.scores.formatter import score_text
from ladder.store.models import Competition, JsonObject


def proposal_of(version: StoredMatch, *, is_dated: bool = False) -> JsonObject:
    """Return who played and how it ended, with the home side and the day if they were given."""
    match, result = version.match, version.match.result
    proposal: JsonObject = {
        "sides": [list(side) for side in match.sides],
        "places": list(result.places),
        "score": score_text(result, result.finishing_order),
    }
    if version.has_venue:
        proposal["home"] = result.home
    if is_dated:
        proposal["on"] = when_text(match.moment, version.timed)
    return proposal


def proposed_assignment(assignment: Assignment | None) -> JsonObject:
    """Return the part of a proposal that has the match count elsewhere."""
    if assignment is None:
        return {"friendly": True}
    return assignment._asdict() | {"competition": assignment.competition.id}


def edit_from_proposal(view: View, proposal: JsonObject) -> tuple[list[str], MatchDetails]:
    """Return the sides and details that make a match read as proposed."""
    merges = read_merges(view)
    players = [[merges.get(player, player) for player in side] for side in proposal["sides"]]
    names = read_names(view, [player for side in players for player in side])
    sides = [[names[player] for player in side] for side in players]
    details = MatchDetails()
    for name in ("score", "on", "note", "friendly", "challenge", "fixture"):
        if name in proposal:
            details[name] = proposal[name]
    if "home" in proposal:
        home = proposal["home"]
        details |= {"home": None if home is None else sides[home][0], "neutral": home is None}
    if number := proposal.get("competition"):
        competition = view.get(Competition, number, "competition", "competition list")
        details["competition"] = competition.name
    return typed_sides(sides, Result(tuple(proposal["places"]))), details
