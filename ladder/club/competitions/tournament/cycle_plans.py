"""The finishes that a cycle's groups were drawn from, and what later results would change."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from sqlalchemy import select, union

from ladder.club.competitions.lookup import entrant_ratings
from ladder.club.competitions.steps import read_source, store_source
from ladder.club.core.action import Action
from ladder.club.core.roster import read_merges, read_retirements
from ladder.club.core.view import View
from ladder.formats.facts import Entrant, entrant_after_merges
from ladder.formats.groups import AllPlayAll
from ladder.formats.interface import TournamentFormat
from ladder.formats.promotion import Finish, cycle_finishes, next_groups
from ladder.formats.tournament import Tournament
from ladder.rating.events import players_in
from ladder.store.models import Adjustment, Competition, Match, Participant, Start
from ladder.store.tournaments import StoredTournament


def present_finishes(view: View, earlier: Tournament) -> list[Finish]:
    """Return how each entrant would end a cycle now, and then where each newcomer would join."""
    out = {*read_retirements(view), *players_in(earlier.sit_outs)}
    finishes = [finish for finish in cycle_finishes(earlier) if out.isdisjoint(finish.entrant)]
    joining = [entrant for entrant in earlier.waiting if out.isdisjoint(entrant)]
    groups = {finish.entrant: finish.earned_group for finish in finishes}
    suggested = newcomers_groups(view, joining, groups, earlier.group_count).items()
    return finishes + [
        Finish(entrant, group, "new", line=at) for at, (entrant, group) in enumerate(suggested)
    ]


def newcomers_groups(
    view: View, newcomers: Sequence[Entrant], groups: Mapping[Entrant, int], bottom: int
) -> dict[Entrant, int]:
    """Return each newcomer's group, best first: the bottom one, unless they have a rating.

    Someone who is fifth by rating among the entrants joins the group that has the fifth place.
    """
    if not newcomers:
        return {}
    ratings, known = entrant_ratings(view, [*groups, *newcomers]), _rated(view, newcomers)
    places = [*sorted(groups.values()), bottom]
    rated = (entrant for entrant in newcomers if not known.isdisjoint(entrant))
    suggested = {
        entrant: places[sum(ratings[other] >= ratings[entrant] for other in groups)]
        for entrant in sorted(rated, key=lambda entrant: -ratings[entrant])
    }
    return suggested | {entrant: bottom for entrant in newcomers if entrant not in suggested}


def _rated(view: View, entrants: Iterable[Entrant]) -> set[int]:
    """Read which of these players have a match in the league, or were given a rating."""
    players, league = players_in(entrants), view.league.id
    played = select(Participant.player_id).join(Match).filter_by(league_id=league, status="counted")
    started = select(Start.player_id).filter_by(league_id=league).where(Start.rating.is_not(None))
    adjusted = select(Adjustment.player_id).filter_by(league_id=league, voided=False)
    query = union(
        played.where(Participant.player_id.in_(players)),
        started.where(Start.player_id.in_(players)),
        adjusted.where(Adjustment.player_id.in_(players), Adjustment.kind != "points"),
    )
    return set(view.connection.scalars(query))


def planned_groups(
    earlier: Tournament, format: TournamentFormat, finishes: Iterable[Finish]
) -> dict[Entrant, int]:
    """Return each entrant's group in the cycle that follows, best seed first."""
    return next_groups(earlier, cast(AllPlayAll, format), finishes)


def store_finishes(action: Action, cycle: Competition, finishes: Iterable[Finish]) -> None:
    """Keep the finishes that a cycle's groups now rest on."""
    store_source(action, cycle, {"finishes": list(finishes)})


def read_finishes(view: View, cycle: Competition) -> list[Finish]:
    """Read the finishes that a cycle's groups rest on. A first cycle has none."""
    merges, finishes = read_merges(view), dict[Entrant, Finish]()
    for players, *rest in read_source(view, cycle).get("finishes", ()):
        entrant = entrant_after_merges(players, merges)
        finishes.setdefault(entrant, Finish(entrant, *rest))
    return list(finishes.values())


class Regrouping(NamedTuple):
    """How a cycle's groups would differ if it were drawn now. None is out of the cycle."""

    finishes: list[Finish]
    moves: dict[Entrant, int | None]
    overruled: dict[Entrant, int | None]
    """The moves of those whom the organiser has put elsewhere, who stay there."""


def regrouping(view: View, earlier: Tournament, cycle: StoredTournament) -> Regrouping:
    """Compare the groups that the stored finishes give with those that the present ones do."""
    stored = read_finishes(view, cycle.competition)
    actual = {entrant: cycle.seats[entrant].group for entrant in cycle.active}
    if cycle.competition.is_draft:
        newcomers = {finish.entrant: finish for finish in stored if finish.direction == "new"}
        finishes = [
            newcomers.get(finish.entrant, finish) if finish.direction == "new" else finish
            for finish in present_finishes(view, earlier)
        ]
        known = {finish.entrant for finish in (*stored, *finishes)}
        # Someone whom the organiser has added may take a leaver's place.
        added = [
            Finish(entrant, group, "new")
            for entrant, group in actual.items()
            if group and entrant not in known
        ]
    else:
        now = {finish.entrant: finish for finish in cycle_finishes(earlier)}
        finishes, added = [now.get(finish.entrant, finish) for finish in stored], []
    old, new = (planned_groups(earlier, cycle.format, own + added) for own in (stored, finishes))
    changes = Regrouping(finishes, {}, {})
    for entrant in new | old:
        if new.get(entrant) not in (old.get(entrant), actual.get(entrant)):
            if actual.get(entrant) == old.get(entrant):
                changes.moves[entrant] = new.get(entrant)
            elif entrant in actual:
                changes.overruled[entrant] = new.get(entrant)
    return changes
