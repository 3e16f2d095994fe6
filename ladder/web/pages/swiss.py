"""The pages of a Swiss that go on the wall: its pairings and its wall chart."""

from flask import Blueprint, render_template, request

from ladder.web.context import visit
from ladder.web.server.parameters import query_number, takes
from ladder.web.server.security import allow

blueprint = Blueprint("swiss", __name__, url_prefix="/competition")


@blueprint.get("/pairings")
@allow("reader")
@takes("name", "round")
def pairings() -> str:
    shown = visit().club.pairings(request.args.get("name") or None, round=query_number("round"))
    return render_template("formats/swiss_pairings.html", pairings=shown)


@blueprint.get("/wall-chart")
@allow("reader")
@takes("name")
def wall_chart() -> str:
    club, name = visit().club, request.args.get("name") or visit().competitions.main
    rows = club.wall_chart(name)
    return render_template(
        "formats/swiss_wall_chart.html", name=club.competition_name(name).name, rows=rows
    )
