"""The columns that belong to no field. One that may matter is used, or asked about."""

import re
from collections import Counter
from itertools import islice

from ladder.files.read import vocabulary
from ladder.files.read.headers import english_key, english_words, parse_side_header
from ladder.files.read.layout import OpenQuestionError, Proposal, ignoring
from ladder.files.read.profiles import Column, share_repeating
from ladder.files.read.tables import Table
from ladder.files.read.values import flag_or_none, is_date, mostly, non_blank
from ladder.files.rows import column_letter
from ladder.text import listed, name_key, quoted

_MOST_NAMES_COMPARED = 500
_MOST_STATUSES = 6
_NO_SCORE = re.compile(r"\W*(?:0\W*0\W*)?")
_PLAYER_FIELD = re.compile(r"(?:player|partner|third|fourth)\d*|place\d+")


def review_unused_columns(table: Table) -> None:
    """Find the dates and the statuses by their cells, and ask about further players or scores."""
    if table.layout.shape in ("export", "cross-table", "wall chart"):
        return
    if "date" not in table.layout.chosen_fields:
        _find_dates(table)
    _check_untitled_columns(table)
    _check_late_columns(table)
    _check_names(table)
    if "status" not in {*table.layout.fields, *table.layout.chosen_fields} and not table.is_trial:
        _find_statuses(table)


def _spare(table: Table) -> list[Column]:
    return [table.grid.profiles[column] for column in table.spare_columns]


def _find_dates(table: Table) -> None:
    """Take the one column that holds days of play, unless a title has plainly named it."""
    fields, profiles = table.layout.fields, table.grid.profiles
    titled = profiles[fields["date"]] if "date" in fields else None
    key = titled and english_key(titled.title)
    # "Day" may hold weekdays, and "Played" yes or no.
    is_doubtful = titled and key in ("day", "when", "played") and not mostly(is_date, titled.cells)
    if titled and is_doubtful and titled.holds_flags:
        table.remove_field("date")
    if key not in (None, "timestamp") and not is_doubtful:
        return
    may_be_dates = ("match",) if "time" in table.layout.chosen_fields else ("match", "time")
    shared = [fields[field] for field in may_be_dates if field in fields]
    dated = [c for c in (*_spare(table), *(profiles[n] for n in shared)) if c.kind == "day"]
    likely = [column for column in dated if vocabulary.UNRELATED_DATES.isdisjoint(column.words)]
    likely = [c for c in likely if vocabulary.ENTRY_DATES.isdisjoint(c.words)] or likely
    likely = [column for column in likely if mostly(is_date, column.cells)] or likely
    # A form stamps when it was sent, which may be days after the match.
    likely += [titled] if titled and key == "timestamp" and likely else []
    if len(likely) == 1 or (likely and table.is_trial):
        if "date" in fields:
            table.remove_field("date")
        if fields.get("time") == likely[0].index:
            table.remove_field("time")
        table.add_field("date", likely[0].index)
    elif dated and not table.is_trial and (likely or key != "timestamp"):
        raise OpenQuestionError(
            f"There are dates in {listed(table.label(column.index) for column in dated)}. Say "
            "which column has the day of the match.",
            [Proposal({"date": column.index}) for column in likely] or [Proposal({"date": None})],
        )


def _check_untitled_columns(table: Table) -> None:
    """Ask about a column that may go on from its neighbour, under one merged title."""
    fields, profiles = table.layout.fields, table.grid.profiles
    untitled = [c for c in _spare(table) if not c.title and re.search(r"\w", "".join(c.filled))]
    goes_on: dict[str, Column] = {}
    for column in untitled if any(table.header) else ():
        before = [c for c in profiles[: column.index] if c.title or c.values - {":"}][-1:]
        if before and before[0].title and before[0].kind == column.kind:
            goes_on |= {field: column for field, n in fields.items() if n == before[0].index}
    has_partners = {"player1", "player2"} <= goes_on.keys()
    for field, column in goes_on.items():
        is_result = field in ("score", "result") and column.kind in ("score", "number")
        if is_result or (has_partners and field == "player1"):
            raise OpenQuestionError(
                f"Column {column_letter(column.index)} has no header, but holds "
                f"{quoted(column.filled[0])}, so it may change who played or won.",
                by_cells=True,
            )


