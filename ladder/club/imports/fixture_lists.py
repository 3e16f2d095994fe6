"""Giving a competition's fixtures the days, venues and rounds that a file lists."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
from ladder.store.tournaments import StoredTournament
from ladder.store.tournaments.fixtures import change_fixture
from ladder.text import counted, name_key, numbered, quoted

ListedFixtures = dict[str, JsonObject]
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


class Schedule:
    """What a list of fixtures changes in a competition. Call `plan`, and then `write`."""

    def __init__(
        self, action: Action, competition: Competition, file: FixtureList, knows_home: bool
    ) -> None:
        self._action, self._competition, self._name = action, competition, competition.name
        self._file, self._knows_home = file, knows_home
        self._has_groups = FORMATS[competition.kind].placement == "group"
        self.changed: dict[int, facts.Fixture] = {}
        """The fixtures as they are to be, by line."""
        self.to_fill: dict[int, int] = {}
        """The open fixture of each line that has a result."""
        self.listed: ListedFixtures = {}
        self.problems = list(file.problems)
        self.notices: list[str] = []

    @property
    def summary(self) -> str:
        if not self.changed:
            return f"No fixture of {self._name} changed."
        return f"Arranged {counted(len(self.changed), 'fixture')} of {self._name}."

    def write(self) -> None:
        for fixture in self.changed.values():
            change_fixture(self._action.journal, fixture)
        if self.changed:
            self._action.journal.use(Competition, [self._competition.id])

    def plan(self, names: PlayerNames, before: ListedFixtures) -> None:
        """Pair the rows with fixtures. Of a row, only what differs from `before` is applied."""
        tournament = load_tournament(self._action, self._competition)
        lines = list(self._own_lines(tournament, names))
        if tournament.format.winners_advance:
            tournament = self._cup_after_results(lines)
        pairs, kept = self._pair(tournament, lines), []
        bad = {problem.line for problem in self.problems}
        for line, state in pairs:
            old = state.fixture
            if line.given.is_played and not state.played:
                self.to_fill[line.number] = old.id
            if line.number in bad:
                continue
            try:
                fields = self._fixture_fields(line, state)
            except LadderError as error:
                self.problems.append(Problem(line.number, self._with_start_remedy(error, lines)))
                continue
            last_time = before.get(str(old.id), {})
            self.listed[str(old.id)] = fields
            edited = {
                key for key in fields if key not in last_time or last_time[key] != fields[key]
            }
            edited |= {"due", "timed"} if edited & {"due", "timed"} else set()
            new = old._replace(**{key: fields[key] for key in edited})
            if new != old:
                self.changed[line.number] = new.as_edit_of(old)
            if new != old._replace(**fields):
                kept.append(old.id)
        if kept:
            self.notices.append(
                Message(
                    f"Kept the club's own changes to {numbered('fixture', sorted(kept))}.",
                    Words("To follow the sheet, pass {}.", Option("sync")),
                )
            )
        if self.changed and not self._knows_home:
            template = "The file does not say who is at home. If the first side is, pass {}."
            self.notices.append(
                Words(template, Option(self._action.league.terms.home_option, "first"))
            )
        self._notice_gaps(tournament, lines, {state.fixture.id for _, state in pairs})

    def _own_lines(self, tournament: Tournament, names: PlayerNames) -> Iterator[_Line]:
        """Yield the rows between this competition's entrants."""
        elsewhere = []
        others = {name_key(other.name) for other in league_competitions(self._action)}
        others.discard(name_key(self._name))
        entered = {entrant for entrant, seat in tournament.seats.items() if seat.group}
        for given in self._file.lines:
            line = given.match.line
            if not given.is_played and name_key(given.match.competition or "") in others:
                elsewhere.append(line)
                continue
            try:
                sides = tuple(map(entrant_of, names.sides(given.match.sides)))
                for side, written in zip(sides, given.match.sides, strict=True):
                    if side not in entered:
                        raise LadderError(
                            f"{quoted('+'.join(written))} is not in {self._name}.",
                            Words("Correct it, or enter it with {}.", Command("competition join")),
                            code="not_an_entrant",
                        )
                if len(set(sides)) != len(sides):
                    raise LadderError("A side cannot play itself.", code="repeated")
            except LadderError as error:
                # A result has its own checks.
                self.problems += [] if given.is_played else [Problem(line, error.message)]
            else:
                yield _Line(given, sides)
        if elsewhere:
            self.notices.append(
                f"Passed over {numbered('line', elsewhere)}, of another competition."
            )

    def _cup_after_results(self, lines: Sequence[_Line]) -> StoredTournament:
        """Return a cup as the file's results will leave it, with the ties that they decide."""
        cup = OpenFixtures(self._action, load_tournament(self._action, self._competition))
        played = [line for line in lines if line.given.is_played]
        for line in sorted(played, key=lambda line: line.given.day or date.min):
            moment = end_of(line.given.day or self._action.today)
            match = events.Match(moment, 0, 0, line.sides, line.given.match.result)
            for opening in cup.openings(match)[:1]:
                with suppress(LadderError):  # A draw is refused with the results.
                    cup.take(opening.state, match)
        return cup.tournament

    def _pair(
        self, tournament: Tournament, lines: Sequence[_Line]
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
            surplus = max(len(own) - len(between[sides]), 0)
            spare = [line for line in own if line.given.is_called_off][:surplus]
            called_off += [line.number for line in spare]
            free = {line.number: line for line in own if line not in spare}
            taken: set[int] = set()
            for line, state in sorted(product(free.values(), between[sides]), key=_pairing_order):
                if line.number in free and state.fixture.id not in taken:
                    pairs.append((free.pop(line.number), state))
                    taken.add(state.fixture.id)
            self.problems += [
                Problem(
                    line.number,
                    self._why_no_fixture(line, len(between[sides])),
                )
                for line in free.values()
                if not line.given.is_played
            ]
        if called_off:
            self.notices.append(f"Passed over {numbered('line', sorted(called_off))}: called off.")
        return pairs

    def _why_no_fixture(self, line: _Line, meetings: int) -> str:
        names = EntrantNames(self._action, line.sides)
        both = " and ".join(names[side] for side in sorted(line.sides))
        if not meetings:
            later = "" if self._has_groups else "List it once the round before has decided it."
            return Message(f"{both} have no fixture in {self._name}.", later)
        more = Command(f"competition set {shlex.quote(self._name)} --meetings {meetings + 1}")
        return Message(
            f"{both} have {counted(meetings, 'fixture')} in {self._name}, and the file has more.",
            Words("Delete a row, or run {}.", more) if self._has_groups else "",
        )

    def _fixture_fields(self, line: _Line, state: FixtureState) -> JsonObject:
        """Return the fields of a fixture that a row gives."""
        given, old = line.given, state.fixture
        fields: JsonObject = {}
        day, clock = given.day, given.match.clock
        if day and clock and clock.tzinfo and day.year < date.max.year:
            local = datetime.combine(day, clock).astimezone(self._action.now.tzinfo)
            day, clock = local.date(), local.time()
        if day and first_day(self._action, day) < day_of(self._competition.moment):
            raise LadderError(
                f"{self._name} starts on {day_of(self._competition.moment)}, after this.",
                code="dates_out_of_order",
                field="starts",
            )
        is_same_day = bool(old.day and old.day == day)
        if day and clock:
            fields |= {"due": moment_of(day, clock), "timed": True}
        elif self._file.has_dates and (self._file.has_times or not (is_same_day and old.timed)):
            fields |= {"due": day and moment_of(day), "timed": False}
        if self._knows_home and line.sides:
            fields["home"] = None if line.home is None else state.sides.index(line.home)
        # In a cup or a Swiss, the round is a fixture's place in the draw.
        if given.round and self._has_groups:
            fields["round"] = given.round
        if given.note or self._file.is_exported:
            fields["note"] = given.note
        return fields

    def _with_start_remedy(self, error: LadderError, lines: Sequence[_Line]) -> str:
        if error.field != "starts":
            return error.message
        first = min(line.given.day for line in lines if line.given.day)
        earlier = Command(f"competition set {shlex.quote(self._name)} --starts {first}")
        return Message(error.message, Words("To start it earlier, run {}.", earlier))

    def _notice_gaps(
        self, tournament: Tournament, lines: Sequence[_Line], listed: set[int]
    ) -> None:
        """Name the rows that lack a round, and the open fixtures that lack a row."""
        unnumbered = [line.number for line in lines if line.given.round is None]
        if self._has_groups and 0 < len(unnumbered) < len(lines):
            self.notices.append(f"Found no round's number on {numbered('line', unnumbered)}.")
        unplayed = [state.fixture.id for state in tournament.states() if state.status == "open"]
        if missing := [fixture for fixture in unplayed if fixture not in listed]:
            self.notices.append(
                f"The file leaves out {counted(len(missing), 'open fixture')} of "
                f"{self._name}, which it does not change: {numbered('fixture', missing)}."
            )


def _pairing_order(pair: tuple[_Line, FixtureState]) -> tuple[object, ...]:
    """Order the ways to pair two sides' rows with their fixtures, the surest first."""
    line, state = pair
    given, fixture = line.given, state.fixture
    return (
        given.number != fixture.id,
        not (given.is_played and state.played and day_of(state.played.moment) == given.day),
        line.home is not None and line.home != state.home,
        not (fixture.day and fixture.day == given.day),
        given.is_played != bool(state.played),
        line.home is None and line.sides[0] != state.home,
        given.round is not None and given.round != fixture.round,
        given.day or date.max,
        line.number,
        fixture.due or 0,
        fixture.id,
    )
