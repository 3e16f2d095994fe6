"""News of tournaments, made by comparing each with its state when it was last announced.

A closed tournament is still read until no result waits, so that its winner can be announced, and is
then forgotten. Only the fixtures of players who get their own news are remembered.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple, TypedDict
from urllib.parse import urlencode

from sqlalchemy import select

from ladder.club.competitions.lookup import NEAR_ITS_DAY, EntrantNames, closing_moments
from ladder.club.competitions.tournament.lookup import last_day, load_tournament
from ladder.club.core.roster import read_merges
from ladder.club.core.view import View
from ladder.club.notifications.outbox import REMINDER_TIME, News, read_listeners
from ladder.formats.facts import Entrant, entrant_after_merges
from ladder.formats.tournament import FixtureState
from ladder.rating.events import players_in
from ladder.rating.moments import day_of, time_of
from ladder.store.models import Competition, JsonObject
from ladder.text import counted, listed

_MOST_LISTED = 10
_BEFORE_ITS_DAY, _BEFORE_THE_CLOSE = timedelta(2), timedelta(5)
SUBJECT = "tournament"
_NEWEST = f"{SUBJECT}s"
"""Holds the highest id seen and the drafts below it, to tell what is new from what has reopened."""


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

    @property
    def has_day(self) -> bool:
        return self.when.startswith("on ")

    @property
    def arrangement(self) -> tuple[object, ...]:
        return self.when, self.has_home and self.first


class _FixtureNews:
    """Works out the news of a tournament's fixtures that have a result or can still get one."""

    def __init__(
        self,
        view: View,
        title: str,
        names: EntrantNames,
        states: Sequence[FixtureState],
        ends: date | None,
    ) -> None:
        self.title, self.names, self.today = title, names, view.today
        self._venues = f"({view.league.terms.at_home})", f"({view.league.terms.away})"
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

    def changes(self, heard: Mapping[int, Pairing], players: Collection[int]) -> Iterator[News]:
        """Tell these players how their fixtures differ from what they have heard."""
        new, timed, moved = [], [], []
        for number, day in self.to_play.items():
            pairing, was = self.pairings[number], heard.get(number)
            if _is_long_past(day, self.today):
                continue
            if not was or was.sides != pairing.sides:
                new.append(pairing)
            elif pairing.has_day and not was.has_day:
                timed.append(pairing)
            elif was.arrangement != pairing.arrangement:
                moved.append(pairing)
        off = [
            was._replace(when="", has_home=False)
            for number, was in heard.items()
            if number not in self.pairings or self.pairings[number].sides != was.sides
        ]
        yield from self._to_players("No longer to be played", off, players)
        yield from self._to_players("To play", new, players)
        yield from self._to_players("Arranged", timed, players)
        yield from self._to_players("Rearranged", moved, players)

    def reminders(self, players: Collection[int], since: date, until: date) -> Iterator[News]:
        """Remind, and report what is overdue, for the mornings after `since` up to `until`."""
        near, overdue = [], []
        for number, day in self.to_play.items():
            notice = _BEFORE_ITS_DAY if number in self._dated else _BEFORE_THE_CLOSE
            if day and since <= day < until:
                overdue.append(f"fixture {number} ({self.versus(self.pairings[number])})")
            elif day and since < day - notice <= until and self.today <= day:
                near.append(self.pairings[number])
        for news in self._to_players("Reminder, still to play", near, players):
            yield news._replace(topic="reminders")
        if overdue:
            text = f"Overdue in {self.title}: {listed(overdue, most=_MOST_LISTED)}."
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
            lines = [self._line(pairing, player) for pairing in own[:_MOST_LISTED]]
            if len(own) > _MOST_LISTED:
                lines.append(f"and {len(own) - _MOST_LISTED:,} more")
            yield News("\n".join([f"{heading} in {self.title}:", *lines]), [player])

    def _line(self, pairing: Pairing, player: int) -> str:
        venue = self._venues[player in pairing.second] * pairing.has_home
        return " ".join(filter(None, (self.versus(pairing), venue, pairing.when)))


