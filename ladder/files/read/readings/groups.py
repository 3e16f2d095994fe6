"""Proposals for a table with a row for each player: which rows are one match, and who won it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, groupby, product

from ladder.files.read.headers import field_of, find_fields
from ladder.files.read.layout import Proposal
from ladder.files.read.profiles import Column, goes_with_names, share_names, share_repeating
from ladder.files.read.samples import Sample
from ladder.files.read.shapes.multiplayer import is_ranking
from ladder.files.read.shapes.row_per_player import share_of_places
from ladder.files.read.values import fill_down, flag_or_none
from ladder.files.read.vocabulary import COMMON_HEADERS, ROW_PER_PLAYER_HEADERS, SCORE_WORDS

_COLUMNS_SEARCHED = 60
_LARGEST_USUAL_MATCH = 10
_Groups = list[list[int]]
"""The rows of each match."""


def propose(sample: Sample) -> Iterator[Proposal]:
    """Propose each column of players with each grouping of its rows, and each result of those."""
    titled = find_fields(sample.keys, COMMON_HEADERS | ROW_PER_PLAYER_HEADERS)
    own_width = sample.grid.sheet.own_width or len(sample.columns)
    names = [column for column in sample.free("name") if column.index < own_width]
    if "player" in titled and titled["player"] < own_width:
        names = [sample.columns[titled["player"]]]
    days = [column for column in sample.columns if column.kind == "day"][:1]
    for player in names:
        # A column of opponents beside it gives each row a whole match.
        has_opponent = any(
            share_names(other, player) and share_repeating(other, [player]) < 1 / 10
            for other in names
        )
        groupings = _groupings(sample, player, days, titled)
        for fields, groups in groupings:
            is_numbered = sample.columns[fields["match"]].kind not in ("day", "name")
            is_large = max(map(len, groups)) > _LARGEST_USUAL_MATCH
            doubts = (not days and "player" not in titled) * (1 + is_large) + 2 * has_opponent
            base = Proposal({**fields, "player": player.index}, doubts)
            teams = list(_teams(sample, groups, titled, player))
            is_finest = len(groups) == max(len(others) for _, others in groupings)
            alone = [] if "team" in titled and teams else [None] * is_finest
            for team in (*teams, *alone):
                for result in _results(sample, groups, team or player, player, titled):
                    is_unclear = not (is_numbered or result.is_plain)
                    doubt = int(is_unclear or bool(teams and not team))
                    with_team = Proposal({"team": team.index} if team else {}, doubt)
                    yield base.then(with_team).then(result)


def _groupings(
    sample: Sample, player: Column, days: list[Column], titled: dict[str, int]
) -> list[tuple[dict[str, int], _Groups]]:
    """Return the ways to cut the rows into runs, in none of which a player comes twice."""
    if "match" in sample.chosen or sample.grid.sheet.own_width is not None:
        keys = [sample.columns[titled["match"]]] if "match" in titled else []
    else:
        keys = [
            column
            for column in sample.columns[:_COLUMNS_SEARCHED]
            if column is not player and column.filled and column.index != titled.get("team")
            if column.index in titled.values() or not sample.is_ignored(column.index)
            if field_of(sample.keys[column.index])
            in (None, "match", "id", "round", "table", "date")
        ]
    # Of keys that group alike today, the one with the most values is the likeliest to go on so.
    keys.sort(key=lambda c: (c.index not in titled.values() or c.kind == "day", -len(c.values)))
    dates = [[cell[:10] for cell in fill_down(column.cells)] for column in days]
    found: dict[Hashable, tuple[dict[str, int], _Groups]] = {}
    for size in (1, 2):
        for columns in combinations(keys[: None if size == 1 else 12], size) if not found else ():
            labels = list(zip(*(fill_down(c.cells) for c in columns), *dates, strict=True))
            groups = [list(rows) for _, rows in groupby(range(len(labels)), labels.__getitem__)]
            are_runs = 5 * len(groups) <= 6 * len(set(labels))
            if are_runs and _mostly(
                groups, [player], lambda players: 1 < len(players) == len(set(players))
            ):
                fields = dict(zip(("match", "round"), (c.index for c in columns), strict=False))
                found.setdefault(tuple(map(len, groups)), (fields, groups))
    return list(found.values())[:4]


def _mostly(
    groups: _Groups, columns: Sequence[Column], holds: Callable[..., bool], share: float = 3 / 4
) -> bool:
    """Whether something holds in most matches, given their cells in each of these columns."""
    cells = (([column.cells[row] for row in rows] for column in columns) for rows in groups)
    return sum(holds(*match) for match in cells) > share * len(groups)


def _teams(
    sample: Sample, groups: _Groups, titled: dict[str, int], player: Column
) -> Iterator[Column]:
    """Yield the columns that split each match into sides of several players."""
    if "team" in titled and sample.columns[titled["team"]] is not player:
        yield sample.columns[titled["team"]]
        return

    def has_teams(cells: list[str]) -> bool:
        return len(sizes := Counter(cells)) > 1 and min(sizes.values()) > 1

    for column in sample.free("name", "code", "number"):
        if _mostly(groups, [column], has_teams):
            yield column


def _results(
    sample: Sample, groups: _Groups, sides: Column, player: Column, titled: dict[str, int]
) -> Iterator[Proposal]:
    """Yield each column of places with each of scores, and then each alone."""
    found = [
        proposal
        for column in sample.free("number", "code")
        if column is not sides and not goes_with_names([column], [player])
        if _mostly(groups, [column, sides], _is_one_for_each_side, 9 / 10)
        if _mostly(groups, [column], lambda cells: len(set(cells)) > 1, 1 / 3)
        for proposal in _uses_of(column, groups, sides, titled)
    ]
    places = [proposal for proposal in found if "place" in proposal.columns]
    for place, score in product(places, (other for other in found if other not in places)):
        if place.columns["place"] != score.columns["score"]:
            yield place.then(score)._replace(doubts=0)
    has_titled = any(proposal.is_plain for proposal in found)
    for proposal in found:
        other = "score" if proposal in places else "place"
        doubts = 2 if has_titled and not proposal.is_plain else proposal.doubts
        without_other = Proposal({other: None} if other in titled else {})
        yield proposal.then(without_other)._replace(doubts=doubts)


def _uses_of(
    column: Column, groups: _Groups, sides: Column, titled: dict[str, int]
) -> Iterator[Proposal]:
    """Propose a column as the marks of who won, as the places, or as the scores."""
    is_titled = column.index in (titled.get("place"), titled.get("score"))
    as_places = Proposal({"place": column.index}, is_plain=is_titled)
    if column.holds_codes and share_of_places(column) == 1 and "2" not in column.values:
        if not all(map(flag_or_none, column.cells)):
            yield as_places._replace(doubts=int(not is_titled and column.holds_flags))
    elif column.index != titled.get("score") and _mostly(groups, [column, sides], _ranks, 9 / 10):
        # Numbers that always run 1, 2, 3 may be seats, and 2 against 1 may be a score.
        is_pair = _mostly(groups, [sides], lambda cells: len(set(cells)) == 2)
        is_in_order = _mostly(groups, [column], lambda cells: cells == sorted(cells))
        yield as_places._replace(doubts=int(not is_titled and (is_pair or is_in_order)))
        yield from [Proposal({"score": column.index}, 2)] * (is_pair and not is_titled)
    elif column.kind == "number" and not column.is_counter:
        # A log of sales has this shape too, so only a title or the places make it sure.
        is_titled |= not SCORE_WORDS.isdisjoint(column.words)
        yield Proposal({"score": column.index}, int(not is_titled), is_plain=is_titled)


def _is_one_for_each_side(cells: list[str], sides: list[str]) -> bool:
    filled = {(side, cell) for side, cell in zip(sides, cells, strict=True) if cell}
    return len(filled) == len(dict(filled))


def _ranks(cells: list[str], sides: list[str]) -> bool:
    return is_ranking(list(dict(zip(sides, cells, strict=True)).values()))
