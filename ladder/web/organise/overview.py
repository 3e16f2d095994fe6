"""The organiser's own pages, which list what there is and lead to the tasks."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

from flask import Blueprint, render_template, request

from ladder.chat.services import slack_manifest
from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.formats.catalogue import FORMATS
from ladder.messages import Option, render_for
from ladder.rating.rules import SYSTEM_NAMES
from ladder.web.context import visit
from ladder.web.organise.boards import boards_page
from ladder.web.organise.reach import reach_of
from ladder.web.organise.tasks.fields import label_for, rule_texts
from ladder.web.pages.tournament_paging import overview_for_fixtures
from ladder.web.server.parameters import check_form, page_of
from ladder.web.server.security import allow

blueprint = Blueprint("organise", __name__, url_prefix="/organise")


@blueprint.get("")
@allow("organiser")
def index() -> str:
    club = visit().club
    return render_template(
        "organise/index.html",
        reach=reach_of(visit().site.settings, visit().about.address),
        is_empty=not club.size().matches,
        duplicates=club.duplicate_names(),
        drafts=club.draft_names(),
        overdue=len(club.fixtures(overdue=True)),
        newcomers=club.newcomers(),
        failed_mail=len(club.failed_mail()),
        failing=sum(bool(row.failure or row.given_up) for row in club.channels()),
        failing_bots=sorted({row.service.title() for row in club.bots() if row.failure}),
    )


@blueprint.get("/members")
@allow("organiser")
def members() -> str:
    club = visit().club
    found = club.find_players(request.args.get("q", ""))
    page = page_of(sorted(found, key=attrgetter("is_retired")))
    rows = {row.player: row for row in club.players([row.player for row in page.rows])}
    return render_template("organise/members.html", page=page, members=rows)


@blueprint.get("/member")
@allow("organiser")
def member() -> str:
    club, name = visit().club, request.args.get("name", "")
    return render_template(
        "organise/member.html", profile=club.player(name), member=club.member(name)
    )


@blueprint.get("/league")
@allow("organiser")
def league() -> str:
    club = visit().club
    return render_template(
        "organise/league.html",
        seasons=club.seasons(),
        reset=club.reset_seasons(),
        rules=club.rules(),
    )


@blueprint.get("/squads")
@allow("organiser")
def squads() -> str:
    return render_template("organise/squads.html", page=page_of(visit().club.squads()))


@blueprint.get("/labels")
@allow("organiser")
def labels() -> str:
    return render_template("organise/labels.html", page=page_of(visit().club.labels()))


@blueprint.get("/tune")
@allow("organiser")
def tune() -> str:
    club = visit().club
    system: Any = request.args.get("system") or club.rules_now().system
    tuning = club.tune(system=system)
    advice = rule_texts(tuning.advice or {})
    systems = [*SYSTEM_NAMES.items(), ("all", "Compare both")]
    return render_template(
        "organise/tune.html", tuning=tuning, advice=advice, system=system, systems=systems
    )


@blueprint.get("/competitions")
@allow("organiser")
def competitions() -> str:
    page = page_of(visit().competitions.of_league())
    drafts = visit().club.draft_names()
    return render_template("organise/competitions.html", page=page, drafts=drafts, formats=FORMATS)


@blueprint.get("/competition")
@allow("organiser")
def competition() -> str:
    club = visit().club
    summary = club.competition(request.args.get("name", ""))
    name, show_all = summary.competition, "all" in request.args
    if summary.is_draft and not show_all:
        has_draw = summary.format.placement == "seed"
        return render_template(
            "organise/draft.html",
            summary=summary,
            draft=club.draft(name),
            overview=visit().competitions.overview(name) if has_draw else None,
        )
    if summary.format.has_challenges:
        challenges = club.challenges(competition=name, unsettled=True)
        return render_template(
            "organise/ladder.html", summary=summary, page=page_of(challenges), tried=_tried(name)
        )
    if summary.format.has_boards and not show_all:
        return boards_page(name)

    def is_listed(row: FixtureRow) -> bool:
        return show_all or row.status in ("open", "overdue", "pending", "unplayed")

    overview = overview_for_fixtures(summary, is_listed)
    rows = list(filter(is_listed, overview.fixtures))
    return render_template(
        "organise/tournament.html",
        summary=summary,
        overview=overview,
        page=page_of(rows),
        show_all=show_all,
        tried=_tried(name),
        next_draft=next((row.name for row in club.draft_names() if row.follows == name), None),
    )


def _tried(competition: str) -> dict[int | None, list[str]]:
    """Say who has tried to arrange each fixture or challenge, by its number."""
    tried = defaultdict(list)
    for row in visit().club.proposals(competition):
        tried[row.fixture or row.challenge].append(row.words)
    return tried


@blueprint.route("/notifications", methods=["GET", "POST"])
@allow("organiser")
def notifications() -> str:
    check_form("send", "channel")
    club, sent = visit().club, None
    if request.form.get("send") == "waiting":
        sent = club.send_messages(again=True)
    elif request.method == "POST":
        sent = club.try_channels(request.form.get("channel", type=int))
    return render_template(
        "organise/notifications.html",
        channels=club.channels(),
        failed=club.failed_mail(),
        sent=sent,
    )


@blueprint.get("/chat")
@allow("organiser")
def chat() -> str:
    return render_template(
        "organise/chat.html", bots=visit().club.bots(), manifest=slack_manifest()
    )


@blueprint.app_template_filter()
def with_settings(words: str) -> str:
    """Word the options of a sentence as settings, as in "[K: 24]"."""
    return render_for(
        words,
        lambda part: (
            f"[{label_for(part.name)}: {part.value}]" if isinstance(part, Option) else None
        ),
    )
