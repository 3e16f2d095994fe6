"""Making a tournament's fixtures, and keeping them in step with its entrants."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta
from itertools import combinations
from typing import Any

from ladder.club.competitions.steps import add_step
from ladder.club.competitions.tournament.lookup import tournament_of
from ladder.club.core.action import Action
from ladder.errors import LadderError
from ladder.formats.facts import Entrant, Fixture
from ladder.formats.knockout import draw_bracket
from ladder.formats.round_robin import draw_rounds, fixture_count
from ladder.formats.tables import group_tables
from ladder.formats.tournament import GROUPED, Tournament
from ladder.messages import Command, Option, Words
from ladder.rating.moments import day_of, moment_of
from ladder.store.models import CompetitionStep
from ladder.store.tournaments import add_fixtures, change_fixture, remove_fixtures

MOST_FIXTURES = 200_000
LARGEST_SWISS = 1000


def check_size(sizes: Iterable[int], meetings: int) -> None:
    """Refuse groups that would have too many fixtures."""
    if (count := sum(fixture_count(size, meetings) for size in sizes)) > MOST_FIXTURES:
        raise LadderError(
            f"That would make {count:,} fixtures, and the most is {MOST_FIXTURES:,}.",
            "Name fewer entrants, make the groups smaller, or play a Swiss.",
            code="over_limit",
        )


def first_draw(found: Any, tournament: Tournament) -> list[Fixture]:
    """Return the fixtures with which a tournament of these entrants and rules starts."""
    rules, start = tournament.rules, day_of(found.moment)
    fixtures: Iterable[Fixture] = []
    if tournament.kind in GROUPED:
        fixtures = _all_play_all(tournament)
    elif tournament.kind == "knockout":
        fixtures = draw_bracket(tournament.drawn, rules.third_place)
    elif tournament.kind == "swiss":
        fresh = Tournament("swiss", tournament.league, seats=tournament.seats)
        fixtures = swiss_round(found, fresh, start)
    if not rules.every:
        return list(fixtures)
    apart = timedelta(rules.every)
    return [
        each._replace(due=moment_of(start + apart * ((each.round or 1) - 1))) for each in fixtures
    ]


def _all_play_all(tournament: Tournament) -> Iterator[Fixture]:
    groups, meetings = defaultdict(list), tournament.rules.meetings
    for entrant in tournament.drawn:
        groups[tournament.seats[entrant].group or 1].append(entrant)
    check_size(map(len, groups.values()), meetings)
    for group in sorted(groups):
        if tournament.kind == "boxes":
            # Those in a box play when and where they like.
            yield from [Fixture(pair, group) for pair in combinations(groups[group], 2)] * meetings
        else:
            yield from draw_rounds(groups[group], meetings, group)


def swiss_round(found: Any, tournament: Tournament, day: date) -> list[Fixture]:
    """Pair the next round of a Swiss, among those who are there on a day."""
    from ladder.formats.swiss import BLACK, WHITE, Contender, pair_round

    number, present = tournament.last_round + 1, present_on(tournament, day)
    if not 2 <= len(present) <= LARGEST_SWISS:
        raise LadderError(
            f"A round of a Swiss takes from 2 to {LARGEST_SWISS:,} entrants, and round {number} of "
            f"{found.name} would have {len(present):,}.",
            code="over_limit",
        )
    met, colours = defaultdict(set), defaultdict(list)
    for state in tournament.states():
        for at, side in enumerate(state.fixture.sides):
            met[side].add(state.fixture.sides[1 - at])
        played = state.played
        if played and played.result.home is not None and played.result.ending != "w/o":
            for at, side in enumerate(played.sides):
                colours[side].append(WHITE if at == played.result.home else BLACK)
    points = {line.entrant: line.points for line in group_tables(tournament)[1]}
    byes = {step.entrant for step in tournament.byes}
    pairing = pair_round(
        [
            Contender(each, points[each], colours[each], met[each], each in byes)
            for each in sorted(present, key=lambda each: -points[each])
        ]
    )
    if pairing is None:
        raise LadderError(
            f"Round {number} of {found.name} cannot be paired without a rematch or a second bye.",
            Words("To end it here, run {}.", Command("competition close")),
            code="cannot_pair",
        )
    return [Fixture(sides, 1, number, board, home=0) for board, sides in enumerate(pairing.boards)]


def present_on(tournament: Tournament, day: date) -> list[Entrant]:
    """Return those who can be paired for a day."""
    return [each for each in tournament.active if tournament.seats[each].away_until < day]


def add_bye(
    action: Action, found: Any, present: Iterable[Entrant], fixtures: list[Fixture], moment: int
) -> None:
    """Give a round's bye to whoever was there and has no fixture."""
    for entrant in set(present) - {side for fixture in fixtures for side in fixture.sides}:
        add_step(action, found, moment, "bye", entrant, place=fixtures[0].round)


