"""The pages that anyone can read."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, render_template, request

from ladder.club.api import Club
from ladder.club.tables.replaying import Replay
from ladder.errors import LadderError
from ladder.web.access import allow
from ladder.web.context import PAGE_ROWS, page_number, page_of, visit, whole_number
from ladder.web.downloading import csv_download
from ladder.web.forms import decimal
from ladder.web.routes.competitions import competition_page

blueprint = Blueprint("pages", __name__)

# Past this many players, a name is typed rather than picked.
_LONGEST_MENU = 500
# How far back a player's page explains their positions. All of it would take a whole history.
_POSITION_DAYS = 90


def name_menu() -> list[str] | None:
    """Return the names to pick from, or None if there are too many."""
    names = [row.player for row in visit().club.players() if not row.retired_on]
    return names if len(names) <= _LONGEST_MENU else None


def has_home() -> bool:
    """Whether a form must ask who is at home."""
    return any(row.home_advantage for row in visit().club.rules())


@blueprint.get("/")
@allow("reader")
def standings() -> str:
    club = visit().club
    if visit().competitions.front_page and request.args.keys().isdisjoint({"by", "season"}):
        return competition_page(visit().competitions.front_page)
    season, by_points = request.args.get("season") or None, request.args.get("by") == "points"
    top = page_number() * PAGE_ROWS + 1
    rows: Sequence[Any]
    if by_points:
        with visit().long_job():
            rows = club.points_table(season=season, top=top)
    else:
        rows = club.standings(season=season, top=top)
    return render_template(
        "standings.html",
        page=page_of(rows),
        season=season,
        by_points=by_points,
        seasons=club.season_names(),
    )


@blueprint.get("/player")
@allow("reader")
def player() -> str:
    profile = visit().club.player(request.args.get("name", ""))
    page = page_of(profile.history[::-1])
    has_places = visit().competitions.ladders and page.number == 1
    places = visit().club.places(profile.row.player, days=_POSITION_DAYS) if has_places else []
    return render_template(
        "player.html", profile=profile, page=page, places=places, days=_POSITION_DAYS
    )


@blueprint.get("/matches")
@allow("reader")
def matches() -> str:
    skip = (page_number() - 1) * PAGE_ROWS
    rows = visit().club.matches(statuses=["counted"], last=PAGE_ROWS + 1, skip=skip)
    return render_template("matches.html", page=page_of(rows[::-1], skipped=True))


@blueprint.get("/matches/<int:match_id>")
@allow("reader")
def match(match_id: int) -> str:
    return match_page(match_id)


def match_page(match_id: int, problem: str | None = None) -> str:
    """Draw a match as it stands, with what the visitor may do about it."""
    club, visitor = visit().club, visit().visitor
    detail = club.match(match_id)
    state = club.result_state(match_id) if visitor else None
    stage = None
    if detail.competition and detail.fixture:
        rows = visit().competitions.overview(detail.competition, detail.league).fixtures
        stage = next((row.stage for row in rows if row.fixture == detail.fixture), None)
    return render_template(
        "match.html", detail=detail, match=detail.match, state=state, stage=stage, problem=problem
    )


@blueprint.get("/predict")
@allow("reader")
def predict() -> tuple[str, int]:
    asked, prediction, problem = request.args, None, None
    first, second = (
        [asked[name] for name in (side, side + "2") if asked.get(name)] for side in "ab"
    )
    if first and second:
        home = {"a": first[0], "b": second[0]}.get(asked.get("home", ""))
        try:
            best_of = whole_number("best_of")
            # The search for a chain of matches between two sides can be long.
            with visit().long_job():
                prediction = visit().club.predict(first, second, home=home, best_of=best_of)
        except LadderError as error:
            problem = error.message
    page = render_template(
        "predict.html",
        names=name_menu(),
        prediction=prediction,
        problem=problem,
        has_home=has_home(),
    )
    return page, 400 if problem else 200


@blueprint.get("/what-if")
@allow("reader")
def what_if() -> tuple[str, int]:
    page = problem = None
    if typed := request.args.get("k", "").strip():
        try:
            page = page_of(replayed(typed).rows)
        except LadderError as error:
            problem = error.message
    club = visit().club
    return render_template(
        "what_if.html", page=page, problem=problem, rules=club.rules(), k=club.rules_now().k
    ), 400 if problem else 200


def replayed(k: str) -> Replay:
    """Return the league under another K, from memory if nothing has changed since it was asked."""
    value = decimal(k, "K", example=24)
    club = visit().site.club
    # After a restore, an entry's number is given out again, but not with the same time and words.
    version = tuple(club.audit(last=1)), club.clock().date()
    return _replay(club, visit().about.league.name, value, version)


@lru_cache(maxsize=8)
def _replay(club: Club, league: str, k: float, _version: object) -> Replay:
    with visit().long_job():
        return club.in_league(league).replay(k=k)


@blueprint.get("/downloads")
@allow("reader")
def downloads() -> str:
    return render_template("downloads.html", rules=visit().club.rules())


@blueprint.get("/downloads/<any(standings, matches, history):report>.csv")
@allow("reader")
def download(report: Any) -> Response:
    with visit().long_job():
        row_type, rows, _ = visit().club.export_rows(report)
        return csv_download(report, row_type, rows)
