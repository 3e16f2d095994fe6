"""A static site's search: one page that lists everything, which a script filters."""

from flask import Blueprint, render_template

from ladder.web.context import visit
from ladder.web.server.access import allow

blueprint = Blueprint("site_search", __name__)


@blueprint.get("/everything")
@allow("reader")
def index() -> str:
    leagues = [league.name for league in visit().about.leagues]
    everyone = {league: visit().club.in_league(league).players() for league in leagues}
    usual = visit().club.usual_leagues([row.player for row in everyone[leagues[0]]])
    players = {
        league: [row for row in rows if row.games or usual[row.player] == league]
        for league, rows in everyone.items()
    }
    return render_template("site_search.html", players=players)
