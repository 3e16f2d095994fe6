"""The columns that no header claimed. One that may change a result is used or refused."""

import re
from collections.abc import Callable
from itertools import islice

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import filled, is_date, is_name, is_number, is_score, mostly
from ladder.files.read.headers import side_column, translated, words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.tables import Table, letter
from ladder.files.read.values import flag_or_none, phrase
from ladder.text import listed, name_key, quoted

_SAMPLE = 500
_BYSTANDERS = set(words.BYSTANDERS.split())
_OTHER_DATES = set(words.OTHER_DATES.split())
_PLAYER_FIELD = re.compile(r"(?:player|partner|third|fourth)\d*|place\d+")


def review_columns(table: Table[Layout], is_player: Callable[[str], bool]) -> None:
    """Find the dates by their cells if need be, and refuse columns that hold further players."""
    if table.layout.shape == "export":
        return
    free = {at: _sample(cells) for at, cells in table.spare.items()}
    free = {at: cells for at, cells in free.items() if cells and at not in table.layout.left_out}
    _check_unnamed(table, {at: cells[0] for at, cells in free.items() if not table.header[at]})
    if "date" not in table.layout.chosen and table.layout.shape != "cross-table":
        _find_dates(table, free)
    if table.layout.shape != "cross-table":
        _check_names(
            table, {at: cells for at, cells in free.items() if at in table.spare}, is_player
        )


def _sample(cells: list[str]) -> list[str]:
    """Return some of a column's distinct values, from however far down they start."""
    return filled(islice(dict.fromkeys(cells), _SAMPLE))


def _check_unnamed(table: Table[Layout], unnamed: dict[int, str]) -> None:
    """Refuse a column without a header that looks like partners, further games or dates.

    A heading that is merged over several columns is saved that way.
    """
    fields = table.layout.fields
    for at in (fields[name] for name in ("result", "score") if name in fields):
        # "Result" merged over "1", ":" and "2" must not pass for the code 1.
        second = (
            at + 1 + (unnamed.get(at + 1, "-") in ":-" and not any(table.header[at + 1 : at + 2]))
        )
        first = _sample(table.columns["result" if at == fields.get("result") else "score"])
        if any(table.header) and is_number(unnamed.get(second, "")) and mostly(is_number, first):
            raise DoubtError(
                f"Column {letter(second)} has no header, but may hold the other side's score.",
                [Choice({"score1": letter(at), "score2": letter(second)})],
            )
    named = {at: value for at, value in unnamed.items() if re.search(r"\w\w\w|\d.\d", value)}
    after = {name for name, at in fields.items() if at + 1 in named}
    for at, value in named.items() if any(table.header) else ():
        if {"player1", "player2"} <= after and at == fields["player1"] + 1 and is_name(value):
            field = "partner1"
        elif at - 1 == fields.get("score") and is_score(value):
            field = "Game 2"
        elif "date" not in fields and "date" not in table.layout.chosen and is_date(value):
            field = "date"
        else:
            continue
        raise LadderError(
            f"Column {letter(at)} has no header, but holds {quoted(value)}. Give every column a "
            f'header of its own, such as "{field.capitalize()}".',
            code="unclear_file",
        )


def _find_dates(table: Table[Layout], free: dict[int, list[str]]) -> None:
    fields, header = table.layout.fields, table.header
    title = translated(header[fields["date"]]) if "date" in fields else None
    written = _sample(table.column("date"))
    is_weak = title in ("day", "when", "played") and not mostly(is_date, written)
    if is_weak and written and all(flag_or_none(cell) is not None for cell in written):
        table.spare[fields.pop("date")], title = table.columns.pop("date"), None
    if title not in (None, "timestamp") and not is_weak:
        return
    if "time" in fields and "time" not in table.layout.chosen:
        free = free | {fields["time"]: _sample(table.columns["time"])}
    dated = [
        at
        for at, cells in free.items()
        if mostly(is_date, cells)
        or (translated(header[at]) in words.MAYBE_DATES.split() and mostly(_is_day_number, cells))
    ]
    likely = [at for at in dated if _OTHER_DATES.isdisjoint(words_in(header[at]))]
    if not dated or (title == "timestamp" and not likely):
        return
    if title == "timestamp" or len(likely) != 1:
        # A form stamps when it was sent, which may be days after the match.
        choices = [letter(at) for at in likely] + ([letter(fields["date"])] if title else [])
        raise DoubtError(
            f"There are dates in {listed(map(table.label, dated))}. Say which column has the day "
            "of the match.",
            [Choice({"date": each}) for each in choices or [""]],
        )
    for field in [field for field, at in fields.items() if field == "date" or at == likely[0]]:
        table.spare[fields.pop(field)] = table.columns.pop(field)
    fields["date"], table.columns["date"] = likely[0], table.spare.pop(likely[0])


