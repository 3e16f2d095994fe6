"""Proposals for a table with a row for each match: which columns are its sides."""

from collections.abc import Iterator
from itertools import chain, combinations, permutations

from ladder.files.read.headers import TEAM_ROLES, field_of, parse_side_header
from ladder.files.read.layout import Layout, Proposal, ignoring
from ladder.files.read.profiles import (
    Column,
    differing_words,
    overlap,
    share_names,
    share_repeating,
)
from ladder.files.read.readings.scores import number_sets, two_sided_results, winner_columns
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.multiplayer import is_ranking
from ladder.files.read.shapes.two_sides import side_columns
from ladder.files.read.values import is_name, mostly, split_pairing
from ladder.files.read.vocabulary import COLOURS, PAIR_POSITIONS

_SIDE_FIELDS = {
    "home": ("home", "away"),
    "colour": ("white", "black"),
    "ranked": ("winner", "loser"),
}
_FEW_ROWS = 5
_Sides = tuple[Proposal, list[Column]]
"""Two sides' fields, with a column for each side and then those of any partners."""


def propose(sample: Sample) -> Iterator[Proposal]:
    """Propose each way to take the columns of names as sides, with each result that they have."""
    without_scores = Proposal({} if "score" in sample.chosen else {"score": None})
    titled, pools = _layout(sample, without_scores), _pools(_names(sample))
    seatings = [] if sample.options.me else _seatings(sample)
    # Somebody may well play in two of a row's matches, so all the pools are tried too.
    everyone = sorted(chain(*pools), key=lambda column: column.index)
    rows = [*seatings, everyone] if everyone not in seatings and not sample.options.me else seatings
    proposals = [proposal for seats in rows for proposal in _side_by_side(sample, seats)]
    if any(not proposal.doubts for proposal in proposals):
        yield from proposals
        return
    for sides, seats in _diaries(sample, titled) if sample.options.me else _sides(sample, titled):
        proposals += (sides.then(result) for result in _results(sample, sides, seats))
    for seats in seatings:
        proposals += _many_sides(sample, seats, titled) if len(seats) > 2 else ()
    titled_players = {
        column.index
        for column in _names(sample)
        if (side := parse_side_header(sample.keys[column.index])) and side.family != "ranked"
    }
    for proposal in proposals:
        used = {*proposal.columns.values(), *proposal.ignored}
        used.update(titled.fields.values() if titled else ())
        for pool in (pool for pool in pools if any(column.index in used for column in pool)):
            for column in pool:
                if column.index not in used and not field_of(sample.keys[column.index]):
                    proposal = proposal.then(ignoring(column.index, doubts=1))
        doubts = proposal.doubts + bool(titled_players - used)
        yield proposal._replace(doubts=doubts, is_obeyed=proposal.is_obeyed and not doubts)


def has_opponents(sample: Sample) -> bool:
    """Whether any two columns draw on one pool of names."""
    return bool(_pools(_names(sample)))


def _names(sample: Sample) -> list[Column]:
    """Return the columns that may be sides. Without "Loser" beside it, "Winner" is a result."""
    result = None if "loser" in sample.keys else "winner"
    return [column for column in sample.free("name") if sample.keys[column.index] != result]


def _layout(sample: Sample, proposal: Proposal) -> Layout | None:
    if not sample.allows(proposal):
        return None
    with_it = Sample(sample.grid, sample.options_for(proposal), sample.is_player)
    return side_columns.detect(with_it.without_inherited())


def _pools(names: list[Column]) -> list[list[Column]]:
    """Return the groups of columns that share their names."""
    pools: list[list[Column]] = []
    # Among many names, a few such as Singapore may be both a team and a city.
    most = max((overlap(*pair) for pair in combinations(names, 2)), default=0)

    def share_a_pool(one: Column, other: Column) -> bool:
        are_few = len(one.names | other.names) < 20
        return share_names(one, other) and (are_few or overlap(one, other) > most / 4)

    for column in names:
        joined = [pool for pool in pools if any(share_a_pool(column, other) for other in pool)]
        pools = [pool for pool in pools if pool not in joined]
        pools.append(sorted([*chain(*joined), column], key=names.index))
    return [pool for pool in pools if len(pool) > 1]


