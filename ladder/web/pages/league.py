"""The pages that anyone can read."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from flask import Blueprint, Response, redirect, render_template
from flask.typing import ResponseReturnValue

from ladder.club.api import Club
from ladder.club.matches.queries import MatchRow
from ladder.club.tables.replays import Replay
from ladder.errors import LadderError, StorageError
from ladder.rating.rules import SYSTEM_NAMES
from ladder.text import name_key
from ladder.web.context import PAGE_ROWS, page_number, page_of, visit, whole_number
from ladder.web.forms import decimal
from ladder.web.organise.tasks.fields import label_for
from ladder.web.pages.competitions import competition_page
from ladder.web.pages.downloads import csv_download
from ladder.web.pages.selection import MATCH_FILTERS, TableChoice, chosen_matches, chosen_table
from ladder.web.server.access import allow
from ladder.web.server.parameters import asked, takes

blueprint = Blueprint("pages", __name__)

# Past this many players, a name is typed rather than picked.
_LONGEST_MENU = 500
# How far back a player's page explains their positions. All of it would take a whole history.
_POSITION_DAYS = 90
WHAT_IF: Mapping[str, Any] = {"k": 24, "volatility": 0.1, "system": "glicko2"}
"""The rules that any reader may try, each with an example."""


def name_menu() -> list[str] | None:
    """Return the names to pick from, or None if there are too many."""
    names = [row.player for row in visit().club.players() if not row.retired_on]
    return names if len(names) <= _LONGEST_MENU else None


def _everyone() -> list[str] | None:
    """Return the names to look back on, the retired too, or None where no menu is drawn."""
    if visit().is_published or visit().club.size().players > _LONGEST_MENU:
        return None
    return [each.player for each in visit().club.find_players()]


def has_home() -> bool:
    """Whether a form must ask who is at home."""
    return any(row.home_advantage for row in visit().club.rules())


@blueprint.get("/")
@allow("reader")
@takes(*TableChoice._fields, "page")
def standings() -> str:
    front_page = visit().competitions.front_page
    if front_page and not any(asked(name) for name in TableChoice._fields if name != "as_of"):
        return competition_page(front_page)
    choice = chosen_table()
    # A grader's list reads every match in its period, so it waits to be given one.
    is_ready = not choice.is_period or choice.since or choice.until
    return render_template(
        "standings.html",
        choice=choice,
        page=page_of(choice.rows(page_number() * PAGE_ROWS + 1)) if is_ready else None,
        coverage=choice.coverage(),
        seasons=visit().club.season_names(),
    )


@blueprint.get("/table.csv")
@allow("reader")
@takes(*TableChoice._fields)
def table_file() -> Response:
    choice = chosen_table()
    stem = filter(None, [choice.by or "rating", choice.as_of, choice.since, choice.until])
    return csv_download("-".join(map(str, stem)), choice.row_type, choice.rows())


@blueprint.get("/players")
@allow("reader")
@takes("q", "page")
def players() -> str:
    text = asked("q")
    found = visit().club.find_players(text or "")
    page = page_of(found)
    leagues = _other_leagues([row.player for row in page.rows])
    return render_template("players.html", text=text, page=page, total=len(found), leagues=leagues)


def _other_leagues(names: list[str]) -> dict[str, str]:
    """Name the league for the page of each of these players who does not play in this one."""
    about = visit().about
    usual = visit().club.usual_leagues(names) if about.leagues[1:] else {}
    return {name: league for name, league in usual.items() if league != about.league.name}


@blueprint.get("/player")
@allow("reader")
@takes("name", "vs", "rivals", "page")
def player() -> ResponseReturnValue:
    club = visit().club
    typed = {key: name for key in ("name", "vs") if (name := asked(key))}
    if "name" not in typed:
        return redirect(visit().url("pages.players"))
    present = {key: club.present_name(name) or name for key, name in typed.items()}
    if any(name_key(present[key]) != name_key(typed[key]) for key in typed):
        # Not for good: a renaming can be undone.
        return redirect(visit().url("pages.player", **present, page=page_number()))
    name, rival = present["name"], present.get("vs")
    if not (asked("league") or visit().is_published) and (other := _other_leagues([name])):
        return redirect(visit().url("pages.player", **present, league=other[name]))
    profile = club.player(name)
    page = page_of((club.history(name, vs=rival) if rival else profile.history)[::-1])
    has_places = visit().competitions.ladders and page.number == 1 and not rival
    return render_template(
        "player.html",
        profile=profile,
        page=page,
        places=club.places(name, days=_POSITION_DAYS) if has_places else [],
        days=_POSITION_DAYS,
        leagues=club.leagues_of(name) if visit().about.leagues[1:] else [],
        names=_everyone(),
        rival=rival,
        all_rivals=asked("rivals") == "all",
        rival_history=club.history(rival) if rival else [],
    )


@blueprint.get("/matches")
@allow("reader")
@takes(*MATCH_FILTERS, "page")
def matches() -> tuple[str, int]:
    club, skip = visit().club, (page_number() - 1) * PAGE_ROWS
    filters, rows, problem = {}, [], None
    try:
        filters = chosen_matches()
        rows = club.matches(**filters, statuses=["counted"], last=PAGE_ROWS + 1, skip=skip)
    except StorageError:
        raise
    except LadderError as error:
        problem = error.message
    page = render_template(
        "matches.html",
        page=page_of(rows[::-1], skipped=True),
        filters=filters,
        problem=problem,
        names=_everyone(),
        seasons=club.season_names(),
    )
    return page, 400 if problem else 200


@blueprint.get("/matches.csv")
@allow("reader")
@takes(*MATCH_FILTERS)
def matches_file() -> Response:
    with visit().long_job():
        rows = visit().club.matches(**chosen_matches(), statuses=["counted"])
        return csv_download("matches", MatchRow, rows)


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
@takes("a", "b", "a2", "b2", "home", "best_of")
def predict() -> tuple[str, int]:
    prediction = problem = None
    first, second = ([name for name in map(asked, (side, side + "2")) if name] for side in "ab")
    if first and second:
        home = {"a": first[0], "b": second[0]}.get(asked("home") or "")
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
@takes(*WHAT_IF, "page")
def what_if() -> tuple[str, int]:
    page = problem = None
    if typed := {name: text for name in WHAT_IF if (text := asked(name))}:
        try:
            page = page_of(replayed(typed).rows)
        except LadderError as error:
            problem = error.message
    club = visit().club
    return render_template(
        "what_if.html",
        page=page,
        problem=problem,
        typed=typed,
        rules=club.rules(),
        now=club.rules_now(),
        systems=SYSTEM_NAMES,
    ), 400 if problem else 200


def replayed(typed: Mapping[str, str | None]) -> Replay:
    """Return the league under other rules, from memory if nothing has changed since."""
    options = tuple(
        (name, text if name == "system" else decimal(text, label_for(name), example=WHAT_IF[name]))
        for name in WHAT_IF
        if (text := typed.get(name))
    )
    if not options:
        raise LadderError(
            "Give k, volatility or system, as in ?k=24 or ?system=glicko2.", code="missing"
        )
    club = visit().site.club
    # After a restore, an entry's number is given out again, but not with the same time and words.
    version = tuple(club.audit(last=1)), club.clock().date()
    return _replay(club, visit().about.league.name, options, version)


@lru_cache(maxsize=8)
def _replay(club: Club, league: str, options: tuple[Any, ...], _version: object) -> Replay:
    with visit().long_job():
        return club.in_league(league).replay(**dict(options))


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
