"""A sheet as a list of fixtures: when, where and in which round each row is played."""

import re
from collections.abc import Sequence
from datetime import date, time
from itertools import pairwise

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import filled, is_number, is_score, mostly
from ladder.files.read.dates import Stamp
from ladder.files.read.headers import translated
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.shapes.two_sides.verdicts import is_called_off, is_unplayed
from ladder.files.read.tables import Table, letter
from ladder.files.read.values import flag_or_none, parse_number, phrase
from ladder.files.rows import FixtureLine, FixtureList, MatchLine, Problem, Reading
from ladder.rating.results import DRAW
from ladder.text import clean_note, listed

_HEADERS = {
    "round": "round roundno roundnumber rnd rd matchday matchweek gameweek gw week weekno wk",
    "venue": "venue ground location stadium pitch court ort spielort lieu",
    "group": "group box",
}
_UNDECIDED = {"tba", "tbc", "tbd", "to_be_arranged", "to_be_confirmed", "to_be_decided", ""}
_EXPORTED = {"fixture", "competition", "side1", "side2", "match", "status", "has_home"}
_ROUND = re.compile(r"\D*(\d{1,3})\D*")
_MOST_ROUNDS = 10_000


def _is_exported(header: Sequence[str]) -> bool:
    """Whether these are the headers that `export fixtures` writes."""
    return _EXPORTED.issubset(header)


def take_exported(table: Table[Layout]) -> None:
    """Make the club's own list plain, if this is one. Its results are on file already."""
    header, fields = table.header, table.layout.fields
    if not _is_exported(header):
        return
    cells = {header[at]: table.columns[name] for name, at in fields.items()}
    cells |= {header[at]: column for at, column in table.spare.items()}
    settled = [row for row, match in enumerate(cells["match"]) if match]
    settled += [row for row, status in enumerate(cells["status"]) if status == "walkover"]
    for name in cells.keys() & {"score", "winner"}:
        for row in settled:
            cells[name][row] = ""
    table.columns.pop("status", None)
    fields.pop("status", None)
    fields["neutral"] = header.index("has_home")
    table.columns["neutral"] = ["no" if flag_or_none(c) else "yes" for c in cells["has_home"]]
    kept = ("fixture", "round", "group")
    table.spare = {at: column for at, column in table.spare.items() if header[at] in kept}


def check_has_no_results(table: Table[Layout]) -> None:
    """Refuse to take a sheet for mere fixtures if a column that nothing claimed has scores."""
    known = " ".join([*_HEADERS.values(), words.NOT_PLAYERS, words.OF_A_PLAYER["match"]]).split()
    spare = {
        at: [cell for cell in filled(cells) if ":" not in cell and not is_unplayed(cell)]
        for at, cells in table.spare.items()
        if at not in table.layout.left_out and translated(table.header[at]) not in known
    }
    spare = {at: cells for at, cells in spare.items() if cells}
    numbers = [at for at, cells in spare.items() if mostly(is_number, cells)]
    readings = [{"score": at} for at, cells in spare.items() if mostly(is_score, cells)]
    readings += [{"score1": one, "score2": two} for one, two in pairwise(numbers)]
    for fields in readings:
        columns = list(fields.values())
        raise DoubtError(
            f"There may be results in {listed(map(table.label, columns))}. Say whether there are.",
            [
                Choice({field: letter(at) for field, at in fields.items()}),
                table.layout.ignoring(letter(columns[0])),
            ],
        )


def fixture_list(
    table: Table[Layout],
    reading: Reading[MatchLine],
    stamps: Sequence[Stamp | None],
    clocks: Sequence[time | None],
) -> FixtureList:
    """Read the rows as fixtures, and take the columns that only a fixture has."""
    is_own = _is_exported(table.header)
    numbers = _take(table, "fixture", "fixture") if is_own else None
    rounds, venues, groups = (_take(table, field, names) for field, names in _HEADERS.items())
    matches = {each.line: each for each in (*reading.rows, *reading.fixtures)}
    played = {each.line for each in reading.rows}
    days = _days(table, stamps, fills_down=not is_own)
    if rounds and not is_own and not any(one and one == two for one, two in pairwise(rounds)):
        above = ""
        rounds = [above := cell or above for cell in rounds]
    said = [table.column(name) for name in ("status", "score", "score1", "result", "note", "date")]
    dates, times = table.column("date"), table.column("time")
    found = FixtureList([], [], "date" in table.columns, "time" in table.columns, is_own)
    excused = set()
    for row, line in enumerate(table.lines):
        if (match := matches.get(line)) is None:
            if not is_own:
                continue
            # A cup tie that lacks a side is known by its number.
            match = _tie(table, row, clocks[row])
        try:
            note = "; ".join(filter(None, (venues[row] if venues else None, match.note)))
            found.lines.append(
                FixtureLine(
                    match,
                    days[row],
                    is_played=line in played,
                    is_off=any(_is_off(cells[row]) for cells in said),
                    round=_number(rounds[row]) if rounds else None,
                    group=groups[row] if groups else match.competition,
                    number=int(numbers[row]) if numbers and numbers[row].isdecimal() else None,
                    note=clean_note(note),
                )
            )
        except LadderError as error:
            found.problems.append(Problem(line, error.message))
        unread = dates[row] if stamps[row] is None else times[row]
        if _is_undecided(unread) and (unread or not dates[row]):
            excused.add(line)
    unplayed = {each.match.line for each in found.lines} - played - excused
    found.problems.extend(each for each in table.problems if each.line in unplayed)
    return found


def _take(table: Table[Layout], field: str, names: str) -> list[str] | None:
    """Give a field the first spare column that has one of its names."""
    spare = {translated(table.header[at]): at for at in reversed(table.spare)}
    for at in (spare[name] for name in names.split() if name in spare):
        if at not in table.layout.left_out:
            table.layout.fields[field], table.columns[field] = at, table.spare.pop(at)
            return table.columns[field]
    return None


def _tie(table: Table[Layout], row: int, clock: time | None) -> MatchLine:
    note, competition = table.column("note")[row], table.column("competition")[row]
    return MatchLine(table.lines[row], None, clock, (), DRAW, note or None, competition=competition)


def _days(
    table: Table[Layout], stamps: Sequence[Stamp | None], fills_down: bool
) -> list[date | None]:
    """An empty date repeats the one above, in a list that never writes a day twice running."""
    days = [stamp[0] if stamp else None for stamp in stamps]
    if not fills_down or any(day and day == days[row + 1] for row, day in enumerate(days[:-1])):
        return days
    rounds = table.column("round")
    for row, cell in enumerate(table.column("date")):
        if row and not cell and rounds[row] in ("", rounds[row - 1]):
            days[row] = days[row - 1]
    return days


def _number(cell: str) -> int | None:
    """A name such as "Final" is no number, and leaves the fixture its round."""
    found = _ROUND.fullmatch(cell)
    number = parse_number(cell) if is_number(cell) else found and int(found[1])
    return int(number) if number and number in range(1, _MOST_ROUNDS) else None


def _is_off(cell: str) -> bool:
    return is_called_off(cell) and phrase(cell) not in words.EVERYDAY.split()


def _is_undecided(cell: str) -> bool:
    return is_unplayed(cell) or phrase(cell) in _UNDECIDED