def _seatings(sample: Sample) -> list[list[Column]]:
    """Return the sets of columns that may hold a row's players: none of them repeats another."""
    names = _names(sample)
    pools = _pools(names)
    groups = list(pools)
    # Fixed partners make two pools. In a few rows, names may not have recurred yet.
    groups += [sorted(chain(*groups), key=names.index)] if groups[1:] else []
    unrepeated = [column for column in names if len(column.values) == len(column.filled)]
    groups += [names] if len(sample.grid.lines) < _FEW_ROWS else [unrepeated] * (not groups)
    repeats = {pair for pair in combinations(names, 2) if _repeat_each_other(*pair)}
    seatings: list[list[Column]] = []
    for group in groups:
        sizes = range(len(group), max(1, len(group) - 4), -1)
        sound = [
            list(seats)
            for size in sizes
            for seats in combinations(group, size)
            if repeats.isdisjoint(combinations(seats, 2))
            if all(len({*seats} & {*pool}) != 1 for pool in pools)
        ]
        # One more column may be a referee's.
        seatings += [s for s in sound if len(s) >= len(sound[0]) - 1 and s not in seatings][:12]
    loose = [column for column in names if not any(column in pool for pool in pools)]
    # Beside a pool, two other columns are sides only in a cup, or in one side's own sheet.
    loose = [
        column for column in loose if not pools or column in unrepeated or len(column.values) == 1
    ]
    seatings += [list(pair) for pair in combinations(loose, 2) if list(pair) not in seatings]
    return seatings


def _repeat_each_other(one: Column, other: Column) -> bool:
    return min(share_repeating(one, [other]), share_repeating(other, [one])) > 1 / 10


def _sides(sample: Sample, titled: Layout | None) -> Iterator[_Sides]:
    """Yield the sides that the titles give, and those that the cells suggest."""
    fields = titled.fields if titled else {}
    named = [sample.columns[fields[f]] for f in ("player1", "player2") if f in fields]
    if titled and len(named) == 2:
        yield Proposal({}, is_plain=True), named
        if titled.family == "ranked":  # Some sheets call the sides so even in a draw.
            yield Proposal({"player1": named[0].index, "player2": named[1].index}, 1), named
    for column in sample.columns if not named else ():
        if mostly(lambda cell: all(map(is_name, split_pairing(cell))), column.cells):
            # Under just any title, "Spring - final" is more likely an event.
            is_sure = column.kind == "pairing" or sample.keys[column.index] in ("match", "fixture")
            yield Proposal({"pairing": column.index}, int(not is_sure)), [column]
            if is_sure and not has_opponents(sample):
                return
    for seats in _seatings(sample):
        if len(seats) in (4, 6):
            yield from _teams(seats, named)
        elif len(seats) == 2 and not named:
            yield from _opponents(sample, *seats)


def _opponents(sample: Sample, left: Column, right: Column) -> Iterator[_Sides]:
    """Yield two columns as sides. A word such as "home" in their titles says which is which."""
    between = sample.columns[left.index + 1 : right.index]
    is_near = len(between) < 4 and all(c.kind in ("score", "number", "empty") for c in between)
    doubts = int(not (share_names(left, right) or is_near))
    if sides := _titled_sides(left, right):
        yield (
            Proposal({field: column.index for field, column in sides.items()}, is_plain=True),
            [*sides.values()],
        )
        # With the away side on the left, a score may have either one's number first.
        if "winner" in sides or next(iter(sides.values())) is left:
            return
    yield Proposal({"player1": left.index, "player2": right.index}, doubts), [left, right]


