"""Giving a competition's fixtures the days, venues and rounds that a file lists."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import product
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames, league_competitions
from ladder.club.competitions.tournament.assignment import OpenFixtures
from ladder.club.competitions.tournament.lifecycle import first_day
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.imports.names import PlayerNames
from ladder.errors import LadderError
from ladder.files.rows import FixtureLine, FixtureList, Problem
from ladder.formats import facts
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tournament import FixtureState, KnownSide, Tournament, by_sides
from ladder.messages import Command, Message, Option, Words
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, moment_of
from ladder.store.models import Competition, JsonObject
from ladder.store.tournaments import StoredTournament, change_fixture
from ladder.text import counted, name_key, numbered, quoted

Listed = dict[str, JsonObject]
"""What a sheet said of each fixture, by its number."""


class _Line(NamedTuple):
    """A row, with its sides as the club knows them."""

    given: FixtureLine
    sides: tuple[Entrant, ...]

    @property
    def number(self) -> int:
        return self.given.match.line

    @property
    def home(self) -> Entrant | None:
        at = self.given.match.result.home
        return None if at is None else self.sides[at]


@dataclass
class Schedule:
    """What a list of fixtures changes in a competition."""

    competition: Competition
    changed: dict[int, facts.Fixture] = field(default_factory=dict)
    """The fixtures as they are to be, by line."""
    to_fill: dict[int, int] = field(default_factory=dict)
    """The open fixture of each line that has a result."""
    listed: Listed = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        name = self.competition.name
        if not self.changed:
            return f"No fixture of {name} changed."
        return f"Arranged {counted(len(self.changed), 'fixture')} of {name}."

    def write(self, action: Action) -> None:
        for fixture in self.changed.values():
            change_fixture(action.journal, fixture)
        if self.changed:
            action.journal.use(Competition, [self.competition.id])


def plan_schedule(
    action: Action,
    competition: Competition,
    file: FixtureList,
    knows_home: bool,
    names: PlayerNames,
    before: Listed,
) -> Schedule:
    """Pair a file's rows with fixtures. Of a row, only what differs from `before` is applied."""
    tournament, plan = (
        load_tournament(action, competition),
        Schedule(competition, problems=list(file.problems)),
    )
    lines = list(_own_lines(action, plan, tournament, file, names))
    if tournament.format.winners_advance:
        tournament = _advanced(action, competition, lines)
    pairs, kept = _paired(action, plan, tournament, lines), []
    bad = {problem.line for problem in plan.problems}
    for line, state in pairs:
        old = state.fixture
        if line.given.is_played and not state.played:
            plan.to_fill[line.number] = old.id
        if line.number in bad:
            continue
        try:
            said = _said(action, competition, line, state, file, knows_home)
        except LadderError as error:
            plan.problems.append(Problem(line.number, _with_start(competition, error, lines)))
            continue
        was = before.get(str(old.id), {})
        plan.listed[str(old.id)] = said
        news = {key for key in said if key not in was or was[key] != said[key]}
        news |= {"due", "timed"} if news & {"due", "timed"} else set()
        new = old._replace(**{key: said[key] for key in news})
        if new != old:
            plan.changed[line.number] = new
        if new != old._replace(**said):
            kept.append(old.id)
    if kept:
        plan.notices.append(
            Message(
                f"Kept the club's own changes to {numbered('fixture', sorted(kept))}.",
                Words("To follow the sheet, pass {}.", Option("sync")),
            )
        )
    if plan.changed and not knows_home:
        said_home = "The file does not say who is at home. If the first side is, pass {}."
        plan.notices.append(Words(said_home, Option(action.league.terms.home_option, "first")))
    _notice_unnumbered(plan, lines)
    _notice_left_out(plan, tournament, {state.fixture.id for _, state in pairs})
    return plan


def _own_lines(
    action: Action, plan: Schedule, tournament: Tournament, file: FixtureList, names: PlayerNames
) -> Iterator[_Line]:
    """Yield the rows between this competition's entrants."""
    competition, elsewhere = plan.competition, []
    others = {name_key(other.name) for other in league_competitions(action)} - {
        name_key(competition.name)
    }
    entered = {entrant for entrant, seat in tournament.seats.items() if seat.group}
    for given in file.lines:
        line = given.match.line
        if not given.is_played and name_key(given.match.competition or "") in others:
            elsewhere.append(line)
            continue
        try:
            sides = tuple(map(entrant_of, names.sides(given.match.sides)))
            for side, written in zip(sides, given.match.sides, strict=True):
                if side not in entered:
                    raise LadderError(
                        f"{quoted('+'.join(written))} is not in {competition.name}.",
                        Words("Correct it, or enter it with {}.", Command("competition join")),
                        code="not_an_entrant",
                    )
            if len(set(sides)) != len(sides):
                raise LadderError("A side cannot play itself.", code="repeated")
        except LadderError as error:
            # A result has its own checks.
            plan.problems += [] if given.is_played else [Problem(line, error.message)]
        else:
            yield _Line(given, sides)
    if elsewhere:
        plan.notices.append(f"Passed over {numbered('line', elsewhere)}, of another competition.")


def _advanced(action: Action, competition: Competition, lines: Sequence[_Line]) -> StoredTournament:
    """Return a cup as the file's results will leave it, with the ties that they decide."""
    openings = OpenFixtures(action, competition)
    played = [line for line in lines if line.given.is_played]
    for line in sorted(played, key=lambda line: line.given.day or date.min):
        moment = end_of(line.given.day or action.today)
        match = events.Match(moment, 0, 0, line.sides, line.given.match.result)
        if state := openings.best(match):
            with suppress(LadderError):  # A draw is refused with the results.
                openings.take(state, match)
    return openings.tournament


