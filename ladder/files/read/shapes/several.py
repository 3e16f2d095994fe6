"""Three or more players in a row, each with a score or a place, or with a winner among them."""

import re
from collections import Counter
from collections.abc import Callable

from ladder.errors import LadderError
from ladder.files.read.cells import is_name, mostly
from ladder.files.read.headers import SCORES
from ladder.files.read.hints import Choice
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.placings import (
    Match,
    PlacesError,
    each_row,
    parse_place,
    parse_points,
    placed,
    with_dnfs,
    with_winner,
)
from ladder.files.read.shapes.teams import Teams
from ladder.files.read.shapes.vocabulary import common_fields
from ladder.files.read.tables import Heading, Table
from ladder.files.rows import Played

_OWNER = "(?:player|team|side|competitor|name|p)"
_KINDS = {"player": "(?:name)?", "score": f"(?:{'|'.join(sorted(SCORES))}|vp)"}
_KINDS["place"] = "(?:place|rank|position|pos)"


def _field(name: str) -> tuple[str, int | None] | None:
    """Read "player3", "p3score" or "scorec". A plain "score" has no number."""
    for kind, word in _KINDS.items():
        owner = _OWNER if kind == "player" else f"{_OWNER}?"
        number = r"(\d\d?|[a-h])"
        for pattern in (f"{owner}{number}{word}", f"{word}{owner}{number}", f"{owner}{word}()"):
            if found := re.fullmatch(pattern, name):
                mark = found[1]
                return kind, (int(mark) if mark.isdigit() else ord(mark) - 96) if mark else None
    return None


def find(heading: Heading, names: list[str]) -> Layout | None:
    """Return the layout, if the headers number three players or more."""
    seats = [name for name in names if name and f"{name}score" in names]
    if len(set(seats)) > 2:  # Such as "East" and "East score".
        renamed = {seat: f"player{n}" for n, seat in enumerate(seats, 1)}
        renamed |= {f"{seat}score": f"score{n}" for n, seat in enumerate(seats, 1)}
        if all(mostly(is_name, heading.columns[names.index(seat)]) for seat in seats[:3]):
            names = [renamed.get(name, name) for name in names]
    found = [(at, *field) for at, name in enumerate(names) if (field := _field(name))]
    repeats, seen = Counter(names), Counter[str]()
    fields: dict[str, int] = {}
    for at, kind, number in found:
        seen[names[at]] += 1
        is_numbered = number or repeats[names[at]] > 2
        if is_numbered and fields.setdefault(f"{kind}{number or seen[names[at]]}", at) != at:
            return None
    count = len(Layout("several", fields).numbered("player"))
    whole = [
        kind
        for kind in _KINDS
        if all(f"{kind}{n}" in fields for n in range(1, count + 1))
        and not (kind == "score" and heading.given.get("score", 0) is None)
    ]
    kept = {f"{kind}{n}": fields[f"{kind}{n}"] for kind in whole for n in range(1, count + 1)}
    if "winner" in names:
        kept["winner"] = names.index("winner")
    # With only a winner, four players may be two pairs.
    has_result = whole[1:] or ("winner" in kept and (count != 4 or "score" in heading.given))
    is_several = count > 2 and "player" in whole and has_result
    return Layout("several", common_fields(names) | kept) if is_several else None


def read(table: Table[Layout], is_player: Callable[[str], bool]) -> Played:
    """Yield each row's match. A row may leave some of the players' columns empty."""
    players = [table.columns[field] for field in table.layout.numbered("player")]
    teams, winners = Teams(players, is_player), table.column("winner")
    places, scores = (
        [table.columns[field] for field in table.layout.numbered(kind)]
        for kind in ("place", "score")
    )

    def match_in(row: int) -> Match:
        seats = [teams.side(cells[row]) for cells in players]
        sides = tuple(filter(None, seats))
        said = with_dnfs(
            [parse_place(cells[row]) for cells in places],
            [parse_points(cells[row], table.layout.lowest_wins) for cells in scores],
        )
        given, totals = _of_each(said[0], seats, "place"), _of_each(said[1], seats, "score")
        try:
            return sides, with_winner(placed(given, totals, table.layout), sides, winners[row])
        except PlacesError:
            if not table.choices:
                table.choices[table.lines[row]] = [Choice({"score": ""})]
            raise

    yield from each_row(table, match_in)
    table.notices += teams.notices()


def _of_each(values: list[float | None], seats: list[tuple[str, ...]], what: str) -> list[float]:
    """Return the value of each player who is there, or none. An empty seat may have a 0."""
    pairs = list(zip(values, seats, strict=False))
    if any(value and not side for value, side in pairs):
        raise LadderError(f"A {what} has no player.", code="bad_sides")
    held = [value for value, side in pairs if side and value is not None]
    if held and len(held) < sum(map(bool, seats)):
        raise LadderError(f"A player has no {what}.", code="missing")
    return held
