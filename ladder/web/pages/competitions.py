"""The list of competitions, and the pages of those that are not ladders."""

from typing import Any

from flask import Blueprint, Response, render_template, request

from ladder.club.competitions.ladder.tables import PositionRow
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import TournamentOverview
from ladder.club.competitions.tournament.tables import TableRow
from ladder.errors import NotFoundError
from ladder.web.context import Page, page_number, page_of, visit, whole_number
from ladder.web.pages.downloads import csv_download
from ladder.web.pages.ladders import ladder_page
from ladder.web.pages.tournament_layout import present_rounds, table_pages
from ladder.web.server.access import allow
from ladder.web.server.parameters import asked_day, heed_only, takes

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
    return competition_page(_asked())


def _asked() -> str | None:
    return request.args.get("name") or visit().competitions.main


def competition_page(name: str | None) -> str:
    """Draw a competition of any kind, as it stands or as it stood on the day asked for."""
    found = visit().club.competition_name(name)
    if found.kind == "challenge":
        return ladder_page(found.name)
    overview, number = chosen_overview(found.name), page_number()
    pages = table_pages(overview.groups)
    if number > len(pages):
        raise NotFoundError(f"{found.name} has no page {number}.")
    return render_template(
        "tournament.html",
        overview=overview,
        as_of=asked_day("as_of"),
        page=Page(pages[number - 1], number, number < len(pages)),
        rounds=present_rounds(overview),
    )


def chosen_overview(name: str) -> TournamentOverview:
    """Return a tournament as it stands, or as it stood on the day asked for."""
    if (as_of := asked_day("as_of")) is None:
        return visit().competitions.overview(name)
    # What was still to play then may be over now, so nobody is offered its form.
    visit().competitions.visitor = None
    return visit().club.tournament_overview(name, as_of=as_of)


@blueprint.get("/competition/fixtures")
@allow("reader")
@takes("name", "round", "page")
def fixtures() -> str:
    overview = visit().competitions.overview(visit().club.competition_name(_asked()).name)
    rounds = {each.number: each for each in overview.rounds if each.number}
    number = whole_number("round")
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
def download(report: Any) -> Response:
    club, as_of = visit().club, asked_day("as_of")
    with visit().long_job():
        if report == "fixtures":
            heed_only("name")
            return csv_download(report, FixtureRow, club.fixtures(competition=_asked()))
        found, stem = club.competition_name(_asked()), f"table-{as_of}" if as_of else "table"
        if found.kind == "challenge":
            return csv_download(stem, PositionRow, club.positions(found.name, as_of=as_of))
        return csv_download(stem, TableRow, club.competition_table(found.name, as_of=as_of))


@blueprint.get("/fixtures.ics")
@allow("reader")
@takes("name", "player")
def calendar() -> Response:
    player, competition = (request.args.get(name) or None for name in ("player", "name"))
    with visit().long_job():
        data = visit().club.calendar(player and [player], competition=competition)
    return Response(data, mimetype="text/calendar")
