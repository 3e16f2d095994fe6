"""Who is at home in a round robin."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from ladder.formats.groups import fixture_count
from ladder.formats.home_and_away import draw_divisions

SIZES = range(2, 41)


def field(size, first=1):
    return [(seed,) for seed in range(first, first + size)]


def season(groups, meetings, venues=None, earlier=()):
    fixtures = draw_divisions(dict(enumerate(groups, 1)), meetings, venues or {}, earlier)
    return [fixture._replace(id=at) for at, fixture in enumerate(fixtures, 1)]


def host(fixture):
    return fixture.sides[fixture.home]


def venues_of(fixtures, entrant):
    own = sorted((row for row in fixtures if entrant in row.sides), key=lambda row: row.round)
    return "".join("H" if host(fixture) == entrant else "A" for fixture in own)


def first_hosts(fixtures):
    by_round = sorted(fixtures, key=lambda fixture: -fixture.round)
    return {frozenset(fixture.sides): host(fixture) for fixture in by_round}


@pytest.mark.parametrize("meetings", [1, 2, 3])
def test_all_play_all_evenly_and_once_in_a_round(meetings):
    for size in SIZES:
        fixtures = season([field(size)], meetings)
        pairs = Counter(tuple(sorted(fixture.sides)) for fixture in fixtures)
        assert pairs == dict.fromkeys(combinations(field(size), 2), meetings)
        assert len(fixtures) == fixture_count(size, meetings)
        appearances = Counter((row.round, side) for row in fixtures for side in row.sides)
        assert set(appearances.values()) == {1}
        assert fixtures[-1].round == meetings * (size - 1 + size % 2)
        homes = Counter(map(host, fixtures))
        assert all(abs(2 * homes[side] - meetings * (size - 1)) <= 1 for side in field(size))


@pytest.mark.parametrize("meetings", [1, 2])
def test_nobody_is_at_home_or_away_three_times_running(meetings):
    for size in SIZES:
        fixtures = season([field(size)], meetings)
        for entrant in field(size):
            venues = venues_of(fixtures, entrant)
            assert "HHH" not in venues, (size, venues)
            assert "AAA" not in venues, (size, venues)


@pytest.mark.parametrize("meetings", [1, 2])
def test_the_next_season_gives_each_pairing_the_other_home_side(meetings):
    for size in range(2, 15):
        earlier = season([field(size)], meetings)
        later = season([Random(size).sample(field(size), size)], meetings, earlier=earlier)
        before, after = first_hosts(earlier), first_hosts(later)
        assert all(after[pair] != before[pair] for pair in before)
        assert not any("HHH" in venues_of(later, entrant) for entrant in field(size))


@pytest.mark.parametrize("sizes", [(6,), (7,), (8, 8), (10, 8), (6, 7), (12, 12, 10)])
@pytest.mark.parametrize("meetings", [1, 2])
def test_two_who_share_a_venue_are_never_both_at_home(sizes, meetings):
    groups = [field(size, 100 * at) for at, size in enumerate(sizes, 1)]
    everyone = Random(1).sample([side for group in groups for side in group], sum(sizes) // 4 * 2)
    venues = {side: f"venue {at // 2}" for at, side in enumerate(everyone)}
    fixtures = season(groups, meetings, venues)
    bookings = Counter((row.round, venues[host(row)]) for row in fixtures if host(row) in venues)
    assert set(bookings.values()) == {1}
    assert not any("HHH" in venues_of(fixtures, side) for group in groups for side in group)
