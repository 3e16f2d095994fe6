"""Which competition a league's pages show first."""

from ladder.club.competitions.lookup import find_competition, league_competitions
from ladder.club.competitions.naming import RATINGS_NAMES
from ladder.club.core.action import Action
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.store.models import Competition
from ladder.text import name_key


def front_page(club: Session) -> str | None:
    """Name the competition that is the league's front page, or None if that shows the ratings."""
    with club.reading() as view:
        return read_front_page(view)


def read_front_page(view: View) -> str | None:
    """Read the name of the competition that is the league's front page, if one is."""
    chosen = [competition for competition in league_competitions(view) if competition.is_front_page]
    return chosen[-1].name if chosen else None


def choose_front_page(action: Action, name: str) -> None:
    """Put a competition on the league's front page, or the ratings."""
    chosen = None if name_key(name) in RATINGS_NAMES else find_competition(action, name).id
    for competition in league_competitions(action):
        if competition.is_front_page != (competition.id == chosen):
            action.journal.change(
                Competition, [competition.id], rates=False, is_front_page=competition.id == chosen
            )
