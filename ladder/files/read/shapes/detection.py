"""Detecting a table's shape from a header row, and choosing the reader of that shape."""

import re
from collections.abc import Callable, Iterator

from ladder.files.read.headers import english_key, field_of, header_keys, plain_key
from ladder.files.read.layout import Layout, Shape
from ladder.files.read.shapes import (
    column_per_place,
    column_per_player,
    cross_table,
    exported,
    numbered_players,
    row_per_player,
)
from ladder.files.read.shapes.two_sides import custom_sides, matches, side_columns
from ladder.files.read.tables import HeaderCandidate, Table, TableMatches
from ladder.files.read.values import is_date, is_score
from ladder.files.read.vocabulary import COMMON_HEADERS
from ladder.text import listed

READERS: dict[Shape, Callable[[Table], TableMatches]] = {
    "two sides": matches.read,
    "row per player": row_per_player.read,
    "column per place": column_per_place.read,
    "numbered players": numbered_players.read,
    "column per player": column_per_player.read,
    "cross-table": cross_table.read,
    "export": exported.read,
}
"""Each yields a table's matches. A row that it cannot read becomes one of the table's problems."""

_FIELDS = (
    "winner, loser, home, away, player1, player2, partner1, partner2, score1, score2, score, "
    "result, draw, game1, tiebreak, pens, forfeit, rating1, rating2, match, player, place, team, "
    "place1, points-from, places-from, low, running, winner-first, ignore, neutral, "
    f"{listed(COMMON_HEADERS)}"
)
_RESULT = re.compile("score|points|pts|result|winner|place|pos|rank")


def detect_by_headers(candidate: HeaderCandidate) -> Layout | None:
    """Return the first layout that the titles alone show."""
    keys = _result_keys(candidate)

    def layouts() -> Iterator[Layout | None]:
        yield column_per_place.detect(candidate, keys, fewest=3)
        yield numbered_players.detect(candidate, keys)
        side_keys = custom_sides.number_pair_positions(candidate, keys)
        if "winner" in side_keys and "loser" not in side_keys:
            side_keys = ["loser" if key == "runnerup" else key for key in side_keys]
        yield side_columns.detect(candidate.titles, side_keys, candidate.chosen)
        yield row_per_player.detect(candidate, keys)

    return _first_usable(layouts(), candidate, keys)


def detect_by_cells(candidate: HeaderCandidate) -> Layout | None:
    """Return the first layout that the titles show together with the cells below them."""
    keys = _result_keys(candidate)

    def layouts() -> Iterator[Layout | None]:
        yield cross_table.detect(candidate, keys)
        yield column_per_place.detect(candidate, keys, fewest=2)
        # The names in a row of results would pass for a club's own words for the sides.
        is_match = any(is_date(title) or is_score(title) for title in candidate.titles)
        yield None if is_match else custom_sides.detect_own_words(candidate, keys)
        yield column_per_player.detect(candidate, keys)
        yield None if is_match else custom_sides.detect_versus_column(candidate, keys)

    return _first_usable(layouts(), candidate, keys)


def _first_usable(
    layouts: Iterator[Layout | None], candidate: HeaderCandidate, keys: list[str]
) -> Layout | None:
    """Return the first layout that has results if they are needed, and note `--column` on it."""
    for layout in layouts:
        if layout and (layout.has_results or not candidate.options.needs_results):
            layout.chosen_fields = set(candidate.chosen)
            layout.forfeit_column = candidate.chosen.get("forfeit")
            layout.ignored_columns = {
                column
                for column, key in enumerate(keys)
                if key.startswith("ignore") or (not key and english_key(candidate.titles[column]))
            }
            return layout
    return None


def _result_keys(candidate: HeaderCandidate) -> list[str]:
    """Return the English key of each title in a file of results, after applying `--column`."""
    keys = header_keys(candidate.titles, candidate.chosen, field_of, _FIELDS, english_key)
    for column, title in enumerate(candidate.titles):
        if candidate.is_chosen(column):
            continue
        # "Local" is the home side in Spanish, and the venue in Portuguese.
        if plain_key(title) == "local" and list(map(field_of, keys)).count(field_of("home")) > 1:
            keys[column] = "venue"
        # "Against" is the opponent, unless it comes after "For".
        if (
            column > 0
            and keys[column]
            and (keys[column - 1], title.casefold()) in (("for", "against"), ("f", "a"))
            and not candidate.is_chosen(column - 1)
            and "opponent" in (*keys[:column], *keys[column + 1 :])
        ):
            keys[column - 1 : column + 1] = "score1", "score2"
    # Beside another result, strokes may be those that a handicap gives.
    if not any(_RESULT.search(key) for key in keys if "strokes" not in key):
        keys = [key.replace("strokes", "score") for key in keys]
    return keys
