"""From what people type to a competition, its ladder and its entrants, and back."""

import shlex
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import Double, cast, func, select

from ladder.club.core.idleness import Idleness, lines_at
from ladder.club.core.phrases import team
from ladder.club.core.roster import (
    LIST_PLAYERS,
    find_sides,
    read_names,
    read_squad_members,
    split_sides,
    squad_by_any_name,
    starting_lines,
)
from ladder.club.core.view import View
from ladder.errors import LadderError, NotFoundError
from ladder.formats import facts
from ladder.formats.facts import Entrant, entrant_of
from ladder.inputs import Side
from ladder.messages import Command, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import Position, day_of, end_of, start_of
from ladder.store.bulk import tuples
from ladder.store.competitions import read_challenges
from ladder.store.conditions import among, in_league
from ladder.store.models import Challenge, Competition, CompetitionStep, Standing
from ladder.text import find_named, listed, name_key, quoted

if TYPE_CHECKING:
    from ladder.formats.positions import Ladder

NEAR_ITS_DAY = timedelta(14)
"""A result fills a fixture that is further ahead only if someone says so."""
_START_ONE = Words("{} starts one.", Command("competition add NAME --kind KIND"))


def league_competitions(view: View, *, with_drafts: bool = False) -> list[Competition]:
    """Read the league's competitions, oldest first."""
    every = view.competitions(with_drafts=with_drafts)
    return [row for row in every if row.league_id == view.league.id]


def find_ladder(view: View, name: str | None) -> Competition:
    """Return the league's challenge ladder of this name, or for None its only one that is open."""
    objection = "is no challenge ladder, so it has no challenges or changes of position"
    ladders = view.ladders(with_drafts=name is not None)
    return find_among(view, ladders, name, "challenge ladder", objection)


def find_among(
    view: View, own: list[Competition], name: str | None, what: str, objection: str, *remedies: str
) -> Competition:
    """Return the one of these that has this name, or for None the only one that is open.

    Any other competition of the league is refused, with `objection` after its name.
    """
    if name is None:
        return _only_open_one(view, own, what)
    competition = find_competition(view, name)
    if all(row.id != competition.id for row in own):
        problem = f"{competition.name} {objection}."
        raise LadderError(problem, *remedies, code="not_applicable", field="competition")
    return competition


def find_competition(view: View, name: str | None) -> Competition:
    """Return the league's competition of this name, or for None its only one that is open.

    An organiser finds a draft by its name. Whatever a draft cannot take calls `check_published`.
    """
    own = league_competitions(view, with_drafts=name is not None)
    if name is None:
        return _only_open_one(view, own, "competition")
    if competition := find_named(name, own):
        return competition
    problem = f"{view.league.name} has no competition {quoted(name)}."
    if other := find_named(name, view.competitions()):
        league = view.in_league(other.league_id).league.name
        raise NotFoundError(problem, Words("Pass {}, which has.", Option("league", quoted(league))))
    known = f"It has {_listed(own)}." if own else _START_ONE
    raise NotFoundError(problem, known, field="competition")


def check_published(competition: Competition) -> None:
    """Refuse a draft."""
    if competition.is_draft:
        publish = Command(f"competition publish {shlex.quote(competition.name)}")
        raise LadderError(
            f"{competition.name} is still a draft.",
            Words("To open it, run {}.", publish),
            code="draft",
            field="competition",
        )


def _listed(competitions: Iterable[Competition]) -> str:
    return listed((competition.name for competition in competitions), most=10)


def _only_open_one(view: View, own: list[Competition], what: str) -> Competition:
    """Return the only one of these that is open, or if all are closed the only one."""
    if len(own) > 1:
        closed = closing_moments(view)
        own = [competition for competition in own if competition.id not in closed] or own
    if not own:
        raise NotFoundError(f"{view.league.name} has no {what}.", _START_ONE)
    if len(own) > 1:
        raise ambiguous_competition(f"{view.league.name} has {_listed(own)}.")
    return own[0]


def find_challenge(view: View, challenge_id: int) -> tuple[Competition, facts.Challenge]:
    """Return a challenge by its number, with its ladder, and turn the view to its league."""
    row = view.get(Challenge, challenge_id, "challenge", "challenge list")
    for competition in view.ladders():
        if competition.id == row.competition_id:
            return competition, read_challenges(view.connection, Challenge.id == row.id)[row.id]
    raise NotFoundError(f"The ladder of challenge {challenge_id} has been voided.")


def closing_moments(view: View) -> dict[int, int]:
    """Read when each competition closed, of those that have."""
    # Naming the competitions lets SQLite use its index of their steps.
    query = select(CompetitionStep.competition_id, func.min(CompetitionStep.moment)).where(
        CompetitionStep.competition_id.in_(select(Competition.id)),
        CompetitionStep.kind == "close",
    )
    return dict(view.rows(query.group_by(CompetitionStep.competition_id)))


def ambiguous_competition(problem: str) -> LadderError:
    """Return the refusal of something that fits more than one competition."""
    return LadderError(
        problem,
        Words("Say which with {}.", Option("in", "NAME")),
        code="missing",
        field="competition",
    )


def ladder_now(view: View, competition: Competition, since: date = date.max) -> "Ladder":
    """Return a ladder as it stands, with its history at least `since` a day.

    Like the ratings, it takes in results that are dated tomorrow.
    """
    if ladder := _already_folded(view, competition, since):
        return ladder
    ladder = _fold(view, competition, _end_of_tomorrow(view), since)
    # A ladder that was folded from further back than usual is for this caller alone.
    if since == date.max or ladder.resumed_on:
        view.memo.ladders[competition.id] = ladder
    return ladder


