"""A row for each player, where the rows of a match share its number or name."""

import re
from collections.abc import Callable
from datetime import date
from itertools import accumulate, pairwise

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.headers import find_fields, translated
from ladder.files.read.hints import Choice
from ladder.files.read.remarks import is_skipped, read_remarks
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.placings import (
    PlacesError,
    parse_place,
    parse_points,
    placed,
    with_dnfs,
)
from ladder.files.read.tables import Heading, Table
from ladder.files.rows import Played
from ladder.files.sides import split_at
from ladder.rating.results import Result, places_by
from ladder.text import name_key


def find(heading: Heading, names: list[str], lowest_wins: bool) -> Layout | None:
    """Return the layout, if these headers name a match and one player."""
    fields = find_fields(names, words.OF_ANY_MATCH | words.OF_A_PLAYER)
    if "player" not in fields and "team" in fields:
        fields["player"] = fields.pop("team")
    if fields.get("id") == fields.get("match"):
        fields.pop("id", None)
    if lowest_wins and "score" not in fields and "score" not in heading.given:
        if "strokes" in names:
            fields["score"] = names.index("strokes")
        elif "time" in fields and "time" not in heading.given and _are_race_times(heading, fields):
            fields["score"] = fields.pop("time")
    return Layout("row per player", fields) if {"match", "player"} <= fields.keys() else None


def _are_race_times(heading: Heading, fields: dict[str, int]) -> bool:
    """The time at which a match began would be the same for all of its players."""
    if "match" not in fields:
        return False
    matches = accumulate(heading.columns[fields["match"]], _own_or_above)
    rows = zip(matches, heading.columns[fields["time"]], strict=False)
    steps = [a[1] != b[1] for a, b in pairwise(rows) if a[0] == b[0] and a[1] and b[1]]
    return 2 * sum(steps) > len(steps)


def read(table: Table[Layout], days: list[date | None], is_player: Callable[[str], bool]) -> Played:
    """Yield each match that has no problem on any of its lines."""
    unplaced = {problem.line for problem in table.problems}
    names = [split_at(cell, "+", is_player) for cell in table.column("player")]
    teams, remarks = table.column("team"), read_remarks(table)
    place_of = table.parsed("place", parse_place)
    score_of = table.parsed("score", lambda cell: parse_points(cell, table.layout.lowest_wins))
    matches = _rows_of_each_match(table, days)
    _complain_of_neighbours(table, matches, unplaced)
    faulty = {problem.line for problem in table.problems}
    at = table.layout.fields.get("place")
    marks_winners = at is not None and translated(table.header[at]) in ("won", "win", "winner")

    for rows in matches:
        by_team: dict[object, list[int]] = {}
        for row in rows:
            by_team.setdefault(name_key(teams[row]) or row, []).append(row)
        sides = tuple(
            tuple(name for row in team for name in names[row]) for team in by_team.values()
        )
        said = with_dnfs([place_of[row] for row in rows], [score_of[row] for row in rows])
        places, scores = (
            [{value_of[row] for row in team} - {None} for team in by_team.values()]
            for value_of in (dict(zip(rows, values, strict=True)) for values in said)
        )
        lines, before = [table.lines[row] for row in rows], len(table.problems)
        try:
            if faulty.isdisjoint(lines):
                result = _result(places, scores, table.layout, marks_winners)
                for row in (row for row in rows if row in remarks):
                    if result and is_skipped(table, row, remarks[row], any(result.scores or ())):
                        result = None
                if len(table.problems) == before:
                    yield rows[0], sides, result
                    continue
        except LadderError as error:
            table.complain(rows[0], error, "place", "score")
            if isinstance(error, PlacesError) and not table.choices:
                table.choices[lines[0]] = [Choice({"score": ""})]
        everyone = [name for side in sides for name in side]
        table.context |= dict.fromkeys(lines, everyone)


def _result(
    places: list[set[float | None]],
    scores: list[set[float | None]],
    layout: Layout,
    marks_winners: bool,
) -> Result | None:
    """Return a match's result. Where only its winners are marked, the scores place the others."""
    totals = _one_each(scores, "score")
    if not (marks_winners and {1} in places):
        return placed(_one_each(places, "place"), totals, layout)
    marked = _one_each([each or {2} for each in places], "place") or ()
    by_score = placed(None, totals, layout)
    if by_score:
        pairs = zip(marked, by_score.places, strict=True)
        marked = places_by([-mark * len(places) - place for mark, place in pairs])
    return placed(marked, totals, layout)


def _complain_of_neighbours(table: Table[Layout], matches: list[list[int]], bad: set[int]) -> None:
    """A row with a bad date or a stray comma may be missing from the match next to it."""
    if not bad:
        return
    match_of = {row: rows for rows in matches for row in rows}
    numbers = list(accumulate(table.column("match"), _own_or_above))
    for row in (row for row, line in enumerate(table.lines) if line in bad):
        is_adrift = table.lines[row] in table.too_long and len(match_of[row]) == 1
        for near in (each for each in (row - 1, row + 1) if each in match_of):
            is_other = match_of[near] is not match_of[row] and table.lines[near] not in bad
            if is_other and (is_adrift or numbers[near] == numbers[row]):
                table.complain(near, f"Line {table.lines[row]} may belong to this match.")


def _rows_of_each_match(table: Table[Layout], days: list[date | None]) -> list[list[int]]:
    # What names a match is often only on its first row, and numbers restart each evening or round.
    parts = ["match", "league", "round", "table"]
    if len(set(table.column("id"))) < len(table.lines):  # Otherwise it numbers the rows.
        parts.append("id")
    places = table.column("place")
    filled = [accumulate(table.column(name), _own_or_above) for name in parts]
    matches: list[list[int]] = []
    latest: dict[object, list[int]] = {}
    for row, key in enumerate(zip(*filled, days, strict=True)):
        rows = latest.get(key)
        # "Catan" names a game and not a match. After a gap, its places may start again.
        is_apart = rows and rows[1:] and table.lines[row] > table.lines[rows[-1]] + 1
        is_next = is_apart and any(places[each] == places[row] for each in rows or ())
        if rows is None or (is_next and not re.search(r"\d", str(key[0]))):
            rows = latest[key] = []
            matches.append(rows)
        rows.append(row)
    return matches


def _own_or_above(above: str, cell: str) -> str:
    return cell or above


def _one_each(values: list[set[float | None]], what: str) -> tuple[float, ...] | None:
    if not any(values):
        return None
    if any(len(each) != 1 for each in values):
        raise LadderError(
            f"Each side of this match needs one {what}, the same for team-mates.", code="bad_sides"
        )
    return tuple(value for each in values for value in each if value is not None)
