"""Moving a whole round to another day, with the later rounds or without."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Unpack

from ladder.club.competitions.tournament.draws import read_for_change
from ladder.club.competitions.tournament.lifecycle import playing_day
from ladder.club.competitions.tournament.lookup import find_tournament
from ladder.club.core.action import Receipt
from ladder.club.core.dates import parse_day
from ladder.club.core.session import Session
from ladder.errors import LadderError, NotFoundError, about_field
from ladder.formats.facts import Fixture
from ladder.formats.interface import TournamentFormat
from ladder.formats.tournament import Tournament
from ladder.inputs import ActionOptions, When
from ladder.messages import Command, Message, Words
from ladder.rating.moments import moment_of, time_of
from ladder.store.tournaments.fixtures import change_fixture
from ladder.text import counted, numbered


def reschedule_round(
    club: Session,
    competition: str,
    round: int,
    *,
    on: When,
    with_later: bool = False,
    **acting: Unpack[ActionOptions],
) -> Receipt:
    """Set the unplayed fixtures of a `round` `on` a day. `with_later`, those rounds follow."""
    with club.acting("competition reschedule", acting) as action:
        tournament = read_for_change(action, find_tournament(action, competition))
        old, name = _usual_days(tournament), tournament.name
        if round not in old:
            raise NotFoundError(f"{name} has no round {round}.", field="round")
        with about_field("on"):
            day = playing_day(action, tournament.competition, parse_day(action, on, "ahead"))
        if with_later and old[round] is None:
            raise LadderError(
                f"Round {round} has no day yet, so the later rounds have nothing to follow.",
                code="not_applicable",
                field="with_later",
            )
        new = _following(tournament.format, old, round, day) if with_later else {round: day}
        to_move = [
            (state.fixture, new[state.fixture.round])
            for state in tournament.states()
            if state.fixture.round in new and not (state.is_settled or state.played)
            if state.fixture.day != new[state.fixture.round]
        ]
        stay = [own.id for own, _ in to_move if own.day not in (old[own.round or 0], None)]
        moved = [_on_day(fixture, day) for fixture, day in to_move if fixture.id not in stay]
        if stay:
            kept = f"Left {numbered('fixture', stay, most=10)} on the day that each was given."
            action.notices.append(Message(kept, Words("{} moves one.", Command("fixture edit"))))
        if not moved:
            return action.unchanged(f"Round {round} of {name} has no fixture to move to {day}.")
        for fixture in moved:
            change_fixture(action.journal, fixture)
        action.notices += _cautions(tournament.format, old, new)
        last = max(new)
        later = f", and {counted(len(new) - 1, 'later round')} with it" * (len(new) > 1)
        summary = f"Moved round {round} of {name} to {day}{later}."
        return action.finish(summary, _describe(old, round, last), _describe(new, round, last))


def _cautions(
    format: TournamentFormat, old: Mapping[int, date | None], new: Mapping[int, date]
) -> Iterator[str]:
    """Say what is unusual about the new days of rounds."""
    first, last = min(new), max(new)
    if format.playing_day(new[first]) != new[first]:
        yield f"{new[first]} is one of its holidays."
    if others := [
        number for number, day in old.items() if number not in new and day in new.values()
    ]:
        yield f"That day also has {numbered('round', others)}, so sides play more than once."
    if format.ends and new[last] > format.ends:
        yield f"Round {last} is now after {format.ends}, the last day to play."


def _on_day(fixture: Fixture, day: date) -> Fixture:
    clock = time_of(fixture.due) if fixture.due and fixture.timed else None
    due = moment_of(day) if clock is None else moment_of(day, clock)
    return fixture._replace(due=due, is_arranged=True)


def _usual_days(tournament: Tournament) -> dict[int, date | None]:
    """Return the day that most of each round's unplayed fixtures have, in order of the rounds."""
    days = defaultdict(list)
    for state in tournament.states():
        if state.fixture.round:
            days[state.fixture.round].append((state.is_settled, state.fixture.day))
    usual = {}
    for number, own in sorted(days.items()):
        counts = Counter(day for is_settled, day in own if not is_settled)
        counts = counts or Counter(day for _, day in own)
        usual[number] = min(counts, key=lambda day: (-counts[day], day or date.min))
    return usual


def _following(
    format: TournamentFormat, old: dict[int, date | None], first: int, day: date
) -> dict[int, date]:
    """Return the new days of a round and those after it, which stay as far apart as they were."""
    new, previous = {first: day}, old[first] or day
    for number, was in old.items():
        if number > first and was:
            usual_gap = timedelta(format.every or 0)
            is_usual = format.playing_day(previous + usual_gap) == was
            day = format.playing_day(day + (usual_gap if is_usual else was - previous))
            new[number], previous = day, was
    return new


def _describe(days: Mapping[int, date | None], first: int, last: int) -> str:
    rounds = dict.fromkeys((first, last))
    return ", ".join(f"round {number} on {days[number] or 'no day'}" for number in rounds)
