"""Checks on the columns that belong to no field. One that may matter is used or refused."""

import re
from itertools import islice

from ladder.errors import LadderError
from ladder.files.read import vocabulary
from ladder.files.read.headers import english_key, english_words, parse_side_header
from ladder.files.read.suggestions import AmbiguousFileError, Suggestion
from ladder.files.read.tables import Table
from ladder.files.read.values import (
    flag_or_none,
    is_date,
    is_name,
    is_number,
    is_score,
    mostly,
    non_blank,
)
from ladder.files.read.vocabulary import snake_case
from ladder.files.rows import column_letter
from ladder.text import listed, name_key, quoted

_SAMPLE_SIZE = 500
_PLAYER_FIELD = re.compile(r"(?:player|partner|third|fourth)\d*|place\d+")
_NUMERIC_DAY = re.compile(r"[34]\d{4}(?:[.,]\d+)?|\d{8}|\d\d?[./]\d\d?\.?")

_Samples = dict[int, list[str]]
"""Some distinct values of each column."""


def review_unused_columns(table: Table) -> None:
    """Find the dates by their cells if need be, and refuse columns that hold further players."""
    layout = table.layout
    if layout.shape == "export":
        return
    samples = {n: values for n, cells in table.spare_columns.items() if (values := _sample(cells))}
    if any(table.header):
        _check_untitled_columns(table, samples)
    if layout.shape != "cross-table":
        if "date" not in layout.chosen_fields:
            _find_date_column(table, samples)
        _check_name_columns(table, samples)


def _sample(cells: list[str]) -> list[str]:
    """Return some of a column's distinct values, from however far down they start."""
    return non_blank(islice(dict.fromkeys(cells), _SAMPLE_SIZE))


def _check_untitled_columns(table: Table, samples: _Samples) -> None:
    """Refuse a column without a title that looks like scores, partners, further games or dates.

    A title that is merged over several columns is saved in the first of them alone.
    """
    fields, header = table.layout.fields, table.header
    untitled = {column: values[0] for column, values in samples.items() if not header[column]}
    for field in (field for field in ("result", "score") if field in fields):
        # "Result" merged over "1", ":" and "2" must not pass for the result code 1.
        second = fields[field] + 1
        if untitled.get(second, "-") in ":-" and not any(header[second : second + 1]):
            second += 1
        if is_number(untitled.get(second, "")) and mostly(is_number, _sample(table.cells[field])):
            raise AmbiguousFileError(
                f"Column {column_letter(second)} has no header, but may hold the other side's "
                "score.",
                [Suggestion({"score1": fields[field], "score2": second})],
            )
    texts = {column: text for column, text in untitled.items() if re.search(r"\w\w\w|\d.\d", text)}
    followed = {field for field, column in fields.items() if column + 1 in texts}
    for column, text in texts.items():
        if {"player1", "player2"} <= followed and column == fields["player1"] + 1 and is_name(text):
            title = "Partner1"
        elif column - 1 == fields.get("score") and is_score(text):
            title = "Game 2"
        elif "date" not in fields and "date" not in table.layout.chosen_fields and is_date(text):
            title = "Date"
        else:
            continue
        raise LadderError(
            f"Column {column_letter(column)} has no header, but holds {quoted(text)}. Give every "
            f'column a header of its own, such as "{title}".',
            code="unclear_file",
        )


def _find_date_column(table: Table, samples: _Samples) -> None:
    """Take the one column that holds dates, unless a title has plainly named the date."""
    fields, header = table.layout.fields, table.header
    key = english_key(header[fields["date"]]) if "date" in fields else None
    values = _sample(table.cells_of("date"))
    # "Day" may hold weekdays, and "Played" yes or no.
    is_doubtful = key in ("day", "when", "played") and not mostly(is_date, values)
    if is_doubtful and values and all(flag_or_none(cell) is not None for cell in values):
        table.remove_field("date")
        key = None
    if key not in (None, "timestamp") and not is_doubtful:
        return
    if "time" in fields and "time" not in table.layout.chosen_fields:
        samples = samples | {fields["time"]: _sample(table.cells["time"])}
    dated = [column for column, cells in samples.items() if _holds_dates(header[column], cells)]
    likely = [n for n in dated if vocabulary.UNRELATED_DATES.isdisjoint(english_words(header[n]))]
    if not dated or (key == "timestamp" and not likely):
        return
    if key == "timestamp" or len(likely) != 1:
        # A form stamps when it was sent, which may be days after the match.
        columns = [*likely, fields["date"]] if key else likely
        raise AmbiguousFileError(
            f"There are dates in {listed(map(table.label, dated))}. Say which column has the day "
            "of the match.",
            [Suggestion({"date": column}) for column in columns] or [Suggestion({"date": None})],
        )
    for field, column in list(fields.items()):
        if field == "date" or column == likely[0]:
            table.remove_field(field)
    table.add_field("date", likely[0])


