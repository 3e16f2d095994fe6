"""The API for members' details, and for the lists that the organiser's tasks on them need."""

from flask import Blueprint, Response
from typing_extensions import TypedDict

from ladder.club import public
from ladder.web.api.operations import Operation, json_rows, read_query
from ladder.web.context import visit
from ladder.web.server.security import allow

blueprint = Blueprint("api_members", __name__, url_prefix="/api")


class _ContactQuery(TypedDict, total=False):
    player: str
    opponents: bool


class _ProposalQuery(TypedDict, total=False):
    competition: str


@blueprint.get("/contacts")
@allow("player")
@Operation(
    "The addresses and numbers that the caller may see.", [public.ContactRow], [_ContactQuery]
)
def contacts() -> Response:
    return json_rows(visit().club.contacts(**read_query(_ContactQuery)))


@blueprint.get("/newcomers")
@allow("organiser")
@Operation("Those who wait to be let in.", [public.NewcomerRow])
def newcomers() -> Response:
    return json_rows(visit().club.newcomers())


@blueprint.get("/failed-mail")
@allow("organiser")
@Operation("The members' mail that the server has refused.", [public.FailedMailRow])
def failed_mail() -> Response:
    return json_rows(visit().club.failed_mail())


@blueprint.get("/proposals")
@allow("organiser")
@Operation(
    "Who has tried to arrange a competition's matches.", [public.ProposalRow], [_ProposalQuery]
)
def proposals() -> Response:
    return json_rows(visit().club.proposals(**read_query(_ProposalQuery)))
