"""Where a match counts: in which competition, and as the result of which challenge or fixture."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cache, partial
from typing import Any, NamedTuple

from sqlalchemy import select

from ladder.club.competitions.ladder.assignment import Challenges
from ladder.club.competitions.lookup import (
    closing_moments,
    find_competition,
    is_ladder,
    own_competitions,
    which_of,
)
from ladder.club.competitions.steps import comings_and_goings
from ladder.club.competitions.tournament.assignment import NEAR, Openings, check_decides, home_of
from ladder.club.competitions.tournament.lookup import competition_of_fixture
from ladder.club.core.view import View
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tournament import FixtureState
from ladder.messages import Command, Option, Words
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.store.competitions import read_competitions
from ladder.store.models import Competition, CompetitionMatch
from ladder.text import listed


class Wanted(NamedTuple):
    """Where a person says that a match counts. If nowhere, it fills what it can."""

    competition: str | None = None
    friendly: bool = False
    challenge: int | None = None
    fixture: int | None = None

    @classmethod
    def of(cls, details: Mapping[str, Any]) -> "Wanted":
        wanted = cls()._replace(**{name: details[name] for name in cls._fields if name in details})
        given = [name for name in ("challenge", "fixture") if details.get(name) is not None]
        if wanted.friendly:
            given = [*(given or ["in"] * (wanted.competition is not None)), "friendly"]
        if len(given) > 1:
            raise LadderError(
                Words("Give {} or {}, not both.", *map(Option, given[:2])),
                code="conflicting_options",
            )
        return wanted._replace(friendly=bool(wanted.friendly))


UNSAID = Wanted()


class Placing(NamedTuple):
    """A match's competition, and the challenge or fixture that it fills if there is one."""

    competition: Any
    challenge: int | None = None
    fixture: int | None = None

    @property
    def is_free_play(self) -> bool:
        """Whether it is on a ladder without a challenge."""
        return is_ladder(self.competition) and not self.challenge


def placing_words(placing: Placing | None) -> str:
    """Say where a match counts, as in "It is …"."""
    if placing is None:
        return "a friendly"
    filled = "a match"
    if placing.challenge:
        filled = f"the result of challenge {placing.challenge}"
    elif placing.fixture:
        filled = f"the result of fixture {placing.fixture}"
    return f"{filled} in {placing.competition.name}"


def read_placing(view: View, match_id: int) -> Placing | None:
    """Read where a match counts, or None for a friendly."""
    for link in view.rows(select(CompetitionMatch).where(CompetitionMatch.match_id == match_id)):
        for found in read_competitions(view.connection, Competition.id == link.competition_id):
            return Placing(found, link.challenge_id, link.fixture_id)
    return None