def _holds_dates(title: str, cells: list[str]) -> bool:
    return mostly(is_date, cells) or (
        english_key(title) in vocabulary.POSSIBLE_DATES
        and mostly(lambda cell: bool(_NUMERIC_DAY.fullmatch(cell)), cells)
    )


def _check_name_columns(table: Table, samples: _Samples) -> None:
    """Refuse an unused column of players' names, which may hold winners or partners."""
    texts = {
        column: cells
        for column, cells in samples.items()
        if column in table.unused and column != table.layout.forfeit_column
        if mostly(is_name, cells) and not _explains_its_names(table.header[column])
    }
    if not texts:
        return
    players = [cells for field, cells in table.cells.items() if _PLAYER_FIELD.fullmatch(field)]
    everyone = set(map(name_key, set().union(*players)))
    for column, cells in texts.items():
        key = english_key(table.header[column])
        names = [cell for cell in cells if name_key(cell) in everyone or table.is_player(cell)]
        side = parse_side_header(key)
        is_extra_player = (side and side.side > 1 and side.role == "player") or "partner" in key
        rows = list(islice(zip(table.unused[column], *players, strict=True), _SAMPLE_SIZE))
        if is_extra_player:
            suggestions = []
        elif 2 * len(names) <= len(cells):
            continue
        elif not {"winner", "won"}.isdisjoint(english_words(table.header[column])):
            suggestions = _suggest_winner(table, column, rows)
        elif _is_unrelated(rows, everyone):
            continue
        else:
            suggestions = _suggest_uses(table, column, rows)
        raise AmbiguousFileError(
            f"{table.label(column).replace('column', 'Column', 1)} holds names such as "
            f"{quoted((names or cells)[0])}, so it may change who played or won. Give it a "
            "header such as Winner or Partner 1, or say that it changes nothing.",
            suggestions,
        )


def _explains_its_names(title: str) -> bool:
    """Whether a title shows that its names are a referee's, say, or those of who gave up."""
    return english_key(title) in ("winner", "loser") or any(
        word in vocabulary.ENDINGS or word in vocabulary.BYSTANDERS for word in english_words(title)
    )


# In the functions below, each of `rows` is the unused column's cell followed by the row's players.


def _is_unrelated(rows: list[tuple[str, ...]], everyone: set[str]) -> bool:
    """Whether a column only sometimes names a row's own player, unlike a winner or a partner."""
    is_own = [
        any(f"_{snake_case(cell)}_" in f"_{snake_case(side)}_" for side in sides)
        for cell, *sides in rows
        if cell and name_key(cell) in everyone
    ]
    return len(is_own) / 10 < sum(is_own) < len(is_own) * 3 / 4


def _always_names_own_player(rows: list[tuple[str, ...]]) -> bool:
    return all(name_key(cell) in map(name_key, sides) for cell, *sides in rows if cell)


def _suggest_winner(table: Table, column: int, rows: list[tuple[str, ...]]) -> list[Suggestion]:
    has_winner = table.layout.family == "ranked" or "winner" in table.layout.fields
    may_be_winner = not has_winner and _always_names_own_player(rows)
    return [Suggestion({"winner": column})] if may_be_winner else []


def _suggest_uses(table: Table, column: int, rows: list[tuple[str, ...]]) -> list[Suggestion]:
    """Suggest taking a column of names as the partners or the winner, or ignoring it."""
    fields = table.layout.fields
    beside = [fields[field] + 1 for field in ("player1", "player2") if field in fields]
    if column in beside and table.unused.keys() >= {*beside} and not _always_names_own_player(rows):
        return [Suggestion({f"partner{n}": partner for n, partner in enumerate(beside, 1)})]
    return [*_suggest_winner(table, column, rows), table.layout.suggest_ignoring(column)]
