"""The pages of competitions."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import groupby
from typing import Literal

from flask import Blueprint, Response, render_template, request

from ladder.club.api import Club
from ladder.club.competitions.lists import CompetitionName
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.competitions.tournament.overview import RoundView, TournamentOverview
from ladder.errors import NotFoundError
from ladder.text import alphabetical_key
from ladder.web.context import visit
from ladder.web.pages.ladders import ladder_page
from ladder.web.pages.selection import csv_download
from ladder.web.pages.tournament_paging import (
    groups_on_page,
    only_of_groups,
    overview_for_fixtures,
    page_of_group,
    table_page,
)
from ladder.web.server.parameters import (
    page_number,
    page_of,
    query_day,
    query_number,
    refuse_other_parameters,
    takes,
)
from ladder.web.server.security import allow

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


def competition_page(name: str | None, problem: str | None = None) -> str:
    """Draw a competition of any kind, as it stands or as it stood on the day asked for."""
    competition = visit().club.competition_name(name)
    if competition.format.has_challenges:
        return ladder_page(competition.name)
    summary, number = visit().club.competition(competition.name), page_number()
    groups = groups_on_page(summary, number if summary.groups > 1 else 1)
    overview = only_of_groups(_chosen_overview(competition.name, groups), groups)
    page = table_page(overview, groups, number)
    if number > 1 and not page.rows:
        raise NotFoundError(f"{competition.name} has no page {number}.")
    return render_template(
        # A format needs a template of its own only where it differs from the common one.
        [f"formats/{competition.kind}.html", "tournament.html"],
        overview=overview,
        as_of=query_day("as_of"),
        page=page,
        page_of_group=partial(page_of_group, summary),
        rounds=_current_rounds(overview) if number == 1 or summary.groups > 1 else [],
        problem=problem,
    )


def embedded_competition(name: str, most: int) -> str:
    """Draw the first rows of a competition of any kind, for a frame on another website."""
    club = visit().club
    competition, as_of = club.competition_name(name), query_day("as_of")
    draw = partial(
        render_template, "embed/competition.html", name=competition.name, as_of=as_of, most=most
    )
    if competition.format.has_challenges:
        return draw(ladder=club.ladder_overview(competition.name, as_of=as_of))
    return draw(overview=_chosen_overview(competition.name))


def entrant_names(club: Club, competition: CompetitionName) -> list[str]:
    """Name the entrants of a competition: a ladder's from the top, and others alphabetically."""
    if competition.format.has_challenges:
        return [row.player for row in club.positions(competition.name)]
    sides = club.tournament_overview(competition.name).players
    has_courts = competition.format.has_courts
    return sorted(
        (side for side in sides if not (has_courts and sides[side][1:])), key=alphabetical_key
    )


def _chosen_overview(name: str, groups: Sequence[int] | None = None) -> TournamentOverview:
    """Return a tournament as it stood on the day asked for, or some of its groups as they stand.

    The visitor's own group is always among them.
    """
    if (as_of := query_day("as_of")) is None:
        visitor = visit().visitor
        player = visitor.name if groups is not None and visitor else None
        return visit().competitions.overview(name, groups=groups, player=player)
    # What was still to play then may be over now, so nobody is offered its form.
    visit().competitions.visitor = None
    return visit().club.tournament_overview(name, as_of=as_of)


@blueprint.get("/competition/fixtures")
@allow("reader")
@takes("name", "round", "page")
def fixtures() -> str:
    overview = overview_for_fixtures(visit().club.competition(_asked_name()))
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
    if report == "fixtures":
        refuse_other_parameters("name")
        return csv_download(report, FixtureRow, club.fixtures(competition=_asked_name()))
    competition = club.competition_name(_asked_name())
    row_type, rows, _ = club.export_rows(
        competition.format.table_report, competition=competition.name, as_of=as_of
    )
    return csv_download(f"table-{as_of}" if as_of else "table", row_type, rows)


@blueprint.get("/fixtures.ics")
@allow("reader")
@takes("name", "player")
def calendar() -> Response:
    player, competition = (request.args.get(name) or None for name in ("player", "name"))
    with nullcontext() if player else visit().long_job():
        data = visit().club.calendar(player and [player], competition=competition)
    return Response(data, mimetype="text/calendar")


def _current_rounds(overview: TournamentOverview) -> list[RoundView]:
    """Return the next round to be played, and the latest that has a result."""
    rounds = overview.rounds
    begun = [
        at for at, view in enumerate(rounds) if any(row.status == "played" for row in view.fixtures)
    ]
    latest = begun[-1:]
    # A match that was put off does not hold the page at its round.
    coming = [
        at
        for at in range(max(latest, default=0), len(rounds))
        if any(row.is_to_play or row.status == "waiting" for row in rounds[at].fixtures)
    ]
    return [rounds[at] for at in dict.fromkeys(coming[:1] + latest)] or rounds[-1:]


@blueprint.app_template_filter()
def initials(side: str) -> str:
    """Shorten a name to head a grid's column."""
    words = [word for word in side.split() if word[0].isalnum()]
    return "".join(word[0] for word in words[:3]) if words[1:] else side[:3]


@blueprint.app_template_filter()
def by_stage(rows: Iterable[FixtureRow]) -> list[tuple[str | None, list[FixtureRow]]]:
    """Gather fixtures under their stages, in the order that they come."""
    return [(stage, list(run)) for stage, run in groupby(rows, lambda row: row.stage)]