def _is_long_past(last: date | None, today: date) -> bool:
    """Whether a fixture was due so long ago that it is only being typed in."""
    return last is not None and today - last > NEAR_ITS_DAY


class AnnouncedState(TypedDict):
    """An open tournament's state when it was last announced."""

    title: str
    listeners: list[int]
    """The players who got their news. Whoever does later hears only of what changes then."""
    fixtures: JsonObject
    """Each `Pairing` as a list, by the fixture's id."""
    round: int
    winners: list[list[int]]
    morning: str
    """The last day whose reminders have gone out."""


def tournament_news(
    view: View, before: JsonObject, reminding: bool
) -> tuple[list[News], JsonObject]:
    """Return the news of every league's tournaments, and what to remember by subject."""
    tournaments = view.club_tournaments()
    newest, drafts = before.get(_NEWEST, {}).get("id", 0), before.get(_NEWEST, {}).get("drafts", ())
    news: list[News] = []
    after: JsonObject = {}
    if highest := max([newest, *(competition.id for competition in tournaments)]):
        query = select(Competition.id).where(Competition.is_draft, Competition.id <= highest)
        after[_NEWEST] = {"id": highest, "drafts": sorted(view.connection.scalars(query))}
    subjects = {f"{SUBJECT} {competition.id}": competition for competition in tournaments}
    for subject, announced in before.items():
        if subject.startswith(f"{SUBJECT} ") and subject not in subjects:
            news += _taken_back(announced)
    closed, listeners = (
        (closing_moments(view), read_listeners(view)) if tournaments else ({}, set())
    )
    for subject, competition in subjects.items():
        if competition.id not in closed or subject in before:
            in_league = view.in_league(competition.league_id)
            current = _TournamentNews(in_league, competition, before.get(subject), listeners)
            is_new = competition.id > newest or competition.id in drafts
            own, announced = current.news(is_new, reminding)
            # A message about two cycles links to the later one.
            is_followed = any(other.follows_id == competition.id for other in tournaments)
            news += [item._replace(page=None if is_followed else current.page) for item in own]
            if not current.tournament.is_final:
                after[subject] = announced
    return news, after


def _taken_back(announced: AnnouncedState) -> list[News]:
    sides = (side for pairing in announced["fixtures"].values() for side in pairing[:2])
    text = f"{announced['title']} was taken back."
    return [News(text, "club"), News(text, set(players_in(sides)))]


