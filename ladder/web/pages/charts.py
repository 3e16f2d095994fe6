"""The geometry of a rating chart. A template draws it as SVG."""

import datetime as dt
from collections.abc import Sequence
from itertools import groupby
from math import ceil, floor, log10
from typing import NamedTuple

from ladder.club.matches.history import HistoryRow

_MOST_POINTS = 400


class Line(NamedTuple):
    """Positions are percentages from the top left, so the chart fits any width."""

    points: str
    start: float
    """How far across it begins."""
    last: float
    """How far down it ends."""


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
    ratings = [[own[0].rating_before, *(row.rating_after for row in own)] for own in histories]
    edges = [] if rival else _edges(history)
    lowest, highest = min(map(min, edges or ratings)), max(map(max, edges or ratings))
    spread = max(highest - lowest, 20)
    unit: float = 10 ** floor(log10(spread / 4))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= spread / 4)
    low = floor(lowest / step)
    high = max(ceil(highest / step), low + 1)
    first, last = min(own[0].date for own in histories), max(own[-1].date for own in histories)

    def height(value: float) -> float:
        return round(100 - (value / step - low) / (high - low) * 100, 2)

    lines, band = [], None
    for own, values in zip(histories, ratings, strict=True):
        across = (
            _by_day(own, first, last) if rival else [at / len(own) for at in range(len(values))]
        )
        kept = {*range(0, len(own), ceil(len(own) / _MOST_POINTS)), len(own)}
        kept |= {values.index(max(values)), values.index(min(values))}
        points = [f"{across[at] * 100:.2f},{height(values[at])}" for at in sorted(kept)]
        if edges:
            upper, lower = (
                [f"{across[at] * 100:.2f},{height(edge[at])}" for at in sorted(kept)]
                for edge in edges
            )
            band = " ".join(upper + lower[::-1])
        if across[-1] < 1:
            points.append(f"100.00,{height(values[-1])}")
        lines.append(Line(" ".join(points), round(across[0] * 100, 2), height(values[-1])))
    gridlines = [(height(line * step), f"{line * step:.0f}") for line in range(low, high + 1)]
    return Chart(lines, gridlines, first, last, band)


def _edges(history: Sequence[HistoryRow]) -> list[list[float]]:
    """Return the top and the bottom of any band, at the start and after each event."""
    if history[0].deviation is None:
        return []
    start = history[0]._replace(rating_after=history[0].rating_before)
    return [
        [row.rating_after + sign * (row.deviation or 0) for row in (start, *history)]
        for sign in (1, -1)
    ]


def _by_day(history: Sequence[HistoryRow], first: dt.date, last: dt.date) -> list[float]:
    """Place the start and each event between 0 and 1. A day's events share its width."""
    days: list[float] = [(history[0].date - first).days]
    for day, rows in groupby(history, lambda row: row.date):
        count = len(list(rows))
        days += [(day - first).days + (at + 1) / count for at in range(count)]
    return [each / ((last - first).days + 1) for each in days]
