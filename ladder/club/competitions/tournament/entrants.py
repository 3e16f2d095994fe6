"""Who is in a tournament: joining, leaving, changing group, and missing a round."""

import shlex
from datetime import date, timedelta
from typing import Any

from ladder.club.competitions.entrant_checks import ADD_THEM, check_may_enter, last_day_away
from ladder.club.competitions.lookup import EntrantNames, typed_entrant
from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.draws import draw_afresh, regroup
from ladder.club.competitions.tournament.lookup import find_seated, group_title, tournament_of
from ladder.club.competitions.tournament.steps import moment_within, reshaping
from ladder.club.core.action import Action, Receipt
from ladder.errors import LadderError
from ladder.formats.facts import Entrant
from ladder.formats.tournament import GROUPED, SEEDED, FixtureState, Tournament
from ladder.inputs import Side, When
from ladder.messages import Command, Message, Option, Words
from ladder.rating.limits import Range
from ladder.rating.moments import day_of, end_of
from ladder.text import counted, numbered


def join(action: Action, found: Any, side: Side, to: int | None, on: When | None) -> Receipt:
    """Enter a side: in the draw if nothing has been played, or else for the next round or cycle."""
    tournament, entrant = reshaping(action, found), typed_entrant(action, side, way_out=ADD_THEM)
    name, seat = EntrantNames(action, [entrant])[entrant], tournament.seats.get(entrant)
    others = [*tournament.active, *tournament.waiting]
    check_may_enter(action, [entrant], others, may_mix=found.kind == "table")
    moment = moment_within(action, found, tournament, on)
    if found.kind in GROUPED:
        return _join_group(action, found, tournament, entrant, to, moment)
    if found.kind == "knockout" and tournament.has_begun:
        raise LadderError(f"{found.name} has begun, so nobody can join it.", code="already_begun")
    if to is not None:
        _check_may_seed(found, tournament, to, len({*tournament.drawn, entrant}))
    if found.kind == "swiss" and seat:
        # The walkovers that they gave by leaving stand, except in the round that is under way.
        for state in _fixtures_of(tournament, entrant):
            is_over = state.fixture.round != tournament.last_round
            if is_over and state.status == "walkover" and state.winner != entrant:
                add_step(action, found, moment, "forfeit", entrant, fixture_id=state.fixture.id)
    add_step(action, found, moment, "join", entrant, place=to)
    if found.kind == "table":
        return action.finish(f"{name} joined {found.name}.")
    if tournament.is_under_way:
        return action.finish(f"{name} joined {found.name} from round {tournament.last_round + 1}.")
    draw_afresh(action, found)
    return action.finish(f"{name} joined {found.name}, which has been drawn again.")


def _join_group(
    action: Action,
    found: Any,
    tournament: Tournament,
    entrant: Entrant,
    to: int | None,
    moment: int,
) -> Receipt:
    name, seat = EntrantNames(action, [entrant])[entrant], tournament.seats.get(entrant)
    group = to if to is None else Range(1, tournament.group_count).check_whole(Option("to"), to)
    if seat and seat.group:
        group = group or seat.group
        if group != seat.group:
            _check_has_not_played(found, tournament, entrant, name)
    elif tournament.group_count == 1 and not tournament.has_begun:
        group = 1
    add_step(action, found, moment, "join", entrant, place=group)
    if group is None:
        command = Command(shlex.join(["competition", "move", found.name, name, "--to", "N"]))
        action.notices.append(Words("To put them in a group now, run {}.", command))
        return action.finish(f"{name} joins {found.name} in its next cycle, seated by rating.")
    regroup(action, found, tournament, [entrant])
    where = f" in {group_title(tournament, group).lower()}" if tournament.group_count > 1 else ""
    return action.finish(f"{name} joined {found.name}{where}.")


def move(action: Action, found: Any, side: Side, to: int, on: When | None) -> Receipt:
    """Give an entrant who has not played another group, or another seed."""
    tournament = reshaping(action, found)
    entrant, name = _present(action, found, tournament, side)
    moment = moment_within(action, found, tournament, on)
    if found.kind in GROUPED:
        was = tournament.seats[entrant].group
        to = Range(1, tournament.group_count).check_whole(Option("to"), to)
        before = group_title(tournament, was).lower() if was else "the next cycle"
        after = group_title(tournament, to).lower()
    else:
        _check_may_seed(found, tournament, to, len(tournament.drawn))
        before, after = f"seed {tournament.drawn.index(entrant) + 1}", f"seed {to}"
    if before == after:
        return action.unchanged(f"{name} already has {after} in {found.name}.")
    _check_has_not_played(found, tournament, entrant, name)
    add_step(action, found, moment, "move", entrant, place=to)
    if found.kind in GROUPED:
        regroup(action, found, tournament, [entrant])
    else:
        draw_afresh(action, found)
    return action.finish(f"Moved {name} to {after} in {found.name}.", before, after)


def _check_may_seed(found: Any, tournament: Tournament, seed: int, last: int) -> None:
    if found.kind not in SEEDED:
        raise LadderError(
            f"{found.name} has no groups or seeds.", code="not_applicable", field="to"
        )
    if tournament.is_under_way:
        raise LadderError(
            f"{found.name} has begun, so its seeds cannot change.", code="already_begun", field="to"
        )
    Range(1, last).check_whole(Option("to"), seed)