def _titled_sides(left: Column, right: Column) -> dict[str, Column] | None:
    """Return two columns by their fields, if their titles differ by such words as home and away."""
    one, two = (parse_side_header(f"team{word}") for word in differing_words(left, right) or "??")
    if not (one and two and one.family == two.family != "plain" and one.side != two.side):
        return None
    columns = (right, left) if one.side else (left, right)
    return dict(zip(_SIDE_FIELDS[one.family], columns, strict=True))


def _teams(seats: list[Column], named: list[Column]) -> Iterator[_Sides]:
    """Yield columns as two teams, whose members stand together or take turns."""
    half = len(seats) // 2
    splits = [(seats[:half], seats[half:]), (seats[::2], seats[1::2])]
    splits += [(seats[::3], seats[1:3])] if named and half == 2 else []
    titled = [
        split for split in splits if _is_titled_team(*split) and _is_titled_team(*split[::-1])
    ]
    for first, second in titled or splits:
        if named and named[0] in second:
            first, second = second, first
        if (named and not (named[0] in first and named[-1] in second)) or _titled_sides(*first[:2]):
            continue
        teams = [sorted(team, key=lambda column: column not in named) for team in (first, second)]
        fields = {
            f"{TEAM_ROLES[member]}{side}" if member < 2 else f"team{side}player3": column.index
            for side, team in enumerate(teams, 1)
            for member, column in enumerate(team)
            if column not in named
        }
        members = [column for pair in zip(*teams, strict=True) for column in pair]
        # "White" and "White team" are more likely a player and a club.
        is_mixed = not titled and any(
            {*one.words} < {*two.words} for one, two in permutations(first, 2)
        )
        yield Proposal(fields, (len(titled) != 1) + is_mixed, is_plain=len(titled) == 1), members


def _is_titled_team(team: list[Column], others: list[Column]) -> bool:
    """Whether a word is in each member's title and in no opponent's, as in "Gold 1, Gold 2"."""
    words = set.intersection(*({*column.words} for column in team))
    words.difference_update(PAIR_POSITIONS, *(column.words for column in others))
    member_words = {*(differing_words(*team[:2]) or "?")}
    are_members = all(map(str.isdecimal, member_words)) or share_names(*team[:2])
    if member_words <= PAIR_POSITIONS.keys():
        return bool(words)
    return are_members and any(len(word) > 1 for word in words)


def _diaries(sample: Sample, titled: Layout | None) -> Iterator[_Sides]:
    """Yield the ways to read one person's opponents, and any partners."""
    if titled:
        yield Proposal({}), [sample.columns[titled.fields["player2"]]]
        return
    names = sorted(_names(sample), key=lambda column: -len(column.values))
    trios = [seats for seats in _seatings(sample) if len(seats) == 3]
    for seats in trios:
        for partner in seats:
            first, second = (column for column in seats if column is not partner)
            fields = {"partner1": partner.index, "player2": first.index, "partner2": second.index}
            yield Proposal(fields, int(not differing_words(first, second))), [first]
    for column in names if not any(pool in trios for pool in _pools(names)) else ():
        yield Proposal({"player2": column.index}, int(len(column.values) == 1)), [column]


