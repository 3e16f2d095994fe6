"""A row for each player, where the rows of a match share its number or name."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from ladder.errors import LadderError
from ladder.files.read.headers import english_key, find_fields
from ladder.files.read.layout import Layout
from ladder.files.read.profiles import Column, share_names
from ladder.files.read.remarks import read_remarks
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import multiplayer
from ladder.files.read.shapes.multiplayer import parse_place, parse_points, result_from
from ladder.files.read.shapes.two_sides import side_columns
from ladder.files.read.tables import Table, TableMatches
from ladder.files.read.values import fill_down, flag_or_none
from ladder.files.read.vocabulary import COMMON_HEADERS, ROW_PER_PLAYER_HEADERS
from ladder.rating.results import Result, places_by
from ladder.scores.decisions import decide
from ladder.scores.parser import Score
from ladder.text import name_key

_MARKS = dict.fromkeys(("w", "win", "won", "winner"), True)
_MARKS |= dict.fromkeys(("l", "loss", "lost", "loser"), False)
_TeamValues = list[set[float | None]]
"""For each side of a match, the different places or scores that its members' rows give."""


def detect(sample: Sample) -> Layout | None:
    """Return the layout, if the titles name a match and one player."""
    keys, chosen = sample.keys, sample.chosen
    own = {field: ROW_PER_PLAYER_HEADERS[field] for field in ("player", "team", "score")}
    shared = {field: ROW_PER_PLAYER_HEADERS[field] for field in ("match", "id", "round", "table")}
    fields = find_fields(keys, COMMON_HEADERS | shared)
    fields |= find_fields(sample.without_inherited().keys, own)
    if "player" not in fields and "team" in fields:
        fields["player"] = fields.pop("team")
    if "label" in fields and english_key(sample.titles[fields["label"]]) == "game":
        fields.setdefault("match", fields["label"])
    # In a match that has its sides and result already, a list is of its scorers, say.
    outer = sample.grid.sheet.own_width and side_columns.detect(sample)
    if not {"match", "player"} <= fields.keys() or (
        outer and outer.has_results and "player1" in outer.fields
    ):
        return None
    if fields.get("id") == fields["match"]:
        del fields["id"]
    fields |= _place_fields(sample, sample.columns[fields["player"]])
    if sample.options.lowest_wins and "score" not in fields and "score" not in chosen:
        if "strokes" in keys:
            fields["score"] = keys.index("strokes")
        elif "time" in fields and "time" not in chosen and _are_race_times(sample, fields):
            fields["score"] = fields.pop("time")
    if "match" not in chosen and "id" not in fields and _has_several_tables(sample, fields):
        return None
    return Layout("row per player", fields)


def _place_fields(sample: Sample, players: Column) -> dict[str, int]:
    """Return the columns that name the winner, and that give each row's place."""
    fields = find_fields(sample.keys, {"winner": "winner"})
    if fields and not share_names(sample.columns[fields["winner"]], players):
        fields = {}
    keys = sample.without_inherited().keys
    synonyms = ["place"] if "place" in sample.chosen else ROW_PER_PLAYER_HEADERS["place"].split()
    titled = [
        sample.columns[keys.index(key)] for key in synonyms if key in keys and key not in fields
    ]
    # Of "Rank" and "Winner", one may be filled with zeros.
    return fields | ({"place": max(titled, key=share_of_places).index} if titled else {})


def share_of_places(column: Column) -> float:
    """Return the share of a column's cells that are places, or marks of who won."""
    if _marks_winners(column.values):
        return 1
    return sum(map(multiplayer.is_place, column.filled)) / max(1, len(column.filled))


def _has_won(cell: str) -> bool | None:
    """Read a mark such as W, L or a tick, or return None for anything else."""
    return _MARKS.get(cell.casefold(), flag_or_none(cell))


def _marks_winners(cells: Iterable[str]) -> bool:
    """Whether a column says only who won, as with W and L, 1 and 0, or a tick."""
    marks = set(map(_has_won, cells))
    return True in marks and None not in marks


