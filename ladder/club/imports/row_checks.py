"""Checking a file's lines against the club, and turning the sound ones into rows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from functools import cache
from itertools import groupby
from operator import attrgetter

from ladder.club.core.action import Action
from ladder.club.core.dates import check_not_after_tomorrow, moment_for, parse_when
from ladder.club.core.roster import check_sides, is_a_squad, read_retirements, retired_words
from ladder.club.core.view import League, View, find_league, read_leagues
from ladder.club.imports.names import PlayerNames
from ladder.club.imports.rows import Row
from ladder.club.matches.impossible_scores import impossible_scores
from ladder.errors import LadderError
from ladder.files.rows import MatchLine, ParsedFile, Problem
from ladder.inputs import When
from ladder.messages import Message, Option, Words
from ladder.rating.events import players_in
from ladder.rating.moments import day_of
from ladder.scores.decisions import chess_result
from ladder.terms import Terms
from ladder.text import counted, number


def checked_rows(
    action: Action, reading: ParsedFile[MatchLine], names: PlayerNames, on: When | None
) -> list[Row]:
    """Return a file's sound rows, oldest first in each league. The others become its problems."""
    if not (reading.rows or reading.fixtures or reading.problems or reading.report):
        raise LadderError("The file has a header, but no matches.", code="empty_file")
    if on is not None and any(line.day for line in reading.rows):
        raise LadderError(
            Words("{} is for a file without dates, and this one has them.", Option("on")),
            code="conflicting_options",
        )
    bad = {problem.line for problem in reading.problems}
    rows: list[Row] = []
    for league, lines in _by_league(action, reading).items():
        view = action.in_league(league.id)
        lines = [line for line in lines if line.line not in bad] if bad else lines
        if league.lowest_wins != action.league.lowest_wins and "places" not in reading.header:
            lines = _without_scores(league, lines, reading.problems)
        lines = _with_local_days(
            view, _with_chess_results(league, lines, reading), reading.problems
        )
        reading.notices += impossible_scores(league, lines)
        put_on = day_of(moment_for(view, on).moment) if lines and lines[0].day is None else None
        rows += _as_rows(league, lines, names, put_on, reading.problems)
    names.end_of_file()
    return rows


def _by_league(action: Action, reading: ParsedFile[MatchLine]) -> dict[League, list[MatchLine]]:
    leagues = read_leagues(action.connection)
    lines_of: defaultdict[League, list[MatchLine]] = defaultdict(list)
    for name, run in groupby(reading.rows, attrgetter("league")):
        lines = list(run)
        try:
            league = action.league if name is None else find_league(leagues, name)
        except LadderError as error:
            cause = Message(
                error.message, Words("To ignore the column, pass {}", Option("column", "league="))
            )
            reading.problems += [Problem(line.line, cause) for line in lines]
        else:
            lines_of[league] += lines
    return lines_of


def _without_scores(
    league: League, lines: list[MatchLine], problems: list[Problem]
) -> list[MatchLine]:
    """Refuse rows with scores, for a league that differs from the import's in which score wins."""
    cause = Message(
        f"In {league.name} the {'lowest' if league.lowest_wins else 'highest'} score wins.",
        Words("Import its rows on their own, with {}.", Option("league", league.name)),
    )
    problems += [Problem(line.line, cause) for line in lines if line.result.scores]
    return [line for line in lines if not line.result.scores]


def _with_chess_results(
    league: League, lines: list[MatchLine], reading: ParsedFile[MatchLine]
) -> list[MatchLine]:
    """In a chess league, read 1-0 and ½-½ as results, and 0-0 as a game that was not played."""
    if league.sport != "chess":
        return lines
    played: list[MatchLine] = []
    for line in lines:
        # The club's own export has a 0-0 only where it counted as a draw.
        if result := chess_result(line.result) or (
            line.result if "places" in reading.header else None
        ):
            line.result = result
        (played if result else reading.fixtures).append(line)
    if unplayed := len(lines) - len(played):
        reading.notices.append(f"Skipped {counted(unplayed, 'row')} of 0-0, where nobody came.")
    return played


def _with_local_days(
    view: View, lines: list[MatchLine], problems: list[Problem]
) -> list[MatchLine]:
    """Turn times that name a zone into the league's, and leave out impossible days."""

    @cache
    def fault(day: date) -> str | None:
        try:
            parse_when(view, day)
            check_not_after_tomorrow(day, view.today)
        except LadderError as error:
            return error.message
        return None

    sound, is_shifted = [], False
    for line in lines:
        if line.day and (cause := fault(line.day)):
            problems.append(Problem(line.line, cause))
            continue
        if line.day and line.clock and line.clock.tzinfo:
            local = datetime.combine(line.day, line.clock).astimezone(view.now.tzinfo)
            line.day, line.clock, is_shifted = local.date(), local.time(), True
        sound.append(line)
    return sorted(sound, key=lambda line: line.day or date.min) if is_shifted else sound


def _as_rows(
    league: League,
    lines: list[MatchLine],
    names: PlayerNames,
    put_on: date | None,
    problems: list[Problem],
) -> Iterator[Row]:
    league_id, terms = league.id, league.terms
    for line in lines:
        try:
            sides = names.sides(line.sides)
            for squad in names.squads.keys() & players_in(sides) if names.squads else ():
                raise is_a_squad(names.squads[squad])
            is_singles = len(sides) == 2 and len(sides[0]) == len(sides[1]) == 1
            if not is_singles or sides[0] == sides[1]:
                check_sides([[names.shown[player] for player in side] for side in sides])
        except LadderError as error:
            problems.append(Problem(line.line, error.message))
        else:
            clock = line.clock if line.day else None
            # Passing some of these by keyword takes twice as long.
            yield Row(
                league_id, line.day, clock, sides, line.result, line.note, line.sides,
                line.label, terms, put_on, line.line,
            )  # fmt: skip


def check_home_is_known(advantage: float, reading: ParsedFile[MatchLine], terms: Terms) -> None:
    """Refuse to guess who was at home, where that moves ratings."""
    if advantage and not reading.knows_home:
        raise LadderError(
            f"This league gives {terms.home_side} {number(advantage)} rating points, and the "
            f"file does not say who {terms.was_at_home}.",
            Words(
                "Pass {} if the first side {}, or {}.",
                Option(terms.home_option, "first"),
                "did" if terms.is_chess else "was",
                Option(terms.home_option, "none"),
            ),
            code="missing",
        )


def check_venues(view: View, reading: ParsedFile[MatchLine]) -> None:
    """Refuse a file that does not say who was at home, in a league where that has ever counted."""
    advantage = max(period.changes.get("home_advantage", 0) for period in view.rule_changes())
    check_home_is_known(advantage, reading, view.league.terms)


def retired_players(view: View, rows: Sequence[Row], names: PlayerNames) -> Iterator[Problem]:
    """Yield a problem for each row that someone would have played after retiring."""
    retired = read_retirements(view)
    for row in rows if retired else ():
        for player in players_in(row.sides):
            if player in retired and retired[player] <= (row.day or row.put_on or date.min):
                yield Problem(row.line, retired_words(names.shown[player], retired[player]))
