"""A bare table for the club's own website, and the HTML that frames it."""

from urllib.parse import urljoin

from flask import Blueprint, render_template, request

from ladder.errors import LadderError
from ladder.rating import limits
from ladder.web.context import visit
from ladder.web.pages.competitions import embedded_competition
from ladder.web.pages.selection import TableChoice, chosen_table
from ladder.web.pages.tournament_paging import TABLE_ROWS
from ladder.web.server.parameters import query_number, query_text, refuse_other_parameters, takes
from ladder.web.server.security import allow

blueprint = Blueprint("embedding", __name__)

_PARAMETERS = (*TableChoice._fields, "competition")


@blueprint.get("/embed")
@allow("reader")
@takes(*_PARAMETERS)
def table() -> str:
    top = query_number("top")
    most = TABLE_ROWS if top is None else int(limits.COUNT.check("The number of rows", top))
    if name := query_text("competition"):
        refuse_other_parameters("competition", "as_of", "top")
        return embedded_competition(name, most)
    choice = chosen_table()
    return render_template(
        "embed/league.html", choice=choice, rows=choice.rows(most), coverage=choice.coverage()
    )


@blueprint.get("/embed/code")
@allow("reader")
@takes(*_PARAMETERS)
def code() -> str:
    if visit().about.readers == "members":
        raise LadderError(
            "This club is for its members, so no other website can show its tables.",
            code="members_only",
        )
    table()  # Refuses here what the frame would refuse on the club's website.
    query = {name: request.args[name] for name in _PARAMETERS if query_text(name)}
    path = visit().url("embedding.table", **query)
    address = urljoin(visit().address or request.host_url, path)
    return render_template("embed/code.html", query=query, path=path, address=address)