def _is_day_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[34]\d{4}(?:[.,]\d+)?|\d{8}|\d\d?[./]\d\d?\.?", cell))


def _check_names(
    table: Table[Layout], free: dict[int, list[str]], is_player: Callable[[str], bool]
) -> None:
    layout = table.layout
    texts = {
        at: cells
        for at, cells in free.items()
        if mostly(is_name, cells) and at != layout.forfeits and not _is_aside(table.header[at])
    }
    if not texts:
        return
    columns = [cells for field, cells in table.columns.items() if _PLAYER_FIELD.fullmatch(field)]
    players = set(map(name_key, set().union(*columns)))
    for at, cells in texts.items():
        title = translated(table.header[at])
        names = [cell for cell in cells if name_key(cell) in players or is_player(cell)]
        column = side_column(title)
        is_further = (column and column.side > 1 and column.role == "player") or "partner" in title
        if is_further or (2 * len(names) > len(cells) and not _is_unrelated(table, at, columns)):
            raise DoubtError(
                f"{table.label(at).replace('column', 'Column', 1)} holds names such as "
                f"{quoted((names or cells)[0])}, so it may change who played or won. Give it a "
                "header such as Winner or Partner 1, or say that it changes nothing.",
                [] if is_further else _readings_of_names(table, at, columns),
            )


def _is_aside(header: str) -> bool:
    """Whether a header shows that its names are a referee's, or those of who gave up."""
    said = set(words_in(header))
    is_ending = any(said & set(each.split()) for each in words.ENDINGS.values())
    return is_ending or translated(header) in ("winner", "loser") or bool(said & _BYSTANDERS)


def _is_unrelated(table: Table[Layout], at: int, players: list[list[str]]) -> bool:
    """Whether a column names a row's own player only at times, as no winner or partner would."""
    everyone = set(map(name_key, set().union(*players)))
    rows = islice(zip(table.spare[at], *players, strict=True), _SAMPLE)
    own = [
        any(f"_{phrase(cell)}_" in f"_{phrase(side)}_" for side in sides)
        for cell, *sides in rows
        if cell and name_key(cell) in everyone
    ]
    is_result = not {"winner", "won"}.isdisjoint(words_in(table.header[at]))
    return not is_result and len(own) / 10 < sum(own) < len(own) * 3 / 4


def _readings_of_names(table: Table[Layout], at: int, players: list[list[str]]) -> list[Choice]:
    ignore = table.layout.ignoring(letter(at))
    rows = islice(zip(table.spare[at], *players, strict=True), _SAMPLE)
    is_own = all(name_key(row[0]) in map(name_key, row[1:]) for row in rows if row[0])
    may_win = is_own and table.layout.family != "ranked" and "winner" not in table.layout.fields
    if not {"winner", "won"}.isdisjoint(words_in(table.header[at])):
        return [Choice({"winner": letter(at)})] if may_win else []
    fields = table.layout.fields
    beside = [fields[name] + 1 for name in ("player1", "player2") if name in fields]
    if not is_own and at in beside and all(each in table.spare for each in beside):
        return [Choice({f"partner{n}": letter(each) for n, each in enumerate(beside, 1)})]
    return [Choice({"winner": letter(at)}), ignore] if may_win else [ignore]
