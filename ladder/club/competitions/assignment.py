"""Where a match counts: in which competition, and as the result of which challenge or fixture.

The formats are imported where they are used, so that a league with no competition never loads them.
"""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.ladder.assignment import Challenges
from ladder.club.competitions.lookup import (
    NEAR_ITS_DAY,
    ambiguous_competition,
    closing_moments,
    find_competition,
    league_competitions,
)
from ladder.club.competitions.steps import joins_and_withdrawals
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, entrant_of
from ladder.messages import Command, Option, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.models import Competition, CompetitionMatch
from ladder.text import listed

if TYPE_CHECKING:
    from ladder.club.competitions.tournament.assignment import OpenFixtures
    from ladder.formats.interface import Format
    from ladder.formats.tournament import FixtureState


class CompetitionChoice(NamedTuple):
    """Where a person says that a match counts. If they say nothing, it fills what it can."""

    competition: str | None = None
    friendly: bool = False
    challenge: int | None = None
    fixture: int | None = None

    @classmethod
    def of(cls, details: Mapping[str, object]) -> "CompetitionChoice":
        """Return the choice among a match's details, or refuse two that contradict each other."""
        choice = cls._make(details.get(name) for name in cls._fields)
        given = [name for name in ("challenge", "fixture") if details.get(name) is not None]
        if choice.friendly:
            given = [*(given or ["in"] * (choice.competition is not None)), "friendly"]
        if len(given) > 1:
            raise LadderError(
                Words("Give {} or {}, not both.", *map(Option, given[:2])),
                code="conflicting_options",
            )
        return choice._replace(friendly=bool(choice.friendly))


AUTOMATIC = CompetitionChoice()


class Assignment(NamedTuple):
    """A match's competition, and the challenge or fixture that it fills if there is one."""

    competition: Competition
    challenge: int | None = None
    fixture: int | None = None
    earns_points: bool = False
    """Whether the match is in a tournament. On a ladder it moves positions instead."""

    @property
    def is_free_play(self) -> bool:
        """Whether the match is on a ladder without a challenge."""
        return not (self.earns_points or self.challenge)


def describe_assignment(assignment: Assignment | None) -> str:
    """Say where a match counts, as in "It is …"."""
    if assignment is None:
        return "a friendly"
    filled = "a match"
    if assignment.challenge:
        filled = f"the result of challenge {assignment.challenge}"
    elif assignment.fixture:
        filled = f"the result of fixture {assignment.fixture}"
    return f"{filled} in {assignment.competition.name}"


def read_assignment(view: View, match_id: int) -> Assignment | None:
    """Read where a match counts, or None for a friendly."""
    link = CompetitionMatch
    query = select(link.competition_id, link.challenge_id, link.fixture_id)
    for competition_id, challenge, fixture in view.rows(query.where(link.match_id == match_id)):
        for tournament in view.club_tournaments():
            if tournament.id == competition_id:
                return Assignment(tournament, fixture=fixture, earns_points=True)
        for ladder in view.competitions():
            if ladder.id == competition_id:
                return Assignment(ladder, challenge)
    return None


