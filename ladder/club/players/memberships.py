"""Adding players to a league, so that its table lists them before they have played there."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.view import read_leagues
from ladder.store.conditions import among
from ladder.store.models import League, Membership, Player


def admit_new(action: Action, league_id: int, players: Sequence[int]) -> None:
    """Add players who are new to the club to a league."""
    if players:
        first = action.journal.take(Membership.__tablename__, len(players))
        ids = range(first, first + len(players))
        rows = ((each, league_id, player) for each, player in zip(ids, players, strict=True))
        action.journal.add_many(Membership, ids, ("id", "league_id", "player_id"), rows)
        action.journal.use(League, [league_id])


def admit(action: Action, league_id: int, players: Collection[int]) -> None:
    """Add players of the club to a league. They stay in those that they are in."""
    found = action.rows(select(Membership).where(*among(Membership.player_id, players)))
    outside = set(players) - {row.player_id for row in found if row.league_id == league_id}
    # Those who are in the first league for want of any other would now drop out of it.
    first = read_leagues(action.connection)[0].id
    in_none = outside - {row.player_id for row in found}
    admit_new(action, first, sorted(in_none))
    admit_new(action, league_id, sorted(outside - in_none if league_id == first else outside))
    action.journal.use(Membership, (row.id for row in found if row.player_id in outside))
    action.journal.use(Player, outside)


def merge_memberships(action: Action, old: int, kept: int) -> None:
    """Put one player in another's place, in the leagues that the other was added to."""
    theirs = action.rows(select(Membership).where(Membership.player_id == old))
    action.journal.remove(Membership, (row.id for row in theirs))
    leagues = sorted(row.league_id for row in theirs)
    for league_id in leagues or [read_leagues(action.connection)[0].id]:
        admit(action, league_id, [kept])