def ladder_at(
    view: View, competition: Competition, moment: int, since: date = date.max
) -> "Ladder":
    """Return a ladder as it stood after everything at a moment."""
    ladder = _already_folded(view, competition, since)
    if ladder and max(ladder.last_moment, start_of(view.today)) <= moment <= _end_of_tomorrow(view):
        return ladder
    return _fold(view, competition, moment, since)


def _already_folded(view: View, competition: Competition, since: date) -> "Ladder | None":
    ladder = view.memo.ladders.get(competition.id)
    is_usable = ladder and ladder.day == view.today and ladder.has_history_since(since)
    return ladder if is_usable else None


def _fold(view: View, competition: Competition, last: int, since: date) -> "Ladder":
    from ladder.store.checkpoints import read_ladder  # A club without a ladder never loads it.

    return read_ladder(view.connection, competition, min(day_of(last), view.today), last, since)


def _end_of_tomorrow(view: View) -> int:
    return end_of(view.today + timedelta(1))


def parse_entrant(view: View, side: Side, way_out: str = LIST_PLAYERS) -> Entrant:
    """Return the player, the pair or the squad that a side names."""
    whole = [side] if isinstance(side, str) else side
    if len(whole) == 1 and (squad := squad_by_any_name(view, whole[0])):
        return (squad.id,)
    names, _ = split_sides(view, [side])
    entrant = entrant_of(players_in(find_sides(view, names, way_out)))
    if len(names) > 1 or not 0 < len(set(entrant)) == len(entrant) <= 2:
        raise LadderError(
            f"{quoted(' = '.join(map(team, names)))} cannot be an entrant. Name a player, or a "
            "pair of two as in A+B.",
            code="bad_sides",
        )
    return entrant


def find_entrant(view: View, competition: Competition, ladder: "Ladder", side: Side) -> Entrant:
    """Return an entrant who is on a ladder. One player's name stands for their pair."""
    entrant = parse_entrant(view, side)
    for seated in ladder.order:
        if set(entrant) <= set(seated):
            return seated
    raise not_entered(view, competition, entrant, ladder.day)


def not_entered(view: View, competition: Competition, entrant: Entrant, day: date) -> LadderError:
    """Return the refusal of a side that was not in a competition on a day."""
    verb, when = ("is", "") if day >= view.today else ("was", f" on {day}")
    return NotFoundError(
        f"{entrant_name(view, entrant)} {verb} not in {competition.name}{when}.",
        Words("{} enters a side.", Command("competition join")),
        code="not_an_entrant",
    )


def no_groups_or_seeds(competition: Competition, field: str | None = None) -> LadderError:
    """Return the refusal to place an entrant where everyone's place is alike."""
    problem = f"{competition.name} has no groups or seeds."
    return LadderError(problem, code="not_applicable", field=field)


def no_fixtures_to_hand_over(competition: Competition) -> LadderError:
    """Return the refusal to replace an entrant where there are no fixtures."""
    steps = Command("competition withdraw"), Command("competition join")
    return LadderError(
        f"{competition.name} has no fixtures to hand over.",
        Words("Run {}, and then {}.", *steps),
        code="not_applicable",
    )


class EntrantNames:
    """Names entrants, as in "Ann" or "Ann + Bob"."""

    def __init__(self, view: View, entrants: Iterable[Entrant]) -> None:
        self._names = read_names(view, set(players_in(entrants)))

    def __contains__(self, entrant: Entrant) -> bool:
        return all(player in self._names for player in entrant)

    def __getitem__(self, entrant: Entrant) -> str:
        # A large tournament asks thousands of times, and nearly always for one player.
        return self._names[entrant[0]] if len(entrant) == 1 else team(self.players(entrant))

    def players(self, entrant: Entrant) -> list[str]:
        return sorted((self._names[player] for player in entrant), key=name_key)


def entrant_name(view: View, entrant: Entrant) -> str:
    """Read one entrant's name."""
    return EntrantNames(view, [entrant])[entrant]


def entrant_ratings(
    view: View, entrants: Iterable[Entrant], point: Position | None = None
) -> dict[Entrant, float]:
    """Read each entrant's rating, now or just before a point: the mean of its players'."""
    entrants = list(entrants)
    ratings = _player_ratings(view, set(players_in(entrants)), point)
    return {side: sum(ratings[player] for player in side) / len(side) for side in entrants}


def _player_ratings(view: View, players: set[int], point: Position | None) -> dict[int, float]:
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
        members = read_squad_members(view, day_of(point[0]) if point else view.today)
        squads = {
            squad: {row.player_id for row in members[squad]} for squad in unrated & {*members}
        }
        theirs = _player_ratings(view, set().union(*squads.values()), point) if squads else {}
        for squad, own in squads.items():
            ratings[squad] = sum(theirs[player] for player in own) / len(own)
    return ratings


def seeded_by_rating(
    view: View, entrants: Sequence[Entrant], point: Position | None = None
) -> list[Entrant]:
    """Return entrants from the highest rated down. Those who are level keep their order."""
    ratings = entrant_ratings(view, entrants, point)
    return sorted(entrants, key=lambda entrant: -ratings[entrant])
