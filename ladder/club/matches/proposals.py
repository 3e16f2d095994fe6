"""A disputer's version of a match, stored so that the organiser can take it as it is."""

from typing import Any, cast

from ladder.club.competitions.assignment import Placing
from ladder.club.core.dates import when_text
from ladder.club.core.phrases import typed_sides
from ladder.club.core.roster import read_merges, read_names
from ladder.club.core.view import View
from ladder.club.matches.details import MatchDetails
from ladder.club.matches.queries import StoredMatch
from ladder.rating.results import Result
from ladder.scores.writing import score_text
from ladder.store.models import Competition

Proposal = dict[str, Any]
"""Players and competitions are in it by number, so it outlasts a new name."""


def proposal_of(version: StoredMatch, *, is_dated: bool = False) -> Proposal:
    """Return who played and how it ended, with the home side and the day if they were given."""
    match, result = version.match, version.match.result
    proposal: Proposal = {
        "sides": [list(side) for side in match.sides],
        "places": list(result.places),
        "score": score_text(result, result.finishing_order),
    }
    if version.has_venue:
        proposal["home"] = result.home
    if is_dated:
        proposal["on"] = when_text(match.moment, version.timed)
    return proposal


def proposed_placing(placing: Placing | None) -> Proposal:
    """Return the part of a proposal that has the match count elsewhere."""
    if placing is None:
        return {"friendly": True}
    return placing._asdict() | {"competition": placing.competition.id}


def as_an_edit(view: View, proposal: Proposal) -> tuple[list[str], MatchDetails]:
    """Return the sides and details that make a match read as proposed."""
    merges, details = read_merges(view), dict(proposal)
    players = [[merges.get(each, each) for each in side] for side in details.pop("sides")]
    names = read_names(view, [each for side in players for each in side])
    sides = [[names[each] for each in side] for side in players]
    if "home" in details:
        home = details["home"]
        details |= {"home": None if home is None else sides[home][0], "neutral": home is None}
    if "competition" in details:
        found = view.get(Competition, details["competition"], "competition", "competition list")
        details["competition"] = found.name
    return typed_sides(sides, Result(tuple(details.pop("places")))), cast(MatchDetails, details)
