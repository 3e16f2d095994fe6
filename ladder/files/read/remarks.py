"""Remarks: cells beside the result that say a match was called off, forfeited or cut short."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ladder.files.read import vocabulary
from ladder.files.read.header_rows import name_for
from ladder.files.read.headers import english_words
from ladder.files.read.tables import Table
from ladder.files.read.values import BLANK, flag_or_none, mostly
from ladder.files.read.vocabulary import RemarkKind, snake_case
from ladder.files.rows import StatusMeaning
from ladder.messages import Message, Option, Words
from ladder.text import name_key, numbered, quoted


def _any_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of these phrases, as whole words of a text in snake case."""
    return rf"(?<![^_])(?:{'|'.join(sorted(phrases, key=len, reverse=True))})(?![^_])"


_COLUMNS_IN_A_TRIAL = 20
_KINDS = vocabulary.CALLED_OFF | vocabulary.ENDINGS
_KEYWORD = re.compile(_any_of(_KINDS))
_SHOOT_OUT = re.compile(_any_of(vocabulary.SHOOT_OUTS))
_DID_NOT_HAPPEN = re.compile(
    f"{_any_of(vocabulary.NEAR_MISSES)}_$|{_any_of(vocabulary.REPLAYS)}_(?:of|after|from|for)_"
)
_LOST_ON_TIME = re.compile("time.forfeit|forfeit[a-z]*.on.time", re.IGNORECASE)
_GIVEN_MEANINGS: dict[StatusMeaning, tuple[RemarkKind, str, bool] | None] = {
    "played": None,
    "unplayed": ("void", "", True),
    "forfeit": ("forfeit", "", True),
    "retired": ("retired", "", True),
}


class Remark(NamedTuple):
    """What one cell says about how its row's match ended."""

    kind: RemarkKind
    other_words: str
    """The words beside the keyword, which may name the side that gave up."""
    is_certain: bool
    """False if the keyword stands in free text, where it may mean something else."""
    column: int
    cell: str
    advice: str = 'Write just "played", "postponed", "void", "forfeit" or "retired" there.'

    @property
    def is_called_off(self) -> bool:
        return self.kind in ("postponed", "void")


def read_remarks(table: Table) -> dict[int, Remark]:
    """Return the remark of each row that has one, in whichever column it stands."""
    layout, remarks = table.layout, {}
    columns = dict(
        islice(table.spare_columns.items(), _COLUMNS_IN_A_TRIAL if table.is_trial else None)
    )
    statuses = {name_key(status): meaning for status, meaning in table.options.statuses.items()}
    for field in ("note", "status"):
        if field in table.cells and (field == "status" or field not in layout.chosen_fields):
            columns[layout.fields[field]] = table.cells[field]
    for column, cells in columns.items():
        title = "forfeit" if column == layout.forfeit_column else snake_case(table.header[column])
        if vocabulary.BYSTANDERS.intersection(english_words(title)) and not _KEYWORD.search(title):
            continue
        is_status, is_note = (column == layout.fields.get(field) for field in ("status", "note"))
        by_cell: dict[str, Remark] = {}
        for cell in set(cells):
            given = statuses.get(name_key(cell)) if is_status else None
            meaning = (
                _GIVEN_MEANINGS[given] if given else _interpret(title, cell, is_status, is_note)
            )
            if meaning:
                by_cell[cell] = Remark(*meaning, column, cell)
        for row, cell in enumerate(cells) if by_cell else ():
            if cell in by_cell and (row not in remarks or by_cell[cell].is_certain):
                remarks[row] = by_cell[cell]
    for column, cells in columns.items():
        remarks |= _unrated_rows(table, column, cells)
    return remarks


def _unrated_rows(table: Table, column: int, cells: list[str]) -> dict[int, Remark]:
    """Return the rows that a column such as "Rated" or "Friendly" keeps off the ladder."""
    words = set(snake_case(table.header[column]).split("_")) - vocabulary.RATED_FILLERS
    keywords = words - vocabulary.NEGATIONS
    if not keywords or not keywords <= vocabulary.RATED | vocabulary.UNRATED:
        return {}
    flags = {cell: flag_or_none(cell) for cell in set(cells) if cell}
    if not flags or not mostly(lambda cell: flags[cell] is not None, cells):
        return {}
    is_negated = keywords != words
    yes_is_unrated = keywords.isdisjoint(vocabulary.UNRATED) == is_negated
    # Where the rated matches are only ticked, an empty cell may be a no or an oversight.
    is_only_ticked = not yes_is_unrated and False not in flags.values()
    remarks = {}
    for row, cell in enumerate(cells):
        if cell and flags[cell] is yes_is_unrated:
            remarks[row] = Remark("void", "", True, column, cell)
        elif flags[cell] is None if cell else is_only_ticked:
            remarks[row] = Remark("unknown", "", False, column, cell, "Write yes or no there.")
    if lines := [table.lines[row] for row, remark in remarks.items() if remark.is_certain]:
        unrated = numbered("line", lines)
        table.notices.append(f"{table.label(column)} keeps {unrated} off the ladder.")
    return remarks


