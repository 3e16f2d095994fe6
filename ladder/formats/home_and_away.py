"""Who is at home in a round robin: never for long, and never two at one venue in a round.

Each division follows Berger's table, in which every entrant has a number. Each number has an
opposite that is at home whenever it is away. So entrants exchange numbers until no venue clashes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby
from random import Random
from typing import NamedTuple

from ladder.formats.facts import Entrant, Fixture

Pair = tuple[int, int]
"""Two entrants' numbers, with the home side's first."""
Hosts = Mapping[Entrant, Mapping[Entrant, bool]]
"""Whether each entrant was at home when it first met each other one, in the season before."""

_CAREFUL_TRIES, _BOLD_TRIES = 2_000, 40_000
_SETBACK = 0.02
"""The chance that a bold try keeps one clash more, which gets the search out of a dead end."""


def berger_table(size: int, meetings: int, leg_length: int = 0) -> list[list[Pair]]:
    """Return the pairs of each round. Empty rounds make each leg at least `leg_length` long.

    An odd number stand in a circle, and those either side of one of them pair off. That one rests,
    or in an even field meets the entrant who stands outside. Home and away nearly always alternate.
    """
    circle, first_leg = size if size % 2 else size - 1, []
    for free in range(circle):
        pairs = [] if size % 2 else [(circle, free) if free % 2 else (free, circle)]
        for step in range(1, circle // 2 + 1):
            ahead, behind = (free + step) % circle, (free - step) % circle
            pairs.append((ahead, behind) if step % 2 else (behind, ahead))
        first_leg.append(pairs)
    # Without this swap, someone would be at home three times running as the legs turn. Berger's
    # printed tables run the other way in time, so they swap the last two rounds of the first leg.
    swapped = first_leg[:2][::-1] + first_leg[2:]
    rounds: list[list[Pair]] = []
    for leg in range(meetings):
        rounds += [[] for _ in range(leg * leg_length - len(rounds))]
        if leg % 2:
            rounds += [[(away, home) for home, away in pairs] for pairs in swapped]
        else:
            rounds += swapped if leg and size > 4 else first_leg
    return rounds


class _Division:
    """A table with its entrants. A set of rounds is a number, with a bit for each round."""

    def __init__(self, entrants: Sequence[Entrant], rounds: list[list[Pair]]) -> None:
        self.entrants, self.rounds = list(entrants), rounds
        self.turned: set[frozenset[int]] = set()
        """The pairs that have the other home side than the table gives them."""
        self.at_home, self.playing = [0] * len(entrants), [0] * len(entrants)
        self.meeting: dict[frozenset[int], int] = defaultdict(int)
        for at, pairs in enumerate(rounds):
            for home, away in pairs:
                self.at_home[home] |= 1 << at
                self.playing[home] |= 1 << at
                self.playing[away] |= 1 << at
                self.meeting[frozenset((home, away))] |= 1 << at

    def hosts_first(self, own: int, other: int) -> bool:
        rounds = self.meeting[frozenset((own, other))]
        earliest = rounds & -rounds
        return bool(self.at_home[own] & earliest)

    def longest_run(self, number: int) -> int:
        played = (at for at in range(len(self.rounds)) if self.playing[number] >> at & 1)
        runs = groupby(played, lambda at: self.at_home[number] >> at & 1)
        return max(len(list(run)) for _, run in runs)

    def turn(self, first: int, second: int) -> None:
        pair = frozenset((first, second))
        self.turned ^= {pair}
        self.at_home[first] ^= self.meeting[pair]
        self.at_home[second] ^= self.meeting[pair]

    def fixtures(self, group: int) -> Iterator[Fixture]:
        # The sides stay in the table's order, from which the next season reads their numbers.
        for number, pairs in enumerate(self.rounds, 1):
            for slot, (first, second) in enumerate(pairs):
                sides = self.entrants[first], self.entrants[second]
                home = int(frozenset((first, second)) in self.turned)
                yield Fixture(sides, group, number, slot, home)


class _Faults(NamedTuple):
    clashes: int
    repeats: int
    """How many pairings have the same home side as in the season before."""


class _Season:
    """The divisions' tables, and the search for the numbers that suit their entrants."""

    def __init__(
        self, divisions: dict[int, _Division], venues: Mapping[Entrant, str], hosts: Hosts
    ) -> None:
        self.divisions, self.hosts = divisions, hosts
        self.seats = {
            entrant: (division, number)
            for division in divisions.values()
            for number, entrant in enumerate(division.entrants)
        }
        users = defaultdict(list)
        for entrant in filter(venues.__contains__, self.seats):
            users[venues[entrant]].append(entrant)
        self.sharing = {entrant: users[venues.get(entrant, "")] for entrant in self.seats}

    def faults(self, entrants: Sequence[Entrant]) -> _Faults:
        """Count the faults that concern these entrants, each of them once."""
        clashes, repeats, counted = 0, 0, set()
        for entrant in entrants:
            counted.add(entrant)
            for other in self.sharing[entrant]:
                both = self._at_home(entrant) & self._at_home(other)
                clashes += 0 if other in counted else both.bit_count()
            rivals = (other for other in self.hosts.get(entrant, ()) if other not in counted)
            repeats += sum(self._is_repeat(entrant, other) for other in rivals)
        return _Faults(clashes, repeats)

    def _at_home(self, entrant: Entrant) -> int:
        division, number = self.seats[entrant]
        return division.at_home[number]

    def _is_repeat(self, entrant: Entrant, other: Entrant) -> bool:
        (division, own), (theirs, number) = self.seats[entrant], self.seats.get(other, (None, 0))
        hosted = self.hosts.get(entrant, {}).get(other)
        return theirs is division and division.hosts_first(own, number) == hosted

    def _exchange(self, first: Entrant, second: Entrant) -> None:
        (division, own), (_, theirs) = self.seats[first], self.seats[second]
        division.entrants[own], division.entrants[theirs] = second, first
        self.seats[first], self.seats[second] = self.seats[second], self.seats[first]

    def turn_whole_divisions(self) -> None:
        """Swap home and away throughout each division in which most pairings would repeat."""
        for division in self.divisions.values():
            own = set(division.entrants)
            met = [(side, other) for side in own for other in own & set(self.hosts.get(side, ()))]
            if 2 * sum(self._is_repeat(*pair) for pair in met) > len(met):
                for pair in combinations(range(len(own)), 2):
                    division.turn(*pair)

    def renumber(self, tries: int, is_bold: bool = False) -> _Faults:
        """Exchange numbers at random, keep what helps, and return the faults that are left.

        A bold search minds only clashes, and takes some steps back.
        """
        everyone, random = list(self.seats), Random(0)
        clashes, repeats = least = self.faults(everyone)
        since_least: list[tuple[Entrant, Entrant]] = []
        for _ in range(tries):
            if not (least.clashes or (least.repeats and not is_bold)):
                break
            first = random.choice(everyone)
            pair = first, random.choice(self.seats[first][0].entrants)
            before = self.faults(pair)
            self._exchange(*pair)
            after = self.faults(pair)
            more = after.clashes - before.clashes
            if (random.random() < _SETBACK ** max(more, 0)) if is_bold else after <= before:
                clashes, repeats = clashes + more, repeats + after.repeats - before.repeats
                since_least.append(pair)
            else:
                self._exchange(*pair)
            if (clashes, repeats) < least:
                least, since_least = _Faults(clashes, repeats), []
        for pair in reversed(since_least):
            self._exchange(*pair)
        return least

    def turn_repeats(self, longest_run: int | None) -> None:
        """Give each pairing that still repeats the other home side, unless that does harm."""
        for entrant, (division, own) in self.seats.items():
            for other in self.hosts.get(entrant, ()):
                if self._is_repeat(entrant, other):
                    pair, numbers = (entrant, other), (own, self.seats[other][1])
                    before = self.faults(pair).clashes
                    division.turn(*numbers)
                    runs = map(division.longest_run, numbers)
                    is_too_long = longest_run and max(runs) > longest_run
                    if is_too_long or self.faults(pair).clashes > before:
                        division.turn(*numbers)


