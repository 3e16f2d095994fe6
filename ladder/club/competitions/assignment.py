"""Where a match counts: in which competition, and as the result of which challenge or fixture.

The formats are imported where they are used, so that a league with no competition never loads them.
"""

import shlex
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.ladder.assignment import Challenges
from ladder.club.competitions.lookup import (
    NEAR_ITS_DAY,
    ambiguous_competition,
    check_published,
    closing_moments,
    find_competition,
    league_competitions,
)
from ladder.club.competitions.steps import joins_and_withdrawals
from ladder.club.core.view import View
from ladder.errors import LadderError, WhichFixtureError
from ladder.formats.facts import Entrant, entrant_of
from ladder.messages import Command, Option, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.models import Competition, CompetitionMatch
from ladder.text import listed

if TYPE_CHECKING:
    from ladder.club.competitions.tournament.assignment import OpenFixtures
    from ladder.club.competitions.tournament.fixture_choice import Opening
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
    rubber: int | None = None
    """Its number on the fixture's card, if that is between squads."""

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
    elif assignment.rubber:
        filled = f"rubber {assignment.rubber} of fixture {assignment.fixture}"
    elif assignment.fixture:
        filled = f"the result of fixture {assignment.fixture}"
    return f"{filled} in {assignment.competition.name}"


def read_assignment(view: View, match_id: int) -> Assignment | None:
    """Read where a match counts, or None for a friendly."""
    link = CompetitionMatch
    query = select(link.competition_id, link.challenge_id, link.fixture_id, link.rubber)
    for competition_id, challenge, fixture, rubber in view.rows(query.filter_by(match_id=match_id)):
        for tournament in view.club_tournaments():
            if tournament.id == competition_id:
                return Assignment(tournament, fixture=fixture, earns_points=True, rubber=rubber)
        for ladder in view.competitions():
            if ladder.id == competition_id:
                return Assignment(ladder, challenge)
    return None