class Assigner:
    """Assigns the matches of the days from `first` to `last`, and reads each competition once.

    The challenge or fixture that the match `ignoring` fills is treated as unfilled.
    """

    def __init__(self, view: View, first: date, last: date, ignoring: int = 0) -> None:
        self._view, self._ignoring = view, ignoring
        self.competitions = league_competitions(view)
        self._ladders, self._tournaments = view.ladders(), view.tournaments()
        self._named = cache(partial(find_competition, view))
        self._challenges = {
            ladder.id: Challenges(view, ladder, first, last, ignoring) for ladder in self._ladders
        }
        self.open_fixtures = cache(self._read_fixtures)
        """Returns a tournament's fixtures, as the matches assigned so far have left them."""
        self._homes: dict[int | None, Entrant | None] = {}

    @cached_property
    def _closes(self) -> dict[int, int]:
        return closing_moments(self._view)

    def _read_fixtures(self, tournament: Competition) -> "OpenFixtures":
        from ladder.club.competitions.tournament.assignment import OpenFixtures

        return OpenFixtures(self._view, tournament, self._ignoring)

    def assign(self, match: events.Match, choice: CompetitionChoice) -> Assignment | None:
        """Return where a match counts, and take the challenge or fixture that it fills."""
        if choice.friendly:
            return None
        if named := self._chosen_competition(choice):
            self._check_was_open(named, match)
            if challenges := self._challenges.get(named.id):
                if refusal := challenges.refusal(match):
                    raise self._pairs_only(named, match) or refusal
            elif choice.challenge is None:
                return self._in_tournament(named, match, choice.fixture)
        # Two on one ladder can fit only if the first was over, as after a forfeit.
        latest = {
            candidate.competition.name: candidate
            for candidate in self.candidates(match)
            if named in (None, candidate.competition)
            and choice.challenge in (None, candidate.challenge)
        }
        if len(latest) > 1:
            raise ambiguous_competition(
                f"These sides have a match to play in each of {listed(latest)}."
            )
        for assignment in latest.values():
            if not assignment.challenge:
                return self._in_tournament(assignment.competition, match, assignment.fixture)
            self._challenges[assignment.competition.id].taken.add(assignment.challenge)
            return assignment
        if choice.challenge is not None:
            raise LadderError(
                f"This match cannot be the result of challenge {choice.challenge}. That needs its "
                "sides, a day within its time, and a challenge that stands and has no result.",
                code="not_a_side",
                field="challenge",
            )
        return Assignment(named) if named else None

    def _chosen_competition(self, choice: CompetitionChoice) -> Competition | None:
        named = None if choice.competition is None else self._named(choice.competition)
        if choice.fixture is None:
            return named
        from ladder.club.competitions.tournament.lookup import competition_of_fixture

        owner = competition_of_fixture(self._view, choice.fixture)
        if named not in (None, owner) or owner not in self.competitions:
            league = self._view.in_league(owner.league_id).league.name
            problem = f"Fixture {choice.fixture} is in {owner.name}, in the league {league}."
            raise LadderError(problem, code="not_applicable", field="fixture")
        return owner

    def _in_tournament(
        self, tournament: Competition, match: events.Match, fixture: int | None
    ) -> Assignment:
        openings = self.open_fixtures(tournament)
        if not _has_fixtures(tournament):
            openings.check_open_to(match)
            return Assignment(tournament, earns_points=True)
        if (state := openings.best(match, fixture)) is None:
            raise self._pairs_only(tournament, match) or openings.why_none(match, fixture)
        openings.take(state, match)
        self._homes[state.fixture.id] = state.home
        return Assignment(tournament, fixture=state.fixture.id, earns_points=True)

    def with_fixture_home(self, match: events.Match, assignment: Assignment | None) -> events.Match:
        """Give a match that has just been assigned its fixture's home side, if that has one."""
        if not (assignment and (home := self._homes.get(assignment.fixture))):
            return match
        side = list(map(entrant_of, match.sides)).index(home)
        return replace(match, result=match.result._replace(home=side))

    def candidates(self, match: events.Match) -> Iterator[Assignment]:
        """Yield what a match could fill unasked. A ladder's challenges are in order of issue."""
        for competition in self._open_at(match, self.competitions):
            if challenges := self._challenges.get(competition.id):
                yield from (Assignment(competition, number) for number in challenges.fitting(match))
            elif _has_fixtures(competition):
                openings = self.open_fixtures(competition)
                if (state := openings.best(match)) and openings.is_near(state, match):
                    yield Assignment(competition, fixture=state.fixture.id, earns_points=True)

    def ladders_for(self, match: events.Match) -> list[Competition]:
        """Return the open ladders that both sides of a match were on."""
        ladders = self._open_at(match, self._ladders)
        return [ladder for ladder in ladders if not self._challenges[ladder.id].refusal(match)]

    def draws_for(self, match: events.Match) -> list[Competition]:
        """Return the open tournaments with a free fixture for a match, however far its day."""
        draws = filter(_has_fixtures, self._open_at(match, self._tournaments))
        return [draw for draw in draws if self.open_fixtures(draw).best(match)]

    def tables_for(self, match: events.Match) -> list[Competition]:
        """Return the tables without fixtures that were open at the time of a match."""
        tournaments = self._open_at(match, self._tournaments)
        return [table for table in tournaments if not _has_fixtures(table)]

    def settled(self, match: events.Match) -> Iterator[tuple[Competition, "FixtureState"]]:
        """Yield each open tournament in which a match's fixture is settled, with that fixture."""
        for draw in filter(_has_fixtures, self._open_at(match, self._tournaments)):
            if state := self.open_fixtures(draw).last_settled(match):
                yield draw, state

    def started_just_after(self, match: events.Match) -> Iterator[Competition]:
        """Yield the open tournaments that have a fixture for a match, but began days after it."""
        day = day_of(match.moment)
        for draw in self._tournaments:
            is_near = day < day_of(draw.moment) <= min(day + NEAR_ITS_DAY, self._view.today)
            is_open = is_near and _has_fixtures(draw) and draw.id not in self._closes
            if is_open and self.open_fixtures(draw).best(match):
                yield draw

    def _open_at(self, match: events.Match, among: list[Competition]) -> list[Competition]:
        at = match.moment
        return [row for row in among if row.moment <= at < self._closes.get(row.id, at + 1)]

    def _pairs_only(self, competition: Competition, match: events.Match) -> LadderError | None:
        """Return the refusal of a singles match in a competition whose entrants are all pairs."""
        if any(len(side) != 1 for side in match.sides):
            return None
        if any(len(entrant) != 2 for entrant in joins_and_withdrawals(self._view, competition)):
            return None
        return LadderError(
            f"{competition.name} is for pairs. Name both players of each, as A+B.", code="bad_sides"
        )

    def _check_was_open(self, competition: Competition, match: events.Match) -> None:
        name, closes, day = competition.name, self._closes.get(competition.id), day_of(match.moment)
        if match.moment < competition.moment:
            earlier = Command(f"competition set {shlex.quote(name)} --starts {day}")
            remedy = Words("To take it in, run {}.", earlier)
            raise LadderError(
                f"{name} started on {day_of(competition.moment)}, after this match.",
                "" if competition.id in self._challenges else remedy,
                code="outside_dates",
            )
        if closes and match.moment >= closes:
            raise LadderError(
                f"{name} closed on {day_of(closes)}, before this match."
                if day > day_of(closes)
                else f"{name} closed on {day}. If this match was before that, give its time.",
                Words("{} shows which are open.", Command("competition list")),
                code="outside_dates",
            )