def draw_divisions(
    groups: Mapping[int, Sequence[Entrant]],
    meetings: int,
    venues: Mapping[Entrant, str],
    earlier: Sequence[Fixture] = (),
) -> Iterator[Fixture]:
    """Yield the fixtures of each group. `earlier` has those of the season before."""
    hosts: dict[Entrant, dict[Entrant, bool]] = defaultdict(dict)
    for fixture in sorted(earlier, key=lambda old: (old.round is None, old.round, old.id)):
        for at, side in enumerate(fixture.sides if fixture.home is not None else ()):
            hosts[side].setdefault(fixture.sides[1 - at], at == fixture.home)
    numbered = {group: _numbered(entrants, group, earlier) for group, entrants in groups.items()}

    def arranged(leg_length: int) -> tuple[int, _Season]:
        divisions = {
            group: _Division(entrants, berger_table(len(entrants), meetings, leg_length))
            for group, entrants in numbered.items()
        }
        season = _Season(divisions, venues, hosts)
        season.turn_whole_divisions()
        if clashes := season.renumber(_CAREFUL_TRIES).clashes:
            season.renumber(_BOLD_TRIES, is_bold=True)
            clashes = season.renumber(_CAREFUL_TRIES).clashes
        return clashes, season

    clashes, season = arranged(0)
    legs = {len(entrants) - 1 + len(entrants) % 2 for entrants in groups.values()}
    if clashes and meetings > 1 and len(legs) > 1:
        # Opposite numbers stay opposite across divisions only if their legs start together.
        fewer, in_step = arranged(max(legs))
        season = in_step if fewer < clashes else season
    # Shared venues upset the old numbers, so turning every pairing back would make long runs. And
    # where each side is at home equally often, who is so first is not worth a third in a run.
    has_shared = len(set(venues.values())) < len(venues)
    season.turn_repeats(2 if meetings % 2 == 0 else 3 if has_shared else None)
    for group, division in season.divisions.items():
        yield from division.fixtures(group)


def _numbered(entrants: Sequence[Entrant], group: int, earlier: Sequence[Fixture]) -> list[Entrant]:
    """Order entrants so that each keeps their number of the season before, as far as they can."""
    own = [fixture for fixture in earlier if fixture.group == group]
    before = list(dict.fromkeys(side for fixture in own for side in fixture.sides))
    first_round = {fixture.slot: fixture.sides for fixture in own if fixture.round == 1}
    numbers: dict[Entrant, int] = {}
    for slot, pair in enumerate(berger_table(len(before), 1)[0] if before else ()):
        numbers |= zip(first_round.get(slot, ()), pair, strict=False)
    before.sort(key=lambda side: numbers.get(side, 0))  # Whoever rested has number 0.
    newcomers = [entrant for entrant in entrants if entrant not in before]
    kept = [
        side if side in entrants else newcomers.pop(0)
        for side in before
        if side in entrants or newcomers
    ]
    return kept + newcomers
