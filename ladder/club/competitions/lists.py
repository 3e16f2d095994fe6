"""Lists of competitions."""

import datetime as dt
from typing import NamedTuple

from ladder.club.competitions.handlers import handlers_for
from ladder.club.competitions.lookup import closing_moments, find_competition, league_competitions
from ladder.club.competitions.members.entries import takes_entries
from ladder.club.competitions.steps import squad_competitions
from ladder.club.competitions.summaries import CompetitionRow, summarise_league
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Kind
from ladder.formats.interface import Format
from ladder.rating.moments import day_of
from ladder.store.models import Competition


class CompetitionName(NamedTuple):
    """What it takes to link to a competition."""

    id: int
    name: str
    league: str
    kind: Kind
    is_front_page: bool
    is_closed: bool
    started: dt.date
    is_draft: bool = False
    follows: str | None = None
    """The cycle before it."""
    takes_entries: bool = False
    """Whether members may enter and leave by themselves."""
    is_for_squads: bool = False

    @property
    def format(self) -> type[Format]:
        return FORMATS[self.kind]

    @property
    def kind_words(self) -> str:
        return self.format.wording.noun


def competition_names(club: Session) -> list[CompetitionName]:
    """Name the competitions of every league, oldest first, without working out any table."""
    with club.in_league(None).reading() as view:
        return _names(view, view.competitions())


def draft_names(club: Session) -> list[CompetitionName]:
    """Name the league's drafts, oldest first. Only an organiser gets any."""
    with club.reading() as view:
        every = league_competitions(view, with_drafts=True)
        return _names(view, [competition for competition in every if competition.is_draft])


def competition_name(club: Session, name: str | None = None) -> CompetitionName:
    """Find the competition of this `name`, or the league's only one, and say what kind it is."""
    with club.reading() as view:
        return _names(view, [find_competition(view, name)])[0]


def _names(view: View, competitions: list[Competition]) -> list[CompetitionName]:
    if not competitions:
        return []
    leagues = {league.id: league.name for league in view.leagues()}
    closed, names = closing_moments(view), {row.id: row.name for row in view.competitions()}
    of_squads = squad_competitions(view, [competition.id for competition in competitions])
    return [
        CompetitionName(
            competition.id,
            competition.name,
            leagues[competition.league_id],
            competition.kind,
            competition.is_front_page,
            competition.id in closed,
            day_of(competition.moment),
            competition.is_draft,
            names.get(competition.follows_id or 0),
            takes_entries(competition),
            competition.id in of_squads,
        )
        for competition in competitions
    ]


def competitions(club: Session) -> list[CompetitionRow]:
    """List the league's competitions, oldest first."""
    with club.reading() as view:
        return summarise_league(view)


def competition(club: Session, name: str | None = None) -> CompetitionRow:
    """Describe the competition of this `name`, or the league's only one."""
    with club.reading() as view:
        stored = find_competition(view, name)
        return handlers_for(stored).summarise(view, stored)


def competition_settings(club: Session, name: str | None = None) -> dict[str, object]:
    """Return the rules of the competition of this `name`, as `set_competition` takes them."""
    with club.reading() as view:
        stored = find_competition(view, name)
        return handlers_for(stored).settings(view, stored)
