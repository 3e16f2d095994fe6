"""What the club, the commands and the pages ask of a format of competition."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import zip_longest
from typing import Any, ClassVar, Literal, NamedTuple, Self

from ladder.formats.breaches import Breach
from ladder.formats.facts import Entrant, Fixture, Played
from ladder.formats.scorecards import Scorecard, scorecard_sentences, scorecard_text
from ladder.formats.scoring import LeagueDefaults, Scoring, TieBreak
from ladder.formats.tables import Bye, TableLine, group_tables, rank_groups
from ladder.formats.tournament import FixtureState, Tournament
from ladder.text import counted, listed, number

Options = Mapping[str, object]
"""A competition's options, by name."""
Holidays = tuple[tuple[date, date], ...]
"""The first and last day of each stretch in which no round is played."""


class Wording(NamedTuple):
    """What people call a format."""

    noun: str
    """As in "Started the box league"."""
    menu: str
    """Its name in the pages' navigation."""
    title: str
    summary: str
    """With `title`, how the organiser's page offers to start one."""
    group: str = "division"
    score_hint: str = ""
    """What the entry form adds about the score."""


class Format:
    """What every format declares, for the code that treats all competitions alike."""

    wording: ClassVar[Wording]
    options: ClassVar[tuple[str, ...]]
    """The fields of `CompetitionOptions` that it takes, in the order in which forms show them."""
    asked_options: ClassVar[tuple[str, ...]] = ()
    """Those that the form which starts one asks about, because no default suits most clubs."""
    table_report: ClassVar[Literal["positions", "table"]]
    """The report that exports its standings."""
    day_setting: ClassVar[Literal["on", "starts"]]
    """The day that a change of settings takes: the one from which it holds, or a new first day."""
    withdrawal_options: ClassVar[tuple[str, ...]] = ()
    """What a withdrawal takes, besides the side and the day."""

    placement: ClassVar[Literal["position", "group", "seed"] | None] = None
    """What an entrant is given on joining, which the organiser can change."""
    draws_next: ClassVar[Literal["round", "cycle"] | None] = None
    """What `competition next` draws."""
    has_boards: ClassVar[bool] = False
    """Whether it is paired round by round, with byes and tie-breaks, as FIDE has a Swiss."""
    has_courts: ClassVar[bool] = False
    """Whether its sides are drawn anew for each round, from players who enter alone."""
    fewest_entrants: ClassVar[int] = 2
    fewest_words: ClassVar[str] = "two entrants"
    has_challenges: ClassVar[bool] = False
    has_fixtures: ClassVar[bool] = False
    has_rounds: ClassVar[bool] = False
    """Whether its fixtures are drawn in rounds. Without rounds they are shown as a grid."""
    has_points: ClassVar[bool] = False
    is_open_to_all: ClassVar[bool] = False
    """Whether anyone enters by playing, alone or in any pair."""
    allows_absence: ClassVar[bool] = False
    """Whether an entrant can be marked away."""

    @classmethod
    def seed_qualifiers(cls, places: Sequence[Sequence[Entrant]]) -> list[Entrant]:
        """Seed the best of another competition's groups, which are each given best first."""
        return [entrant for tier in by_place(places) for entrant in tier]


