"""A column for each player, with their points or place in each row's match."""

import re
from collections.abc import Callable
from functools import partial

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import filled, is_date, is_name, is_number, mostly
from ladder.files.read.headers import SCORES, STEMS, side_column, translated, words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.placings import (
    Match,
    PlacesError,
    each_row,
    parse_place,
    parse_points,
    placed,
    with_winner,
)
from ladder.files.read.shapes.totals import is_sum, is_total, number_in, share_of_sums
from ladder.files.read.shapes.vocabulary import common_fields, meaning
from ladder.files.read.tables import Heading, Table, letter
from ladder.files.rows import Played
from ladder.files.sides import split_at
from ladder.scores.totals import DNF, read_total
from ladder.text import quoted

_NOT_PLAYERS = {*words.NOT_PLAYERS.split(), *words.BYSTANDERS.split(), *words.MAYBE_DATES.split()}
_NOT_PLAYERS |= {*words.TOTALS.split(), *words.COUNTS.split(), *words.DOES_NOT_COUNT.split()}
_SAMPLE = 200
_ABSENT = ("x", "dnp", "dns", "abs", "absent")


def find(heading: Heading, names: list[str], lowest_wins: bool) -> Layout | None:
    """Return the layout, if the headers that are no known words have numbers under them."""
    header, columns, given = heading.cells, heading.columns, heading.given
    start = next((given[field] for field in given if field.endswith("from")), None)
    free = [
        at
        for at, cell in enumerate(header)
        if at == start or (at not in given.values() and _may_be_player(cell, names[at], header))
    ]
    if start is None:
        numeric = [at for at in free if mostly(partial(_is_value, lowest_wins), columns[at])]
        is_header = not any(is_number(cell) or is_date(cell) for cell in header)
        # A column of names makes this a table of standings, or results in some other shape.
        has_names = any(name in STEMS for name in names) or any(
            mostly(is_name, columns[at]) for at in range(len(header)) if at in free or not names[at]
            if numeric and at < numeric[0] and at not in given.values()
        )  # fmt: skip
        # Beside "Goals", the other numbers are statistics.
        has_names |= any(name in SCORES for name in names[: max(numeric, default=0)])
        if len(numeric) < 2 or not is_header or has_names:
            return None
        if not any(
            meaning(name) or mostly(is_date, each)
            for name, each in zip(names, columns, strict=True)
        ):
            cause = "The headers may be players, but no column has a date or a game's name."
            raise DoubtError(cause, _choices(numeric[0]) if all(header) else [])
        # Somebody may not have played yet.
        start = next(at for at in free if at in numeric or not filled(columns[at]))
    kind = "places" if "placesfrom" in names else "points"
    fields = {f"{kind}{n}": at for n, at in enumerate((at for at in free if at >= start), 1)}
    if "winner" in names:
        fields["winner"] = names.index("winner")
    return Layout("column per player", common_fields(names) | fields)


def _may_be_player(cell: str, name: str, header: list[str]) -> bool:
    # "Victor" and "Guest" are players here, although they can name a side elsewhere.
    column, first = side_column(name), words_in(cell)[:1]
    is_word = column.role == "score" or name in ("winner", "loser") if column else meaning(name)
    is_series = re.search(r"\d", cell) and sum(words_in(c)[:1] == first for c in header) > 1
    is_other = is_word or is_series or is_total(cell) or _NOT_PLAYERS & {*first}
    is_first_name = cell.casefold().partition(" ")[0] in words.FIRST_NAMES.split()
    return bool(name) and is_name(cell) and (is_first_name or not is_other)


def _is_value(lowest_wins: bool, cell: str) -> bool:
    if read_total(cell, lowest_wins) is not None:
        return True
    return is_number(cell) or cell.lower() in ("w", "l", "1st", "2nd", "3rd", "4th", *_ABSENT)


def _choices(start: int) -> list[Choice]:
    return [Choice({f"{kind}-from": letter(start)}) for kind in ("places", "points")]


