"""Which of a tournament's facts break a rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from ladder.formats.breaches import Breach
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.tournament import FixtureState, Tournament
from ladder.text import name_key


def breaches_of(tournament: Tournament) -> list[Breach]:
    """Return every fact that the fold passes over, or lets stand against a rule."""
    states = tournament.states()
    if tournament.has_old_rules:
        return list(_of_fixtures(tournament, states))
    return [
        *_of_results(tournament, states),
        *_of_fixtures(tournament, states),
        *venue_clashes(tournament, states),
        *second_squads(tournament),
        *tournament.format.breaches(tournament),
    ]


def _of_results(tournament: Tournament, states: Sequence[FixtureState]) -> Iterator[Breach]:
    in_time = {played.match for played in tournament.results_in_time}
    filled_by = {state.fixture.id: state.played.match for state in states if state.played}
    for played in filter(lambda played: played.match, tournament.results):
        first = filled_by.get(played.fixture or 0, played.match)
        seats = filter(None, map(tournament.seats.get, played.sides))
        if played.match not in in_time:
            yield Breach("match after the close", played.match)
        elif first != played.match:
            yield Breach("second result", played.match, first)
        elif tournament.scoring_for(played).has_too_many_games(played.result):
            yield Breach("too many games", played.match)
        elif tournament.format.scoring.lacks_its_points(played.result):
            yield Breach("wrong total", played.match)
        elif any(seat.left and seat.left < played.moment for seat in seats):
            yield Breach("match after leaving", played.match)


def _of_fixtures(tournament: Tournament, states: Sequence[FixtureState]) -> Iterator[Breach]:
    for state in states:
        if state.played and not state.follows:
            yield Breach("tie does not follow", state.fixture.id, state.played.match)
        if tournament.format.winners_advance and state.status == "played" and not state.winner:
            yield Breach("level tie", state.fixture.id)
        is_passed_over = not state.is_awarded and state.status != "cancelled"
        if is_passed_over and tournament.forfeits.get(state.fixture.id):
            yield Breach("void award", state.fixture.id)


def venue_clashes(tournament: Tournament, states: Sequence[FixtureState]) -> Iterator[Breach]:
    """Yield each two unplayed fixtures that need one venue on one day, or undated in one round."""
    bookings: dict[tuple[str, object], list[Fixture]] = defaultdict(list)
    for state in states if tournament.venues and not tournament.closing else ():
        fixture, venue = state.fixture, tournament.venue_of(state.home)
        when = fixture.day or fixture.round
        if venue and when and state.status == "open":
            bookings[name_key(venue), when].append(fixture)
    for fixtures in bookings.values():
        for first, second in combinations(fixtures, 2):
            if not (first.timed and second.timed and first.due != second.due):
                yield Breach("shared venue", first.id, second.id)


def second_squads(tournament: Tournament) -> Iterator[Breach]:
    """Yield the first card on which a player is for each squad after their first."""
    squads: defaultdict[int, set[Entrant]] = defaultdict(set)
    for card in tournament.results if tournament.rubbers else ():
        for rubber in tournament.rubbers.get(card.fixture or 0, ()):
            for squad, players in zip(card.sides, rubber.sides, strict=True):
                for player in players:
                    if squads[player] and squad not in squads[player]:
                        yield Breach("played for two squads", card.fixture or 0, player)
                    squads[player].add(squad)
