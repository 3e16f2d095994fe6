"""A competition's name and its row, and which competition is its league's front page."""

from datetime import date

from ladder.club.competitions.lookup import check_published, find_competition, league_competitions
from ladder.club.core.action import Action
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Kind
from ladder.rating.moments import Phase, moment_of
from ladder.store.models import Competition
from ladder.text import clean_name, name_key, quoted

RATINGS_NAMES = ("ratings", "rating")
"""The names that mean the table by rating, wherever a competition can be named."""
_RESERVED = dict.fromkeys(RATINGS_NAMES, "the table by rating") | {"friendly": "no competition"}


def available_name(view: View, name: str, owner: int | None = None) -> str:
    """Return a name as it will be shown, unless it is reserved or another competition has it."""
    name = clean_name(name)
    if meaning := _RESERVED.get(name_key(name)):
        raise LadderError(
            f"{quoted(name)} stands for {meaning}. Choose another name.", code="bad_text"
        )
    for other in league_competitions(view, with_drafts=True):
        if name_key(other.name) == name_key(name) and other.id != owner:
            raise LadderError(
                f"There is already a competition {quoted(other.name)}. Choose another name.",
                code="name_taken",
            )
    return name


def store_competition(
    action: Action,
    name: str,
    kind: Kind,
    day: date,
    follows: int | None = None,
    is_draft: bool = False,
) -> Competition:
    """Store a competition that has no rules or entrants yet, and return it."""
    name, journal = available_name(action, name), action.journal
    moment = moment_of(day, phase=Phase.SEASON)
    place = {"league_id": action.league.id, "moment": moment, "seq": journal.take("seq")}
    named = {"name": name, "key": name_key(name), "kind": kind, "follows_id": follows}
    state = {"voided": False, "is_front_page": False, "is_draft": is_draft}
    return reread(action, journal.add(Competition, **place, **named, **state))


def reread(view: View, competition_id: int) -> Competition:
    """Return a competition's row as the action has left it so far."""
    return next(row for row in view.competitions(with_drafts=True) if row.id == competition_id)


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
    chosen = None
    if name_key(name) not in RATINGS_NAMES:
        check_published(named := find_competition(action, name))
        chosen = named.id
    for competition in league_competitions(action):
        if competition.is_front_page != (competition.id == chosen):
            action.journal.change(
                Competition, [competition.id], rates=False, is_front_page=competition.id == chosen
            )