def _has_several_tables(sample: Sample, fields: dict[str, int]) -> bool:
    """Whether the match is only a game's name, and another column numbers its tables."""
    game, *days = (sample.columns[fields[field]] for field in ("match", "date") if field in fields)
    if game.kind != "name" or "team" in fields:
        return False
    games = list(zip(*(fill_down(column.cells) for column in (game, *days)), strict=True))
    for column in (c for c in sample.columns if c.index not in fields.values()):
        tables = zip(games, fill_down(column.cells), strict=True)
        runs = [(table, len(list(rows))) for table, rows in groupby(tables)]
        are_tables = len(dict(runs)) == len(runs) and all(rows > 1 for _, rows in runs)
        if are_tables and len(runs) > len(set(games)):
            return True
    return False


def _are_race_times(sample: Sample, fields: dict[str, int]) -> bool:
    """Whether the times differ within a match, as the time at which it began would not."""
    matches, times = (sample.columns[fields[field]].cells for field in ("match", "time"))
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
    different = set(table.cells_of("place"))
    marks_winners = different != {"1"} and _marks_winners(different)
    all_places = table.parse("place", _parse_mark if marks_winners else parse_place)
    all_scores = table.parse("score", lambda cell: parse_points(cell, layout.lowest_wins))
    matches = _group_rows(table)
    _reject_neighbours(table, matches, lines_of_unknown_match)
    bad_lines = table.bad_lines
    winners, is_nested = table.cells_of("winner"), table.grid.sheet.own_width is not None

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
            if is_nested and (
                len(sides) == 1 or (marks_winners and not (any(scores) or _places_differ(places)))
            ):
                # An app also logs games that were played alone, or all on one side.
                table.skipped_lines += lines
                continue
            if bad_lines.isdisjoint(lines):
                result = _match_result(places, scores, layout, marks_winners)
                result = multiplayer.apply_winner(result, sides, max(winners[row] for row in rows))
                result = _unless_disqualified(result, table)
                for row in (row for row in rows if row in remarks):
                    result = result and multiplayer.after_remark(table, row, remarks[row], result)
                if len(table.problems) == earlier_problems:
                    yield rows[0], sides, result
                    continue
        except LadderError as error:
            table.add_problem(rows[0], error, "place", "score")
        everyone = [name for side in sides for name in side]
        table.other_names |= dict.fromkeys(lines, everyone)


def _parse_mark(cell: str) -> float | None:
    return (1 if _has_won(cell) else 2) if cell else None


def _places_differ(places: _TeamValues) -> bool:
    return any(values != places[0] for values in places)


def _unless_disqualified(result: Result | None, table: Table) -> Result | None:
    """Read -1 against 0 as a walkover, under the title that start.gg gives its scores."""
    if result and sorted(result.scores or ()) == [-1, 0]:
        title = table.header[table.layout.fields["score"]]
        return (
            decide(result.places, Score(None, ending="w/o")) if "stats score" in title else result
        )
    return result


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
    if re.search(r"\d", "".join(table.cells["match"][:1])):
        return matches
    return [part for rows in matches for part in _split_tables(rows, places)]


def _split_tables(rows: list[int], places: list[str]) -> list[list[int]]:
    """Split a game's rows where the places run 1, 2, 3 and then start again."""
    starts = [n for n, row in enumerate(rows) if places[row] == places[rows[0]]]
    tables = [rows[start:end] for start, end in pairwise([*starts, len(rows)])]
    for table in tables:
        numbers = [re.sub(r"\D", "", places[row]) for row in table]
        if len(table) < 2 or numbers != [str(n) for n in range(1, len(table) + 1)]:
            return [rows]
    return tables


def _reject_neighbours(table: Table, matches: list[list[int]], bad_lines: set[int]) -> None:
    """Note a problem in a match that may lack the next row, whose date or commas are wrong."""
    if not bad_lines:
        return
    match_of = {row: rows for rows in matches for row in rows}
    numbers = fill_down(table.cells_of("match"))
    for row in (row for row, line in enumerate(table.lines) if line in bad_lines):
        is_alone = table.lines[row] in table.grid.overlong_lines and len(match_of[row]) == 1
        for near in (near for near in (row - 1, row + 1) if near in match_of):
            is_other = match_of[near] is not match_of[row] and table.lines[near] not in bad_lines
            if is_other and (is_alone or numbers[near] == numbers[row]):
                table.add_problem(near, f"Line {table.lines[row]} may belong to this match.")
