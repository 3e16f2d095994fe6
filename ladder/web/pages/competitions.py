"""The list of competitions, the pages of tournaments, and the choice of page for a ladder."""

from functools import partial
from typing import Literal

from flask import Blueprint, Response, render_template, request

from ladder.club.competitions.ladder.tables import PositionRow
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.club.competitions.tournament.tables import TableRow
from ladder.errors import NotFoundError
from ladder.web.context import visit
from ladder.web.pages.ladders import ladder_page
from ladder.web.pages.paging import Page, page_number, page_of
from ladder.web.pages.responses import csv_download
from ladder.web.pages.tournament_layout import current_rounds, table_pages
from ladder.web.server.access import allow
from ladder.web.server.parameters import refuse_other_parameters, takes
from ladder.web.server.query import query_day, query_number

blueprint = Blueprint("competitions", __name__)


@blueprint.get("/competitions")
@allow("reader")
@takes("page")
def index() -> str:
    return render_template("competitions.html", page=page_of(visit().competitions.of_league()))


@blueprint.get("/competition")
@allow("reader")
@takes("name", "as_of", "page")
def show() -> str:
    return competition_page(_asked_name())


def _asked_name() -> str | None:
    return request.args.get("name") or visit().competitions.main


def competition_page(name: str | None) -> str:
    """Draw a competition of any kind, as it stands or as it stood on the day asked for."""
    competition = visit().club.competition_name(name)
    if competition.kind == "challenge":
        return ladder_page(competition.name)
    overview, number = _chosen_overview(competition.name), page_number()
    pages = table_pages(overview.groups)
    if number > len(pages):
        raise NotFoundError(f"{competition.name} has no page {number}.")
    return render_template(
        # A format needs a template of its own only where it differs from the common one.
        [f"formats/{competition.kind}.html", "tournament.html"],
        overview=overview,
        as_of=query_day("as_of"),
        page=Page(pages[number - 1], number, number < len(pages)),
        rounds=current_rounds(overview),
    )


def embedded_competition(name: str, most: int) -> str:
    """Draw the first rows of a competition of any kind, for a frame on another website."""
    club = visit().club
    competition, as_of = club.competition_name(name), query_day("as_of")
    draw = partial(
        render_template, "embed/competition.html", name=competition.name, as_of=as_of, most=most
    )
    if competition.kind == "challenge":
        return draw(ladder=club.ladder_overview(competition.name, as_of=as_of))
    return draw(overview=_chosen_overview(competition.name))


def _chosen_overview(name: str) -> TournamentOverview:
    """Return a tournament as it stands, or as it stood on the day asked for."""
    if (as_of := query_day("as_of")) is None:
        return visit().competitions.overview(name)
    # What was still to play then may be over now, so nobody is offered its form.
    visit().competitions.visitor = None
    return visit().club.tournament_overview(name, as_of=as_of)


@blueprint.get("/competition/fixtures")
@allow("reader")
@takes("name", "round", "page")
def fixtures() -> str:
    overview = visit().competitions.overview(visit().club.competition_name(_asked_name()).name)
    rounds = {view.number: view for view in overview.rounds if view.number}
    number = query_number("round")
    if number is not None and number not in rounds:
        raise NotFoundError(f"{overview.about.competition} has no round {number}.")
    chosen = rounds[number] if number else None
    return render_template(
        "fixtures.html",
        overview=overview,
        rounds=rounds,
        chosen=chosen,
        page=page_of(chosen.fixtures if chosen else overview.fixtures),
    )


@blueprint.get("/competition/<any(table, fixtures):report>.csv")
@allow("reader")
@takes("name", "as_of")
def download(report: Literal["table", "fixtures"]) -> Response:
    club, as_of = visit().club, query_day("as_of")
    with visit().long_job():
        if report == "fixtures":
            refuse_other_parameters("name")
            return csv_download(report, FixtureRow, club.fixtures(competition=_asked_name()))
        competition, stem = (
            club.competition_name(_asked_name()),
            f"table-{as_of}" if as_of else "table",
        )
        if competition.kind == "challenge":
            return csv_download(stem, PositionRow, club.positions(competition.name, as_of=as_of))
        return csv_download(stem, TableRow, club.competition_table(competition.name, as_of=as_of))


@blueprint.get("/fixtures.ics")
@allow("reader")
@takes("name", "player")
def calendar() -> Response:
    player, competition = (request.args.get(name) or None for name in ("player", "name"))
    with visit().long_job():
        data = visit().club.calendar(player and [player], competition=competition)
    return Response(data, mimetype="text/calendar")
