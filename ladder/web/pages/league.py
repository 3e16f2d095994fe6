"""A league's read-only pages: standings, players, matches, predictions and downloads."""

from typing import Literal

from flask import Blueprint, Response, redirect, render_template
from flask.typing import ResponseReturnValue

from ladder.errors import LadderError, StorageError
from ladder.rating.rules import SYSTEM_NAMES
from ladder.text import name_key
from ladder.web.context import visit
from ladder.web.forms import has_home_advantage, name_menu, name_menu_with_retired
from ladder.web.pages.competitions import competition_page
from ladder.web.pages.match_page import match_page
from ladder.web.pages.selection import (
    WHAT_IF_RULES,
    MatchChoice,
    TableChoice,
    chosen_matches,
    chosen_table,
    csv_download,
    replay_for_query,
)
from ladder.web.pages.squads import squad_page
from ladder.web.server.parameters import (
    PAGE_ROWS,
    page_number,
    page_of,
    query_number,
    query_text,
    takes,
)
from ladder.web.server.security import allow

blueprint = Blueprint("pages", __name__)

# How far back a player's page lists changes of position. All of them need the whole ladder.
_POSITION_DAYS = 90


@blueprint.get("/")
@allow("reader")
@takes(*TableChoice._fields, "page")
def standings() -> str:
    front_page = visit().competitions.front_page
    if front_page and not any(query_text(name) for name in TableChoice._fields if name != "as_of"):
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
    text = query_text("q")
    rows = visit().club.find_players(text or "")
    page = page_of(rows)
    leagues = _other_leagues([row.player for row in page.rows])
    return render_template("players.html", text=text, page=page, total=len(rows), leagues=leagues)


def _other_leagues(names: list[str]) -> dict[str, str]:
    """Return the usual league of each of these players for whom that is not the requested one."""
    about = visit().about
    usual = visit().club.usual_leagues(names) if about.leagues[1:] else {}
    return {name: league for name, league in usual.items() if league != about.league.name}


@blueprint.get("/player")
@allow("reader")
@takes("name", "vs", "rivals", "page")
def player() -> ResponseReturnValue:
    club = visit().club
    typed = {key: name for key in ("name", "vs") if (name := query_text(key))}
    if "name" not in typed:
        return redirect(visit().url("pages.players"))
    if squad := club.squad_name(typed["name"]):
        return squad_page(squad)
    present = {key: club.present_name(name) or name for key, name in typed.items()}
    if any(name_key(present[key]) != name_key(typed[key]) for key in typed):
        # The redirect is temporary, because a renaming can be undone.
        return redirect(visit().url("pages.player", **present, page=page_number()))
    name, rival = present["name"], present.get("vs")
    if not (query_text("league") or visit().is_published) and (other := _other_leagues([name])):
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
        names=name_menu_with_retired(),
        rival=rival,
        all_rivals=query_text("rivals") == "all",
        rival_history=club.history(rival) if rival else [],
    )


@blueprint.get("/matches")
@allow("reader")
@takes(*MatchChoice._fields, "page")
def matches() -> tuple[str, int]:
    skip = (page_number() - 1) * PAGE_ROWS
    filters, rows, problem = {}, [], None
    try:
        choice = chosen_matches()
        filters = {name: value for name, value in choice._asdict().items() if value}
        rows = choice.rows(last=PAGE_ROWS + 1, skip=skip)
    except StorageError:
        raise
    except LadderError as error:
        problem = error.message
    page = render_template(
        "matches.html",
        page=page_of(rows[::-1], skipped=True),
        filters=filters,
        problem=problem,
        names=name_menu_with_retired(),
        seasons=visit().club.season_names(),
    )
    return page, 400 if problem else 200


@blueprint.get("/matches.csv")
@allow("reader")
@takes(*MatchChoice._fields)
def matches_file() -> Response:
    with visit().long_job():
        row_type, rows, _ = visit().club.spooled_rows("matches", **chosen_matches()._asdict())
        return csv_download("matches", row_type, rows)


@blueprint.get("/matches/<int:match_id>")
@allow("reader")
def match(match_id: int) -> str:
    return match_page(match_id)


@blueprint.get("/predict")
@allow("reader")
@takes("a", "b", "a2", "b2", "home", "best_of", "label")
def predict() -> tuple[str, int]:
    prediction = problem = None
    first, second = (
        [name for name in map(query_text, (side, side + "2")) if name] for side in "ab"
    )
    if first and second:
        home = {"a": first[0], "b": second[0]}.get(query_text("home") or "")
        try:
            best_of = query_number("best_of")
            prediction = visit().club.predict(
                first, second, home=home, best_of=best_of, label=query_text("label")
            )
        except StorageError:
            raise
        except LadderError as error:
            problem = error.message
    page = render_template(
        "predict.html",
        names=name_menu(),
        prediction=prediction,
        problem=problem,
        has_home=has_home_advantage(),
    )
    return page, 400 if problem else 200


@blueprint.get("/what-if")
@allow("reader")
@takes(*WHAT_IF_RULES, "page")
def what_if() -> tuple[str, int]:
    page = problem = None
    if typed := {name: text for name in WHAT_IF_RULES if (text := query_text(name))}:
        try:
            page = page_of(replay_for_query(typed).rows)
        except StorageError:
            raise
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


@blueprint.get("/downloads")
@allow("reader")
def downloads() -> str:
    return render_template("downloads.html", rules=visit().club.rules())


@blueprint.get("/downloads/<any(standings, matches, history):report>.csv")
@allow("reader")
def download(report: Literal["standings", "matches", "history"]) -> Response:
    with visit().long_job():
        row_type, rows, _ = visit().club.spooled_rows(report)
        return csv_download(report, row_type, rows)
