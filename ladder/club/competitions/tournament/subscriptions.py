"""What the names in a calendar's address stand for today.

A phone asks for the same address for years, so a name that is out of use stands for whatever had
it last. A name that is in use always stands for its present owner.
"""

from ladder.club.competitions.lookup import league_competitions
from ladder.club.core.roster import player_by_any_name, read_merges, read_names, split_sides
from ladder.club.core.view import View, find_league, read_leagues
from ladder.inputs import Side
from ladder.store.former_names import ids_by_former_name
from ladder.store.models import Base, Competition, League, PlayerName
from ladder.text import name_key


def subscribed_league(view: View, name: str | None) -> View:
    """Return the view of the league that has or had this name, or for None of the first."""
    leagues = read_leagues(view.connection)
    if name is not None:
        name = _present_name(view, League, name, {league.id: league.name for league in leagues})
    return view.in_league(find_league(leagues, name).id)


def subscribed_competition(view: View, name: str) -> str:
    """Return the present name of the league's competition that has or had this name."""
    names = {competition.id: competition.name for competition in league_competitions(view)}
    return _present_name(view, Competition, name, names)


def subscribed_side(view: View, side: Side) -> Side:
    """Return a side with its players' present names."""
    teams, _ = split_sides(view, [side])
    return [_present_player(view, name) for name in teams[0]] if len(teams) == 1 else side


def _present_player(view: View, name: str) -> str:
    if player := player_by_any_name(view, name):
        return player.name
    # Undoing a rename removes the new name, which a phone may have subscribed to meanwhile.
    names, merges = read_names(view), read_merges(view)
    earlier = ids_by_former_name(view.connection, PlayerName, name, "player_id")
    players = (merges.get(player, player) for player in earlier)
    return next((names[player] for player in players if player in names), name)


def _present_name(view: View, table: type[Base], name: str, names: dict[int, str]) -> str:
    """Return one of the present `names`, or the name as it is if no such row ever had it."""
    if name_key(name) in map(name_key, names.values()):
        return name
    earlier = ids_by_former_name(view.connection, table, name)
    return next((names[row_id] for row_id in earlier if row_id in names), name)
