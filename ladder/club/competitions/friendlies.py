"""Telling the organiser why a match is a friendly, where it may have been meant to count."""

import shlex
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from ladder.club.competitions.assignment import Assigner
from ladder.club.core.phrases import edit_command
from ladder.messages import Command, Message, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.models import Competition

if TYPE_CHECKING:
    from ladder.formats.tournament import FixtureState


def friendly_notices(
    assigner: Assigner, match: events.Match, names: Mapping[int, str]
) -> Iterator[Message]:
    """Yield a notice for each competition in which a match could have counted."""
    draws, settled = assigner.draws_for(match), dict(assigner.settled(match))
    for draw, state in settled.items():
        yield _already_settled(match, names, draw, state, has_another=draw in draws)
    missed = dict.fromkeys(assigner.ladders_for(match), "and moves no position in {}")
    missed |= dict.fromkeys(draws, "as their fixture in {} was due at another time")
    for competition in sorted(missed.keys() - settled.keys(), key=lambda missed: missed.id):
        yield _not_counted(match, competition, missed[competition])
    for table in assigner.tables_for(match)[-1:]:
        yield _not_counted(match, table, "and earns no points in {}")
    for draw in () if settled else assigner.started_just_after(match):
        yield _too_early(match, draw)


def settled_words(competition: Competition, state: "FixtureState") -> str:
    """Say why two sides' fixture takes no result."""
    how = f"has match {state.played.match} as its result" if state.played else "was awarded"
    return f"their fixture in {competition.name} {how}"


def assign_command(match: events.Match, competition: Competition) -> Command:
    """Return the command that makes a match count in a competition."""
    return Command(f"match edit {match.id} --in {shlex.quote(competition.name)}")


def _not_counted(match: events.Match, competition: Competition, why: str) -> Message:
    remedy = Words("To count it there, run {}.", assign_command(match, competition))
    return Message(f"It is a friendly, {why.format(competition.name)}.", remedy)


def _already_settled(
    match: events.Match,
    names: Mapping[int, str],
    competition: Competition,
    state: "FixtureState",
    has_another: bool,
) -> Message:
    if state.played:
        steps = Command("undo"), edit_command(state.played.match, match, names)
        remedies = [
            Words("To correct match {} instead, run {}, and then {}.", state.played.match, *steps)
        ]
    else:
        steps = Command(f"fixture reopen {state.fixture.id}"), assign_command(match, competition)
        remedies = [Words("To count it there, run {}, and then {}.", *steps)]
    if has_another:
        other = "If match {} is their other fixture, played at another time, run {}."
        remedies.append(Words(other, match.id, assign_command(match, competition)))
    return Message(f"It is a friendly, as {settled_words(competition, state)}.", *remedies)


def _too_early(match: events.Match, competition: Competition) -> Message:
    name, day = shlex.quote(competition.name), day_of(match.moment)
    steps = Command(f"competition set {name} --starts {day}"), assign_command(match, competition)
    return Message(
        f"It is a friendly, as {competition.name} started later, on {day_of(competition.moment)}.",
        Words("To count it there, run {}, and then {}.", *steps),
    )
