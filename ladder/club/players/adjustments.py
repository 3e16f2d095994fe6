"""Ratings set by hand, and points given or deducted in the points table."""

import shlex
from typing import Unpack

from sqlalchemy import select

from ladder.club.competitions.lookup import (
    check_published,
    closing_moments,
    entrant_name,
    parse_entrant,
)
from ladder.club.competitions.tournament.lookup import (
    find_tournament,
    find_tournament_entrant,
    load_tournament,
)
from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import moment_for, when_text
from ladder.club.core.roster import named_player, squad_by_any_name
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.inputs import ActionOptions, Side, When
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.rating.moments import Phase
from ladder.store.models import Adjustment, AdjustmentKind, Competition, Player
from ladder.text import counted, listed, number


def adjust_player(
    club: Session,
    name: str,
    *,
    to: float | None = None,
    by: float | None = None,
    points: float | None = None,
    void: int | None = None,
    competition: str | None = None,
    league_table: bool = False,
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
    tables = [Option("in")] * (competition is not None) + [Option("league_table")] * league_table
    if tables[1:]:
        raise LadderError(Words("Give {} or {}, not both.", *tables), code="conflicting_options")
    if tables and points is None:
        problem = Words("{} goes with {}.", *tables, Option("points"))
        raise LadderError(problem, code="conflicting_options")
    with club.acting("player adjust", acting) as action:
        squad = None if void is None else squad_by_any_name(action, name)
        player, name = squad or named_player(action, name)
        action.journal.use(Player, [player])
        if void is not None:
            return _void(action, player, name, void)
        moment = moment_for(action, on, Phase.ADJUSTMENT).moment
        if points is not None and competition is not None:
            return _adjust_table(action, competition, [name], points, moment)
        if points is not None and not league_table:
            _check_has_one_table(action, player, name)
        return _finish(action, name, add_adjustment(action, player, *given.popitem(), moment))


def deduct_points(
    club: Session,
    competition: str,
    side: Side,
    points: float,
    *,
    on: When | None = None,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Take `points` from a `side` in the table of a `competition`, now or `on` a day."""
    if not points > 0:
        raise LadderError(
            f"Give the points to deduct as a number above 0, not {number(points)}.",
            Words("To add points, run {}.", Command("player adjust")),
            code="out_of_range",
            field="points",
        )
    with club.acting("competition deduct", acting) as action:
        moment = moment_for(action, on, Phase.ADJUSTMENT).moment
        return _adjust_table(action, competition, side, -points, moment)


def _check_has_one_table(action: Action, player: int, name: str) -> None:
    """Ask which table is meant, where a player has a line in an open competition's."""
    closed, tables = closing_moments(action), []
    for competition in action.tournaments():
        if competition.id not in closed and FORMATS[competition.kind].has_points:
            entrants = load_tournament(action, competition).all_entrants
            tables += [competition.name] * any(player in entrant for entrant in entrants)
    if tables:
        raise LadderError(
            f"{name} is in {listed(tables)}, and the league has a table of its own. Which table "
            "are these points for?",
            Words("For a competition's, pass {}.", Option("in", shlex.quote(tables[-1]))),
            Words("For the league's, pass {}.", Option("league_table")),
            code="missing",
            field="competition",
        )


def _adjust_table(action: Action, name: str, side: Side, points: float, moment: int) -> Receipt:
    """Give or take points in a tournament, on one of its days."""
    competition = find_tournament(action, name)
    check_published(competition)
    tournament = load_tournament(action, competition)
    if not tournament.format.has_points:
        raise LadderError(
            f"{competition.name} is a {tournament.format.wording.noun}, which has no points.",
            code="not_applicable",
            field="competition",
        )
    entrant = find_tournament_entrant(action, tournament, side)
    # A pair's points are stored under one of its players, who must not have a newer partner.
    latest = {player: seated for seated in tournament.seats for player in seated}
    player = min(parse_entrant(action, side), key=lambda named: latest.get(named) != entrant)
    action.journal.use(Competition, [competition.id])
    action.journal.use(Player, [player])
    moment = max(moment, competition.moment)
    moment = min(moment, tournament.closing.moment) if tournament.closing else moment
    if action.reason:
        action.notices.append(f"The reason is shown under the table of {competition.name}.")
    new_id = add_adjustment(action, player, "points", points, moment, competition.id)
    return _finish(action, entrant_name(action, entrant), new_id)


def _finish(action: Action, name: str, new_id: int) -> Receipt:
    adjustment = action.get(Adjustment, new_id, "adjustment", "player show NAME")
    return action.finish(f"Adjustment {new_id}: {describe_adjustment(action, name, adjustment)}.")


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
        reason=action.reason if competition else None,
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
