"""Club night: several results on one page."""

from collections.abc import Mapping

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.matches.batches import BadResult, BadResultsError, RecordedMany
from ladder.club.matches.details import GivenResult
from ladder.errors import LadderError, StorageError
from ladder.formats.catalogue import FORMATS
from ladder.web.context import visit
from ladder.web.forms import competition_details
from ladder.web.organise.night_form import FIELDS, MOST_ROWS, Night, Row
from ladder.web.organise.previews import decide
from ladder.web.pages.form_choices import has_home_advantage
from ladder.web.pages.paging import page_of
from ladder.web.server.access import allow
from ladder.web.server.parameters import check_form
from ladder.web.server.query import query_number

blueprint = Blueprint("night", __name__)

_FIRST_ROWS = 10
_MORE_ROWS = 5


@blueprint.route("/organise/night", methods=["GET", "POST"])
@allow("organiser")
def results() -> ResponseReturnValue:
    if request.method != "POST":
        return _first_page()
    check_form(*FIELDS, "arrange", in_address=["competition", "round", "page"])
    night = Night.read(request.form)
    if arrange := request.form.get("arrange"):
        return _page(night.with_more_rows(_MORE_ROWS if arrange == "more" else 0))
    try:
        return decide(
            lambda dry_run: _record(night, dry_run),
            lambda _: _way_back(),
            back=_way_back(),
            only_past=True,
            can_be_changed=True,
        )
    except BadResultsError as error:
        return _page(night, problems={problem.number: problem for problem in error.problems}), 400
    except StorageError:
        problem = "The club's records cannot be reached just now. Try again soon."
        return _page(night, LadderError(problem, code="storage_failed")), 503
    except LadderError as error:
        return _page(night, error), 400


def _record(night: Night, dry_run: bool) -> RecordedMany:
    """Record the rows that are filled in, or refuse with every bad one under its own number."""
    given: dict[int, GivenResult] = {}
    problems = []
    for number, row in enumerate(night.rows, 1):
        try:
            if not row.is_blank:
                given[number] = row.result()
        except LadderError as error:
            problems.append(BadResult(number, error.message, error.field, [], error.code))
    where = competition_details(night.counts)
    try:
        recorded = visit().club.record_many(
            list(given.values()),
            on=night.on or None,
            competition=where.get("competition"),
            friendly=where.get("friendly", False),
            newcomers=night.newcomers,
            in_order=True,
            dry_run=dry_run or bool(problems),
        )
    except BadResultsError as error:
        numbers = list(given)
        problems += [
            problem._replace(number=numbers[problem.number - 1]) for problem in error.problems
        ]
    except LadderError:
        if not problems:
            raise
    if problems:
        raise BadResultsError(sorted(problems))
    return recorded


def _way_back() -> str:
    if name := request.args.get("competition"):
        return visit().url("organise.competition", name=name)
    return visit().url("pages.matches")


def _first_page() -> str:
    """Draw empty rows, or a competition's fixtures of the round that is asked for or due."""
    name = request.args.get("competition")
    kind = visit().competitions.kind_of(name) if name else None
    if not name or (kind and not FORMATS[kind].has_fixtures):
        return _page(Night([], counts=f"in:{name}" if name else "").with_more_rows(_FIRST_ROWS))
    overview = visit().competitions.overview(name)
    waiting = [row for row in overview.fixtures if _needs_a_result(row)]
    due = [row for row in waiting if row.date == overview.today] or waiting
    chosen = query_number("round", due[0].round if due else None)
    page = page_of([row for row in waiting if row.round in (chosen, None)])
    night = Night([Row.for_fixture(row, visit().terms()) for row in page.rows])
    rounds = sorted({row.round for row in waiting if row.round})
    return _page(night, page=page, rounds=rounds, chosen=chosen)


def _needs_a_result(row: FixtureRow) -> bool:
    return bool(row.side1 and row.side2) and (row.is_to_play or row.status == "waiting")


def _page(
    night: Night,
    error: LadderError | None = None,
    problems: Mapping[int, BadResult] | None = None,
    **fixtures: object,
) -> str:
    return render_template(
        "organise/night.html",
        night=night,
        error=error,
        problems=problems or {},
        names=[row.player for row in visit().club.players() if not row.retired_on],
        has_home=has_home_advantage(),
        has_room=len(night.rows) < MOST_ROWS,
        **fixtures,
    )
