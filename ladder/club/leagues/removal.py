"""Removing a league in which nothing was played."""

from typing import TypeVar, Unpack

from sqlalchemy import func, select

from ladder.club.core.action import Action, Receipt
from ladder.club.core.session import Session
from ladder.club.core.view import read_leagues
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Words
from ladder.store.models import (
    Adjustment,
    Competition,
    League,
    Match,
    Membership,
    Player,
    RuleChange,
    Season,
    Start,
)
from ladder.text import counted, listed

_Fact = TypeVar("_Fact", Membership, RuleChange, Start, Adjustment, Season)


def remove_league(club: Session, name: str, **acting: Unpack[ActionOptions]) -> Receipt:
    """Remove the league of this `name`, if it has no match or competition. Its players stay."""
    with club.in_league(name).acting("league remove", acting) as action:
        league, leagues = action.league, read_leagues(action.connection)
        if len(leagues) == 1:
            raise LadderError(
                f"{league.name} is the club's only league, and a club needs one.",
                Words("To rename it, run {}.", Command("league set --name NAME")),
                code="in_use",
            )
        _check_unused(action)
        _remove_facts(action)
        action.journal.remove(League, [league.id])
        action.league = read_leagues(action.connection)[0]
        if league == leagues[0]:
            action.notices.append(f"Commands that name no league now use {action.league.name}.")
        return action.finish(f"Removed the league {league.name}.")


def _check_unused(action: Action) -> None:
    counts = []
    for model, noun in ((Match, "match"), (Competition, "competition")):
        query = select(func.count()).where(model.league_id == action.league.id)
        if count := action.connection.scalar(query):
            counts.append(counted(count, noun))
    if counts:
        raise LadderError(
            f"{action.league.name} cannot be removed: it has {listed(counts)}, counting void ones.",
            Words(
                "To take back what was entered by mistake, find it with {}, and run {}.",
                Command("audit"),
                Command("undo ID"),
            ),
            code="in_use",
        )


def _remove_facts(action: Action) -> None:
    """Remove all that a league without matches can hold, with a notice of what might be missed."""
    members = _remove_rows(action, Membership)
    _remove_rows(action, RuleChange)
    starts = _remove_rows(action, Start)
    adjustments = _remove_rows(action, Adjustment)
    seasons = _remove_rows(action, Season)
    # An undo must not bring these back for a player who has since been merged.
    action.journal.use(Player, (row.player_id for row in members + starts + adjustments))
    counts = {
        "starting value": len(starts),
        "adjustment": sum(not adjustment.voided for adjustment in adjustments),
        "season": sum(not season.voided for season in seasons),
    }
    if lost := [counted(count, noun) for noun, count in counts.items() if count]:
        action.notices.append(f"With it went {listed(lost)}.")


def _remove_rows(action: Action, model: type[_Fact]) -> list[_Fact]:
    rows = action.load(select(model).where(model.league_id == action.league.id))
    action.journal.remove(model, (row.id for row in rows))
    return rows
