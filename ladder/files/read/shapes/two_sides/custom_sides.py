"""Sides that no usual title names: a club's own words, such as `blue_def`, or "Ann vs Bo"."""

import re
from collections import defaultdict
from functools import cache

from ladder.files.read.headers import SIDE_NUMBERS, english_words, field_of, parse_side_header
from ladder.files.read.layout import Layout
from ladder.files.read.shapes.two_sides import side_columns
from ladder.files.read.tables import HeaderCandidate, Table
from ladder.files.read.values import is_name, is_score, mostly, non_blank
from ladder.files.read.vocabulary import COLOURS, PAIR_POSITIONS, PLAYER_WORDS, SCORE_WORDS
from ladder.text import name_key

_GENERAL_WORDS = {*PLAYER_WORDS, *SCORE_WORDS, *SIDE_NUMBERS, "partner", "rating"}
_MOST_CUSTOM_WORDS = 19
_VERSUS = re.compile(r" (?:v|(?i:vs|versus|gegen|contre|contra|tegen))\.? ")
_DASH = re.compile(" [-–] ")


def number_pair_positions(candidate: HeaderCandidate, keys: list[str]) -> list[str]:
    """Number the members of a pair: "Red defence" is "Red 1", and "Red attack" is "Red 2"."""
    numbered = _words_with_positions_numbered(candidate, keys)
    return [
        key if words == english_words(title) else "".join(words)
        for key, title, words in zip(keys, candidate.titles, numbered, strict=True)
    ]


def _words_with_positions_numbered(
    candidate: HeaderCandidate, keys: list[str]
) -> list[tuple[str, ...]]:
    """Return each title's words. If both positions occur, each is replaced by a final 1 or 2."""
    title_words = [english_words(title) for title in candidate.titles]
    positions = {
        column: PAIR_POSITIONS[word]
        for column, words in enumerate(title_words)
        if len(words) > 1 and keys[column] and not candidate.is_chosen(column)
        for word in words
        if word in PAIR_POSITIONS
        if SCORE_WORDS.isdisjoint(words) and all(map(is_name, non_blank(candidate.samples[column])))
    }
    for column in positions if len(set(positions.values())) == 2 else ():
        rest = [w for w in title_words[column] if w not in PAIR_POSITIONS and w != "player"]
        title_words[column] = (*rest, positions[column])
    return title_words


def detect_own_words(candidate: HeaderCandidate, keys: list[str]) -> Layout | None:
    """Return the layout, if exactly one pair of the titles' own words can be the sides."""
    # For each custom word, its columns by the rest of their titles: {"blue": {"score": 3}}.
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for column, words in enumerate(_words_with_positions_numbered(candidate, keys)):
        key, custom = keys[column], [word for word in words if word not in _GENERAL_WORDS]
        is_free = key and not candidate.is_chosen(column)
        if len(custom) == 1 and is_free and (parse_side_header(key) or not field_of(key)):
            groups[custom[0]]["".join(word for word in words if word != custom[0])] = column
    first_name_column = {
        word: columns[0]
        for word, group in groups.items()
        if word not in ("winner", "loser")
        and (columns := [n for n in group.values() if mostly(is_name, candidate.samples[n])])
    }
    if len(first_name_column) > _MOST_CUSTOM_WORDS:
        return None
    pairs = [
        (one, two)
        for one, left in first_name_column.items()
        for two, right in first_name_column.items()
        if left < right and groups[one].keys() == groups[two].keys()
        if not SCORE_WORDS.isdisjoint(groups[one])
        or {one, two} <= COLOURS
        or _are_opponents(candidate, keys, left, right)
    ]
    if len(pairs) != 1:
        return None
    renamed = list(keys)
    for word, team in zip(pairs[0], ("teama", "teamb"), strict=True):
        for rest, column in groups[word].items():
            renamed[column] = team + rest
    if layout := side_columns.detect(candidate.titles, renamed, candidate.chosen):
        layout.side_words = pairs[0]
    return layout


def _are_opponents(candidate: HeaderCandidate, keys: list[str], left: int, right: int) -> bool:
    """Whether two columns share names and have a result, or the winners come from both."""
    samples = candidate.samples
    firsts, seconds = (list(map(name_key, samples[column])) for column in (left, right))
    share_names = bool(set(non_blank(firsts)) & set(seconds))
    if "winner" in keys:
        rows = zip(map(name_key, samples[keys.index("winner")]), firsts, seconds, strict=True)
        winning_sides = {sides.index(name) for name, *sides in rows if name and name in sides}
        return share_names or len(winning_sides) == 2
    # Without a score, nothing says whose result "W" is.
    return share_names and any(mostly(is_score, cells) for cells in samples)


def detect_versus_column(candidate: HeaderCandidate, keys: list[str]) -> Layout | None:
    """Return the layout, if one column holds pairings such as "Ann vs Bo". Both sides get it."""
    columns = [
        column
        for column, cells in enumerate(candidate.samples)
        if keys[column] and mostly(lambda cell: all(map(is_name, _split(cell))), cells)
        # Under another title, "Spring - final" is more likely an event.
        if keys[column] in ("match", "fixture", "pairing") or mostly(_has_versus, cells)
    ]
    if len(columns) != 1:
        return None
    (column,) = columns
    titles = [*candidate.titles, candidate.titles[column]]
    keys = [*keys[:column], "player1", *keys[column + 1 :], "player2"]
    layout = side_columns.detect(titles, keys, candidate.chosen)
    if not layout or layout.fields["player1"] != column:
        return None
    layout.fields["player2"] = column
    return layout


def split_versus_column(table: Table) -> None:
    """Give each side cells of its own, if they share a column."""
    if table.layout.fields["player1"] == table.layout.fields["player2"]:
        pairs = list(map(cache(_split), table.cells["player1"]))
        table.cells["player1"] = [first for first, _ in pairs]
        table.cells["player2"] = [second for _, second in pairs]


def _has_versus(cell: str) -> bool:
    return bool(_VERSUS.search(cell))


def _split(cell: str) -> tuple[str, str]:
    parts = (_VERSUS if _has_versus(cell) else _DASH).split(cell)
    return (parts[0], parts[1]) if len(parts) == 2 else (cell, "")
