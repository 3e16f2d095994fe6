"""Telling the organiser why a match is a friendly, where it may have been meant to count."""

import shlex
from collections.abc import Iterator
from typing import Any

from ladder.club.competitions.assignment import placer_for
from ladder.club.competitions.lookup import is_ladder
from ladder.club.core.phrases import edit_command
from ladder.club.core.roster import read_names
from ladder.club.core.view import View
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.events import players_in
from ladder.rating.moments import day_of


def friendly_notices(view: View, match: events.Match) -> Iterator[Message]:
    """Yield a notice for each competition in which a match could have counted."""
    placer = placer_for(view, match)
    takers, settled = placer.would_take(match), dict(placer.settled(match))
    for found, state in settled.items():
        yield _already_settled(view, match, found, state, has_another=found in takers)
    for found in [*takers, *placer.tables_running(match)[-1:]]:
        if found not in settled:
            yield _not_taken(match, found)
    for found in () if settled else placer.started_just_after(match):
        yield _too_early(match, found)


def settled_words(competition: Any, state: FixtureState) -> str:
    """Say why two sides' fixture takes no result."""
    how = f"has match {state.played.match} as its result" if state.played else "was awarded"
    return f"their fixture in {competition.name} {how}"


def put_in(match: events.Match, competition: Any) -> Command:
    """Return the command that makes a match count in a competition."""
    return Command(f"match edit {match.id} --in {shlex.quote(competition.name)}")


def _not_taken(match: events.Match, found: Any) -> Message:
    said = f"It is a friendly, as their fixture in {found.name} was due at another time."
    if is_ladder(found):
        said = f"It is a friendly, and moves no position in {found.name}."
    elif found.kind == "table":
        said = f"It is a friendly, and earns no points in {found.name}."
    return Message(said, Words("To count it there, run {}.", put_in(match, found)))


def _already_settled(
    view: View, match: events.Match, found: Any, state: FixtureState, has_another: bool
) -> Message:
    if state.played:
        names = read_names(view, players_in(match.sides))
        steps = Command("undo"), edit_command(state.played.match, match, names)
        ways_out = [
            Words("To correct match {} instead, run {}, and then {}.", state.played.match, *steps)
        ]
    else:
        steps = Command(f"fixture reopen {state.fixture.id}"), put_in(match, found)
        ways_out = [Words("To count it there, run {}, and then {}.", *steps)]
    if has_another:
        other = "If match {} is their other fixture, played at another time, run {}."
        ways_out.append(Words(other, match.id, put_in(match, found)))
    return Message(f"It is a friendly, as {settled_words(found, state)}.", *ways_out)


def _too_early(match: events.Match, found: Any) -> Message:
    name, day = shlex.quote(found.name), day_of(match.moment)
    steps = Command(f"competition set {name} --starts {day}"), put_in(match, found)
    return Message(
        f"It is a friendly, as {found.name} started later, on {day_of(found.moment)}.",
        Words("To count it there, run {}, and then {}.", *steps),
    )
