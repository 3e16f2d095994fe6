"""Scores that are not each side's points in that match, with the highest winning."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.headers import translated, words_in
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout, Scoring
from ladder.files.read.tables import Table, letter
from ladder.files.rows import MatchLine, Reading
from ladder.messages import Command, Message, Words
from ladder.scores.totals import by_totals
from ladder.text import name_key

_LOW_GAMES = set(words.LOW_GAMES.split())
_RISES_BEYOND_CHANCE = 6
_SAMPLE = 2000


def split_scoring(columns: Mapping[str, str]) -> tuple[dict[str, str], Scoring]:
    """Turn a field such as `low1` into `score1`, and return what it says of all the scores."""
    plain: dict[str, str] = {}
    scoring: Scoring = "high"
    for field, column in columns.items():
        if column and field == "winner-first":
            field, scoring = "score", "winner first"
        elif column and (found := re.fullmatch(r"(low|running)(\d*|-from)", field)):
            field = "points-from" if found[2] == "-from" else f"score{found[2]}"
            scoring = "low" if found[1] == "low" else "running"
        plain[field] = column
    return plain, scoring


def settle_scoring(table: Table[Layout], scoring: Scoring, lowest_wins: bool) -> None:
    """Note on the layout how its scores count, or ask where the headers leave a doubt."""
    scores = _score_columns(table.layout)
    titles = {word for at in scores.values() for word in words_in(table.header[at])}
    if lowest_wins:
        scoring = "high" if scoring == "low" else scoring
        table.layout = table.layout._replace(scoring=scoring, lowest_wins=True)
        if scores and table.layout.shape != "export":
            table.notices.append("The lowest score wins in this league.")
        return
    if scoring == "high" and "strokes" in titles:
        scoring = "low"
    table.layout = table.layout._replace(scoring=scoring)
    if scoring == "low":
        table.notices.append("The lowest score wins, so only the places are kept.")
        table.notices.append(
            Words("To keep the scores too, run {}.", Command("league set --lowest-wins"))
        )
    if not _is_assumed(table.layout):
        return
    # Golf's points, unlike its scores, go to the best.
    if (sign := _sign_of_golf(table)) is not None and titles.isdisjoint(("points", "pts")):
        raise DoubtError(
            f"There is a column {table.label(sign)}, so the lowest score may win, as in golf.",
            [_choice(table.layout, "low"), _choice(table.layout, "score")],
        )
    if table.layout.shape != "two sides":
        remedy = Words("If the lowest does, pass {}", _choice(table.layout, "low").options)
        table.notices.append(Message("The highest score wins.", remedy))


def settle_running_totals(table: Table[Layout], reading: Reading[MatchLine]) -> None:
    """Turn running totals into each match's points, or ask if the scores look like them."""
    if table.layout.scoring == "running":
        if reading.problems:
            line, cause = min(reading.problems)
            raise LadderError(
                Words("Running totals cannot be read past a bad row. Line {}: {}", line, cause),
                code="unclear_file",
            )
        _take_differences(reading.rows, table.layout.lowest_wins)
        reading.notices.append(
            "The scores are running totals, so each match counts what they rose by. Where two or "
            "more rose, whoever's did not is taken as absent."
        )
    elif _is_assumed(table.layout) and _only_rise(islice(reading.rows, _SAMPLE)):
        raise DoubtError(
            "Nobody's score ever falls, so the numbers may be running totals.",
            [_choice(table.layout, "running"), _choice(table.layout, "score")],
        )


def _score_columns(layout: Layout) -> dict[str, int]:
    if points := layout.numbered("points"):
        return {"points-from": layout.fields[points[0]]}
    return {field: at for field, at in layout.fields.items() if re.fullmatch(r"score\d*", field)}


def _sign_of_golf(table: Table[Layout]) -> int | None:
    layout = table.layout
    players = {layout.fields[field] for field in layout.numbered("points")}
    for at, title in enumerate(table.header):
        # Further on in a header, "par" is the French for "by".
        is_golf = _LOW_GAMES & {*words_in(title)[:1], translated(title)}
        if is_golf and at not in players and at not in layout.left_out:
            return at
    return None


def _is_assumed(layout: Layout) -> bool:
    """Whether the scores alone decide, and nobody has said how they count."""
    is_told = layout.family == "ranked" or any(
        field in layout.fields for field in ("winner", "result", "place", "place1", "places")
    )
    scores = _score_columns(layout)
    is_open = bool(scores) and scores.keys().isdisjoint(layout.chosen)
    return layout.scoring == "high" and is_open and not is_told


def _choice(layout: Layout, kind: str) -> Choice:
    return Choice(
        {
            field if kind == "score" else re.sub("score|points", kind, field): letter(at)
            for field, at in _score_columns(layout).items()
        }
    )


def _only_rise(rows: Iterable[MatchLine]) -> bool:
    latest: dict[tuple[str, ...], float] = {}
    rises = 0
    for row in rows:
        for side, score in zip(row.sides, row.result.scores or (), strict=False):
            if score < latest.get(side, score):
                return False
            rises += score > latest.get(side, score)
            latest[side] = score
    return rises >= _RISES_BEYOND_CHANCE


def _take_differences(rows: list[MatchLine], lowest_wins: bool) -> None:
    totals: dict[object, float] = {}
    for row in (row for row in rows if row.result.scores):
        if row.result.has_dnf:
            raise LadderError(
                f"Running totals cannot be read past the DNF on line {row.line}.",
                code="unclear_file",
            )
        gains = []
        for side, total in zip(row.sides, row.result.scores or (), strict=True):
            key = row.league, row.season, frozenset(map(name_key, side))
            gains.append(round(total - totals.get(key, 0), 6))
            totals[key] = total
        if sum(map(bool, gains)) > 1:
            row.sides = tuple(side for side, gain in zip(row.sides, gains, strict=True) if gain)
            gains = [gain for gain in gains if gain]
        places = by_totals(gains, lowest_wins).places
        row.result = row.result._replace(places=places, scores=tuple(gains), detail=None)
