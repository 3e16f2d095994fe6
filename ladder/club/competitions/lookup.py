"""From what people type to a competition, its ladder and its entrants, and back."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Double, cast, func, select

from ladder.club.core.idleness import Idleness, lines_at
from ladder.club.core.phrases import team
from ladder.club.core.roster import find_sides, named_sides, read_names, starting_lines
from ladder.club.core.view import View
from ladder.errors import LadderError, NotFoundError
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.positions import Ladder
from ladder.inputs import Side
from ladder.messages import Command, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import Position, day_of, end_of
from ladder.store.bulk import tuples
from ladder.store.checkpoints import read_ladder
from ladder.store.competitions import read_competitions
from ladder.store.conditions import among, in_league
from ladder.store.models import Competition, CompetitionStep, Standing
from ladder.text import find_named, listed, name_key, quoted

_START_ONE = Words("{} starts one.", Command("competition add NAME --kind KIND"))


def own_competitions(view: View, *where: ColumnElement[bool]) -> list[Any]:
    """Read the league's competitions, oldest first."""
    return read_competitions(view.connection, Competition.league_id == view.league.id, *where)


def own_ladders(view: View) -> list[Any]:
    """Read the league's challenge ladders, oldest first."""
    return own_competitions(view, Competition.kind == "challenge")


def is_ladder(competition: Any) -> bool:
    """Whether a competition is a challenge ladder, and so no tournament."""
    return bool(competition.kind == "challenge")


def find_ladder(view: View, name: str | None) -> Any:
    """Return the league's challenge ladder of this name, or for None its only one that is open."""
    if name is None:
        return only_one(view, own_ladders(view), "challenge ladder")
    if not is_ladder(found := find_competition(view, name)):
        raise LadderError(
            f"{found.name} is no challenge ladder, so it has no challenges or changes of position.",
            code="not_applicable",
            field="competition",
        )
    return found


def find_competition(view: View, name: str | None) -> Any:
    """Return the league's competition of this name, or for None its only one that is open."""
    own = own_competitions(view)
    if name is None:
        return only_one(view, own, "competition")
    if competition := find_named(name, own):
        return competition
    problem = f"{view.league.name} has no competition {quoted(name)}."
    if other := find_named(name, read_competitions(view.connection)):
        league = view.in_league(other.league_id).league.name
        raise NotFoundError(problem, Words("Pass {}, which has.", Option("league", quoted(league))))
    known = f"It has {listed((each.name for each in own), most=10)}." if own else _START_ONE
    raise NotFoundError(problem, known, field="competition")


def only_one(view: View, own: list[Any], what: str) -> Any:
    """Return the only one of these that is open, or if all are closed the only one."""
    if len(own) > 1:
        closed = closing_moments(view)
        own = [each for each in own if each.id not in closed] or own
    if not own:
        raise NotFoundError(f"{view.league.name} has no {what}.", _START_ONE)
    if len(own) > 1:
        raise which_of(f"{view.league.name} has {listed((each.name for each in own), most=10)}.")
    return own[0]


def closing_moments(view: View) -> dict[int, int]:
    """Read when each competition closed, of those that have."""
    # Naming the competitions lets SQLite use its index of their steps.
    query = select(CompetitionStep.competition_id, func.min(CompetitionStep.moment)).where(
        CompetitionStep.competition_id.in_(select(Competition.id)),
        CompetitionStep.kind == "close",
    )
    return dict(view.rows(query.group_by(CompetitionStep.competition_id)))


def which_of(problem: str) -> LadderError:
    """Return the refusal of something that fits more than one competition."""
    return LadderError(
        problem,
        Words("Say which with {}.", Option("in", "NAME")),
        code="not_found",
        field="competition",
    )


def ladder_now(view: View, competition: Any, since: date = date.max) -> Ladder:
    """Return a ladder as it stands. Like the ratings, that takes in results dated tomorrow."""
    last = end_of(view.today + timedelta(1))
    return read_ladder(view.connection, competition, view.today, last, since)


def ladder_at(view: View, competition: Any, moment: int, since: date = date.max) -> Ladder:
    """Return a ladder as it stood after everything at a moment."""
    day = min(day_of(moment), view.today)
    return read_ladder(view.connection, competition, day, moment, since)


def typed_entrant(view: View, side: Side, **way_out: str) -> Entrant:
    """Return the player or the pair that a side names."""
    names, _ = named_sides(view, [side])
    entrant = entrant_of(players_in(find_sides(view, names, **way_out)))
    if len(names) > 1 or not 0 < len(set(entrant)) == len(entrant) <= 2:
        raise LadderError(
            f"{quoted(' = '.join(map(team, names)))} cannot be an entrant. Name a player, or a "
            "pair of two as in A+B.",
            code="bad_sides",
        )
    return entrant


def find_entrant(view: View, competition: Any, ladder: Ladder, side: Side) -> Entrant:
    """Return an entrant who is on a ladder. One player's name stands for their pair."""
    entrant = typed_entrant(view, side)
    for each in ladder.order:
        if set(entrant) <= set(each):
            return each
    raise not_entered(view, competition, entrant, ladder.day)


def not_entered(view: View, competition: Any, entrant: Entrant, day: date) -> LadderError:
    """Return the refusal of a side that was not in a competition on a day."""
    name = EntrantNames(view, [entrant])[entrant]
    said = (
        f"is not in {competition.name}"
        if day >= view.today
        else f"was not in {competition.name} on {day}"
    )
    return NotFoundError(
        f"{name} {said}.",
        Words("{} enters a side.", Command("competition join")),
        code="not_an_entrant",
    )


class EntrantNames:
    """Names entrants, as in "Ann" or "Ann + Bob"."""

    def __init__(self, view: View, entrants: Iterable[Entrant]) -> None:
        self._names = read_names(view, set(players_in(entrants)))

    def __contains__(self, entrant: Entrant) -> bool:
        return all(player in self._names for player in entrant)

    def __getitem__(self, entrant: Entrant) -> str:
        return team(self.players(entrant))

    def players(self, entrant: Entrant) -> list[str]:
        return sorted((self._names[player] for player in entrant), key=name_key)


def entrant_ratings(
    view: View, entrants: Iterable[Entrant], point: Position | None = None
) -> dict[Entrant, float]:
    """Read each entrant's rating, now or just before a point. A pair's is the mean of the two."""
    entrants = list(entrants)
    players = set(players_in(entrants))
    if point is None and not Idleness(view).decay:
        rating = cast(Standing.rating, Double)  # A repair must get past one that is not a number.
        query = select(Standing.player_id, rating).where(
            in_league(Standing, view.league.id), *among(Standing.player_id, players)
        )
        ratings = dict(tuples(view.connection, query))
    else:
        lines = lines_at(view, point, players)
        ratings = {player: line.rating for player, line in lines.items()}
    if unrated := players - ratings.keys():
        ratings |= {player: line.rating for player, line in starting_lines(view, unrated).items()}
    return {each: sum(ratings[player] for player in each) / len(each) for each in entrants}