class _TournamentNews:
    """Works out the news of one tournament."""

    def __init__(
        self, view: View, competition: Competition, last: AnnouncedState | None, listeners: set[int]
    ) -> None:
        self.view, self.competition, self.last = view, competition, last
        self.tournament = load_tournament(view, competition)
        self.states, league = self.tournament.states(), view.league.name
        has_leagues = len(view.leagues()) > 1
        self.title = competition.name + f" ({league})" * has_leagues
        self.page = f"competition?{urlencode({'name': competition.name, 'league': league})}"
        # Those at a social evening are in the room, and its rounds change as people come and go.
        self.listeners = set[int]() if self.tournament.format.has_courts else listeners
        self.round = self._latest_round()
        self.winners = self.tournament.format.winners(self.tournament, self.states)
        self.champions = [entrant for firsts in self.winners.values() for entrant in firsts]
        self.merges = read_merges(view)
        stored = last["fixtures"] if last else {}
        self.heard = {
            int(number): Pairing(self._entrant(first), self._entrant(second), *rest)
            for number, (first, second, *rest) in stored.items()
        }
        earlier = [pairing.players for pairing in self.heard.values()]
        self.names = EntrantNames(view, [*self.tournament.seats, *earlier, *self.champions])
        self.fixtures = _FixtureNews(
            view, self.title, self.names, self.states, self.tournament.format.ends
        )

    def news(self, is_new: bool, reminding: bool) -> tuple[list[News], AnnouncedState]:
        """Return the news since it was last announced, and what to remember."""
        view, last = self.view, self.last
        morning = view.today - timedelta(view.now.time() < REMINDER_TIME)
        if last is None:
            return list(self._started() if is_new else self._reopened()), self._state(morning)

        news: list[News] = []
        reminded = date.fromisoformat(last["morning"])
        if not self.tournament.closing:
            listeners = self.listeners.intersection(last["listeners"])
            news += self.fixtures.changes(self.heard, listeners)
            news += self._new_round(last["round"])
            if reminding and reminded < morning:
                news += self.fixtures.reminders(listeners, reminded, morning)
                reminded = morning
        old_winners = {self._entrant(side) for side in last["winners"]}
        if old_winners != set(self.champions):
            news.append(News(self._winner_words(is_correction=bool(old_winners)), "club"))
        return news, self._state(reminded)

    def _entrant(self, side: Sequence[int]) -> Entrant:
        """Read a side back from JSON. A player who has been merged since is not a new opponent."""
        return entrant_after_merges(side, self.merges)

    def _state(self, morning: date) -> AnnouncedState:
        pairings = {
            str(number): [list(pairing.first), list(pairing.second), pairing.has_home, pairing.when]
            for number, pairing in self.fixtures.pairings.items()
            if not self.listeners.isdisjoint(pairing.players)
        }
        return AnnouncedState(
            title=self.title,
            listeners=sorted(self.listeners),
            fixtures=pairings,
            round=self.round,
            winners=list(map(list, self.champions)),
            morning=str(morning),
        )

    def _started(self) -> Iterator[News]:
        today, day = self.view.today, day_of(self.competition.moment)
        days = self.fixtures.to_play.values()
        if days and all(_is_long_past(last, today) for last in days):
            return
        what = "The next cycle" if self.competition.follows_id else "A new competition"
        text = f"{what}, {self.title}, {'started' if day < today else 'starts'} on {day}"
        if entrants := len(self.tournament.drawn):
            text += f", with {counted(entrants, 'entrant')}"
        yield News(f"{text}.", "club")
        yield from self._new_round(0)
        yield from self.fixtures.changes({}, self.listeners)

    def _reopened(self) -> Iterator[News]:
        text = f"{self.title} is open again."
        yield News(text, "club")
        sides = (self.fixtures.pairings[number].players for number in self.fixtures.to_play)
        yield News(text, set(players_in(sides)))

    def _latest_round(self) -> int:
        """Return the last round of a Swiss or a cup whose pairings are all known."""
        if self.tournament.format.placement != "seed":
            return 0
        pending = [state.fixture.round or 1 for state in self.states if state.status == "pending"]
        return min(pending) - 1 if pending else self.tournament.last_round

    def _new_round(self, was: int) -> Iterator[News]:
        if self.round < was:
            yield News(f"The pairings of round {was} in {self.title} no longer stand.", "club")
        in_round = [state.fixture for state in self.states if state.fixture.round == self.round]
        to_play = [
            self.fixtures.versus(self.fixtures.pairings[fixture.id])
            for fixture in in_round
            if fixture.id in self.fixtures.to_play
            and not _is_long_past(self.fixtures.to_play[fixture.id], self.view.today)
        ]
        if self.round > was and to_play:
            format, last_round = self.tournament.format, self.tournament.last_round
            stage = format.round_name(self.round, last_round, in_round[0].slot)
            yield News(f"{stage} of {self.title}: {listed(to_play, most=_MOST_LISTED)}.", "club")

    def _winner_words(self, is_correction: bool) -> str:
        if not self.winners:
            return f"{self.title} is no longer decided."
        sentences = []
        for group, firsts in self.winners.items():
            what = self.title
            if self.tournament.group_count > 1:
                what = f"{self.tournament.group_title(group).lower()} of {what}"
            who = listed((self.names[entrant] for entrant in firsts), most=_MOST_LISTED)
            sentences.append(
                f"{who} {'wins' if len(firsts) == 1 else 'share first place in'} {what}."
            )
        return "Corrected: " * is_correction + "\n".join(sentences)