def _interpret(
    title: str, cell: str, is_status: bool, is_note: bool
) -> tuple[RemarkKind, str, bool] | None:
    """Return the first three fields of a cell's `Remark`, or None if it changes nothing."""
    if cell.casefold() in BLANK or _LOST_ON_TIME.search(cell):
        return None
    flag = flag_or_none(cell)
    if keyword := _KEYWORD.search(title):
        kind, others = _KINDS[keyword[0]], _other_words(keyword)
        if keyword[0] in vocabulary.ENDINGS and others in ("", "by", "team", "side", "player"):
            return None if flag is False else (kind, "" if flag else snake_case(cell), True)
        if flag:
            return kind, others, True
    if flag is False and (is_status or title in ("played", "completed", "finished")):
        return "postponed", "", True
    if not (is_status or re.search(r"[^\W\d]", cell)):
        return None
    text = snake_case(cell)
    if keyword := next(filter(_is_about_this_match, _KEYWORD.finditer(text)), None):
        word, others = keyword[0], _other_words(keyword)
        has_one_sense = word not in vocabulary.AMBIGUOUS_REMARKS
        if is_status or not others or (len(word) > 4 and has_one_sense):
            # Under just any title, "Default" may be an event and "FF" somebody's initials.
            is_clear = word == "void" or (len(word) > 2 and has_one_sense)
            return _KINDS[word], others, is_status or (not others and (is_note or is_clear))
    if _SHOOT_OUT.search(text):
        return "shoot-out", "", False
    is_unknown_status = is_status and text not in vocabulary.PLAYED_STATUSES and not flag
    return ("unknown", "", False) if is_unknown_status else None


def _is_about_this_match(keyword: re.Match[str]) -> bool:
    """Rule out "nearly forfeited", "replay of abandoned match" and "postponed from May"."""
    before, after = keyword.string[: keyword.start()], keyword.string[keyword.end() :]
    was_moved = _KINDS[keyword[0]] == "postponed" and after.startswith("_from_")
    return not (_DID_NOT_HAPPEN.search(before) or (was_moved and "_to_" not in after))


def _other_words(keyword: re.Match[str]) -> str:
    return f"{keyword.string[: keyword.start()]}{keyword.string[keyword.end() + 1 :]}".strip("_")


def reject_remark(table: Table, row: int, remark: Remark, advice: str | None = None) -> None:
    """Note a problem in a row whose remark cannot be acted on."""
    if table.is_trial:
        return
    remedies = [advice or remark.advice]
    if advice is None:
        fields, earlier = (
            table.layout.fields,
            sum("ignore" in f for f in table.layout.chosen_fields),
        )
        field = "note" if remark.column == fields.get("note") else f"ignore{earlier + 1}"
        option = Option(
            "column", f"{field.removesuffix('1')}={name_for(remark.column, table.header)}"
        )
        remedies.append(Words("If this column never changes a result, pass {}", option))
        if remark.column == fields.get("status") and remark.kind == "unknown":
            table.unknown_statuses[remark.cell] += 1
    cell = quoted(remark.cell) if remark.cell else "An empty cell"
    cause = Message(f"{cell} may change the result.", *remedies)
    table.add_problem_in_columns(row, cause, [remark.column])


def calls_off_result(table: Table, row: int, remark: Remark, has_score: bool) -> bool:
    """Whether a remark calls off a match that has a result. An unclear one becomes a problem."""
    if remark.kind == "shoot-out":
        return False
    table.remark_columns.add(remark.column)
    if remark.kind == "postponed" and has_score:
        # It may have been played later, with the old remark left standing.
        if remark.is_certain:
            reject_remark(table, row, remark, "The row has a score too. Delete one of the two.")
        return False
    if remark.is_called_off and remark.is_certain:
        return True
    reject_remark(table, row, remark)
    return False
