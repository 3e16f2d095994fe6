"""Three or more numbered players in a row, each with a score or a place, or with a winner."""

import re
from collections import Counter

from ladder.errors import LadderError
from ladder.files.read.headers import find_fields
from ladder.files.read.layout import Layout
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import multiplayer
from ladder.files.read.shapes.multiplayer import RowMatch, parse_place, parse_points
from ladder.files.read.shapes.teams import TeamSplitter
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.vocabulary import COMMON_HEADERS, SCORE_WORDS

_PLAYER = "(?:player|team|side|competitor|name|p)"
_NUMBER = r"(\d\d?|[a-h])"
_STEM_PATTERNS = {
    "player": "(?:name)?",
    "score": f"(?:{'|'.join(sorted(SCORE_WORDS))}|vp)",
    "place": "(?:place|rank|position|pos)",
}


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if the titles number three players or more."""
    keys = sample.keys
    repeats, seen = Counter(keys), Counter[str]()
    numbered: dict[str, int] = {}
    for column, key in enumerate(keys):
        stem, number = _stem_and_number(key)
        seen[key] += 1
        # A title that comes three times or more is numbered by its position.
        if stem and (number or repeats[key] > 2):
            field = f"{stem}{number or seen[key]}"
            if field in numbered:
                return None
            numbered[field] = column
    count = sum(field.startswith("player") for field in numbered)
    numbers = range(1, count + 1)
    stems = [
        stem
        for stem in _STEM_PATTERNS
        if all(f"{stem}{n}" in numbered for n in numbers)
        and not (stem == "score" and sample.chosen.get("score", 0) is None)
    ]
    fields = {f"{stem}{n}": numbered[f"{stem}{n}"] for stem in stems for n in numbers}
    fields |= find_fields(keys, {"winner": "winner"})
    # With only a winner, four players may be two pairs.
    winner_decides = "winner" in fields and (count != 4 or {"score", "player4"} & {*sample.chosen})
    if count > 2 and "player" in stems and (len(stems) > 1 or winner_decides):
        return Layout("numbered players", find_fields(keys, COMMON_HEADERS) | fields)
    return None


def _stem_and_number(key: str) -> tuple[str | None, int | None]:
    """Read "player3", "p3score" or "scorec". A plain "score" has a stem but no number."""
    for stem, word in _STEM_PATTERNS.items():
        owner = _PLAYER if stem == "player" else f"{_PLAYER}?"
        for pattern in (f"{owner}{_NUMBER}{word}", f"{word}{owner}{_NUMBER}", f"{owner}{word}()"):
            if parts := re.fullmatch(pattern, key):
                if not (number := parts[1]):
                    return stem, None
                return stem, int(number) if number.isdigit() else ord(number) - ord("a") + 1
    return None, None


def read(table: Table) -> TableMatches:
    """Yield each row's match. A row may leave some of the players' columns empty."""
    players, place_cells, score_cells = map(table.numbered_cells, ("player", "place", "score"))
    teams = TeamSplitter(players, table.is_player)
    winners, layout = table.cells_of("winner"), table.layout

    def read_row(row: int) -> RowMatch:
        seats = [teams.side(cells[row]) for cells in players]
        places, scores = multiplayer.fill_dnfs(
            [parse_place(cells[row]) for cells in place_cells],
            [parse_points(cells[row], layout.lowest_wins) for cells in score_cells],
        )
        result = multiplayer.result_from(
            layout, _of_taken_seats(places, seats, "place"), _of_taken_seats(scores, seats, "score")
        )
        sides = tuple(filter(None, seats))
        return sides, multiplayer.apply_winner(result, sides, winners[row])

    yield from multiplayer.read_row_per_match(table, read_row)
    table.notices += teams.notices()


def _of_taken_seats(
    values: list[float | None], seats: list[tuple[str, ...]], noun: str
) -> list[float]:
    """Return a value for every seat that has a player, or none. An empty seat may have a 0."""
    pairs = list(zip(values, seats, strict=False))
    if any(value and not side for value, side in pairs):
        raise LadderError(f"A {noun} has no player.", code="bad_sides")
    present = [value for value, side in pairs if side and value is not None]
    if present and len(present) < sum(map(bool, seats)):
        raise LadderError(f"A player has no {noun}.", code="bad_score")
    return present
