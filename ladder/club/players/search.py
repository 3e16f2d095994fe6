"""Finding a player from part of a name, or from one that they no longer have."""

import difflib
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

from sqlalchemy import select

from ladder.club.core.roster import (
    belongs_to_league,
    find_player,
    player_by_any_name,
    plays_in,
    read_former_names,
    read_names,
    read_retirements,
)
from ladder.club.core.session import Session
from ladder.club.players.new_players import merge_command
from ladder.messages import Command, Message, Words
from ladder.store.conditions import FEW
from ladder.store.models import Player, Retirement
from ladder.text import LONGEST_NAME, alphabetical_key, name_key, quoted, search_key


class FoundPlayer(NamedTuple):
    """A player whom a search found."""

    player: str
    formerly: str | None
    """The former name that fits better than their present one, if any does."""
    is_retired: bool


class DuplicateName(NamedTuple):
    """A player whose name counts as the same as an earlier player's."""

    player: str
    same_as: str

    @property
    def advice(self) -> str:
        return Message(
            f"{quoted(self.player)} and {quoted(self.same_as)} are one name, but two players.",
            Words("If they are two people, use {}.", Command("player rename")),
            Words("To merge them, run:{}", merge_command(self.player, self.same_as)),
        )


def find_players(club: Session, text: str = "") -> list[FoundPlayer]:
    """List the players whose present or former name has these words, the best fit first."""
    wanted = search_key(text[:LONGEST_NAME])
    with club.reading() as view:
        names, retired = read_names(view), read_retirements(view)
        former = read_former_names(view) if wanted and not club.audience else {}
    distances = _distances(wanted, [*names.values(), *chain(*former.values())])
    best_names = {player: name for player, name in names.items() if name in distances}
    for player, former_names in former.items():
        if fitting := [name for name in (names[player], *former_names) if name in distances]:
            best_names[player] = min(fitting, key=distances.__getitem__)
    rows = [
        FoundPlayer(names[player], None if name == names[player] else name, player in retired)
        for player, name in best_names.items()
    ]
    rows.sort(key=lambda row: alphabetical_key(row.player))
    if wanted:
        rows.sort(key=lambda row: distances[row.formerly or row.player])
    return rows


def _distances(wanted: str, names: list[str]) -> dict[str, int]:
    """Rank the names that hold the wanted words. If none does, return the nearest few."""
    if not wanted:
        return dict.fromkeys(names, 0)
    spellings = fitting = [*map(alphabetical_key, names)]  # Unlike `search_key`, it is cached.
    for word in wanted.split():
        fitting = [(spelling, name) for spelling, name in fitting if word in spelling]
    if fitting:
        return {name: _distance(wanted, spelling) for spelling, name in fitting}
    parts = {name: {spelling, *spelling.split()} for spelling, name in spellings}
    near = difflib.get_close_matches(wanted, set().union(*parts.values()), cutoff=0.75)
    return {name: 0 for name in names if not parts[name].isdisjoint(near)}


def _distance(wanted: str, spelling: str) -> int:
    """Return 0 for the whole name, 1 for the starts of its words, and 2 for anything else."""
    if wanted == spelling:
        return 0
    return 1 if all(f" {word}" in f" {spelling}" for word in wanted.split()) else 2


def player_names(club: Session, *, with_retired: bool, most: int) -> list[str] | None:
    """Name the players in alphabetical order, or return None if there are more than `most`."""
    query = select(Player.name).where(~Player.is_squad, Player.merged_into_id.is_(None))
    if not with_retired:
        query = query.where(Player.id.not_in(select(Retirement.player_id)))
    with club.reading() as view:
        names = view.connection.scalars(query.limit(most + 1)).all()
    return sorted(names, key=alphabetical_key) if len(names) <= most else None


def present_name(club: Session, name: str) -> str | None:
    """Return what the player who has or had this `name` is called, or None if there is none."""
    with club.reading() as view:
        player = player_by_any_name(view, name)
    return player.name if player else None


def leagues_of(club: Session, player: str) -> list[str]:
    """Name the leagues that a `player` belongs to."""
    with club.reading() as view:
        query = select(Player.id).where(Player.id == find_player(view, player))
        return [
            league.name
            for league in view.leagues()
            if view.rows(query.where(belongs_to_league(view.in_league(league.id))))
        ]


def usual_leagues(club: Session, players: Sequence[str]) -> dict[str, str]:
    """Name the league in which to show each of these `players`, given by their present names."""
    chosen: dict[str, str] = {}
    with club.reading() as view:
        leagues = sorted(view.leagues(), key=lambda league: league != view.league)
        for condition, league in product((plays_in, belongs_to_league), leagues):
            if remaining := set(players) - chosen.keys():
                query = select(Player.name).where(condition(view.in_league(league.id)))
                query = query.where(Player.name.in_(remaining)) if len(remaining) <= FEW else query
                members = remaining.intersection(view.connection.scalars(query))
                chosen |= dict.fromkeys(members, league.name)
    return dict.fromkeys(players, view.league.name) | chosen


def duplicate_names(club: Session) -> list[DuplicateName]:
    """List the players who share a name, as O’Brien and O'Brien could in version 0.2.0."""
    club.require("organiser")
    with club.reading() as view:
        names = read_names(view)
    first_with_key: dict[str, str] = {}
    pairs = [
        DuplicateName(name, first_with_key.setdefault(name_key(name), name))
        for _, name in sorted(names.items())
    ]
    return [pair for pair in pairs if pair.player != pair.same_as]
