"""The sample club's competitions, invented around the matches that the club already has."""

from datetime import date

from sqlalchemy import select

from ladder.club.competitions.assignment import Assigner, CompetitionChoice
from ladder.club.competitions.assignment_changes import store_assignments
from ladder.club.competitions.ladder.sample import add_sample_ladder
from ladder.club.competitions.lookup import entrant_ratings
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.tournament.lifecycle import start, store_closing
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.core.session import Session
from ladder.formats.facts import Kind, entrant_of
from ladder.rating.moments import end_of
from ladder.store.matches import read_matches
from ladder.store.models import CompetitionMatch, Match


def add_sample_competitions(club: Session) -> None:
    """Add a ladder that is open, and boxes and a cup that are over, in one action."""
    with club.acting("competition add", {}) as action:
        add_sample_ladder(action)
        _add_tournament(
            action, "Lantern Cup", "knockout", date(2025, 2, 1), date(2025, 11, 30), most=8
        )
        first, last = date(2025, 5, 1), date(2025, 8, 31)
        _add_tournament(
            action, "Lantern Boxes", "boxes", first, last, group_size=4, up=1, down=1, ends=last
        )
        action.notices.clear()
        action.finish("Added a ladder, a box league and a cup, with an invented history.")


def _add_tournament(
    action: Action,
    name: str,
    kind: Kind,
    first: date,
    last: date,
    most: int | None = None,
    **options: object,
) -> None:
    """Draw up a tournament of the `most` best, and let the friendlies of its days fill it."""
    competition = store_competition(action, name, kind, first)
    in_time = Match.moment.between(competition.moment, end_of(last))
    free = Match.id.not_in(select(CompetitionMatch.match_id))
    matches = list(read_matches(action.connection, in_time, free))
    early = matches[: len(matches) // 2]  # Someone who joined the club later is not drawn.
    entrants = sorted({entrant_of(side) for match in early for side in match.sides})
    ratings = entrant_ratings(action, entrants, (competition.moment, 0))
    start(
        action, competition, sorted(entrants, key=lambda entrant: -ratings[entrant])[:most], options
    )
    assigner, placed = Assigner(action, first, last), []
    for match in matches:
        is_due = any(
            candidate.competition.id == competition.id for candidate in assigner.candidates(match)
        )
        if is_due and (assignment := assigner.assign(match, CompetitionChoice(name))):
            placed.append((match, assignment))
    store_assignments(action, placed)
    store_closing(action, load_tournament(action, competition), last)
