"""The news of tournaments: how each stands, against what was last told of it.

A closed one is read until no result waits, for its winner, and then forgotten. Of the fixtures,
only those of players who have a channel are remembered.
"""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any, TypedDict
from urllib.parse import urlencode

from ladder.club.competitions.lookup import EntrantNames, closing_moments
from ladder.club.competitions.tournament.lookup import group_title, round_title, tournament_of
from ladder.club.core.roster import read_merges
from ladder.club.core.view import View, read_leagues
from ladder.club.notifications.fixtures import MOST_LISTED, Schedule, is_history, stored_plan
from ladder.club.notifications.outbox import MORNING, News, read_recipients
from ladder.formats.facts import Entrant, entrant_of
from ladder.formats.tables import group_tables
from ladder.formats.tournament import SEEDED
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.store.competitions import read_competitions
from ladder.store.models import Competition
from ladder.text import counted, listed

SUBJECT = "tournament"
_NEWEST = f"{SUBJECT}s"
"""Holds the highest id seen, which tells a new tournament from one that is back."""


class Told(TypedDict):
    """What is remembered of an open tournament."""

    title: str
    listeners: list[int]
    """The players who had a channel. Whoever gets one later hears only of what changes then."""
    fixtures: dict[str, list[Any]]
    round: int
    winners: list[list[int]]
    morning: str
    """The last day whose reminders have gone out."""


def tournament_news(
    view: View, before: Mapping[str, Any], reminding: bool
) -> tuple[list[News], dict[str, Any]]:
    """Return the news of every league's tournaments, and what to remember by subject."""
    tournaments = read_competitions(view.connection, Competition.kind != "challenge")
    newest = before.get(_NEWEST, {}).get("id", 0)
    news: list[News] = []
    after: dict[str, Any] = {}
    if highest := max([newest, *(each.id for each in tournaments)]):
        after[_NEWEST] = {"id": highest}
    subjects = {f"{SUBJECT} {each.id}": each for each in tournaments}
    for subject, told in before.items():
        if subject.startswith(f"{SUBJECT} ") and subject not in subjects:
            news += _taken_back(told)
    closed = closing_moments(view) if tournaments else {}
    for subject, found in subjects.items():
        if found.id not in closed or subject in before:
            now = _Standing(view.in_league(found.league_id), found)
            own, told = now.since(before.get(subject), found.id > newest, reminding)
            # A message about two cycles links to the later one.
            is_followed = any(each.follows_id == found.id for each in tournaments)
            news += [each._replace(page=None if is_followed else now.page) for each in own]
            if not now.tournament.is_final:
                after[subject] = told
    return news, after


def _taken_back(told: Told) -> list[News]:
    players = {player for plan in told["fixtures"].values() for player in (*plan[0], *plan[1])}
    said = f"{told['title']} was taken back."
    return [News(said, "club"), News(said, players)]


