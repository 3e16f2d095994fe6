"""The list of competitions, and the pages of those that are not ladders."""

from typing import Any

from flask import Blueprint, Response, render_template, request

from ladder.club.competitions.tournaments.fixtures import FixtureRow
from ladder.club.competitions.tournaments.tables import TableRow
from ladder.errors import NotFoundError
from ladder.web.access import allow
from ladder.web.context import Page, page_number, page_of, visit, whole_number
from ladder.web.downloading import csv_download
from ladder.web.routes.ladders import ladder_page
from ladder.web.tournaments import present_rounds, table_pages

blueprint = Blueprint("competitions", __name__)


@blueprint.get("/competitions")
@allow("reader")
def index() -> str:
    return render_template("competitions.html", page=page_of(visit().competitions.of_league()))


@blueprint.get("/competition")
@allow("reader")
def show() -> str:
    return competition_page(_asked())


def _asked() -> str | None:
    return request.args.get("name") or visit().competitions.main


def competition_page(name: str | None) -> str:
    """Draw a competition of any kind as it stands."""
    found = visit().club.competition_name(name)
    if found.kind == "challenge":
        return ladder_page(found.name)
    overview, number = visit().competitions.overview(found.name), page_number()
    pages = table_pages(overview.groups)
    if number > len(pages):
        raise NotFoundError(f"{found.name} has no page {number}.")
    return render_template(
        "tournament.html",
        overview=overview,
        page=Page(pages[number - 1], number, number < len(pages)),
        rounds=present_rounds(overview),
    )


@blueprint.get("/competition/fixtures")
@allow("reader")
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
def download(report: Any) -> Response:
    club = visit().club
    with visit().long_job():
        if report == "table":
            return csv_download(report, TableRow, club.competition_table(_asked()))
        return csv_download(report, FixtureRow, club.fixtures(competition=_asked()))


@blueprint.get("/fixtures.ics")
@allow("reader")
def calendar() -> Response:
    player, competition = (request.args.get(name) or None for name in ("player", "name"))
    with visit().long_job():
        data = visit().club.calendar(player and [player], competition=competition)
    return Response(data, mimetype="text/calendar")
