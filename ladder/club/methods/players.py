"""The methods of `Club` for players."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.players import (
    Duplicate,
    Merge,
    NewName,
    NewPlayer,
    OldName,
    PlayerAdjustment,
    PlayerEdit,
    PlayerName,
    PlayerStart,
    Retirement,
    Survivor,
)
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class PlayerMethods(ClubBase):
    @club_method
    def add_players(self, *names: NewPlayer, **options: Unpack[PlayerStart]) -> Receipt:
        """Add players by their `names`, with a starting `rating` and `games` played elsewhere.

        The name of a player from another of the club's leagues adds that player to this one.
        `email`, `phone`, `share`, `fields`, `fide_id`, `federation`, `title` and `official_rating`
        are as for `edit_player`.
        """
        from ladder.club.players.edits import add_players

        return add_players(self._session, *names, **options)

    @club_method
    def edit_player(self, name: PlayerName, **options: Unpack[PlayerEdit]) -> Receipt:
        """Correct the starting `rating` or earlier `games` of the player of this `name`.

        Their `email`, `phone`, home `venue`, `fide_id`, `federation`, `title` and `official_rating`
        hold in every league. An empty text, or 0, removes one. `share` says who sees the first two,
        until they choose. `fields` are the club's own, as in ["Box=2"].
        """
        from ladder.club.players.edits import edit_player

        return edit_player(self._session, name, **options)

    @club_method
    def rename_player(self, old: OldName, new: NewName, **acting: Unpack[ActionOptions]) -> Receipt:
        """Change a player's `old` name to a `new` one. Imports still find them by the old one."""
        from ladder.club.players.edits import rename_player

        return rename_player(self._session, old, new, **acting)

    @club_method
    def retire_player(self, name: PlayerName, **options: Unpack[Retirement]) -> Receipt:
        """Take the player of this `name` out of every table, today or `on` a day. Results stay."""
        from ladder.club.players.edits import retire_player

        return retire_player(self._session, name, **options)

    @club_method
    def reinstate_player(self, name: PlayerName, **acting: Unpack[ActionOptions]) -> Receipt:
        """Bring back the retired player of this `name`, with the rating that they had."""
        from ladder.club.players.edits import reinstate_player

        return reinstate_player(self._session, name, **acting)

    @club_method
    def merge_players(self, source: Duplicate, into: Survivor, **options: Unpack[Merge]) -> Receipt:
        """Merge the matches and names of `source` `into` another, whose starting rating stands.

        If a match may be on file under both names, `duplicates` is "skip" to void one of the two,
        or "add" to keep both.
        """
        from ladder.club.merges import merge_players

        return merge_players(self._session, source, into, **options)

    @club_method
    def adjust_player(self, name: PlayerName, **options: Unpack[PlayerAdjustment]) -> Receipt:
        """Adjust the player of this `name`, now or `on` a day.

        Give one of: a rating to set them `to`, an amount to move it `by`, `points` for the table
        of a `competition` or the `league_table`, or the number of an earlier adjustment to `void`.
        The table need not be named for someone who is in no open competition with points.
        """
        from ladder.club.players.adjustments import adjust_player

        return adjust_player(self._session, name, **options)

    @club_method
    def players(self, only: Sequence[str] | None = None) -> "list[ladder.PlayerRow]":
        """List every player of the club by name, retired ones too.

        `only` narrows the list to those with exactly these present names.
        """
        from ladder.club.tables.profiles import players

        return players(self._session, only)

    @club_method
    def player_names(self, most: int, *, with_retired: bool = False) -> list[str] | None:
        """Name the players for a menu, or return None if there are more than `most`.

        Those who have retired are left out, unless it is to be `with_retired`.
        """
        from ladder.club.players.search import player_names

        return player_names(self._session, with_retired=with_retired, most=most)

    @club_method
    def player(self, name: str) -> "ladder.Profile":
        """Show the player of this `name`: rating, range, peak, best win, rivals and history."""
        from ladder.club.tables.profiles import player

        return player(self._session, name)

    @club_method
    def find_players(self, text: str = "") -> "list[ladder.FoundPlayer]":
        """List the players who have or had a name with each word of `text` in it.

        The best fit comes first. Case and accents do not count. If nobody fits, the nearest
        spellings do. No text lists everyone. Only the organiser finds a player by a former name.
        """
        from ladder.club.players.search import find_players

        return find_players(self._session, text)

    @club_method
    def present_name(self, name: str) -> str | None:
        """Return what the player who has or had this `name` is called, or None if there is none."""
        from ladder.club.players.search import present_name

        return present_name(self._session, name)

    @club_method
    def leagues_of(self, player: str) -> list[str]:
        """Name the leagues that a `player` belongs to."""
        from ladder.club.players.search import leagues_of

        return leagues_of(self._session, player)

    @club_method
    def usual_leagues(self, players: Sequence[str]) -> dict[str, str]:
        """Name the league in which to show each of these `players`, given by their present names.

        That is one in which they play, or else one that they belong to. This league comes first.
        """
        from ladder.club.players.search import usual_leagues

        return usual_leagues(self._session, players)

    @club_method
    def duplicate_names(self) -> "list[ladder.DuplicateName]":
        """List the players whose names are one name, as O’Brien and O'Brien could be in 0.2.0."""
        from ladder.club.players.search import duplicate_names

        return duplicate_names(self._session)
