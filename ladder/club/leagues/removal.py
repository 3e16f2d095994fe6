"""Removing a league in which nothing was played."""

from typing import Any, Unpack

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

# What a league without matches can hold, and what a receipt calls it.
_OWN_FACTS: dict[Any, str | None] = {
    Membership: None,
    RuleChange: None,
    Start: "starting value",
    Adjustment: "adjustment",
    Season: "season",
}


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
        if lost := _remove_own_facts(action):
            action.notices.append(f"With it went {listed(lost)}.")
        action.journal.remove(League, [league.id])
        action.league = read_leagues(action.connection)[0]
        if league == leagues[0]:
            action.notices.append(f"Commands that name no league now use {action.league.name}.")
        return action.finish(f"Removed the league {league.name}.")


def _check_unused(action: Action) -> None:
    held = []
    for table, noun in ((Match, "match"), (Competition, "competition")):
        query = select(func.count()).where(table.league_id == action.league.id)
        if count := action.connection.scalar(query):
            held.append(counted(count, noun))
    if held:
        raise LadderError(
            f"{action.league.name} cannot be removed: it has {listed(held)}, counting void ones.",
            Words(
                "To take back what was entered by mistake, find it with {}, and run {}.",
                Command("audit"),
                Command("undo ID"),
            ),
            code="in_use",
        )


def _remove_own_facts(action: Action) -> list[str]:
    """Remove what the league holds, and return words for what someone might miss."""
    lost = []
    for table, noun in _OWN_FACTS.items():
        rows = action.rows(select(table).where(table.league_id == action.league.id))
        action.journal.remove(table, (row.id for row in rows))
        if "player_id" in table.__table__.c:
            # An undo must not bring these back for a player who has since been merged.
            action.journal.use(Player, (row.player_id for row in rows))
        if noun and (count := sum(not row._mapping.get("voided") for row in rows)):
            lost.append(counted(count, noun))
    return lost
