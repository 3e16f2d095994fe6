"""The geometry of a rating chart. A template draws it as SVG."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

from ladder.club.matches.history import HistoryRow

_MOST_POINTS = 400


class Line(NamedTuple):
    """One player's ratings. Positions are percentages from the top left, to fit any width."""

    points: str
    first_x: float
    last_y: float


class Chart(NamedTuple):
    lines: list[Line]
    gridlines: list[tuple[float, str]]
    first_day: dt.date
    last_day: dt.date
    band: str | None
    """The outline of one deviation either side of a lone rating, if it has a deviation."""


def rating_chart(history: Sequence[HistoryRow], rival: Sequence[HistoryRow] = ()) -> Chart:
    """Lay out a rating with one step for each event, or beside a rival's along the calendar."""
    histories = [history, rival] if rival else [history]
    ratings = [[rows[0].rating_before, *(row.rating_after for row in rows)] for rows in histories]
    edges = [] if rival else _band_edges(history, ratings[0])
    lowest, highest = min(map(min, edges or ratings)), max(map(max, edges or ratings))
    step = _grid_step(max(highest - lowest, 20))
    low = floor(lowest / step)
    high = max(ceil(highest / step), low + 1)
    first, last = min(rows[0].date for rows in histories), max(rows[-1].date for rows in histories)

    def height(value: float) -> float:
        return round(100 - (value / step - low) / (high - low) * 100, 2)

    lines, band = [], None
    for rows, values in zip(histories, ratings, strict=True):
        count = len(rows)
        xs = _xs_by_day(rows, first, last) if rival else [i / count for i in range(count + 1)]
        extremes = values.index(max(values)), values.index(min(values))
        kept = sorted({*range(0, count, ceil(count / _MOST_POINTS)), count, *extremes})
        points, *outline = (
            [f"{xs[i] * 100:.2f},{height(series[i])}" for i in kept] for series in (values, *edges)
        )
        if outline:
            upper, lower = outline
            band = " ".join(upper + lower[::-1])
        if xs[-1] < 1:
            points.append(f"100.00,{height(values[-1])}")
        lines.append(Line(" ".join(points), round(xs[0] * 100, 2), height(values[-1])))
    gridlines = [(height(line * step), f"{line * step:.0f}") for line in range(low, high + 1)]
    return Chart(lines, gridlines, first, last, band)


def _grid_step(spread: float) -> float:
    """Return the smallest round step that covers the spread in four steps."""
    unit: float = 10 ** floor(log10(spread / 4))
    return next(unit * times for times in (1, 2, 5, 10) if unit * times >= spread / 4)


def _band_edges(history: Sequence[HistoryRow], ratings: list[float]) -> list[list[float]]:
    """Return the ratings plus and minus one deviation, or nothing if the system has none."""
    if history[0].deviation is None:
        return []
    pairs = list(zip(ratings, (history[0], *history), strict=True))
    return [[rating + sign * (row.deviation or 0) for rating, row in pairs] for sign in (1, -1)]


def _xs_by_day(history: Sequence[HistoryRow], first: dt.date, last: dt.date) -> list[float]:
    """Place the start and each event between 0 and 1. A day's events share its width."""
    offsets: list[float] = [(history[0].date - first).days]
    for day, rows in groupby(history, lambda row: row.date):
        count = len(list(rows))
        offsets += [(day - first).days + (i + 1) / count for i in range(count)]
    return [offset / ((last - first).days + 1) for offset in offsets]