class TournamentFormat(Format):
    """A format other than the challenge ladder, under one set of rules.

    Each is a frozen dataclass whose fields are its rules. It defines `play_sentences` and usually
    `draw`. The other methods suit a table of points, and it overrides those that do not fit.
    """

    table_report = "table"
    day_setting = "starts"
    withdrawal_options = ("expunge",)
    has_fixtures = True
    has_points = True
    has_rounds: ClassVar[bool] = True
    winners_advance: ClassVar[bool] = False
    """Whether results decide the sides of later fixtures, in a bracket. Then none can be drawn."""

    scoring: Scoring
    # These rules have these values in a format that has no field for them.
    every: int | None = None
    skip: Holidays = ()
    ends: date | None = None
    rounds: int | None = None
    up: int = 0
    down: int = 0
    scorecard: Scorecard | None = None
    """None unless its sides are squads."""

    # Its options

    @classmethod
    def from_options(cls, options: Options, league: LeagueDefaults) -> Self:
        """Return the format under these stored options, with the defaults for the rest."""
        given = {**league.scoring_options(), **cls.defaults(options, league), **options}
        rules: dict[str, Any] = {name: _frozen(value) for name, value in given.items()}
        if ends := rules.get("ends"):
            rules["ends"] = date.fromisoformat(ends)
        if skip := rules.get("skip"):
            rules["skip"] = tuple(tuple(map(date.fromisoformat, days)) for days in skip)
        scoring = {name: rules.pop(name) for name in Scoring._fields if name in rules}
        if rules.get("scorecard") is not None:
            scoring |= {"rubbers": len(rules["scorecard"]), "lowest_wins": False}
        rules["scoring"] = Scoring(**scoring)
        return cls(**rules)

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        """Return the defaults that depend on the league or on other options."""
        return {}

    @classmethod
    def starting_options(cls, first_day: date, entrants: int) -> Options:
        """Return the defaults that are worked out once, at the start, and then stored."""
        return {}

    @classmethod
    def can_use(cls, tiebreak: TieBreak) -> bool:
        """Whether a tie-break means anything in this format."""
        if tiebreak == "koya":
            return cls.placement == "group"
        return tiebreak != "progressive" or (cls.has_fixtures and cls.has_rounds)

    def settings(self) -> dict[str, object]:
        """Return the value of each of its options, in the form that `competition set` takes."""
        values = vars(self) | self.scoring.settings() | {"skip": _holiday_words(self.skip)}
        values["scorecard"] = None if self.scorecard is None else scorecard_text(self.scorecard)
        return {name: values[name] for name in self.options}

    # Its draw

    def playing_day(self, day: date) -> date:
        """Return the day for a round that is due on this one: a holiday puts it a round later."""
        while any(first <= day <= last for first, last in self.skip):
            day += timedelta(self.every or 1)
        return day

    def day_after(self, day: date) -> date:
        """Return the day of the round that follows one on this day. Undated, it is the next day."""
        return self.playing_day(day + timedelta(self.every or 1))

    def round_days(self, first_day: date, rounds: int) -> list[date]:
        """Return the day of each round, where `every` dates them."""
        days = [self.playing_day(first_day)]
        while len(days) < rounds:
            days.append(self.playing_day(days[-1] + timedelta(self.every or 0)))
        return days

    def group_sizes(self, entrants: int) -> list[int]:
        """Return the size of each group, from the top."""
        return [entrants]

    def draw(self, tournament: Tournament, first_day: date) -> Iterable[Fixture]:
        """Return the fixtures with which a tournament starts, without their days."""
        return ()

    def amend_draw(self, tournament: Tournament) -> tuple[list[Fixture], set[int]]:
        """Return the fixtures to add and the ids to remove, for rules that need no new draw."""
        return [], set()

    def keyed_fixtures(self, fixtures: Sequence[Fixture]) -> dict[object, Fixture]:
        """Key fixtures by what identifies them in a new draw: their sides, and which meeting."""
        meetings: Counter[frozenset[Entrant]] = Counter()
        keyed: dict[object, Fixture] = {}
        for fixture in fixtures:
            meetings[pair := frozenset(fixture.sides)] += 1
            keyed[pair, meetings[pair]] = fixture
        return keyed

    # Its fixtures' states, and its table

    def is_after_last_day(self, played_on: date, fixture: Fixture) -> bool:
        """Whether a day is after the last day to play, and after the fixture's own day too."""
        return self.ends is not None and played_on > max(self.ends, fixture.day or self.ends)

    def entrants_in(self, side: Entrant) -> list[Entrant]:
        """Return those in whose lines of the table a side's result counts."""
        return [side]

    def fixture_states(
        self, tournament: Tournament, results: Mapping[int | None, Played]
    ) -> list[FixtureState]:
        """Return the state of each fixture, given the results by fixture."""
        states = []
        for fixture in tournament.fixtures:
            played = results.get(fixture.id)
            sides = tournament.sides_now(fixture, fixture.sides, played)
            states.append(tournament.state_of(fixture, sides, played))
        return states

    def byes(
        self, tournament: Tournament, states: Sequence[FixtureState]
    ) -> Iterable[tuple[Entrant, Bye]]:
        """Return the rounds without an opponent that count in the table."""
        return ()

    def breaches(self, tournament: Tournament) -> Iterable[Breach]:
        """Return the facts that break a rule which only this format has."""
        return ()

    def rank(
        self,
        tournament: Tournament,
        groups: dict[int, list[TableLine]],
        states: Sequence[FixtureState],
    ) -> dict[int, list[TableLine]]:
        """Put each group's lines in order, and give them their ranks."""
        return rank_groups(tournament, groups)

    def up_and_down(self, groups: int) -> tuple[int, int]:
        """Return the most who go up from a group, and down, where there are this many groups."""
        return self.up, self.down

    def winners(
        self, tournament: Tournament, states: Sequence[FixtureState]
    ) -> dict[int, list[Entrant]]:
        """Return who is first in each group, once nothing is left to play."""
        is_played_out = (
            states
            and all(state.is_settled for state in states)
            and tournament.last_round >= (self.rounds or 0)
        )
        if not (is_played_out or tournament.is_final):
            return {}
        return {
            group: [line.entrant for line in table if line.rank == 1]
            for group, table in group_tables(tournament).items()
            if any(line.has_played for line in table)
        }

    # Its words

    def round_name(self, number: int, last: int, slot: int = 0) -> str:
        """Name a round, or the fixture in one slot of it, where the last round is `last`."""
        return f"Round {number}"

    def describe_result(
        self, tournament: Tournament, played: Played, name_of: Callable[[Entrant], str]
    ) -> str:
        """Say what a result has done in the tournament."""
        names = list(map(name_of, played.sides))
        return tournament.scoring_for(played).describe_result(played.result, names)

    def play_sentences(self, groups: int) -> Iterator[str]:
        """Say who plays whom, where there are this many groups."""
        raise NotImplementedError

    def rule_sentences(self, groups: int) -> list[str]:
        """Say all the rules of a tournament with this many groups, as its players are told them."""
        sentences = list(self.play_sentences(groups))
        if self.scorecard is not None:
            sentences += scorecard_sentences(self.scorecard, self.winners_advance)
        if self.every:
            sentences.append(f"Rounds are {counted(self.every, 'day')} apart.")
        if self.skip:
            sentences.append(f"No round is on {listed(_holiday_words(self.skip), 'or')}.")
        if self.ends:
            sentences.append(f"The last day to play is {self.ends}.")
        if not self.has_points:
            return sentences
        sentences += self.scoring.points_sentences()
        if "bye_points" in self.options:
            sentences.append(f"A bye earns {number(self.scoring.for_a_bye)}.")
        sentences.append(self.scoring.tiebreak_sentence())
        up, down = self.up_and_down(groups)
        if groups > 1 and (up or down):
            sentences.append(
                f"From each group {up} go{'es' * (up == 1)} up and {down} down, but at most half. "
                "Nobody goes up without playing."
            )
        elif up or down:
            zones = (f"the {end} {size}" for end, size in (("top", up), ("bottom", down)) if size)
            sentences.append(f"The table marks {listed(zones)}.")
        return sentences


def by_place(groups: Sequence[Sequence[Entrant]]) -> list[list[Entrant]]:
    """Return the first of each group, then the second of each, and so on."""
    return [list(filter(None, tier)) for tier in zip_longest(*groups)]


def _holiday_words(holidays: Holidays) -> list[str]:
    return [str(first) if first == last else f"{first} to {last}" for first, last in holidays]


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
