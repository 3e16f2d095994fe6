"""Setting a club up in one step, with its first players and its organiser."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

from sqlalchemy import inspect

from ladder.club.access.accounts import invite
from ladder.club.access.addresses import store_address
from ladder.club.access.devices import add_token
from ladder.club.core.action import Action, Receipt
from ladder.club.core.roster import player_by_any_name
from ladder.club.core.session import Session, Target
from ladder.club.leagues.new_club import create_club
from ladder.club.players.new_players import add_new_players
from ladder.errors import LadderError, StorageError, about_field
from ladder.rating.rules import Preset
from ladder.store import models
from ladder.store.database import Database
from ladder.text import clean_name, name_key


class _GameSettings(TypedDict, total=False):
    win_points: float
    draw_points: float
    players_are: models.PlayersAre
    sport: models.Sport
    lowest_wins: bool


class Game(NamedTuple):
    """What a club plays, and the rules and league settings that suit it."""

    label: str
    help: str
    preset: Preset = "club"
    settings: _GameSettings = _GameSettings()


GAMES = {
    "racket": Game(
        "A racket sport",
        "Singles and doubles, with scores in games or sets, and a point for a win",
        settings={"win_points": 1.0, "draw_points": 0.0},
    ),
    "chess": Game("Chess", "White and Black, half a point for a draw, and FIDE's K", "chess"),
    "football": Game(
        "Football",
        "Teams, with home advantage, and more for a wider win",
        "football",
        {"players_are": "teams", "sport": "football"},
    ),
    "golf": Game("Golf or racing", "The lowest score or time wins", settings={"lowest_wins": True}),
    "other": Game("Something else", "The highest score wins, with 3 points for a win"),
}


class SetUpAnswers(NamedTuple):
    """The first organiser's answers on the set-up page."""

    name: str
    game: str
    timezone: str
    organiser: str
    plays: bool = False
    players: Sequence[str] = ()
    members_only: bool = False


def place_of(db: Target) -> tuple[Path | None, str]:
    """Return the file that `db` names, if it is one, and its label. No club need be there."""
    database = Database(db)
    return database.path, database.label


def is_vacant(db: Target) -> bool:
    """Return whether `db` is free for a new club. Refuse a folder that cannot be written to."""
    database = Database(db)
    if not (path := database.path):
        with database.reading() as connection:
            return not inspect(connection).get_table_names()
    if os.path.lexists(path):
        return path.is_file() and not path.stat().st_size  # A set-up that was killed leaves that.
    if not os.access(path.parent, os.W_OK):
        raise StorageError(
            f"Cannot create {path}: its folder is missing or read-only.", code="cannot_write"
        )
    return True


def set_up(
    db: Target, answers: SetUpAnswers, league: str | None = None, address: str | None = None
) -> tuple[Receipt, str]:
    """Create the whole club or nothing. Return the receipt, and the organiser's token."""
    with about_field("name"):
        name = clean_name(answers.name)
    with about_field("organiser"):
        organiser = clean_name(answers.organiser)
    if not (game := GAMES.get(answers.game)):
        raise LadderError("Choose what the club plays.", code="missing", field="game")
    players, token = list(answers.players), ""
    if answers.plays and name_key(organiser) not in map(name_key, players):
        players.append(organiser)

    def populate(action: Action) -> None:
        nonlocal token
        action.journal.change(models.League, [action.league.id], **game.settings)
        action.league = action.league._replace(**game.settings)
        if answers.members_only:
            action.journal.change(models.Club, [1], readers="members")
        if address:
            store_address(action, address)
        with about_field("players"):
            add_new_players(action, players)
        player = player_by_any_name(action, organiser)
        token = add_token(action, player.id if player else organiser, organiser=True)
        if player:
            invite(action, player.id)
        action.notices.append(
            "You are signed in only in this browser. For your phone, or to keep safe, give "
            "yourself a new link."
        )

    club = Session(Database(db), league, f"{organiser} (web)")
    receipt = create_club(
        club, name, answers.timezone, {"preset": game.preset}, {}, populate=populate
    )
    return receipt, token
