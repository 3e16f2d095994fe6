"""Checking a club, and repairing what can be derived again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple, Unpack

from sqlalchemy import Connection

from ladder.club.core.action import Receipt
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.inputs import ActionOptions
from ladder.messages import Command, Message, Words
from ladder.rating.fold import STEP_COLUMNS, Step, StepRow
from ladder.rating.lines import LINE_COLUMNS, Line, line_values
from ladder.rating.moments import day_of
from ladder.store.blocks import BlockCheck
from ladder.store.checkpoints import wrong_checkpoints
from ladder.store.derived import drop_strays, rated_steps, read_lines, read_steps
from ladder.store.facts import read_facts
from ladder.store.failures import RESTORE_REMEDY
from ladder.store.soundness import broken_matches, broken_references, damage, missing_parts
from ladder.store.tournaments import fresh_outline, outline_every_tournament
from ladder.store.tournaments.outlines import read_outlines
from ladder.text import counted

# `pow` differs between platforms in its last bits.
_TOLERANCE = 1e-6
_REPAIR = Words("{} rebuilds the ratings from the facts.", Command("verify --repair"))


class Check(NamedTuple):
    """One thing that `verify` checked. `detail` names the first fault, if there is one."""

    check: str
    ok: bool
    detail: str


def verify(club: Session) -> list[Check]:
    """Check the database, replay every league's facts, and compare each stored row."""
    club.require("organiser")
    # This comes first, because opening a league already reads some of the tables.
    with club.database.reading() as connection:
        if fault := _unrepairable_fault(connection):
            return [Check("database", False, Message(fault, RESTORE_REMEDY))]
    with club.reading() as view:
        sound = "The file is sound." if club.database.path else "No match lacks a player."
        faults = broken_references(view.connection)
        checks = [Check("database", not faults, _sentence(faults[0]) if faults else sound)]
        return [*checks, *map(_check_league, view.league_views())]


def ratings_are_right(club: Session) -> bool:
    """Return whether every stored rating equals a fresh replay."""
    with club.reading() as view:
        return all(_check_league(league).ok for league in view.league_views())


def _unrepairable_fault(connection: Connection) -> str | None:
    if faults := damage(connection):
        return f"The file is damaged: {faults[0]}."
    faults = missing_parts(connection) or broken_matches(connection)
    return _sentence(faults[0]) if faults else None


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _check_league(view: View) -> Check:
    league, names = view.league, read_names(view)
    lines: dict[int, Line] = {}
    facts, blocks = read_facts(view.connection, league.id), BlockCheck(view.connection, league.id)
    fresh = rated_steps(replace(facts, matches=blocks.watching(facts.matches)), lines)
    count = 0
    fault = None
    for stored, step in zip_longest(read_steps(view.connection, league.id), fresh):
        count += 1
        if stored != step and (fault := _step_fault(names, stored, step)):
            break
    fault = fault or _standings_fault(names, read_lines(view.connection, league.id), lines)
    if not (fault or blocks.is_right):
        fault = "The copy of the matches that replays read differs from the matches."
    for name in wrong_checkpoints(view.connection, league.id):
        fault = fault or f"The stored positions of {name} are not what a replay gives."
    for name in _wrong_outlines(view):
        fault = fault or f"The stored counts of {name} are not what its facts give."
    if fault:
        return Check(f"league {league.name}", False, Message(fault, _REPAIR))
    checked = f"{counted(count, 'history row')} and {counted(len(lines), 'rating')}"
    return Check(f"league {league.name}", True, f"{checked} equal a fresh replay.")


def _wrong_outlines(view: View) -> list[str]:
    tournaments = view.tournaments(with_drafts=True)
    stored = read_outlines(view.connection, [row.id for row in tournaments])
    return [
        row.name
        for row in tournaments
        if row.id in stored and stored[row.id] != fresh_outline(view.connection, row)
    ]


def _order(step: Step) -> tuple[int, int, int]:
    return step.moment, step.seq, step.slot


def _step_fault(names: dict[int, str], row: StepRow | None, replayed: StepRow | None) -> str | None:
    """Say how a stored row of the history differs from a replay's. Either may be missing."""
    stored, fresh = (Step.of(values) if values else None for values in (row, replayed))

    def who_and_what(step: Step) -> str:
        event = f"match {step.match_id}" if step.match_id else f"the {step.cause}"
        return f"{names.get(step.player_id, 'an unknown player')} in {event}"

    if fresh and (stored is None or _order(fresh) < _order(stored)):
        return f"The history row of {who_and_what(fresh)} on {day_of(fresh.moment)} is missing."
    assert stored
    if fresh is None or _order(stored) < _order(fresh):
        return f"The history has a row for {who_and_what(stored)} that no fact gives."
    if difference := _difference(STEP_COLUMNS, stored.row, fresh.row):
        return f"The history row of {who_and_what(fresh)} on {day_of(fresh.moment)} {difference}"
    return None


def _standings_fault(
    names: dict[int, str], stored: dict[int, Line], fresh: dict[int, Line]
) -> str | None:
    for player in sorted(stored.keys() | fresh.keys()):
        line = f"The standings line of {names.get(player, 'an unknown player')}"
        if player not in stored or player not in fresh:
            return f"{line} {'is missing' if player in fresh else 'follows from no fact'}."
        values = line_values(stored[player]), line_values(fresh[player])
        if difference := _difference(LINE_COLUMNS, *values):
            return f"{line} {difference}"
    return None


def _difference(
    columns: Sequence[str], stored: Sequence[object], fresh: Sequence[object]
) -> str | None:
    for column, old, new in zip(columns, stored, fresh, strict=True):
        close = isinstance(old, float) and isinstance(new, float) and abs(old - new) <= _TOLERANCE
        if old != new and not close:
            return f"has {column} {old}, but a replay gives {new}."
    return None


def repair(club: Session, **acting: Unpack[ActionOptions]) -> Receipt:
    """Rebuild the history and the standings from the facts."""
    with club.acting("repair", acting) as action:
        if fault := _unrepairable_fault(action.connection):
            raise LadderError(f"{fault} No rebuild can mend that.", RESTORE_REMEDY, code="damaged")
        drop_strays(action.connection)
        outline_every_tournament(action.connection)
        return action.finish("Rebuilt the history and the standings from the facts.", rebuild=True)
