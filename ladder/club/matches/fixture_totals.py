"""A score of one number, where a social evening says what the two add up to."""

import re

from ladder.club.competitions.assignment import format_of, read_assignment
from ladder.club.competitions.lookup import closing_moments
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import entrant_of
from ladder.rating.events import Sides
from ladder.text import normalise_width


def with_other_number(
    view: View, sides: Sides, score: str | None, *, fixture: int | None = None, match: int = 0
) -> str | None:
    """Complete the first side's score, if these sides have a court at an evening with a total.

    That is the evening of the `fixture` or of the stored `match`, or else one that is open.
    """
    if not re.fullmatch("[0-9]{1,4}", own := normalise_width(score or "").strip()):
        return score
    from ladder.club.competitions.tournament.lookup import competition_of_fixture, load_tournament

    if fixture is not None:
        candidates = [competition_of_fixture(view, fixture)]
    elif assignment := read_assignment(view, match):
        candidates = [assignment.competition]
    else:
        closed = closing_moments(view)
        candidates = [row for row in view.tournaments()[::-1] if row.id not in closed]
    for competition in candidates:
        evening = load_tournament(view, competition) if format_of(competition).has_courts else None
        if not (evening and (total := evening.format.scoring.total)):
            continue
        if any({*court.sides} == {*map(entrant_of, sides)} for court in evening.fixtures):
            if int(own) > total:
                problem = f"In {evening.name} the scores add up to {total}, so one cannot be {own}."
                raise LadderError(problem, code="bad_score", field="score")
            return f"{own}-{total - int(own)}"
    return score