def _check_late_columns(table: Table) -> None:
    """Ask about further games, or partners, in columns that were empty when the rest were named."""
    fields, spare = table.layout.fields, {column.index: column for column in _spare(table)}
    games = table.layout.numbered_fields("game") if "game1" in table.options.columns else []
    late = {f"game{len(games) + 1}": (fields[games[-1]] + 1, "score")} if games else {}
    are_named = {"player1", "player2"} <= table.options.columns.keys()
    if are_named and table.layout.shape == "two sides" and "partner1" not in fields:
        late |= {f"partner{side}": (fields[f"player{side}"] + 1, "name") for side in "12"}
    found = {
        field: column
        for field, (column, kind) in late.items()
        if column in spare and spare[column].kind == kind and "" in spare[column].cells
    }
    if found and ("partner1" in found) == ("partner2" in found):
        raise OpenQuestionError(
            f"Some rows have more in {listed(map(table.label, found.values()))}, which may change "
            "who played or won.",
            [Proposal(found), Proposal({}, ignored=tuple(found.values()))],
        )


def _check_names(table: Table) -> None:
    """Ask about a column of players' names that is left over, and may hold winners or partners."""
    layout = table.layout
    spare = [
        column
        for column in _spare(table)
        if column.kind == "name" and column.index != layout.forfeit_column
        if not _explains_its_names(column.title)
    ]
    fields = [field for field in layout.fields if _PLAYER_FIELD.fullmatch(field)]
    players = [table.grid.profiles[layout.fields[field]] for field in fields]
    everyone = set(
        map(name_key, set().union(*map(table.cells.__getitem__, fields if spare else ())))
    )
    for column in spare:
        cells = non_blank(islice(dict.fromkeys(table.unused[column.index]), _MOST_NAMES_COMPARED))
        names = [cell for cell in cells if name_key(cell) in everyone or table.is_player(cell)]
        side = parse_side_header(key := english_key(column.title))
        repeats = share_repeating(column, players)
        has_winner = layout.family == "ranked" or "winner" in layout.fields
        proposals = [Proposal({"winner": column.index})] * (repeats > 3 / 4 and not has_winner)
        if (side and side.side > 1 and side.role == "player") or "partner" in key:
            proposals = []
        elif 2 * len(names) <= len(cells) or (repeats == 1 and len(players) == 1):
            continue
        elif {"winner", "won"}.isdisjoint(column.words):
            # A winner always is one of the row's own players, and a partner never is.
            if 1 / 10 < repeats < 3 / 4:
                continue
            proposals.append(ignoring(column.index, doubts=1))
        raise OpenQuestionError(
            f"{table.label(column.index).replace('column', 'Column', 1)} holds names such as "
            f"{quoted((names or cells)[0])}, so it may change who played or won.",
            proposals,
            by_cells=True,
        )


def _explains_its_names(title: str) -> bool:
    """Whether a title shows that its names are a referee's, say, or those of who gave up."""
    return english_key(title) in ("winner", "loser") or any(
        word in vocabulary.ENDINGS or word in vocabulary.BYSTANDERS for word in english_words(title)
    )


def _find_statuses(table: Table) -> None:
    """Take a column as statuses if its words were explained, or tell which rows were played."""
    results = [table.grid.profiles[column].cells for column in table.layout.result_columns]
    scores = ["".join(row) for row in zip(*results, strict=True)]
    explained = set(map(name_key, table.options.statuses))
    is_new_sheet = table.options.usual_header is None
    for column in _spare(table):
        is_few_words = column.kind in ("name", "code") and len(column.values) <= _MOST_STATUSES
        if explained & set(map(name_key, column.values)) or (
            is_new_sheet and is_few_words and _tells_played(column, scores)
        ):
            table.add_field("status", column.index)
            return


def _tells_played(column: Column, scores: list[str]) -> bool:
    """Whether most results share a word, and others stand only beside no score or 0-0."""
    rows = list(zip(column.cells, scores, strict=False))
    played = Counter(cell for cell, score in rows if not _NO_SCORE.fullmatch(score))
    others = [(cell, score) for cell, score in rows if _NO_SCORE.fullmatch(score)]
    idle = [score for cell, score in others if cell and cell not in played]
    if (
        "" in played
        or 2 * len(idle) <= len(others)
        or 3 * max(played.values(), default=0) < 2 * played.total()
    ):
        return False
    if column.holds_flags and not all(map(flag_or_none, played)):
        return False
    # There is nothing to ask if every result has the same word and the other rows have no 0-0.
    return len(played) > 1 or sum(map(bool, idle)) > 1
