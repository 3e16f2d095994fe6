"""Club night: several results on one page."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.datastructures import MultiDict

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.matches.batches import BadResult, BadResultsError, RecordedMany
from ladder.club.matches.details import GivenResult
from ladder.errors import LadderError, StorageError
from ladder.inputs import Side
from ladder.terms import Terms
from ladder.text import name_key
from ladder.web.context import visit
from ladder.web.forms import checked, competition_details, has_home_advantage, name_menu
from ladder.web.organise.previews import decide
from ladder.web.pages.tournament_paging import overview_for_fixtures
from ladder.web.server.parameters import check_form, page_of, query_number
from ladder.web.server.security import allow
from ladder.web.wording import UNREACHABLE

MOST_ROWS = 60
"""So many fit in one request."""
blueprint = Blueprint("night", __name__)

_FIRST_ROWS = 10
_MORE_ROWS = 5


class Row(BaseModel):
    """One result. In a fixture's row the sides are given, and `won` says which of them did."""

    model_config = ConfigDict(str_strip_whitespace=True)
    first: str = ""
    second: str = ""
    partner1: str = ""
    partner2: str = ""
    won: str = Field(default="", pattern="^(|first|draw|second)$")
    score: str = ""
    home: str = Field(default="", pattern="^(|first|second|neutral)$")
    counts: str = Field(default="", pattern="^(|friendly|in:.+|fixture:[0-9]{1,9})$")
    note: str = ""
    same_as: str = Field(default="", pattern="^(|another|[0-9]{1,9})$")
    fixture: int | None = Field(default=None, gt=0, lt=10**9)
    stage: str = ""

    @classmethod
    def for_fixture(cls, row: FixtureRow, terms: Terms) -> "Row":
        home = f"{row.side1} {terms.at_home}" if row.has_home else None
        waits = "a player's entry waits" if row.status == "waiting" else None
        stage = " · ".join(filter(None, (row.stage, home, waits)))
        return cls(first=row.side1 or "", second=row.side2 or "", fixture=row.fixture, stage=stage)

    @property
    def names(self) -> list[str]:
        return [self.first, self.partner1, self.second, self.partner2]

    @property
    def is_blank(self) -> bool:
        return not (self.won or self.score or self.note or (any(self.names) and not self.fixture))

    def result(self) -> GivenResult:
        """Return what the row says, winner first, or refuse one that is half filled in."""
        if not (self.first and self.second):
            raise LadderError("Name both sides, or empty this row.", code="missing", field="sides")
        if self.fixture and not self.won:
            raise LadderError("Choose who won.", code="missing", field="won")
        if bool(self.partner1) != bool(self.partner2):
            raise LadderError(
                "For doubles, name both partners.",
                "For teams of different sizes, write A + B as one name.",
                code="missing",
                field="sides",
            )
        pairs = (self.first, self.partner1), (self.second, self.partner2)
        sides: list[Side] = [[name, partner] if partner else name for name, partner in pairs]
        return {
            "sides": sides[::-1] if self.won == "second" else sides,
            "score": self.score or None,
            "draw": self.won == "draw",
            "home": {"first": self.first, "second": self.second}.get(self.home),
            "neutral": self.home == "neutral",
            "note": self.note or None,
            "another": self.same_as == "another",
            "same_as": int(self.same_as) if self.same_as.isdigit() else None,
            "fixture": self.fixture,
            **competition_details(self.counts),
        }


FIELDS = [*(f"{name}-*" for name in Row.model_fields), "on", "counts", "new", "newcomers"]
"""The names in the whole form."""


class Night(NamedTuple):
    """The whole form."""

    rows: list[Row]
    on: str = ""
    counts: str = ""
    newcomers: Sequence[str] = ()

    @classmethod
    def read(cls, form: MultiDict[str, str]) -> "Night":
        """Read a form whose rows' fields are named as in `score-3`."""
        sent = (
            {name: form[key] for name in Row.model_fields if (key := f"{name}-{at}") in form}
            for at in range(1, MOST_ROWS + 1)
        )
        rows = [checked(Row, fields) for fields in sent if fields]
        # A name that was ticked as new and then respelt is no newcomer.
        typed = {
            name_key(part)
            for row in rows
            for name in row.names
            for part in (name, *name.split("+"))
        }
        ticked = [name for name in form.getlist("new") if name_key(name) in typed]
        names = [line.strip() for line in (*form.get("newcomers", "").splitlines(), *ticked)]
        newcomers = {name_key(name): name for name in names if name}
        counts = checked(Row, {"counts": form.get("counts", "")}).counts
        return cls(rows, form.get("on", "").strip(), counts, list(newcomers.values()))

    def with_more_rows(self, count: int) -> "Night":
        return self._replace(rows=[*self.rows, *(Row() for _ in range(count))][:MOST_ROWS])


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
        return _page(night, LadderError(UNREACHABLE, code="storage_failed")), 503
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


def _first_page() -> ResponseReturnValue:
    """Draw empty rows, or a competition's fixtures of the round that is asked for or due."""
    name = request.args.get("competition")
    if not name or any(
        row.name == name and not row.format.has_fixtures for row in visit().competitions.of_league()
    ):
        return _page(Night([], counts=f"in:{name}" if name else "").with_more_rows(_FIRST_ROWS))
    summary = visit().club.competition(name)
    overview = overview_for_fixtures(summary, _needs_a_result)
    if overview.about.format.has_courts or overview.about.scorecard:
        endpoint = "competitions.fixtures" if overview.about.scorecard else "competitions.show"
        return redirect(visit().url(endpoint, name=name), 303)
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
        names=name_menu() or [],
        has_home=has_home_advantage(),
        has_room=len(night.rows) < MOST_ROWS,
        **fixtures,
    )