def draw_afresh(action: Action, found: Any) -> None:
    """Store the first draw. A fixture that it still has keeps its number, note and own date."""
    tournament, journal = tournament_of(action, found), action.journal
    fixtures, new = first_draw(found, tournament), []
    stored = _by_identity(tournament, tournament.fixtures)
    for identity, fixture in _by_identity(tournament, fixtures).items():
        if not (old := stored.pop(identity, None)):
            new.append(fixture)
            continue
        kept = fixture._replace(id=old.id, note=old.note)
        kept = kept if kept.due else kept._replace(due=old.due, timed=old.timed)
        if kept != old:
            change_fixture(journal, kept)
    remove_fixtures(journal, found.id, {each.id for each in stored.values()})
    add_fixtures(journal, found.id, new)
    if tournament.kind == "swiss":
        journal.remove(CompetitionStep, [step.id for step in tournament.byes])
        add_bye(action, found, present_on(tournament, day_of(found.moment)), fixtures, found.moment)


def _by_identity(tournament: Tournament, fixtures: list[Fixture]) -> dict[object, Fixture]:
    """Key fixtures by what outlasts a new draw: their sides, or their place in a cup."""
    if tournament.kind == "knockout":
        rounds = max((each.round or 0 for each in fixtures), default=0)
        return {(rounds - (each.round or 0), each.slot): each for each in fixtures}
    times: Counter[frozenset[Entrant]] = Counter()
    keyed: dict[object, Fixture] = {}
    for fixture in fixtures:
        times[pair := frozenset(fixture.sides)] += 1
        keyed[pair, times[pair]] = fixture
    return keyed


def is_as_drawn(found: Any, tournament: Tournament) -> bool:
    """Whether nothing has been played, and no fixture has been given another day or venue."""

    def plan(fixtures: list[Fixture]) -> Counter[Fixture]:
        return Counter(each._replace(id=0, note=None) for each in fixtures)

    return not tournament.has_begun and plan(tournament.fixtures) == plan(
        first_draw(found, tournament)
    )


def regroup(action: Action, found: Any, before: Tournament, moved: Collection[Entrant]) -> None:
    """Give those who have joined or changed a group their fixtures, in place of any old ones."""
    if before.kind == "round-robin" and is_as_drawn(found, before):
        draw_afresh(action, found)
        return
    tournament = tournament_of(action, found)
    stored = _by_identity(tournament, tournament.fixtures)
    new, active = [], set(tournament.active)
    for identity, fixture in _by_identity(tournament, list(_all_play_all(tournament))).items():
        old = stored.get(identity)
        if old and old.group == fixture.group:
            del stored[identity]
        elif active.issuperset(fixture.sides):
            new.append(fixture._replace(round=None, slot=0))
    gone = {each.id for each in stored.values() if not set(each.sides).isdisjoint(moved)}
    # A result against someone who is expunged counts again if they come back.
    gone -= {each.fixture for each in tournament.results}
    remove_fixtures(action.journal, found.id, gone)
    add_fixtures(action.journal, found.id, new)
    if new and tournament.kind == "round-robin":
        action.notices.append(
            Words(
                "The other fixtures stay as they are, so the new ones have no round or day. {} "
                "with {} gives one a day.",
                Command("fixture edit"),
                Option("on"),
            )
        )
