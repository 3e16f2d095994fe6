"""A column for each player, with their points or place in each row's match."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from ladder.errors import LadderError
from ladder.files.read import vocabulary
from ladder.files.read.headers import (
    english_key,
    english_words,
    field_of,
    find_fields,
    is_total,
    parse_side_header,
)
from ladder.files.read.layout import Layout, OpenQuestionError, Proposal
from ladder.files.read.profiles import Column, distance
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import multiplayer
from ladder.files.read.shapes.multiplayer import RowMatch, parse_place, parse_points, result_from
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import (
    BLANK,
    is_date,
    is_name,
    is_number,
    is_sum,
    mostly,
    non_blank,
    share_of_sums,
)
from ladder.scores.totals import read_total
from ladder.text import quoted

_NOT_PLAYERS = vocabulary.NOT_PLAYERS | vocabulary.BYSTANDERS | vocabulary.DAY_WORDS
_NOT_PLAYERS |= vocabulary.TOTALS | vocabulary.RATED | vocabulary.UNRATED
_COLUMNS_COMPARED = 30
_LONGEST_SUBTOTAL = 200
_ABSENT = ("x", "dnp", "dns", "abs", "absent")


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if `--column` says where the players' columns start."""
    for stem in ("places", "points"):
        if f"{stem}from" in sample.keys:
            start = sample.keys.index(f"{stem}from")
            later = (column.index for column in _player_columns(sample) if column.index > start)
            fields = {f"{stem}{n}": column for n, column in enumerate((start, *later), 1)}
            others = find_fields(sample.keys, vocabulary.COMMON_HEADERS | {"winner": "winner"})
            return Layout("column per player", others | fields)
    return None


def propose(sample: Sample) -> Iterator[Proposal]:
    """Propose the titles that are not known words as players, if they have numbers under them."""
    titles, keys, players = sample.titles, sample.keys, _player_columns(sample)
    is_value = partial(_is_place_or_points, lowest_wins=sample.options.lowest_wins)
    numeric = [column for column in players if mostly(is_value, column.cells)]
    if len(numeric) < 2 or any(is_number(title) or is_date(title) for title in titles):
        return
    # A column of players makes this a table of standings. Beside "Goals" stand statistics.
    before = {*keys[: numeric[-1].index]}
    if vocabulary.PLAYER_WORDS.intersection(keys) or before & vocabulary.SCORE_WORDS:
        return
    # An empty column is that of somebody who has not played yet.
    start = next(column for column in players if column in numeric or not column.filled)
    others = [
        column
        for column in sample.columns
        if (column in players or not column.title) and column not in numeric
        if column.kind == "name" or column.filled[2:]
    ]
    words = [column for column in others if column.kind == "name"]
    has_dates = any(column.kind == "day" for column in sample.columns)
    if any(
        c.index < start.index and (len(c.values) == len(c.filled) or not has_dates) for c in words
    ):
        return
    is_labelled = has_dates or any(map(field_of, keys))
    has_results = any(column.kind in ("score", "pairing") for column in others)
    if has_results or not (is_labelled or all(titles)) or _differ_in_scale(numeric, sample):
        return
    ignored = tuple(c.index for c in others if c.index > start.index and c.title)
    doubts = int(any(c.title or c.index < start.index for c in words)) if is_labelled else 2
    yield Proposal({"points-from": start.index}, doubts, ignored, is_obeyed=not doubts)
    if "winner" in keys:  # If the winner lacks the most points, these may be places or strokes.
        yield Proposal({"places-from": start.index}, 2, ignored, is_plain=True)


def _differ_in_scale(columns: list[Column], sample: Sample) -> bool:
    """Whether strangers' numbers are too unlike to be scores, as a price and a stock are."""
    if any(sample.is_player(column.title) or len(column.filled) < 4 for column in columns):
        return False
    return all(distance(*pair) > 1 for pair in combinations(columns[:10], 2))


def _player_columns(sample: Sample) -> list[Column]:
    first_words = Counter(column.words[:1] for column in sample.columns)
    return [
        column
        for column, key in zip(sample.columns, sample.keys, strict=True)
        if not sample.is_chosen(column.index) and column.kind != "day"
        if _may_be_player(column.title, key, first_words)
    ]


def _may_be_player(title: str, key: str, first_words: Counter[tuple[str, ...]]) -> bool:
    # "Victor" and "Guest" are players here, although they can name a side elsewhere.
    side, first_word = parse_side_header(key), english_words(title)[:1]
    is_field = side.role == "score" or key in ("winner", "loser") if side else field_of(key)
    is_series = re.search(r"\d", title) and first_words[first_word] > 1
    is_other = is_field or is_series or is_total(title) or _NOT_PLAYERS.intersection(first_word)
    is_first_name = title.casefold().partition(" ")[0] in vocabulary.FIRST_NAMES
    return bool(key) and is_name(title) and (is_first_name or not is_other)


def _is_place_or_points(cell: str, lowest_wins: bool) -> bool:
    if read_total(cell, lowest_wins) is not None:
        return True
    return is_number(cell) or cell.lower() in ("w", "l", "1st", "2nd", "3rd", "4th", *_ABSENT)


