"""Adding players to a league, so that its table lists them before they have played there."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.view import read_leagues
from ladder.store.conditions import among
from ladder.store.models import League, Membership, Player


def add_memberships(action: Action, league_id: int, players: Sequence[int]) -> None:
    """Add players to a league, without checking whether they are in any yet."""
    if players:
        first = action.journal.take(Membership.__tablename__, len(players))
        ids = range(first, first + len(players))
        rows = ((row_id, league_id, player) for row_id, player in zip(ids, players, strict=True))
        action.journal.add_many(Membership, ids, ("id", "league_id", "player_id"), rows)
        action.journal.use(League, [league_id])


def add_to_league(action: Action, league_id: int, players: Collection[int]) -> None:
    """Add players of the club to a league. They stay in the leagues that they are in."""
    memberships = action.load(select(Membership).where(*among(Membership.player_id, players)))
    joining = set(players) - {row.player_id for row in memberships if row.league_id == league_id}
    # A player with no membership counts as being in the first league, and must not drop out of it.
    first = read_leagues(action.connection)[0].id
    in_none = joining - {row.player_id for row in memberships}
    add_memberships(action, first, sorted(in_none))
    add_memberships(action, league_id, sorted(joining - in_none if league_id == first else joining))
    action.journal.use(Membership, (row.id for row in memberships if row.player_id in joining))
    action.journal.use(Player, joining)


def merge_memberships(action: Action, merged: int, kept: int) -> None:
    """Give a merged player's leagues to the player who is kept."""
    memberships = action.load(select(Membership).where(Membership.player_id == merged))
    action.journal.remove(Membership, (row.id for row in memberships))
    leagues = sorted(row.league_id for row in memberships)
    for league_id in leagues or [read_leagues(action.connection)[0].id]:
        add_to_league(action, league_id, [kept])
