"""A column for each player, with their points or place in each row's match."""

import re
from functools import partial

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
from ladder.files.read.layout import Layout
from ladder.files.read.shapes import multiplayer
from ladder.files.read.shapes.multiplayer import RowMatch, parse_place, parse_points, result_from
from ladder.files.read.suggestions import AmbiguousFileError, Suggestion
from ladder.files.read.tables import HeaderCandidate, Table, TableMatches
from ladder.files.read.values import (
    BLANK,
    is_date,
    is_name,
    is_number,
    is_sum,
    mostly,
    non_blank,
    number_or_zero,
    share_of_sums,
)
from ladder.scores.totals import DNF, read_total
from ladder.text import quoted

_NOT_PLAYERS = vocabulary.NOT_PLAYERS | vocabulary.BYSTANDERS | vocabulary.POSSIBLE_DATES
_NOT_PLAYERS |= vocabulary.TOTALS | vocabulary.RATED | vocabulary.UNRATED
_SAMPLE_ROWS = 200
_ABSENT = ("x", "dnp", "dns", "abs", "absent")


def detect(candidate: HeaderCandidate, keys: list[str]) -> Layout | None:
    """Return the layout, if the titles that are not known words have numbers under them."""
    titles, chosen = candidate.titles, candidate.chosen
    start = next((chosen[field] for field in chosen if field.endswith("from")), None)
    players = [
        column
        for column, title in enumerate(titles)
        if column == start
        or (not candidate.is_chosen(column) and _may_be_player(title, keys[column], titles))
    ]
    if start is None and (start := _first_player_column(candidate, keys, players)) is None:
        return None
    stem = "places" if "placesfrom" in keys else "points"
    fields = {f"{stem}{n}": column for n, column in enumerate(players[players.index(start) :], 1)}
    fields |= find_fields(keys, {"winner": "winner"})
    return Layout("column per player", find_fields(keys, vocabulary.COMMON_HEADERS) | fields)


def _may_be_player(title: str, key: str, titles: list[str]) -> bool:
    # "Victor" and "Guest" are players here, although they can name a side elsewhere.
    side, first_word = parse_side_header(key), english_words(title)[:1]
    is_field = side.role == "score" or key in ("winner", "loser") if side else field_of(key)
    is_series = re.search(r"\d", title) and (
        sum(english_words(other)[:1] == first_word for other in titles) > 1
    )
    is_other = is_field or is_series or is_total(title) or _NOT_PLAYERS.intersection(first_word)
    is_first_name = title.casefold().partition(" ")[0] in vocabulary.FIRST_NAMES
    return bool(key) and is_name(title) and (is_first_name or not is_other)


def _first_player_column(
    candidate: HeaderCandidate, keys: list[str], players: list[int]
) -> int | None:
    """Return where the players' columns start, or None if the table has another shape."""
    titles, samples = candidate.titles, candidate.samples
    is_value = partial(_is_place_or_points, lowest_wins=candidate.options.lowest_wins)
    numeric = [column for column in players if mostly(is_value, samples[column])]
    if len(numeric) < 2 or any(is_number(title) or is_date(title) for title in titles):
        return None
    # A column of names makes this a table of standings, or results in some other shape.
    has_names = not vocabulary.PLAYER_WORDS.isdisjoint(keys) or any(
        mostly(is_name, samples[column])
        for column in range(numeric[0])
        if (column in players or not keys[column]) and not candidate.is_chosen(column)
    )
    # Beside "Goals", the other numbers are statistics.
    if has_names or not vocabulary.SCORE_WORDS.isdisjoint(keys[: numeric[-1]]):
        return None
    if not any(map(field_of, keys)) and not any(mostly(is_date, cells) for cells in samples):
        cause = "The headers may be players, but no column has a date or a game's name."
        raise AmbiguousFileError(cause, _places_or_points(numeric[0]) if all(titles) else [])
    # An empty column is that of somebody who has not played yet.
    return next(n for n in players if n in numeric or not non_blank(samples[n]))


def _is_place_or_points(cell: str, lowest_wins: bool) -> bool:
    if read_total(cell, lowest_wins) is not None:
        return True
    return is_number(cell) or cell.lower() in ("w", "l", "1st", "2nd", "3rd", "4th", *_ABSENT)


def _places_or_points(start: int) -> list[Suggestion]:
    return [Suggestion({"places-from": start}), Suggestion({"points-from": start})]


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
        sample_rows = list(zip(*(cells[:_SAMPLE_ROWS] for cells in player_cells), strict=True))
        _check_all_are_players(table, columns, sample_rows)
        _check_not_places(sample_rows, columns[0])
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

    # If the named winner lacks the most points, the lowest may win, as in golf.
    return multiplayer.read_row_per_match(table, read_row, Suggestion({"places-from": columns[0]}))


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
        elif row - start < _SAMPLE_ROWS and any(cells[row + 1] for cells in labels):
            spans = [range(start, row)]
        else:
            continue
        share = max(share_of_sums(player_cells, row, span) for span in spans)
        # A total that was typed may have gone stale.
        if share == 1 or (share > 1 / 2 and is_outermost):
            totals[row], start = share == 1 and is_outermost, row + 1
    return totals


def _check_all_are_players(
    table: Table, columns: list[int], sample_rows: list[tuple[str, ...]]
) -> None:
    """Refuse a column that never changes, like a stake, or adds up the others, like a pot."""
    rows = [list(map(number_or_zero, cells)) for cells in sample_rows]
    for n, column in enumerate(columns if len(columns) > 2 else ()):
        own_and_others = [(row[n], row[:n] + row[n + 1 :]) for row in rows if row[n]]
        values = {own for own, _ in own_and_others}
        others_vary = len({tuple(others) for _, others in own_and_others}) > 2
        # A small number may be a place, and somebody may well take the same one each time.
        is_fixed = others_vary and len(values) == 1 and max(values) > len(columns)
        adds_up = len(own_and_others) > 1 and all(is_sum(*pair) for pair in own_and_others)
        if (adds_up or is_fixed) and not table.is_player(table.header[column]):
            sign = "adds up the others" if adds_up else "always has the same number"
            raise AmbiguousFileError(
                f"{table.label(column)} {sign}, so it may not be a player.",
                [table.layout.suggest_ignoring(column), Suggestion({"points-from": columns[0]})],
            )


def _check_not_places(sample_rows: list[tuple[str, ...]], start: int) -> None:
    """Refuse to take the numbers as points if at least half of the rows look like places."""
    rows = [[cell for cell in cells if not _is_absent(cell)] for cells in sample_rows]
    rankings = [_is_ranking(cells) for cells in rows if len(cells) > 1]
    if rankings and 2 * sum(rankings) >= len(rankings):
        cause = "Each player has a column, but the numbers could be places or points."
        raise AmbiguousFileError(cause, _places_or_points(start))


def _is_ranking(cells: list[str]) -> bool:
    try:
        places = [parse_place(cell) or 0 for cell in cells]
    except LadderError:
        return False
    return min(places) == 1 and all(place <= len(places) or place == DNF for place in places)


def _check_no_player_is_unused(table: Table) -> None:
    for column, cells in table.spare_columns.items():
        if table.is_player(table.header[column]) and mostly(is_number, cells):
            raise LadderError(
                f"{table.label(column)} is a player's name, but also a common header. Write the "
                "name another way in the sheet, and rename the player to match.",
                code="unclear_file",
            )
