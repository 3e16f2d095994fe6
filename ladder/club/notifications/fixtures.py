"""The news of a tournament's fixtures: what is new, moved, off, nearly due or overdue."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.assignment import NEAR_ITS_DAY
from ladder.club.competitions.tournament.lookup import last_day
from ladder.club.notifications.outbox import News
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tournament import FixtureState
from ladder.rating.moments import day_of, time_of
from ladder.terms import Terms
from ladder.text import listed

MOST_LISTED = 10
_BEFORE_ITS_DAY, _BEFORE_THE_CLOSE = timedelta(2), timedelta(5)


class Pairing(NamedTuple):
    """What players are told of a fixture. A side that is at home is first."""

    first: Entrant
    second: Entrant
    has_home: bool
    when: str

    @property
    def players(self) -> Entrant:
        return *self.first, *self.second

    @property
    def sides(self) -> set[Entrant]:
        return {self.first, self.second}


def read_pairing(stored: Sequence[Any], merges: Mapping[int, int]) -> Pairing:
    """Read a pairing back from JSON. A player who has been merged since is not a new opponent."""
    first, second = (
        entrant_of(merges.get(player, player) for player in side) for side in stored[:2]
    )
    return Pairing(first, second, *stored[2:])


class FixtureNews:
    """Works out the news of a tournament's fixtures that have a result or can still get one."""

    def __init__(
        self, states: Sequence[FixtureState], ends: date | None, names: EntrantNames, terms: Terms
    ) -> None:
        self.names = names
        self._venues = f"({terms.at_home})", f"({terms.away})"
        self.pairings: dict[int, Pairing] = {}
        self.to_play: dict[int, date | None] = {}
        """The last day of each that has no result, soonest first."""
        self._dated: set[int] = set()
        for state in sorted(states, key=lambda state: last_day(state.fixture, ends) or date.max):
            fixture = state.fixture
            first, second = state.sides[::-1] if fixture.home else state.sides
            if not (first and second) or (state.is_settled and not state.played):
                continue
            when = f"by {ends}" if ends else ""
            if fixture.due:
                self._dated.add(fixture.id)
                when = f"on {day_of(fixture.due)}"
                when += f" at {time_of(fixture.due):%H:%M}" * fixture.timed
            self.pairings[fixture.id] = Pairing(first, second, fixture.home is not None, when)
            if state.status == "open":
                self.to_play[fixture.id] = last_day(fixture, ends)

    def changes(
        self, title: str, heard: Mapping[int, Pairing], players: Collection[int], today: date
    ) -> Iterator[News]:
        """Tell these players how their fixtures differ from what they have heard."""
        new, moved = [], []
        for number, day in self.to_play.items():
            pairing, was = self.pairings[number], heard.get(number)
            if is_long_past(day, today):
                continue
            if not was or was.sides != pairing.sides:
                new.append(pairing)
            elif self._arrangement(was) != self._arrangement(pairing):
                moved.append(pairing)
        off = [
            was._replace(when="", has_home=False)
            for number, was in heard.items()
            if number not in self.pairings or self.pairings[number].sides != was.sides
        ]
        yield from self._to_players(f"No longer to be played in {title}", off, players)
        yield from self._to_players(f"To play in {title}", new, players)
        yield from self._to_players(f"Rearranged in {title}", moved, players)

    @staticmethod
    def _arrangement(pairing: Pairing) -> tuple[object, ...]:
        return pairing.when, pairing.has_home and pairing.first

    def reminders(
        self, title: str, players: Collection[int], since: date, until: date, today: date
    ) -> Iterator[News]:
        """Remind, and report what is overdue, for the mornings after `since` up to `until`."""
        near, overdue = [], []
        for number, day in self.to_play.items():
            notice = _BEFORE_ITS_DAY if number in self._dated else _BEFORE_THE_CLOSE
            if day and since <= day < until:
                overdue.append(f"fixture {number} ({self.versus(self.pairings[number])})")
            elif day and since < day - notice <= until and today <= day:
                near.append(self.pairings[number])
        yield from self._to_players(f"Reminder, still to play in {title}", near, players)
        if overdue:
            text = f"Overdue in {title}: {listed(overdue, most=MOST_LISTED)}."
            yield News(text, "organiser or club")

    def versus(self, pairing: Pairing) -> str:
        return f"{self._name(pairing.first)} v {self._name(pairing.second)}"

    def _name(self, side: Entrant) -> str:
        if side not in self.names:
            return "?"  # A restored backup may not have them.
        return self.names[side]

    def _to_players(
        self, heading: str, pairings: Sequence[Pairing], players: Collection[int]
    ) -> Iterator[News]:
        theirs = defaultdict(list)
        for pairing in pairings:
            for player in pairing.players:
                if player in players:
                    theirs[player].append(pairing)
        for player, own in theirs.items():
            lines = [self._line(pairing, player) for pairing in own[:MOST_LISTED]]
            if len(own) > MOST_LISTED:
                lines.append(f"and {len(own) - MOST_LISTED:,} more")
            yield News("\n".join([f"{heading}:", *lines]), [player])

    def _line(self, pairing: Pairing, player: int) -> str:
        venue = self._venues[player in pairing.second] * pairing.has_home
        return " ".join(filter(None, (self.versus(pairing), venue, pairing.when)))


def is_long_past(last: date | None, today: date) -> bool:
    """Whether a fixture was due so long ago that it is only being typed in."""
    return last is not None and today - last > NEAR_ITS_DAY