def read(table: Table) -> TableMatches:
    """Yield each row's match, among the players who have a number in it."""
    layout = table.layout
    are_places = "places1" in layout.fields
    stem = "places" if are_places else "points"
    columns = [layout.fields[field] for field in layout.numbered_fields(stem)]
    player_cells, winners = table.numbered_cells(stem), table.cells_of("winner")
    names = [table.header[column] for column in columns]
    seats = [table.team_in(name) for name in names]
    table.other_names = dict.fromkeys(table.lines, names)
    if not any(field.endswith("from") for field in layout.chosen_fields):
        _check_what_numbers_mean(table, [table.grid.profiles[n] for n in columns], stem)
    _check_no_player_is_unused(table)
    labels = _label_cells(table, columns[0])
    total_rows = _unlabelled_totals(player_cells, labels)
    parse = parse_place if are_places else partial(parse_points, lowest_wins=layout.lowest_wins)

    def read_row(row: int) -> RowMatch:
        if total_rows.get(row) or any(cells[row] and is_total(cells[row]) for cells in labels):
            return (), None
        if row in total_rows:
            raise LadderError(
                'This row seems to add up others. Write "Total" before its numbers, or if it is '
                "a match, its date or the game's name.",
                code="unclear_file",
            )
        present = {
            seat: value
            for seat, cells in enumerate(player_cells)
            if not _is_absent(cells[row]) and (value := parse(cells[row])) is not None
        }
        sides, values = tuple(seats[seat] for seat in present), list(present.values())
        if len(sides) == 1:
            raise LadderError(f"Only {quoted(sides[0][0])} has a number.", code="bad_sides")
        result = result_from(layout, values) if are_places else result_from(layout, scores=values)
        return sides, multiplayer.apply_winner(result, sides, winners[row])

    return multiplayer.read_row_per_match(table, read_row)


def _is_absent(cell: str) -> bool:
    return cell.casefold() in BLANK or cell.lower() in _ABSENT


def _label_cells(table: Table, start: int) -> list[list[str]]:
    """Return the dates, and the columns before the players that say what each row is."""
    # A game's number labels a row, but a pot has a total of its own.
    labels = [
        cells
        for column, cells in table.unused.items()
        if column < start
        if field_of(english_key(table.header[column]))
        or not all(map(is_number, non_blank(set(cells))))
    ]
    return [*labels, table.cells_of("date")]


def _unlabelled_totals(player_cells: list[list[str]], labels: list[list[str]]) -> dict[int, bool]:
    """Return the rows without a label that seem to add up others, and whether that is certain."""
    last = len(player_cells[0]) - 1
    totals: dict[int, bool] = {}
    start = 0
    for row in range(last + 1):
        if any(cells[row] for cells in labels):
            start = row + 1 if any(is_total(cells[row]) for cells in labels) else start
            continue
        # Totals stand above or below all the matches, and subtotals before a row with a label.
        if is_outermost := row in (0, last):
            spans = [range(start, last), range(last)] if row else [range(1, last + 1)]
        elif row - start < _LONGEST_SUBTOTAL and any(cells[row + 1] for cells in labels):
            spans = [range(start, row)]
        else:
            continue
        share = max(share_of_sums(player_cells, row, span) for span in spans)
        # A total that was typed may have gone stale.
        if share == 1 or (share > 1 / 2 and is_outermost):
            totals[row], start = share == 1 and is_outermost, row + 1
    return totals


def _check_what_numbers_mean(table: Table, columns: list[Column], stem: str) -> None:
    """Ask about columns that may not be players, and about points that look like places."""
    signs = {
        column: sign
        for column in (columns if len(columns) > 2 else ())
        if not table.is_player(column.title) and (sign := _sign_of_no_player(column, columns))
    }
    players = [column for column in columns if column not in signs] or columns
    by_row = zip(*(column.cells for column in players), strict=True)
    rows = ([cell for cell in cells if not _is_absent(cell)] for cells in by_row)
    rankings = [multiplayer.is_ranking(cells) for cells in rows if len(cells) > 1]
    may_be_places = stem == "points" and 2 * sum(rankings) >= len(rankings) > 0
    causes = [
        f"{table.label(c.index)} {sign}, so it may not be a player." for c, sign in signs.items()
    ]
    causes += [
        "Each player has a column, but the numbers could be places or points."
    ] * may_be_places
    if causes:
        start, left_out = players[0].index, tuple(column.index for column in signs)
        stems = ("places", "points") if may_be_places else (stem,)
        proposals = [Proposal({f"{kind}-from": start}, ignored=left_out) for kind in stems]
        proposals += [Proposal({f"{stem}-from": columns[0].index})] * bool(signs)
        raise OpenQuestionError(" ".join(causes), proposals)


def _sign_of_no_player(column: Column, columns: list[Column]) -> str | None:
    """Say how a column acts as a pot, a stake or a count does, if it does."""
    others = [other for other in columns[:_COLUMNS_COMPARED] if other is not column]
    rows = zip(column.numbers, zip(*(other.numbers for other in others), strict=True), strict=True)
    own_and_others = [row for row in rows if row[0]]
    values = {own for own, _ in own_and_others}
    if len(own_and_others) > 1 and all(is_sum(*row) for row in own_and_others):
        return "adds up the others"
    # A small number may be a place, and somebody may well take the same one each time.
    if len({*own_and_others}) > 2 and len(values) == 1 and max(values) > len(columns):
        return "always has the same number"
    unlike = [distance(column, other) > 1 for other in others if other.filled]
    if len(column.filled) > 5 and (column.is_counter or 3 * sum(unlike) > 2 * len(unlike)):
        return "has numbers unlike the others"
    return None


def _check_no_player_is_unused(table: Table) -> None:
    for column, cells in table.spare_columns.items():
        if table.is_player(table.header[column]) and mostly(is_number, cells):
            raise LadderError(
                f"{table.label(column)} is a player's name, but also a common header. Write the "
                "name another way in the sheet, and rename the player to match.",
                code="unclear_file",
            )
