"""The cells of a table's rows. A template takes several times as long to draw them.

The functions here return HTML as plain strings, so each must escape whatever text it is given.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup, escape

from ladder.columns import Column
from ladder.web.pages import markup
from ladder.web.pages.tables import PageColumn

_PROVISIONAL = '<abbr title="Provisional">?</abbr>'


@dataclass(frozen=True)
class _Links:
    """Where a table's names lead."""

    address: Callable[..., str | None]
    in_league: Mapping[str, str]
    players: Mapping[str, Sequence[str]] | None
    rival_of: str | None

    def player(self, name: str) -> str:
        if self.rival_of:
            return _link(self.address("pages.player", name=self.rival_of, vs=name), name)
        return _link(self.address("pages.player", name=name, **self.in_league), name)

    def side(self, name: str) -> str:
        return " + ".join(map(self.player, self.players[name])) if self.players else _text(name)

    def match(self, text: str, match: int | None) -> str:
        address = self.address("pages.match", match_id=match, **self.in_league) if match else None
        return _link(address, text)


def row_cells(
    rows: Sequence[object],
    columns: Sequence[PageColumn],
    address: Callable[..., str | None],
    league: str | None,
    players: Mapping[str, Sequence[str]] | None,
    rival_of: str | None,
) -> list[Markup]:
    """Draw the cells of each row.

    `address` is `Visit.link`. `players` are those of each side, and with `rival_of`, a player's
    name leads to their meetings with that player.
    """
    links = _Links(address, {"league": league} if league else {}, players, rival_of)
    by_column = [_cells(column, rows, links) for column in columns]
    return [Markup("".join(cells)) for cells in zip(*by_column, strict=True)]


def _cells(shown: PageColumn, rows: Sequence[object], links: _Links) -> list[str]:
    """Draw one column's cell of each row."""
    column, values, _, classes = shown
    tag, scope = ("th", ' scope="row"') if "name" in classes else ("td", "")
    start = f'<{tag}{scope} class="{classes}">' if classes else f"<{tag}>"
    contents = _contents(column, values, rows, links)
    if note := column.page.note:
        small = ' <small class="narrow">' if column.page.note_is_for_phones else " <small>"
        contents = [
            f"{content}{small}{text}</small>" if (text := _small_print(note(row))) else content
            for content, row in zip(contents, rows, strict=True)
        ]
    return [f"{start}{content}</{tag}>\n" for content in contents]


def _contents(
    column: Column, values: Sequence[object], rows: Sequence[object], links: _Links
) -> list[str]:
    cells = zip(values, rows, strict=True)
    match column.kind:
        case "player":
            return ["" if value is None else links.player(str(value)) for value in values]
        case "name":
            return ["" if value is None else links.side(str(value)) for value in values]
        case "match":
            return [
                "" if value is None else links.match(str(value), getattr(row, "match", None))
                for value, row in cells
            ]
        case "rating":
            return ["" if value is None else _rating(column, value, row) for value, row in cells]
    figures = {value: _figure(column, value) for value in set(values)}
    return [figures[value] for value in values]


def _figure(column: Column, value: object) -> str:
    """Draw a value that needs nothing else from its row."""
    match column.kind, value:
        case "change", int() | float() as points:
            return markup.change(points, column.places or 0)
        case "movement", int() | float() as points:
            return markup.change(points) if round(points) else ""
        case "day", dt.date() as date:
            return markup.day(date)
        case "form" | "outcome", str() as outcomes:
            return markup.recent_form(outcomes)
        case "rank", _:
            return f'<span class="place-{_text(str(value))}">{_text(str(value or "–"))}</span>'
        case "place", int() as place:
            return f'<span class="place-{1 if place == 1 else ""}">{place}</span>'
    return _text(column.text(value))


def _rating(column: Column, value: object, row: object) -> str:
    mark = _PROVISIONAL if getattr(row, "provisional", False) else ""
    return f'{_text(column.text(value))}<span class="mark">{mark}</span>'


def _small_print(parts: Sequence[object]) -> str:
    """Join a cell's texts and days, leaving out those that are empty."""
    return " · ".join(
        [
            markup.day(part) if isinstance(part, dt.date) else _text(str(part))
            for part in parts
            if part
        ]
    )


def _link(address: str | None, text: str) -> str:
    return f'<a href="{_text(address)}">{_text(text)}</a>' if address else _text(text)


@lru_cache(maxsize=20_000)
def _text(text: str) -> str:
    return str(escape(text))
