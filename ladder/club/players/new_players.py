"""Adding players to the club and to its leagues, with what they bring to a league."""

import shlex
from collections.abc import Collection, Sequence

from sqlalchemy import select

from ladder.club.core.action import Action
from ladder.club.core.roster import known_name, player_by_any_name, read_names
from ladder.club.players.lookalikes import lookalikes
from ladder.errors import LadderError
from ladder.messages import Command, Message, Words
from ladder.rating import events, limits
from ladder.store.conditions import among
from ladder.store.models import League, Membership, Player, PlayerName, Start
from ladder.text import clean_name, listed, name_key, quoted


def check_name_is_free(action: Action, name: str, owner: int | None = None) -> None:
    """Refuse a name that another player has, or had: old files still mean that player by it."""
    known = known_name(action, name)
    if known is None or known.player.id == owner:
        return
    player = known.player
    if known.is_squad:
        problem = f"{quoted(name)} stands for the squad {player.name}. Choose another name."
        raise LadderError(problem, code="name_taken")
    if name_key(player.name) == name_key(name):
        terms = action.league.terms
        raise LadderError(
            f"There is already a {terms.player} {quoted(player.name)}.",
            "Add a town or a number to tell two teams apart."
            if terms.has_teams
            else "Add an initial or a surname to tell two people apart.",
            Words("If they are one, use {}.", Command("player merge")),
            code="name_taken",
        )
    raise LadderError(
        f"{quoted(name)} is a former name of {quoted(player.name)}, and imports still read it so. "
        "Add an initial or a surname.",
        code="name_taken",
    )


def name_list_problem(name: str) -> str | None:
    """Say why a new name looks like a list of players, if it does. "Lee, Cy" is one name."""
    key = name_key(name)
    if key.count(",") + key.count(";") > 1:
        return Message(
            f"{quoted(name)} has two commas or semicolons, so it looks like a list.",
            "Give each name by itself.",
            Words(
                "If it is one name, add it with fewer, and then use {}.", Command("player rename")
            ),
        )
    if key.endswith(","):
        return f"{quoted(name)} ends in a comma. List the names without commas."
    return None


def new_players_words(names: Sequence[str]) -> str:
    """List new players for a receipt, so that a name with a comma is seen to be one."""
    shown = (f'"{name}" (one name)' if "," in name or ";" in name else name for name in names)
    return listed(shown, most=10)


def store_players(action: Action, names: Sequence[str]) -> list[int]:
    """Add players whose names are clean and free, and return their ids."""
    if not names:
        return []
    journal = action.journal
    first, first_name = (journal.take(table, len(names)) for table in ("players", "player_names"))
    ids, name_ids = (range(start, start + len(names)) for start in (first, first_name))
    journal.add_many(Player, ids, ("id", "name"), zip(ids, names, strict=True))
    rows = zip(name_ids, ids, map(name_key, names), names, strict=True)
    journal.add_many(PlayerName, name_ids, ("id", "player_id", "key", "name"), rows)
    return list(ids)


def add_new_players(action: Action, typed: Sequence[str]) -> list[int]:
    """Add players by names that a person typed, with a notice of any near match."""
    names = [clean_name(name) for name in typed]
    seen: set[str] = set()
    for name in names:
        if problem := name_list_problem(name):
            raise LadderError(problem, code="bad_text")
        if name_key(name) in seen:
            raise LadderError(
                f"{quoted(name)} is named twice. Give each new player once.", code="repeated"
            )
        seen.add(name_key(name))
        check_name_is_free(action, name)
    for name, other in lookalikes(names, read_names(action).values()):
        action.notices.append(merge_hint(name, other))
    players = store_players(action, names)
    add_memberships(action, action.league.id, players)
    return players


def add_unknown_players(action: Action, names: Sequence[str]) -> None:
    """Add those of these names that are nobody's yet, and say so."""
    if unknown := [name for name in names if not player_by_any_name(action, name)]:
        action.notices.append(f"Added {new_players_words(list(map(clean_name, unknown)))}.")
        add_new_players(action, unknown)


def merge_hint(name: str, other: str) -> str:
    """Return the notice that two players may be one, with the command that merges them."""
    return Message(
        f"{quoted(name)} looks like {quoted(other)}.",
        Words("If they are one player, run:{}", merge_command(name, other)),
    )


def merge_command(name: str, into: str) -> Command:
    """Return the command that merges one player into another, ready to be copied."""
    names = shlex.join([name, into])
    return Command(
        f"player merge {'-- ' if '-' in (name[0], into[0]) else ''}{names}", on_own_line=True
    )


def set_start(
    action: Action, player: int, rating: float | None, games: int | None
) -> tuple[events.Start, events.Start]:
    """Set those of a player's starting values that are given. Return the old and the new."""
    if rating is not None:
        limits.RATING.check("A rating", rating)
    if games is not None:
        limits.GAMES.check("The number of earlier games", games)
    query = select(Start).where(Start.league_id == action.league.id, Start.player_id == player)
    stored = next(iter(action.load(query)), None)
    old = events.Start(stored.rating, stored.games) if stored else events.Start()
    new = events.Start(
        old.rating if rating is None else rating, old.games if games is None else games
    )
    if new != old and stored:
        action.journal.change(Start, [stored.id], rating=new.rating, games=new.games)
    elif new != old:
        where = {"league_id": action.league.id, "player_id": player}
        action.journal.add(Start, **where, rating=new.rating, games=new.games)
    return old, new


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
    first = action.leagues()[0].id
    in_none = joining - {row.player_id for row in memberships}
    add_memberships(action, first, sorted(in_none))
    add_memberships(action, league_id, sorted(joining - in_none if league_id == first else joining))
    action.journal.use(Membership, (row.id for row in memberships if row.player_id in joining))
    action.journal.use(Player, joining)