def _results(sample: Sample, sides: Proposal, seats: list[Column]) -> Iterator[Proposal]:
    """Yield the results that the titles give these sides, and then those that the cells suggest."""
    layout = _layout(sample, sides)
    titled = layout.result_columns if layout else []
    is_decided = bool(layout and layout.has_results)
    if is_decided:
        words = layout.own_words if layout else None
        is_obeyed = layout and words and ("score1" in layout.fields or {*words} <= COLOURS)
        yield Proposal({}, is_plain=True, is_obeyed=bool(is_obeyed) or "pairing" in sides.columns)
    elif not sample.options.needs_results:
        yield Proposal({}, 1)
    for result in two_sided_results(sample, seats):
        dropped = tuple(column for column in titled if column not in result.columns.values())
        # Beside known sides, numbers under unknown titles may be a fixture's hall and court.
        may_be_fixtures = (sides.is_plain or sample.options.lists_fixtures) and not result.is_plain
        doubts = max(result.doubts, may_be_fixtures) + 2 * bool(dropped)
        yield result._replace(ignored=dropped, doubts=doubts)
    if not is_decided and "player1" in sides.columns and sample.options.needs_results:
        # Only a title could tell which side won.
        first, second, *partners = (column.index for column in seats)
        for order in (1, -1) if len(seats) < 6 else ():
            fields = dict(zip(("winner", "loser"), (first, second)[::order], strict=True))
            fields |= dict(zip(("partner1", "partner2"), partners[::order], strict=False))
            # Of two ways to pair four columns, only the likelier is offered without a result.
            stand_together = bool(partners) and partners[0] < second
            yield Proposal(fields, 2 - sides.doubts * stand_together)


def _many_sides(sample: Sample, seats: list[Column], titled: Layout | None) -> Iterator[Proposal]:
    """Propose three or more columns as the players of one match."""
    players = {f"player{n}": column.index for n, column in enumerate(seats, 1)}
    for columns, doubts in number_sets(sample, seats, len(seats)):
        rows = zip(*(column.cells for column in columns), strict=True)
        are_places = all(is_ranking(list(filter(None, row))) for row in rows if any(row))
        stem = "place" if are_places else "score"
        fields = {f"{stem}{n}": column.index for n, column in enumerate(columns, 1)}
        titles = zip(seats, columns, strict=True)
        is_titled = all(seat.words and {*seat.words} < {*score.words} for seat, score in titles)
        doubts += 2 * _are_titled_pairs(seats)
        yield Proposal(players | fields, doubts, is_plain=is_titled, is_obeyed=is_titled)
    for winner, doubts in winner_columns(sample, seats):
        everyone_wins = all(share_repeating(winner, [seat]) for seat in seats)
        yield Proposal(players | {"winner": winner.index}, doubts + (not everyone_wins))
    for order in (seats, seats[::-1]) if not titled else ():
        yield Proposal({f"place{n}": column.index for n, column in enumerate(order, 1)}, 2)


def _side_by_side(sample: Sample, seats: list[Column]) -> Iterator[Proposal]:
    """Propose each two columns of names as a match of its own."""
    if len(seats) < 4 or len(seats) % 2:
        return
    sides = [list(_opponents(sample, *pair))[-1][0].columns for pair in _twos(seats)]
    days = [{"date": column.index} for column in sample.columns if column.kind == "day"]
    days = days if len(days) == len(sides) else [{}] * len(sides)
    ways = [
        ([{"score1": one.index, "score2": two.index} for one, two in _twos(columns)], doubts)
        for columns, doubts in number_sets(sample, seats, len(seats))
    ]
    ways.append(([{"score": column.index} for column in sample.free("score")], 0))
    ways.append(([{"result": column.index} for column in sample.free("code")], 0))
    ways.append(([{} for match in sides if "winner" in match], 0))
    for results, doubts in (way for way in ways if len(way[0]) == len(sides)):
        fields = {
            f"{number}:{field}" if number > 1 else field: column
            for number, parts in enumerate(zip(sides, days, results, strict=True), 1)
            for part in parts
            for field, column in part.items()
        }
        yield Proposal(fields, max(doubts, not _are_titled_pairs(seats)))


def _twos(columns: list[Column]) -> Iterator[tuple[Column, Column]]:
    return zip(columns[::2], columns[1::2], strict=False)


def _are_titled_pairs(seats: list[Column]) -> bool:
    """Whether each two titles differ as the first two do, such as by "home" and "away"."""
    words = {differing_words(*pair) for pair in _twos(seats)}
    return len(seats) % 2 == 0 and len(words) == 1 and None not in words