def format_of(competition: Competition) -> "type[Format]":
    """Return a competition's format."""
    from ladder.formats.catalogue import FORMATS

    return FORMATS[competition.kind]


def _has_fixtures(tournament: Competition) -> bool:
    return format_of(tournament).has_fixtures


def sides_of(match: events.Match) -> frozenset[Entrant]:
    """Return the entrants of a match, whichever was listed first."""
    return frozenset(map(entrant_of, match.sides))


def assigner_for(view: View, match: events.Match, ignoring: int = 0) -> Assigner:
    """Return an assigner for one match. It ignores whatever this match already fills."""
    day = day_of(match.moment)
    return Assigner(view, day, day, ignoring or match.id)


def assignment_of(
    view: View, match: events.Match, choice: CompetitionChoice, ignoring: int = 0
) -> Assignment | None:
    """Return where one match would count."""
    return assigner_for(view, match, ignoring).assign(match, choice)


def could_fill(view: View, match: events.Match) -> bool:
    """Whether a match could be the result of a challenge or a fixture."""
    return any(assigner_for(view, match).candidates(match))


def assignment_after_edit(
    view: View, old: events.Match, new: events.Match, choice: CompetitionChoice
) -> Assignment | None:
    """Return where a match counts once it is corrected. It stays where it was if it still fits."""
    was, is_same_sides = read_assignment(view, old.id), sides_of(old) == sides_of(new)
    if choice != AUTOMATIC:
        chosen = assignment_of(view, new, choice)
        is_still_there = was and chosen and was.fixture and was.competition == chosen.competition
        if not (is_still_there and is_same_sides and choice.fixture is None):
            return chosen
    if was and was.fixture:
        from ladder.club.competitions.tournament.assignment import check_has_winner

        check_has_winner(was.competition, new)
    if is_same_sides and day_of(old.moment) == day_of(new.moment):
        return was
    if was is None:
        # If it could have filled something before, someone chose that it should not.
        return None if could_fill(view, old) else assignment_of(view, new, AUTOMATIC)
    return assignment_if_it_fits(view, new, was)


def assignment_if_it_fits(view: View, match: events.Match, was: Assignment) -> Assignment | None:
    """Return what a match filled if it still fits, or else its old competition, or else None."""
    name = was.competition.name
    for choice in (
        CompetitionChoice(name, challenge=was.challenge, fixture=was.fixture),
        CompetitionChoice(name),
    ):
        with suppress(LadderError):
            return assignment_of(view, match, choice)
    return None
