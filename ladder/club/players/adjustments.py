"""Ratings set by hand, and points given or deducted in the points table."""

from typing import Unpack

from sqlalchemy import select

from ladder.club.competitions.tournament.lookup import (
    find_tournament,
    find_tournament_entrant,
    load_tournament,
)
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, when_text
from ladder.club.core.roster import named_player
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.rating.moments import Phase
from ladder.store.models import Adjustment, AdjustmentKind, Competition, Player
from ladder.text import counted, number


def adjust_player(
    club: Session,
    name: str,
    *,
    to: float | None = None,
    by: float | None = None,
    points: float | None = None,
    void: int | None = None,
    competition: str | None = None,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Adjust the player of this `name`, now or `on` a day."""
    amounts: dict[AdjustmentKind, float | None] = {"to": to, "by": by, "points": points}
    given = {kind: amount for kind, amount in amounts.items() if amount is not None}
    if len(given) + (void is not None) != 1:
        options = map(Option, (*amounts, "void"))
        raise LadderError(Words("Give exactly one of {}, {}, {} and {}.", *options), code="missing")
    if void is not None and on is not None:
        raise LadderError(
            Words(
                "{} takes no {}: the adjustment is taken out from its own day.",
                Option("void"),
                Option("on"),
            ),
            code="conflicting_options",
        )
    if competition is not None and points is None:
        raise LadderError(
            Words("{} goes with {}.", Option("in"), Option("points")), code="conflicting_options"
        )
    with club.acting("player adjust", acting) as action:
        player, name = named_player(action, name)
        action.journal.use(Player, [player])
        if void is not None:
            return _void(action, player, name, void)
        moment = moment_for(action, on, Phase.ADJUSTMENT).moment
        tournament = None if competition is None else find_tournament(action, competition)
        if tournament:
            moment = _moment_in_table(action, tournament, name, moment)
        table = tournament.id if tournament else None
        new_id = add_adjustment(action, player, *given.popitem(), moment, table)
        adjustment = action.get(Adjustment, new_id, "adjustment", "player show NAME")
        return action.finish(
            f"Adjustment {new_id}: {describe_adjustment(action, name, adjustment)}."
        )


def _moment_in_table(action: Action, competition: Competition, name: str, moment: int) -> int:
    """Keep a moment within a tournament's days. Refuse a player who has no points there."""
    tournament = load_tournament(action, competition)
    if not tournament.format.has_points:
        raise LadderError(
            f"{competition.name} is a {tournament.format.wording.noun}, which has no points.",
            code="not_applicable",
            field="competition",
        )
    find_tournament_entrant(action, tournament, [name])
    action.journal.use(Competition, [competition.id])
    moment = max(moment, competition.moment)
    return min(moment, tournament.closing.moment) if tournament.closing else moment


def add_adjustment(
    action: Action,
    player: int,
    kind: AdjustmentKind,
    amount: float,
    moment: int,
    competition: int | None = None,
) -> int:
    """Store an adjustment, and return its id."""
    (limits.POINTS if kind == "points" else limits.RATING).check(Option(kind), amount)
    place = {"league_id": action.league.id, "moment": moment, "seq": action.journal.take("seq")}
    return action.journal.add(
        Adjustment,
        **place,
        player_id=player,
        kind=kind,
        amount=amount,
        voided=False,
        competition_id=competition,
    )


def _void(action: Action, player: int, name: str, adjustment_id: int) -> Receipt:
    adjustment = action.get(Adjustment, adjustment_id, "adjustment", "player show NAME")
    if adjustment.player_id != player:
        raise LadderError(
            f"Adjustment {adjustment.id} is not {name}'s.",
            Words("{} lists theirs.", Command("player show NAME")),
            code="not_applicable",
        )
    if adjustment.voided:
        raise LadderError(f"Adjustment {adjustment.id} is already void.", code="already_done")
    action.journal.change(Adjustment, [adjustment.id], voided=True)
    return action.finish(
        f"Voided adjustment {adjustment.id}.", describe_adjustment(action, name, adjustment), "void"
    )


def describe_adjustment(view: View, name: str, adjustment: Adjustment) -> str:
    """Say what a stored adjustment does."""
    if adjustment.kind == "to":
        words = f"{name}'s rating is set to {number(adjustment.amount)}"
    elif adjustment.kind == "by":
        direction = "down" if adjustment.amount < 0 else "up"
        words = f"{name}'s rating goes {direction} by {number(abs(adjustment.amount))}"
    else:
        verb = "loses" if adjustment.amount < 0 else "gains"
        named = select(Competition.name).where(Competition.id == adjustment.competition_id)
        where = view.connection.scalar(named) or "the points table"
        words = f"{name} {verb} {counted(abs(adjustment.amount), 'point')} in {where}"
    return f"{words} on {when_text(adjustment.moment)}"