def read(table: Table[Layout], is_player: Callable[[str], bool]) -> Played:
    """Yield each row's match, among the players who have a number in it."""
    layout = table.layout
    are_places = bool(layout.numbered("places"))
    fields = layout.numbered("places" if are_places else "points")
    names = [table.header[layout.fields[field]] for field in fields]
    seats = [tuple(split_at(name, "+", is_player)) for name in names]
    columns, winners = [table.columns[field] for field in fields], table.column("winner")
    if not any(field.endswith("from") for field in layout.chosen):
        _check_all_are_players(table, fields, is_player)
        _check_not_places(columns, layout.fields[fields[0]])
    for at, cells in table.spare.items():
        if at not in layout.left_out and is_player(table.header[at]) and mostly(is_number, cells):
            raise LadderError(
                f"{table.label(at)} is a player, but also a usual header. Write the name another "
                "way in the sheet, and rename the player to match.",
                code="unclear_file",
            )
    parse = parse_place if are_places else partial(parse_points, lowest_wins=layout.lowest_wins)
    # A game's number labels a row, but a pot has a total of its own.
    labels = [
        cells
        for at, cells in table.spare.items()
        if at < layout.fields[fields[0]]
        if meaning(translated(table.header[at])) or not all(map(is_number, filled(set(cells))))
    ]
    labels += [table.column("date")]
    sums = _rows_of_sums(columns, labels)

    def match_in(row: int) -> Match:
        if sums.get(row) or any(cells[row] and is_total(cells[row]) for cells in labels):
            return (), None
        if row in sums:
            raise LadderError(
                'This row seems to add up others. Write "Total" before its numbers, or if it is '
                "a match, its date or the game's name.",
                code="unclear_file",
            )
        held = {
            at: value
            for at, cells in enumerate(columns)
            if filled([cells[row]]) and cells[row].lower() not in _ABSENT
            if (value := parse(cells[row])) is not None
        }
        sides, values = tuple(seats[at] for at in held), list(held.values())
        if len(sides) == 1:
            raise LadderError(f"Only {quoted(sides[0][0])} has a number.", code="bad_sides")
        result = placed(values, None) if are_places else placed(None, values, layout)
        try:
            return sides, with_winner(result, sides, winners[row])
        except PlacesError:
            if not table.choices:  # The lowest may win, as in golf.
                table.choices[table.lines[row]] = _choices(layout.fields[fields[0]])[:1]
            raise

    return each_row(table, match_in, names)


def _rows_of_sums(columns: list[list[str]], labels: list[list[str]]) -> dict[int, bool]:
    """Return the rows without a label that seem to add up others, and whether that is certain."""
    last = len(columns[0]) - 1
    found: dict[int, bool] = {}
    start = 0
    for row in range(last + 1):
        if any(cells[row] for cells in labels):
            start = row + 1 if any(is_total(cells[row]) for cells in labels) else start
            continue
        # Totals stand above or below all the matches, and subtotals before a row with a label.
        if row in (0, last):
            spans = [range(start, last), range(last)] if row else [range(1, last + 1)]
        else:
            is_end = row - start < _SAMPLE and any(cells[row + 1] for cells in labels)
            spans = [range(start, row)] * is_end
        share = max((share_of_sums(columns, row, span) for span in spans), default=0)
        # A total that was typed may have gone stale.
        if share == 1 or (share > 1 / 2 and row in (0, last)):
            found[row], start = share == 1 and row in (0, last), row + 1
    return found


def _check_all_are_players(
    table: Table[Layout], fields: list[str], is_player: Callable[[str], bool]
) -> None:
    """Ask about a column that never changes, like a stake, or adds up the others, like a pot."""
    columns = [table.columns[field][:_SAMPLE] for field in fields]
    rows = [list(map(number_in, row)) for row in zip(*columns, strict=True)]
    for n, field in enumerate(fields if fields[2:] else ()):
        at = table.layout.fields[field]
        held = [(row[n], row[:n] + row[n + 1 :]) for row in rows if row[n]]
        # Somebody may well take the same place each time.
        values = {own for own, _ in held}
        others_vary = len({tuple(others) for _, others in held}) > 2
        is_fixed = others_vary and len(values) == 1 and max(values) > len(fields)
        adds_up = len(held) > 1 and all(is_sum(own, others) for own, others in held)
        if (adds_up or is_fixed) and not is_player(table.header[at]):
            sign = "adds up the others" if adds_up else "always has the same number"
            raise DoubtError(
                f"{table.label(at)} {sign}, so it may not be a player.",
                [table.layout.ignoring(letter(at)), *_choices(table.layout.fields[fields[0]])[1:]],
            )


def _check_not_places(columns: list[list[str]], start: int) -> None:
    rows = [
        [cell for cell in filled(row) if cell.lower() not in _ABSENT]
        for row in zip(*(cells[:_SAMPLE] for cells in columns), strict=True)
    ]
    rankings = [_is_ranking(row) for row in rows if row[1:]]
    if rankings and 2 * sum(rankings) >= len(rankings):
        raise DoubtError(
            "Each player has a column, but the numbers could be places or points.", _choices(start)
        )


def _is_ranking(cells: list[str]) -> bool:
    try:
        places = [parse_place(cell) or 0 for cell in cells]
    except LadderError:
        return False
    return min(places) == 1 and all(each <= len(places) or each == DNF for each in places)