class Placer:
    """Finds where the matches of some days count. The match `ignoring` fills nothing."""

    def __init__(self, view: View, first: date, last: date, ignoring: int = 0) -> None:
        self._view, self.competitions = view, own_competitions(view)
        self._closes = closing_moments(view) if self.competitions else {}
        self._named = cache(partial(find_competition, view))
        self._challenges = cache(lambda found: Challenges(view, found, first, last, ignoring))
        self._openings = cache(lambda found: Openings(view, found, ignoring))
        self._homes: dict[int | None, Entrant | None] = {}

    def place(self, match: events.Match, wanted: Wanted) -> Placing | None:
        """Return where a match counts, and take the challenge or fixture that it fills."""
        if wanted.friendly:
            return None
        named = self._said(wanted)
        if named and (refusal := self._out_of_time(named, match)):
            raise refusal
        if named and not is_ladder(named) and wanted.challenge is None:
            return self._in_tournament(named, match, wanted.fixture)
        if named and is_ladder(named) and (refusal := self._challenges(named).refusal(match)):
            raise self._half_of_a_pair(named, match) or refusal
        # Two on one ladder can fit only if the first was over, as after a forfeit.
        latest = {
            each.competition.name: each
            for each in self.candidates(match)
            if named in (None, each.competition) and wanted.challenge in (None, each.challenge)
        }
        if len(latest) > 1:
            raise which_of(f"These sides have a match to play in each of {listed(latest)}.")
        for placing in latest.values():
            if not placing.challenge:
                return self._in_tournament(placing.competition, match, placing.fixture)
            self._challenges(placing.competition).taken.add(placing.challenge)
            return placing
        if wanted.challenge is not None:
            raise LadderError(
                f"This match cannot be the result of challenge {wanted.challenge}. That needs its "
                "sides, a day within its time, and a challenge that stands and has no result.",
                code="not_a_side",
                field="challenge",
            )
        return Placing(named) if named else None

    def _said(self, wanted: Wanted) -> Any:
        named = None if wanted.competition is None else self._named(wanted.competition)
        if wanted.fixture is None:
            return named
        owner = competition_of_fixture(self._view, wanted.fixture)
        if named not in (None, owner) or owner not in self.competitions:
            league = self._view.in_league(owner.league_id).league.name
            said = f"Fixture {wanted.fixture} is in {owner.name}, in the league {league}."
            raise LadderError(said, code="not_applicable", field="fixture")
        return owner

    def _in_tournament(self, found: Any, match: events.Match, fixture: int | None) -> Placing:
        openings = self._openings(found)
        if found.kind == "table":
            openings.check_open_to(match)
            return Placing(found)
        if (state := openings.best(match, fixture)) is None:
            raise self._half_of_a_pair(found, match) or openings.why_none(match, fixture)
        openings.take(state, match)
        self._homes[state.fixture.id] = home_of(state)
        return Placing(found, fixture=state.fixture.id)

    def at_its_venue(self, match: events.Match, placing: Placing | None) -> events.Match:
        """Give a match that has just been placed its fixture's home side, if that has one."""
        if not (placing and (home := self._homes.get(placing.fixture))):
            return match
        side = list(map(entrant_of, match.sides)).index(home)
        return replace(match, result=match.result._replace(home=side))

    def candidates(self, match: events.Match) -> Iterator[Placing]:
        """Yield what a match could fill unasked. A ladder's challenges are in order of issue."""
        for found in self._running(match):
            if is_ladder(found):
                yield from (Placing(found, each) for each in self._challenges(found).fitting(match))
            elif (state := self._openings(found).best(match)) and self._openings(found).is_near(
                state, match
            ):
                yield Placing(found, fixture=state.fixture.id)

    def would_take(self, match: events.Match) -> list[Any]:
        """Return the ladders and draws in which a match could count if it were said to."""
        return [
            found
            for found in self._running(match)
            if (
                not self._challenges(found).refusal(match)
                if is_ladder(found)
                else self._openings(found).best(match)
            )
        ]

    def settled(self, match: events.Match) -> Iterator[tuple[Any, FixtureState]]:
        """Yield each draw in which the fixture that a match would fill is settled, with that."""
        for found in self._running(match):
            if not is_ladder(found) and (state := self._openings(found).last_settled(match)):
                yield found, state

    def started_just_after(self, match: events.Match) -> list[Any]:
        """Return the open draws that have a fixture for a match, but began a few days after it."""
        day = day_of(match.moment)
        return [
            each
            for each in self.competitions
            if day < day_of(each.moment) <= min(day + NEAR, self._view.today)
            and not (is_ladder(each) or each.id in self._closes)
            and self._openings(each).best(match)
        ]

    def tables_running(self, match: events.Match) -> list[Any]:
        """Return the tables without fixtures that were open at the time of a match."""
        return [each for each in self._open_at(match.moment) if each.kind == "table"]

    def _running(self, match: events.Match) -> list[Any]:
        return [each for each in self._open_at(match.moment) if each.kind != "table"]

    def _open_at(self, moment: int) -> list[Any]:
        return [
            each
            for each in self.competitions
            if each.moment <= moment < self._closes.get(each.id, moment + 1)
        ]

    def _half_of_a_pair(self, competition: Any, match: events.Match) -> LadderError | None:
        is_singles = all(len(side) == 1 for side in match.sides)
        if is_singles and all(
            len(each) == 2 for each in comings_and_goings(self._view, competition)
        ):
            return LadderError(
                f"{competition.name} is for pairs. Name both players of each, as A+B.",
                code="bad_sides",
            )
        return None

    def _out_of_time(self, competition: Any, match: events.Match) -> LadderError | None:
        name, closes, day = competition.name, self._closes.get(competition.id), day_of(match.moment)
        if match.moment < competition.moment:
            earlier = Command(f"competition set {shlex.quote(name)} --starts {day}")
            return LadderError(
                f"{name} started on {day_of(competition.moment)}, after this match.",
                "" if is_ladder(competition) else Words("To take it in, run {}.", earlier),
                code="outside_dates",
            )
        others = Words("{} shows which are open.", Command("competition list"))
        if closes and day > day_of(closes):
            return LadderError(
                f"{name} closed on {day_of(closes)}, before this match.",
                others,
                code="outside_dates",
            )
        if closes and match.moment >= closes:
            return LadderError(
                f"{name} closed on {day}. If this match was before that, give its time.",
                others,
                code="outside_dates",
            )
        return None


def sides_of(match: events.Match) -> frozenset[Entrant]:
    """Return the entrants of a match, whichever was listed first."""
    return frozenset(map(entrant_of, match.sides))


def placer_for(view: View, match: events.Match, ignoring: int = 0) -> Placer:
    """Return a placer for one match, which if it is stored holds nothing."""
    day = day_of(match.moment)
    return Placer(view, day, day, ignoring or match.id)


def placing_of(
    view: View, match: events.Match, wanted: Wanted, ignoring: int = 0
) -> Placing | None:
    """Return where one match would count."""
    return placer_for(view, match, ignoring).place(match, wanted)


def could_fill(view: View, match: events.Match) -> bool:
    """Whether a match could be the result of a challenge or a fixture."""
    return any(placer_for(view, match).candidates(match))


def placing_after_edit(
    view: View, old: events.Match, new: events.Match, wanted: Wanted
) -> Placing | None:
    """Return where a match counts once it is corrected. It stays where it was if it still fits."""
    was, day = read_placing(view, old.id), day_of(old.moment)
    is_same_sides = sides_of(old) == sides_of(new)
    if wanted != UNSAID:
        placing = placing_of(view, new, wanted)
        is_still_there = was and placing and was.fixture and was.competition == placing.competition
        if not (is_still_there and is_same_sides and wanted.fixture is None):
            return placing
    if was and was.fixture:
        check_decides(was.competition, new)
    if is_same_sides and day == day_of(new.moment):
        return was
    if was is None:
        # If it could have filled something before, someone chose that it should not.
        return None if could_fill(view, old) else placing_of(view, new, UNSAID)
    return placing_if_it_fits(view, new, was)


def placing_if_it_fits(view: View, match: events.Match, was: Placing) -> Placing | None:
    """Return what a match filled if it still fits, or else its old competition, or else neither."""
    name = was.competition.name
    for wanted in (Wanted(name, challenge=was.challenge, fixture=was.fixture), Wanted(name)):
        with suppress(LadderError):
            return placing_of(view, match, wanted)
    return None