class Assigner:
    """Assigns the matches of the days from `first` to `last`, and reads each competition once.

    The challenge or fixture that the match `ignoring` fills is treated as unfilled. If all the
    matches are among some `players`, only their groups are read.
    """

    def __init__(
        self, view: View, first: date, last: date, ignoring: int = 0, players: Collection[int] = ()
    ) -> None:
        self._view, self._ignoring, self._players = view, ignoring, players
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

    def _read_fixtures(self, stored: Competition) -> "OpenFixtures":
        from ladder.club.competitions.tournament.assignment import OpenFixtures
        from ladder.club.competitions.tournament.lookup import load_groups_of, load_tournament

        view, players = self._view, self._players
        tournament = (
            load_groups_of(view, stored, players) if players else load_tournament(view, stored)
        )
        return OpenFixtures(view, tournament, self._ignoring)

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
            for candidate in self._fitting_challenges(match)
            if named in (None, candidate.competition)
            and choice.challenge in (None, candidate.challenge)
        }
        openings = self._openings(match) if choice == AUTOMATIC else []
        rivals = [
            *latest,
            *(opening.competition.name for opening in openings if not opening.is_far_ahead),
        ]
        if latest and len(set(rivals)) > 1:
            raise ambiguous_competition(
                f"These sides have a match to play in each of {listed(dict.fromkeys(rivals))}."
            )
        for assignment in latest.values():
            self._challenges[assignment.competition.id].taken.add(assignment.challenge or 0)
            return assignment
        if openings:
            return self._fill(match, openings, is_named=False)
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
        if named:
            check_published(named)
        if choice.fixture is None:
            return named
        from ladder.club.competitions.tournament.lookup import competition_of_fixture

        owner = competition_of_fixture(self._view, choice.fixture)
        check_published(owner)
        if named not in (None, owner) or owner not in self.competitions:
            league = self._view.in_league(owner.league_id).league.name
            problem = f"Fixture {choice.fixture} is in {owner.name}, in the league {league}."
            raise LadderError(problem, code="not_applicable", field="fixture")
        return owner

    def _in_tournament(
        self, tournament: Competition, match: events.Match, fixture: int | None
    ) -> Assignment:
        fixtures = self.open_fixtures(tournament)
        if not _has_fixtures(tournament):
            fixtures.check_open_to(match)
            return Assignment(tournament, earns_points=True)
        if not (openings := fixtures.openings(match, fixture)):
            raise self._pairs_only(tournament, match) or fixtures.why_none(match, fixture)
        return self._fill(match, openings, is_named=True)

    def _fill(self, match: events.Match, openings: list["Opening"], is_named: bool) -> Assignment:
        from ladder.club.competitions.tournament.fixture_choice import choose, question

        if (chosen := choose(openings, is_named)) is None:
            raise question(self._view, openings)
        self.open_fixtures(chosen.competition).take(chosen.state, match)
        self._homes[chosen.state.fixture.id] = chosen.state.home
        return Assignment(chosen.competition, fixture=chosen.state.fixture.id, earns_points=True)

    def check_score(self, match: events.Match, assignment: Assignment | None) -> None:
        """Refuse a new match whose score its tournament cannot give points for."""
        if assignment and assignment.earns_points:
            self.open_fixtures(assignment.competition).check_score(match)

    def with_fixture_home(self, match: events.Match, assignment: Assignment | None) -> events.Match:
        """Give a match that has just been assigned its fixture's home side, if that has one."""
        if not (assignment and (home := self._homes.get(assignment.fixture))):
            return match
        side = list(map(entrant_of, match.sides)).index(home)
        return replace(match, result=match.result._replace(home=side))

    def _fitting_challenges(self, match: events.Match) -> Iterator[Assignment]:
        """Yield the challenges that a match could fill, each ladder's in order of issue."""
        for ladder in self._open_at(match, self._ladders):
            fitting = self._challenges[ladder.id].fitting(match)
            yield from (Assignment(ladder, number) for number in fitting)

    def _openings(self, match: events.Match) -> list["Opening"]:
        draws = self._draws_for(match)
        return [opening for draw in draws for opening in self.open_fixtures(draw).openings(match)]

    def _draws_for(self, match: events.Match) -> Iterator[Competition]:
        """Yield the tournaments whose fixtures a match fills without being told to."""
        for draw in filter(_has_fixtures, self._open_at(match, self._tournaments)):
            # An evening may run past midnight, and nobody need close it.
            is_over = (day_of(match.moment) - day_of(draw.moment)).days > 1
            if not (is_over and format_of(draw).has_courts):
                yield draw

    def could_fill(self, match: events.Match) -> list[Competition]:
        """Return the competitions in which a match's sides have a challenge or an open fixture."""
        ladders = [challenge.competition for challenge in self._fitting_challenges(match)]
        return ladders + [opening.competition for opening in self._openings(match)]

    def fills_a_fixture(self, match: events.Match) -> bool:
        """Whether a match would fill a fixture, with no question, if nobody said where."""
        if not (openings := self._openings(match)):
            return False
        from ladder.club.competitions.tournament.fixture_choice import choose

        return choose(openings, is_named=False) is not None

    def has_one_due(self, match: events.Match, competition: Competition) -> bool:
        """Whether a match's sides have a challenge there, or a fixture for about that day."""
        due = [challenge.competition for challenge in self._fitting_challenges(match)]
        due += [opening.competition for opening in self._openings(match) if opening.is_near]
        return competition in due

    def ladders_for(self, match: events.Match) -> list[Competition]:
        """Return the open ladders that both sides of a match were on."""
        ladders = self._open_at(match, self._ladders)
        return [ladder for ladder in ladders if not self._challenges[ladder.id].refusal(match)]

    def tables_for(self, match: events.Match) -> list[Competition]:
        """Return the tables without fixtures that were open at the time of a match."""
        tournaments = self._open_at(match, self._tournaments)
        return [table for table in tournaments if not _has_fixtures(table)]

    def settled(self, match: events.Match) -> Iterator[tuple[Competition, "FixtureState"]]:
        """Yield each open tournament in which a match's fixture is settled, with that fixture."""
        for draw in self._draws_for(match):
            if state := self.open_fixtures(draw).last_settled(match):
                yield draw, state

    def with_draft_round_for(self, match: events.Match) -> list[Competition]:
        """Return each open Swiss in whose draft round a match's sides are paired."""
        draws = self._draws_for(match)
        return [draw for draw in draws if self.open_fixtures(draw).is_in_draft_round(match)]

    def started_just_after(self, match: events.Match) -> Iterator[Competition]:
        """Yield the open tournaments that have a fixture for a match, but began days after it."""
        day = day_of(match.moment)
        for draw in self._tournaments:
            is_near = day < day_of(draw.moment) <= min(day + NEAR_ITS_DAY, self._view.today)
            is_open = is_near and _has_fixtures(draw) and draw.id not in self._closes
            if is_open and self.open_fixtures(draw).openings(match):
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
            verb = "starts" if day_of(competition.moment) > self._view.today else "started"
            raise LadderError(
                f"{name} {verb} on {day_of(competition.moment)}, after this match.",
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
    return Assigner(view, day, day, ignoring or match.id, set(events.players_in(match.sides)))


def assignment_of(
    view: View, match: events.Match, choice: CompetitionChoice, ignoring: int = 0
) -> Assignment | None:
    """Return where one match would count."""
    return assigner_for(view, match, ignoring).assign(match, choice)


def could_fill(view: View, match: events.Match) -> bool:
    """Whether a match could be the result of a challenge or a fixture."""
    return bool(assigner_for(view, match).could_fill(match))


def assignment_after_edit(
    view: View, old: events.Match, new: events.Match, choice: CompetitionChoice
) -> Assignment | None:
    """Return where a match counts once it is corrected. It stays where it was if it still fits."""
    was, is_same_sides = read_assignment(view, old.id), sides_of(old) == sides_of(new)
    named = choice.competition and find_competition(view, choice.competition)
    is_moved = choice.friendly or choice.challenge or named not in (None, was and was.competition)
    if was and was.rubber and not is_moved and choice.fixture in (None, was.fixture):
        return was
    if choice != AUTOMATIC:
        is_still_there = was and was.fixture and is_same_sides and named == was.competition
        if not (was and is_still_there and choice.fixture is None):
            return assignment_of(view, new, choice)
        assignment_of(view, new, choice._replace(fixture=was.fixture))  # It may refuse a new day.
    if was and was.fixture:
        from ladder.club.competitions.tournament.assignment import check_has_winner

        check_has_winner(was.competition, new)
    if is_same_sides and day_of(old.moment) == day_of(new.moment):
        return was
    if was is None:
        # If it could have filled something before, someone chose that it should not.
        return None if could_fill(view, old) else assignment_of(view, new, AUTOMATIC)
    return assignment_if_it_fits(view, new, was, may_ask=True)


def assignment_if_it_fits(
    view: View, match: events.Match, was: Assignment, *, may_ask: bool = False
) -> Assignment | None:
    """Return what a match filled if it still fits, or else its old competition, or else None."""
    if was.rubber:
        return was
    name = was.competition.name
    for choice in (
        CompetitionChoice(name, challenge=was.challenge, fixture=was.fixture),
        CompetitionChoice(name),
    ):
        try:
            return assignment_of(view, match, choice)
        except LadderError as error:
            if may_ask and isinstance(error, WhichFixtureError):
                raise
    return None
