"""Which new rows of a sheet are matches that someone else has reported, by the one rule."""

import datetime as dt
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement

from ladder.club.competitions.assignment import CompetitionChoice
from ladder.club.competitions.lookup import find_competition
from ladder.club.core.action import Action
from ladder.club.core.labels import Labels
from ladder.club.core.view import View
from ladder.club.imports.assignment import row_choices
from ladder.club.imports.planning import questions
from ladder.club.imports.planning.plan import Edit, Link, Plan
from ladder.club.imports.request import Difference, ImportRequest
from ladder.club.imports.rows import Row
from ladder.club.imports.sheet_identity import Recognised
from ladder.club.matches.claims import OPEN
from ladder.club.matches.queries import StoredMatch, read_stored
from ladder.club.matches.reports.reporters import FRIENDLY, report_of
from ladder.club.matches.reports.same_match import NEAR_DAYS, Report, comparable, compare, disagree
from ladder.files.rows import MatchLine, ParsedFile
from ladder.rating.moments import end_of, start_of
from ladder.store.conditions import with_status
from ladder.store.models import Match


def find_links(
    view: View,
    rows: Sequence[Row],
    own: Collection[int],
    reading: ParsedFile[MatchLine],
    request: ImportRequest,
    known: Recognised,
) -> list[Link]:
    """Pair rows with the matches that they are or may be, leaving out the sheet's `own`."""
    rows = [row for row in rows if row.line not in request.new] if request.new else rows
    if not rows or request.duplicates == "add":
        return []
    earliest = None
    if rows[0].day is None and request.on is None:
        earliest = known.sheets[0].imported_on if known.sheets else dt.date.min
    # Whoever answers for a file that was not recognised may mean any other file's matches.
    is_any = not known.sheets and bool(request.duplicates or request.source)
    others = [old for old in _read_near(view, rows, earliest, is_any) if old.match.id not in own]
    on_file = [report_of(view, old) for old in others]
    met = {report.sides for report in on_file}
    rows = [row for row in rows if row.facts.teams in met] if met else []
    choices = row_choices(view, rows, reading, request) if rows else []
    labels = Labels(view)
    with_advantage = {
        other.league.id for other in view.league_views() if other.rules().home_advantage
    }

    def report(row: Row, choice: CompetitionChoice) -> Report:
        named = choice.competition and find_competition(view, choice.competition).name
        is_neutral = reading.knows_home and row.league in with_advantage
        return Report(
            *comparable(row.sides, row.result),
            row.league,
            row.played_on,
            row.clock,
            is_day_assumed=bool(earliest),
            has_venue=row.result.home is not None or is_neutral,
            competition=FRIENDLY if choice.friendly else named,
            earliest=earliest,
            label=labels.name_for(row.label),
        )

    reports = list(map(report, rows, choices))
    return [
        Link(others[best], rows[at], choices[at], is_same, not disagree(reports[at], on_file[best]))
        for at, ((best, *_), is_same) in sorted(compare(reports, on_file).items())
    ]


def _read_near(
    view: View, rows: Sequence[Row], earliest: dt.date | None, is_any: bool
) -> list[StoredMatch]:
    """Read the open matches, those near the rows' days, and those typed since the `earliest`."""
    days, near = [row.played_on for row in rows], dt.timedelta(NEAR_DAYS)
    is_near: ColumnElement[bool] = Match.moment.between(
        start_of(min(days) - near), end_of(max(days) + near)
    )
    if earliest:
        is_since = Match.moment >= start_of(earliest)
        is_near |= is_since if is_any else is_since & (Match.source == "typed")
    # Naming the leagues lets the index find the days.
    leagues = Match.league_id.in_([league.id for league in view.leagues()])
    counted = read_stored(view, leagues, is_near, Match.status == "counted")
    return counted + read_stored(view, *with_status(OPEN))


def plan_links(action: Action, plan: Plan, links: list[Link], request: ImportRequest) -> None:
    """Plan for rows to be others' matches. Ask about doubtful ones, unless that was said."""
    if not request.duplicates and (doubtful := [link for link in links if not link.is_same]):
        raise questions.may_be_on_file(action, request, doubtful)
    for link in links:
        stored, row = link.stored, link.row
        plan.remember(row, stored.match.id)
        if row.league != stored.league_id:
            plan.notices.append(questions.in_another_league(action, link))
        elif request.sync and not link.agrees:
            plan.edits.append(Edit(stored, row, None))
            plan.followed.append(Difference(stored.match.id, row.line, stored.words, row.words))
        else:
            plan.links.append(link)
    if unasked := [link for link in links if link.is_same]:
        plan.notices.append(questions.taken_as_known(request, unasked, action.dry_run))