class _Standing:
    """How one tournament stands now."""

    def __init__(self, view: View, found: Any) -> None:
        self.view, self.found, self.tournament = view, found, tournament_of(view, found)
        self.states, league = self.tournament.states(), view.league.name
        has_leagues = len(read_leagues(view.connection)) > 1
        self.title = found.name + f" ({league})" * has_leagues
        self.page = f"competition?{urlencode({'name': found.name, 'league': league})}"
        self.listeners = {each.player_id for each in read_recipients(view) if each.player_id}
        self.round, self.winners = self._latest_round(), self._winners()

    def since(self, last: Told | None, is_new: bool, reminding: bool) -> tuple[list[News], Told]:
        """Return the news since it was last told of, and what to remember."""
        view, merges = self.view, read_merges(self.view)
        stored = last["fixtures"] if last else {}
        heard = {int(number): stored_plan(plan, merges) for number, plan in stored.items()}
        earlier = [plan.players for plan in heard.values()]
        names = EntrantNames(view, [*self.tournament.seats, *earlier, *self._champions()])
        schedule = Schedule(self.states, self.tournament.rules.ends, names, view.league.terms)
        morning = view.today - timedelta(view.now.time() < MORNING)
        if last is None:
            news = self._started(schedule) if is_new else self._back(schedule)
            return list(news), self._told(schedule, morning)

        found: list[News] = []
        reminded = date.fromisoformat(last["morning"])
        if not self.tournament.closing:
            listeners = self.listeners.intersection(last["listeners"])
            found += schedule.changes(self.title, heard, listeners, view.today)
            found += self._new_round(schedule, last["round"])
            if reminding and reminded < morning:
                found += schedule.falling_due(self.title, listeners, reminded, morning, view.today)
                reminded = morning
        were = {entrant_of(merges.get(each, each) for each in side) for side in last["winners"]}
        if were != set(self._champions()):
            found.append(News(self._winner_words(names, is_correction=bool(were)), "club"))
        return found, self._told(schedule, reminded)

    def _told(self, schedule: Schedule, morning: date) -> Told:
        fixtures = {
            str(number): [list(plan.first), list(plan.second), plan.has_home, plan.when]
            for number, plan in schedule.plans.items()
            if not self.listeners.isdisjoint(plan.players)
        }
        return Told(
            title=self.title,
            listeners=sorted(self.listeners),
            fixtures=fixtures,
            round=self.round,
            winners=[list(each) for each in self._champions()],
            morning=str(morning),
        )

    def _started(self, schedule: Schedule) -> Iterator[News]:
        today, day, days = self.view.today, day_of(self.found.moment), schedule.to_play.values()
        if days and all(is_history(each, today) for each in days):
            return
        what = "The next cycle" if self.found.follows_id else "A new competition"
        said = f"{what}, {self.title}, {'started' if day < today else 'starts'} on {day}"
        if entrants := len(self.tournament.drawn):
            said += f", with {counted(entrants, 'entrant')}"
        yield News(f"{said}.", "club")
        yield from self._new_round(schedule, 0)
        yield from schedule.changes(self.title, {}, self.listeners, today)

    def _back(self, schedule: Schedule) -> Iterator[News]:
        said = f"{self.title} is open again."
        yield News(said, "club")
        yield News(said, set(players_in(schedule.plans[each].players for each in schedule.to_play)))

    def _latest_round(self) -> int:
        """Return the last round of a Swiss or a cup whose pairings are all known."""
        if self.found.kind not in SEEDED:
            return 0
        pending = [each.fixture.round or 1 for each in self.states if each.status == "pending"]
        return min(pending) - 1 if pending else self.tournament.last_round

    def _new_round(self, schedule: Schedule, was: int) -> Iterator[News]:
        if self.round < was:
            yield News(f"The pairings of round {was} in {self.title} no longer stand.", "club")
        fixtures = [each.fixture for each in self.states if each.fixture.round == self.round]
        pairings = [
            schedule.pairing(schedule.plans[each.id])
            for each in fixtures
            if each.id in schedule.to_play
            and not is_history(schedule.to_play[each.id], self.view.today)
        ]
        if self.round > was and pairings:
            stage = round_title(self.found.kind, fixtures[0], self.tournament.last_round)
            yield News(f"{stage} of {self.title}: {listed(pairings, most=MOST_LISTED)}.", "club")

    def _winners(self) -> dict[int, list[Entrant]]:
        """Return who is first in each group, once nothing is left to play."""
        tournament = self.tournament
        if tournament.kind == "knockout":
            final = next(s for s in self.states if s.fixture.round == tournament.last_round)
            return {1: [final.winner]} if final.winner else {}
        is_played_out = (
            self.states
            and all(each.is_settled for each in self.states)
            and tournament.last_round >= (tournament.rules.rounds or 0)
        )
        if not (is_played_out or tournament.is_final):
            return {}
        return {
            group: [line.entrant for line in table if line.rank == 1]
            for group, table in group_tables(tournament).items()
            if any(line.has_played for line in table)
        }

    def _champions(self) -> list[Entrant]:
        return [entrant for firsts in self.winners.values() for entrant in firsts]

    def _winner_words(self, names: EntrantNames, is_correction: bool) -> str:
        if not self.winners:
            return f"{self.title} is no longer decided."
        said = []
        for group, firsts in self.winners.items():
            what = self.title
            if self.tournament.group_count > 1:
                what = f"{group_title(self.tournament, group).lower()} of {what}"
            who = listed((names[each] for each in firsts), most=MOST_LISTED)
            said.append(f"{who} {'wins' if len(firsts) == 1 else 'share first place in'} {what}.")
        return "Corrected: " * is_correction + "\n".join(said)
