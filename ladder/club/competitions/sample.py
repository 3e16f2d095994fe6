"""The sample club's competitions, invented around the matches that the club already has."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from itertools import groupby

from sqlalchemy import select

from ladder.club.competitions.assignment import Assigner, Assignment, CompetitionChoice
from ladder.club.competitions.assignment_changes import store_assignments
from ladder.club.competitions.ladder.challenges import add_challenge
from ladder.club.competitions.lookup import seeded_by_rating
from ladder.club.competitions.naming import store_competition
from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.lifecycle import start, store_closing
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.action import Action
from ladder.club.core.session import Session
from ladder.formats import facts
from ladder.formats.challenge_fold import fold
from ladder.formats.facts import Entrant, Kind, entrant_of
from ladder.formats.positions import Ladder
from ladder.rating import events
from ladder.rating.moments import day_of, end_of, moment_of, start_of
from ladder.store.competitions import played_of
from ladder.store.matches import read_matches
from ladder.store.models import CompetitionMatch, Match

_LADDER_START = date(2025, 9, 1)
_A_DAY = timedelta(1)
_MORNING = time(9)


def add_sample_competitions(club: Session) -> None:
    """Add a ladder that is open, and boxes and a cup that are over, in one action."""
    with club.acting("competition add", {}) as action:
        _add_ladder(action)
        _add_tournament(
            action, "Lantern Cup", "knockout", date(2025, 2, 1), date(2025, 11, 30), most=8
        )
        first, last = date(2025, 5, 1), date(2025, 8, 31)
        _add_tournament(
            action, "Lantern Boxes", "boxes", first, last, group_size=4, up=1, down=1, ends=last
        )
        action.notices.clear()
        action.finish("Added a ladder, a box league and a cup, with an invented history.")


def _add_tournament(
    action: Action,
    name: str,
    kind: Kind,
    first: date,
    last: date,
    most: int | None = None,
    **options: object,
) -> None:
    """Draw up a tournament of the `most` best, and let the friendlies of its days fill it."""
    competition = store_competition(action, name, kind, first)
    in_time = Match.moment.between(competition.moment, end_of(last))
    free = Match.id.not_in(select(CompetitionMatch.match_id))
    matches = list(read_matches(action.connection, in_time, free))
    early = matches[: len(matches) // 2]  # Someone who joined the club later is not drawn.
    entrants = sorted({entrant_of(side) for match in early for side in match.sides})
    seeds = seeded_by_rating(action, entrants, (competition.moment, 0))
    start(action, competition, seeds[:most], options)
    assigner, assigned = Assigner(action, first, last), []
    for match in matches:
        is_due = competition in assigner.could_fill(match)
        if is_due and (assignment := assigner.assign(match, CompetitionChoice(name))):
            assigned.append((match, assignment))
    store_assignments(action, assigned)
    store_closing(action, load_tournament(action, competition), last)


def _add_ladder(action: Action) -> None:
    matches = list(
        read_matches(action.connection, Match.moment >= start_of(_LADDER_START + _A_DAY))
    )
    history = _History(action, {entrant_of(side) for match in matches for side in match.sides})
    for day, of_day in groupby(matches, lambda match: day_of(match.moment)):
        history.play(day, of_day)
    history.bring_up_to(action.today)


class _History:
    """Writes a ladder's facts, and folds them as it goes so that each challenge is allowed."""

    def __init__(self, action: Action, entrants: set[Entrant]) -> None:
        self.action, self.ladder = action, Ladder(_LADDER_START)
        self.met: dict[frozenset[Entrant], date] = {}
        self.competition = store_competition(action, "Ladder", "challenge", _LADDER_START)
        moment = self.competition.moment
        add_step(action, self.competition, moment, "rules", options=self.ladder.rules._asdict())
        for entrant in seeded_by_rating(action, sorted(entrants), (moment, 0)):
            add_step(action, self.competition, moment, "join", entrant)
            fold(self.ladder, [facts.Step(moment, 0, "join", entrant)], _LADDER_START)

    def play(self, day: date, matches: Iterable[events.Match]) -> None:
        """Issue, the day before, the challenge of each match that could have had one."""
        ladder, played = self.ladder, []
        for match in matches:
            sides = tuple(map(entrant_of, match.sides))
            higher, lower = sorted(sides, key=ladder.position)
            last_met = self.met.get(frozenset(sides), date.min)
            is_rested = (day - last_met).days > ladder.rules.rematch_days
            is_free = ladder.busy().keys().isdisjoint(sides)
            if is_rested and is_free and higher in ladder.in_reach(lower):
                challenge = self._issue(lower, higher, day - _A_DAY)
                store_assignments(
                    self.action, [(match, Assignment(self.competition, challenge.id))]
                )
                played.append(played_of(match, True, challenge))
                self.met[frozenset(sides)] = day
        fold(ladder, played, day)

    def bring_up_to(self, today: date) -> None:
        """End with a forfeit, an accepted challenge and an open one, low on the ladder."""
        order = self.ladder.order
        self._issue(order[-1], order[-3], today - timedelta(9))
        fold(self.ladder, [], today - timedelta(2))
        accepted = self._issue(order[-4], order[-5], today - timedelta(2))
        moment = moment_of(today - _A_DAY, _MORNING)
        add_step(self.action, self.competition, moment, "accept", challenge_id=accepted.id)
        self._issue(order[-1], order[-2], today - _A_DAY)

    def _issue(self, challenger: Entrant, defender: Entrant, day: date) -> facts.Challenge:
        moment, rules = moment_of(day, _MORNING), self.ladder.rules
        challenge = add_challenge(
            self.action, self.competition, moment, challenger, defender, rules
        )
        fold(self.ladder, [challenge], day)
        return challenge
