"""The club's competitions for the pages: their names, their links and their overviews."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

from ladder.club.api import Club
from ladder.club.competitions.lists import CompetitionName
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import (
    TournamentOverview,
    TournamentPlace,
    place_in,
)
from ladder.club.core.session import Visitor


@dataclass
class Competitions:
    """The club's competitions, for one request. `every` has all leagues', oldest first."""

    club: Club
    league: str
    visitor: Visitor | None
    every: list[CompetitionName]
    link: Callable[..., str | None]
    is_published: bool

    def of_league(self, league: str | None = None) -> list[CompetitionName]:
        """Those of this league or another: the open before the closed, and the newest first."""
        league = league or self.league
        own = [competition for competition in reversed(self.every) if competition.league == league]
        return sorted(own, key=lambda competition: competition.is_closed)

    @property
    def open(self) -> list[CompetitionName]:
        return [competition for competition in self.of_league() if not competition.is_closed]

    def ladders_of(self, league: str | None) -> list[str]:
        """Name the competitions in which challenges are issued, in this league or another."""
        own = self.of_league(league)
        return [competition.name for competition in own if competition.format.has_challenges]

    @property
    def ladders(self) -> list[str]:
        return self.ladders_of(None)

    @property
    def front_page(self) -> str | None:
        """The competition that the league shows in place of its ratings, if there is one."""
        return next((row.name for row in self.of_league() if row.is_front_page), None)

    @property
    def main(self) -> str | None:
        """The one that the navigation leads to."""
        return self.front_page or next((competition.name for competition in self.of_league()), None)

    @property
    def main_ladder(self) -> str | None:
        return (
            self.front_page if self.front_page in self.ladders else next(iter(self.ladders), None)
        )

    @property
    def label(self) -> str:
        """What the navigation calls them: by their kind, if those that are open share one."""
        labels = {competition.format.wording.menu for competition in self.open or self.of_league()}
        return "Compete" if len(labels) > 1 else labels.pop()

    def link_to(self, name: str, league: str | None = None) -> str | None:
        """Return the address of a competition of any kind, in this league or another."""
        endpoint = "ladders.ladder" if name in self.ladders_of(league) else "competitions.show"
        return self.link(endpoint, name=name, **({"league": league} if league else {}))

    def overview(
        self,
        name: str,
        league: str | None = None,
        *,
        groups: Sequence[int] | None = None,
        player: str | None = None,
    ) -> TournamentOverview:
        """Return a tournament, or at least some `groups` of it and those of a `player`."""
        club = self.club.in_league(league := league or self.league)
        if self.is_published:  # A static site reads each tournament once, for all of its pages.
            return club.tournament_overview(name)
        return club.tournament_overview(name, groups=groups, player=player)

    def tournaments(self, closed: int = 0) -> list[CompetitionName]:
        """Return the league's open tournaments, and this many of the latest that have closed."""
        own = [row for row in self.of_league() if not row.format.has_challenges]
        return own[: sum(not row.is_closed for row in own) + closed]

    def places(
        self, player: str, closed: int = 0, *, to_play: bool = False
    ) -> list[TournamentPlace]:
        """Return a player's places in those tournaments, or only where they have a fixture open."""
        names = [row.name for row in self.tournaments(closed)]
        names = self.club.shortlist(player, names, to_play=to_play) if names else []
        overviews = (self.overview(name, player=player) for name in names)
        places = filter(None, (place_in(overview, player) for overview in overviews))
        return [place for place in places if place.to_play or not to_play]

    def may_enter(self, overview: TournamentOverview, fixture: FixtureRow) -> bool:
        """Whether to offer the visitor the form for a fixture's result."""
        has_begun = overview.about.started <= overview.today and not overview.about.is_draft
        if not (self.visitor and fixture.is_to_play and has_begun):
            return False
        now = overview.current_round if overview.about.format.has_courts else None
        if now and (fixture.round or 0) > (now.number or 0):
            return False
        sides = (overview.players[side] for side in (fixture.side1, fixture.side2) if side)
        captains = (overview.captains.get(side or "") for side in (fixture.side1, fixture.side2))
        return self.visitor.organiser or self.visitor.name in (*captains, *chain(*sides))