def _paired(
    action: Action, plan: Schedule, tournament: Tournament, lines: Sequence[_Line]
) -> list[tuple[_Line, FixtureState]]:
    states = {state.fixture.id: state for state in tournament.states()}
    between = by_sides(states.values())
    rows: dict[frozenset[KnownSide], list[_Line]] = defaultdict(list)
    pairs, called_off = [], []
    for line in lines:
        tie = states.get(line.given.number or 0)
        if line.sides:
            rows[frozenset(line.sides)].append(line)
        elif tie and tournament.format.winners_advance:
            pairs.append((line, tie))
    for sides, own in rows.items():
        # A postponed row often stays in the sheet, above the one for its new day.
        spare = [line for line in own if line.given.is_called_off][
            : max(len(own) - len(between[sides]), 0)
        ]
        called_off += [line.number for line in spare]
        free = {line.number: line for line in own if line not in spare}
        taken: set[int] = set()
        for line, state in sorted(product(free.values(), between[sides]), key=_doubt):
            if line.number in free and state.fixture.id not in taken:
                pairs.append((free.pop(line.number), state))
                taken.add(state.fixture.id)
        plan.problems += [
            Problem(line.number, _no_fixture(action, plan.competition, line, len(between[sides])))
            for line in free.values()
            if not line.given.is_played
        ]
    if called_off:
        plan.notices.append(f"Passed over {numbered('line', sorted(called_off))}: called off.")
    return pairs


def _doubt(pair: tuple[_Line, FixtureState]) -> tuple[object, ...]:
    """Order the ways to pair two sides' rows with their fixtures, the surest first."""
    line, state = pair
    given, fixture = line.given, state.fixture
    return (
        given.number != fixture.id,
        not (given.is_played and state.played and day_of(state.played.moment) == given.day),
        line.home is not None and line.home != state.home,
        not (fixture.due and day_of(fixture.due) == given.day),
        given.is_played != bool(state.played),
        line.home is None and line.sides[0] != state.home,
        given.round is not None and given.round != fixture.round,
        given.day or date.max,
        line.number,
        fixture.due or 0,
        fixture.id,
    )


def _has_groups(competition: Competition) -> bool:
    return FORMATS[competition.kind].placement == "group"


def _no_fixture(action: Action, competition: Competition, line: _Line, meetings: int) -> str:
    names = EntrantNames(action, line.sides)
    both = " and ".join(names[side] for side in sorted(line.sides))
    has_groups = _has_groups(competition)
    if not meetings:
        later = "" if has_groups else "List it once the round before has decided it."
        return Message(f"{both} have no fixture in {competition.name}.", later)
    more = Command(f"competition set {shlex.quote(competition.name)} --meetings {meetings + 1}")
    return Message(
        f"{both} have {counted(meetings, 'fixture')} in {competition.name}, and the file has more.",
        Words("Delete a row, or run {}.", more) if has_groups else "",
    )


def _said(
    action: Action,
    competition: Competition,
    line: _Line,
    state: FixtureState,
    file: FixtureList,
    knows_home: bool,
) -> JsonObject:
    """Return the fields of a fixture that a row gives."""
    given, old = line.given, state.fixture
    said: JsonObject = {}
    day, clock = given.day, given.match.clock
    if day and clock and clock.tzinfo and day.year < date.max.year:
        local = datetime.combine(day, clock).astimezone(action.now.tzinfo)
        day, clock = local.date(), local.time()
    if day and first_day(action, day) < day_of(competition.moment):
        raise LadderError(
            f"{competition.name} starts on {day_of(competition.moment)}, after this.",
            code="dates_out_of_order",
            field="starts",
        )
    is_same_day = bool(old.due and day_of(old.due) == day)
    if day and clock:
        said |= {"due": moment_of(day, clock), "timed": True}
    elif file.has_dates and (file.has_times or not (is_same_day and old.timed)):
        said |= {"due": day and moment_of(day), "timed": False}
    if knows_home and line.sides:
        said["home"] = None if line.home is None else state.sides.index(line.home)
    # In a cup or a Swiss, the round is a fixture's place in the draw.
    if given.round and _has_groups(competition):
        said["round"] = given.round
    if given.note or file.is_exported:
        said["note"] = given.note
    return said


def _with_start(competition: Competition, error: LadderError, lines: Sequence[_Line]) -> str:
    if error.field != "starts":
        return error.message
    first = min(line.given.day for line in lines if line.given.day)
    earlier = Command(f"competition set {shlex.quote(competition.name)} --starts {first}")
    return Message(error.message, Words("To start it earlier, run {}.", earlier))


def _notice_unnumbered(plan: Schedule, lines: Sequence[_Line]) -> None:
    unnumbered = [line.number for line in lines if line.given.round is None]
    if _has_groups(plan.competition) and 0 < len(unnumbered) < len(lines):
        plan.notices.append(f"Found no round's number on {numbered('line', unnumbered)}.")


def _notice_left_out(plan: Schedule, tournament: Tournament, listed: set[int]) -> None:
    unplayed = [state.fixture.id for state in tournament.states() if state.status == "open"]
    if missing := [fixture for fixture in unplayed if fixture not in listed]:
        plan.notices.append(
            f"The file leaves out {counted(len(missing), 'open fixture')} of "
            f"{plan.competition.name}, which it does not change: {numbered('fixture', missing)}."
        )