def _check_has_not_played(found: Any, tournament: Tournament, entrant: Entrant, name: str) -> None:
    if has_played(tournament, entrant):
        raise LadderError(
            f"{name} already has a result in {found.name}, and so stays in that group.",
            code="already_begun",
            field="to",
        )


def has_played(tournament: Tournament, entrant: Entrant) -> bool:
    """Whether an entrant has a result, even one that waits, or a walkover that was awarded."""
    return any(each.played or each.is_awarded for each in _fixtures_of(tournament, entrant))


def _fixtures_of(tournament: Tournament, entrant: Entrant) -> list[FixtureState]:
    return [each for each in tournament.states() if entrant in each.sides]


def _present(action: Action, found: Any, tournament: Tournament, side: Side) -> tuple[Entrant, str]:
    entrant = find_seated(action, found, tournament, side)
    name, seat = EntrantNames(action, [entrant])[entrant], tournament.seats.get(entrant)
    if seat and seat.left:
        raise LadderError(
            f"{name} withdrew from {found.name} on {day_of(seat.left)}.",
            Words("{} brings them back.", Command("competition join")),
            code="not_an_entrant",
        )
    return entrant, name


def withdraw(action: Action, found: Any, side: Side, expunge: bool, on: When | None) -> Receipt:
    """Take an entrant out. With `expunge`, it is as if they had never entered."""
    tournament = reshaping(action, found, even_if_closed=expunge)
    entrant = find_seated(action, found, tournament, side)
    name, seat = EntrantNames(action, [entrant])[entrant], tournament.seats.get(entrant)
    if seat and (seat.is_expunged or (seat.left and not expunge)):
        raise LadderError(f"{name} has already left {found.name}.", code="not_an_entrant")
    moment = moment_within(action, found, tournament, on)
    if not expunge:
        leave(action, found, tournament, entrant, moment)
        return action.finish(f"{name} withdrew from {found.name}.")
    if found.kind == "knockout" and tournament.has_begun:
        raise LadderError(
            f"{found.name} has begun, and a knockout has no table to take results out of.",
            Words("Leave out {}, and their next opponent has a walkover.", Option("expunge")),
            code="not_applicable",
        )
    if not seat:
        add_step(action, found, moment, "join", entrant)
    add_step(action, found, moment, "withdraw", entrant, options={"expunge": True})
    if tournament.is_under_way or found.kind == "table":
        return action.finish(f"Took {name} and their results out of {found.name}. They stay rated.")
    if len(set(tournament.drawn) - {entrant}) < 2:
        raise LadderError(
            f"That would leave {found.name} with one entrant.",
            Words("To take it back altogether, run {}.", Command("competition void")),
            code="too_few",
        )
    if found.kind in GROUPED:
        regroup(action, found, tournament, [entrant])
    else:
        draw_afresh(action, found)
    return action.finish(f"Took {name} out of the draw of {found.name}.")


def leave(
    action: Action, found: Any, tournament: Tournament, entrant: Entrant, moment: int
) -> None:
    """Withdraw an entrant, whose results stay, and say what becomes of their fixtures."""
    if entrant not in tournament.seats:
        add_step(action, found, moment, "join", entrant)
    add_step(action, found, moment, "withdraw", entrant)
    ids = [each.fixture.id for each in _fixtures_of(tournament, entrant) if not each.is_settled]
    if ids and found.kind in GROUPED:
        said = f"Their results stay, and that cancels {counted(len(ids), 'fixture')}."
        out = Words("To take their results out too, run it again with {}.", Option("expunge"))
        action.notices.append(Message(said, out))
    elif ids:
        action.notices.append(f"Their opponent in {numbered('fixture', ids)} has a walkover.")


def leave_on_retiring(action: Action, found: Any, player: int, day: date) -> None:
    """Withdraw a player who retires, unless the tournament is closed."""
    tournament = tournament_of(action, found)
    for entrant in () if tournament.closing else [*tournament.active, *tournament.waiting]:
        if player in entrant:
            reshaping(action, found)
            on = None if day >= action.today else day
            add_step(
                action, found, moment_within(action, found, tournament, on), "withdraw", entrant
            )
            action.notices.append(f"{EntrantNames(action, [entrant])[entrant]} left {found.name}.")


def mark_away(action: Action, found: Any, side: Side, until: When, on: When | None) -> Receipt:
    """Leave an entrant of a Swiss out of the rounds that are paired for some days."""
    if found.kind != "swiss":
        raise LadderError(
            f"Nobody is away from {found.name}: that is for a challenge ladder or a Swiss.",
            Words("{} gives a fixture another day.", Command("fixture edit")),
            code="not_applicable",
        )
    tournament = reshaping(action, found)
    entrant, name = _present(action, found, tournament, side)
    moment = moment_within(action, found, tournament, on)
    is_away = tournament.seats[entrant].away_until >= day_of(moment)
    last = last_day_away(action, name, until, day_of(moment), is_away)
    add_step(action, found, moment, "away", entrant, until=end_of(last))
    if last == day_of(moment) - timedelta(1):
        return action.finish(f"{name} is back in {found.name}.")
    if ids := [
        each.fixture.id for each in _fixtures_of(tournament, entrant) if not each.is_settled
    ]:
        action.notices.append(f"They still have {numbered('fixture', ids)}, which is paired.")
    return action.finish(f"{name} is left out of the rounds of {found.name} until {last}.")
