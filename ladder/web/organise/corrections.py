"""The pages on which the organiser corrects a match."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count, takewhile
from typing import Final, NamedTuple

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.competitions.tournament.fixtures import FixtureRow
from ladder.club.core.action import Receipt
from ladder.club.core.phrases import team
from ladder.club.matches.explanation import MatchDetail
from ladder.errors import LadderError, StaleError, StorageError
from ladder.messages import Message
from ladder.text import listed, number, quoted
from ladder.web.context import visit
from ladder.web.forms import EditForm, checked, name_menu, refusal_status
from ladder.web.pages.match_page import decide_on_match, match_page
from ladder.web.server.parameters import PAGE_ROWS, check_form, page_number, page_of
from ladder.web.server.security import allow

blueprint = Blueprint("corrections", __name__)


_UNCOUNTED: Final = ("void", "waiting", "disputed")
_EDIT_FIELDS = [*EditForm.model_fields, "side-*", "tied-*", "counted"]
# The button that voids a match is in the form that edits it.
_FIELDS_SENT_WITH = {"void": _EDIT_FIELDS, "restore": [], "settle": ["disputer"]}


class Lineup(NamedTuple):
    """The sides in finishing order. An empty name is a menu with nobody chosen."""

    sides: list[list[str]]
    tied: frozenset[int]
    """The indexes of the sides that share a place with the side above."""

    @classmethod
    def of(cls, detail: MatchDetail) -> "Lineup":
        order = sorted({(row.place, row.side) for row in detail.players})
        sides = [[row.player for row in detail.players if row.side == side] for _, side in order]
        tied = (i for i in range(1, len(order)) if order[i][0] == order[i - 1][0])
        return cls(sides, frozenset(tied))

    @classmethod
    def read(cls, form: Mapping[str, str]) -> "Lineup":
        """Read menus that are named as in `side-0-1`, and ticks as in `tied-1`."""

        def side(index: int) -> list[str]:
            keys = takewhile(form.__contains__, (f"side-{index}-{slot}" for slot in count()))
            return [form[key].strip() for key in keys]

        sides = list(takewhile(bool, map(side, count())))
        return cls(sides, frozenset(i for i in range(1, len(sides)) if form.get(f"tied-{i}")))

    def arranged(self, button: str) -> "Lineup":
        """Swap a side with the one above, or add a menu. Scores and ties stay with the places."""
        sides = [list(side) for side in self.sides]
        for index in range(len(sides)):
            if button == f"swap-{index}" and index:
                sides[index - 1], sides[index] = sides[index], sides[index - 1]
        if button == "players":
            sides = [[*side, ""] for side in sides]
        return self._replace(sides=[*sides, [""]] if button == "side" else sides)

    @property
    def text(self) -> str:
        """The sides as `record` takes them, with a line for each place."""
        text, is_tied = "", True
        for index, side in enumerate(self.sides):
            is_tied = is_tied and index in self.tied
            if names := list(filter(None, side)):
                text += (" = " if is_tied and text else "\n") + team(names)
                is_tied = True
        return text.strip()


@blueprint.get("/organise/matches")
@allow("organiser")
def uncounted() -> str:
    asked, club = request.args.get("status", "void"), visit().club
    status = next((known for known in _UNCOUNTED if known == asked), None) or abort(404)
    last = page_number() * PAGE_ROWS + 1
    rows = club.matches(statuses=[status], last=last)[::-1]
    if status == "disputed":
        rows += club.matches(flagged=True, last=last)[::-1]
    return render_template(
        "organise/uncounted.html", page=page_of(rows), status=status, statuses=_UNCOUNTED
    )


@blueprint.post("/matches/<int:match_id>/<any(void, restore, settle):verb>")
@allow("organiser")
def change_status(match_id: int, verb: str) -> ResponseReturnValue:
    check_form("version", "reason", *_FIELDS_SENT_WITH[verb])
    club, form = visit().club, request.form
    acts: dict[str, Callable[..., Receipt]] = {
        "void": club.void_match,
        "restore": club.restore_match,
        "settle": partial(club.settle_match, disputer=form.get("disputer")),
    }
    act = partial(acts[verb], match_id, version=form.get("version"), reason=form.get("reason"))
    try:
        return decide_on_match(match_id, lambda dry_run: act(dry_run=dry_run))
    except StorageError:
        raise
    except LadderError as error:
        return match_page(match_id, error.message), refusal_status(error)


@blueprint.route("/matches/<int:match_id>/edit", methods=["GET", "POST"])
@allow("organiser")
def edit(match_id: int) -> ResponseReturnValue:
    club = visit().club
    detail = club.match(match_id)
    stored = _as_form(detail)
    if request.method != "POST":
        return _edit_page(detail, stored, Lineup.of(detail))
    check_form(*_EDIT_FIELDS, "arrange", "settle")
    sent, lineup = request.form.to_dict(), Lineup.read(request.form)
    if lineup.sides:
        sent["sides"] = lineup.text
    else:
        lineup = Lineup.of(detail)
    if button := sent.get("arrange"):
        return _edit_page(detail, stored | sent, lineup.arranged(button))
    typed = checked(EditForm, stored | sent)
    try:
        # A version does not cover where a match counts, so only a choice that was changed is sent.
        was_shown = {"counts": sent.get("counted", stored["counts"])}
        sides, details = typed.changes(checked(EditForm, stored | was_shown))
        act: Callable[..., Receipt] = club.settle_match if sent.get("settle") else club.edit_match
        options = {"in_order": True, "version": typed.version, "reason": typed.reason, **details}
        return decide_on_match(
            match_id,
            lambda dry_run: act(match_id, *sides, **options, dry_run=dry_run),
            can_be_changed=True,
        )
    except StorageError:
        raise
    except StaleError as error:
        detail = club.match(match_id)
        now = _as_form(detail)
        differences = typed.differences(checked(EditForm, now))
        yours = [f"{name} {quoted(sent[name])}" for name in differences if name in sent]
        shown = "The form now shows it as it stands."
        problem = Message(error.message, shown, f"Yours had {listed(yours)}." if yours else "")
        return _edit_page(detail, now, Lineup.of(detail), problem), 409
    except LadderError as error:
        return _edit_page(detail, stored | sent, lineup, error.message), 400


def _edit_page(
    detail: MatchDetail, form: Mapping[str, str], lineup: Lineup, problem: str | None = None
) -> str:
    chosen = [name for side in lineup.sides for name in side if name]
    names = name_menu()
    # A match may have players who have retired since.
    own = [*(row.player for row in detail.players), *chosen]
    return render_template(
        "edit.html",
        detail=detail,
        state=visit().club.result_state(detail.match.match),
        form=form,
        lineup=lineup,
        names=None if names is None else list(dict.fromkeys([*names, *own])),
        hosts=list(dict.fromkeys(filter(None, [*chosen, form["home"]]))),
        version=form.get("version") or detail.version,
        problem=problem,
        fixtures=_other_fixtures(detail),
    )


def _other_fixtures(detail: MatchDetail) -> list[FixtureRow]:
    """Return the open fixtures of a match's players in its competition, such as the return leg."""
    if not (detail.competition and detail.fixture):
        return []
    player = detail.players[0].player
    overview = visit().competitions.overview(detail.competition, detail.league, player=player)
    players = {row.player for row in detail.players}
    sides = {side for side, own in overview.players.items() if players.issuperset(own)}
    return [row for row in overview.fixtures if row.is_to_play and {row.side1, row.side2} <= sides]


def _as_form(detail: MatchDetail) -> dict[str, str]:
    match = detail.match
    return {
        "sides": "\n".join(detail.sides),
        "score": detail.score,
        "on": match.when,
        "home": next((row.player for row in detail.players if row.home), ""),
        "weight": number(match.weight),
        "note": match.note or "",
        "label": match.label or "",
        "counts": f"in:{detail.competition}" if detail.competition else "friendly",
    }
