"""A row for each player, where the rows of a match share its number or name."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ladder.errors import LadderError
from ladder.files.read.headers import english_key, find_fields
from ladder.files.read.layout import Layout
from ladder.files.read.remarks import calls_off_result, read_remarks
from ladder.files.read.shapes import multiplayer
from ladder.files.read.shapes.multiplayer import parse_place, parse_points, result_from
from ladder.files.read.tables import HeaderCandidate, Table, TableMatches
from ladder.files.read.values import fill_down
from ladder.files.read.vocabulary import COMMON_HEADERS, ROW_PER_PLAYER_HEADERS
from ladder.rating.results import Result, places_by
from ladder.text import name_key

_TeamValues = list[set[float | None]]
"""For each side of a match, the different places or scores that its members' rows give."""


def detect(candidate: HeaderCandidate, keys: list[str]) -> Layout | None:
    """Return the layout, if the titles name a match and one player."""
    fields = find_fields(keys, COMMON_HEADERS | ROW_PER_PLAYER_HEADERS)
    if "player" not in fields and "team" in fields:
        fields["player"] = fields.pop("team")
    if "label" in fields and english_key(candidate.titles[fields["label"]]) == "game":
        fields.setdefault("match", fields["label"])
    if not {"match", "player"} <= fields.keys():
        return None
    if fields.get("id") == fields["match"]:
        del fields["id"]
    chosen = candidate.chosen
    if candidate.options.lowest_wins and "score" not in fields and "score" not in chosen:
        if "strokes" in keys:
            fields["score"] = keys.index("strokes")
        elif "time" in fields and "time" not in chosen and _are_race_times(candidate, fields):
            fields["score"] = fields.pop("time")
    return Layout("row per player", fields)


def _are_race_times(candidate: HeaderCandidate, fields: dict[str, int]) -> bool:
    """Whether the times differ within a match, as the time at which it began would not."""
    matches, times = candidate.samples[fields["match"]], candidate.samples[fields["time"]]
    rows = zip(fill_down(matches), times, strict=True)
    differ = [
        time != next_time
        for (match, time), (next_match, next_time) in pairwise(rows)
        if match == next_match and time and next_time
    ]
    return 2 * sum(differ) > len(differ)


def read(table: Table) -> TableMatches:
    """Yield each match that has no problem on any of its lines."""
    layout, lines_of_unknown_match = table.layout, table.bad_lines
    names = [table.team_in(cell) for cell in table.cells_of("player")]
    team_names, remarks = table.cells_of("team"), read_remarks(table)
    all_places = table.parse("place", parse_place)
    all_scores = table.parse("score", lambda cell: parse_points(cell, layout.lowest_wins))
    matches = _group_rows(table)
    _reject_neighbours(table, matches, lines_of_unknown_match)
    bad_lines = table.bad_lines
    place_title = table.header[layout.fields["place"]] if "place" in layout.fields else ""
    marks_only_winners = english_key(place_title) in ("won", "win", "winner")

    for rows in matches:
        teams: dict[str | int, list[int]] = {}
        for row in rows:
            teams.setdefault(name_key(team_names[row]) or row, []).append(row)
        sides = tuple(tuple(name for row in team for name in names[row]) for team in teams.values())
        with_dnfs = multiplayer.fill_dnfs(
            [all_places[row] for row in rows], [all_scores[row] for row in rows]
        )
        places, scores = (
            [{by_row[row] for row in team} - {None} for team in teams.values()]
            for by_row in (dict(zip(rows, values, strict=True)) for values in with_dnfs)
        )
        lines, earlier_problems = [table.lines[row] for row in rows], len(table.problems)
        try:
            if bad_lines.isdisjoint(lines):
                result = _match_result(places, scores, layout, marks_only_winners)
                has_score = bool(result and any(result.scores or ()))
                for row in (row for row in rows if row in remarks):
                    if result and calls_off_result(table, row, remarks[row], has_score):
                        result = None
                if len(table.problems) == earlier_problems:
                    yield rows[0], sides, result
                    continue
        except LadderError as error:
            table.add_problem(rows[0], error, "place", "score")
            if isinstance(error, multiplayer.PlacesConflictError) and not table.suggestions:
                table.suggestions[lines[0]] = [multiplayer.IGNORE_SCORES]
        everyone = [name for side in sides for name in side]
        table.other_names |= dict.fromkeys(lines, everyone)


def _match_result(
    places: _TeamValues, scores: _TeamValues, layout: Layout, marks_only_winners: bool
) -> Result | None:
    """Return a match's result. Where only its winners are marked, the scores place the others."""
    totals = _one_per_side(scores, "score")
    if not (marks_only_winners and {1} in places):
        return result_from(layout, _one_per_side(places, "place"), totals)
    marks = _one_per_side([values or {2} for values in places], "place")
    if by_score := result_from(layout, scores=totals):
        pairs = zip(marks, by_score.places, strict=True)
        marks = places_by([-mark * len(places) - place for mark, place in pairs])
    return result_from(layout, marks, totals)


def _one_per_side(sides: _TeamValues, noun: str) -> Sequence[float]:
    if any(sides) and any(len(values) != 1 for values in sides):
        raise LadderError(
            f"Each side of this match needs one {noun}, the same for team-mates.", code="bad_score"
        )
    return [value for values in sides for value in values if value is not None]


def _group_rows(table: Table) -> list[list[int]]:
    """Return the rows of each match."""
    # What names a match is often only on its first row, and numbers restart each evening or round.
    fields = ["match", "league", "round", "table"]
    if len(set(table.cells_of("id"))) < len(table.lines):  # Otherwise it numbers the rows.
        fields.append("id")
    places = table.cells_of("place")
    key_parts = [fill_down(table.cells_of(field)) for field in fields]
    matches: list[list[int]] = []
    latest: dict[object, list[int]] = {}
    for row, key in enumerate(zip(*key_parts, table.days, strict=True)):
        rows = latest.get(key, [])
        # "Catan" names a game and not a match. After a gap, its places may start again.
        is_after_gap = len(rows) > 1 and table.lines[row] > table.lines[rows[-1]] + 1
        starts_again = is_after_gap and any(places[other] == places[row] for other in rows)
        if not rows or (starts_again and not re.search(r"\d", str(key[0]))):
            rows = latest[key] = []
            matches.append(rows)
        rows.append(row)
    return matches


def _reject_neighbours(table: Table, matches: list[list[int]], bad_lines: set[int]) -> None:
    """Note a problem in a match that may lack the next row, whose date or commas are wrong."""
    if not bad_lines:
        return
    match_of = {row: rows for rows in matches for row in rows}
    numbers = fill_down(table.cells_of("match"))
    for row in (row for row, line in enumerate(table.lines) if line in bad_lines):
        is_alone = table.lines[row] in table.overlong_lines and len(match_of[row]) == 1
        for near in (near for near in (row - 1, row + 1) if near in match_of):
            is_other = match_of[near] is not match_of[row] and table.lines[near] not in bad_lines
            if is_other and (is_alone or numbers[near] == numbers[row]):
                table.add_problem(near, f"Line {table.lines[row]} may belong to this match.")
