"""Importing a file: sending it, seeing how it was read, and saying yes."""

from collections.abc import Sequence
from functools import partial

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue

from ladder.club.imports.names import BadRowsError
from ladder.club.imports.request import SheetChangedError, UndatedNotice
from ladder.club.imports.statuses import UnknownStatusesError
from ladder.errors import LadderError, StorageError
from ladder.files.read.first_rows import FirstRows, first_rows
from ladder.files.rows import ReadOptions, SheetNotice
from ladder.messages import Option, options_and_commands
from ladder.web.context import visit
from ladder.web.organise.previews import digest, finish
from ladder.web.organise.receipts import done_of
from ladder.web.organise.tasks.fields import Field, menu
from ladder.web.organise.uploads.answers import (
    KINDS,
    STATUS_MEANINGS,
    Answers,
    answers_in,
    column_menu,
    column_words,
    page_fields,
    run_import,
    statuses_in,
)
from ladder.web.organise.uploads.storage import Upload, Uploads, sent_file
from ladder.web.organise.uploads.wording import Wording, sheet_of_choices
from ladder.web.server import limits
from ladder.web.server.parameters import check_form
from ladder.web.server.security import allow

blueprint = Blueprint("uploads", __name__, url_prefix="/organise/import")

_GONE = (
    "That upload is no longer here: a file is kept for an hour at most, and only for whoever sent "
    "it. Choose it again. What is already on file will not be added twice."
)
_COLUMN_ANSWERS = ("column_", "without_", "no_header")
_WHICH_COMPETITION = "Which competition are these fixtures for?"


def _uploads() -> Uploads:
    return Uploads(visit().site.work, visit().token)


@blueprint.route("", methods=["GET", "POST"])
@allow("organiser")
def start() -> ResponseReturnValue:
    if request.method != "POST":
        return _start_page()
    _check_form("file", "league")
    try:
        file = sent_file()
    except LadderError as error:
        return _start_page(error.message), 400
    key = _uploads().keep(Upload(file.name, file.getvalue()))
    league = {"league": request.form["league"]} if "league" in request.form else {}
    return redirect(_address(key, answers_in(request.form) | league), 303)


@blueprint.errorhandler(413)
def _too_large(_error: Exception) -> ResponseReturnValue:
    refusal = limits.request_limit().refusal
    if refusal != limits.FILE_TOO_LARGE:
        return render_template("problem.html", status=413, message=refusal), 413
    return _start_page(refusal), 413


def _start_page(problem: str | None = None) -> str:
    kind = answers_in(request.args)["kind"]
    return render_template(
        "organise/import.html", kinds=KINDS, kind=kind, limits=limits, problem=problem
    )


def _check_form(*others: str) -> None:
    answers = [field.name for kind in KINDS for field in page_fields(kind)]
    check_form("kind", "column_*", "without_*", "status_*", *answers, *others, in_address=answers)


def _address(key: str, answers: Answers) -> str:
    return visit().url("uploads.check", key=key, **answers)


@blueprint.route("/<key>", methods=["GET", "POST"])
@allow("organiser")
def check(key: str) -> ResponseReturnValue:
    if request.method == "POST":
        _check_form()
        with visit().site.work.lock_for("upload", key):  # So a double tap imports it once.
            if upload := _uploads().get(key):
                return redirect(upload.receipt, 303) if upload.receipt else _save(key, upload)
    if (upload := _uploads().get(key)) is None:
        return _start_page(_GONE), 410
    if upload.receipt:
        return render_template("organise/imported.html", upload=upload)
    return _check_page(key, upload, answers_in(request.args))


def _save(key: str, upload: Upload) -> ResponseReturnValue:
    """Import, if that does what the page showed. Otherwise show what it would do now."""
    answers, club = answers_in(request.form), visit().club
    if "seen" not in request.form:
        return redirect(_address(key, answers), 303)
    top = _chosen_sheet(_sheets(upload, answers), answers)
    try:
        if request.form["seen"] == digest(done_of(run_import(club, upload, answers, top, True))):
            done = done_of(run_import(club, upload, answers, top, False))
            notices = Wording(answers, top).for_a_receipt(done.receipt.notices)
            done = done._replace(receipt=done.receipt._replace(notices=notices))
            then = {"players": "organise.members", "fixtures": "organise.competitions"}
            response = finish(done, visit().url(then.get(answers["kind"], "organise.index")))
            _uploads().keep(Upload(upload.name, b"", response.location), key)
            return response
    except StorageError:
        raise
    except LadderError:
        pass  # The page meets the same refusal, and shows it with its answers.
    return redirect(_address(key, answers | {"again": "yes"}), 303)


def _sheets(upload: Upload, answers: Answers) -> list[FirstRows]:
    encoding, sheet = answers.get("encoding"), answers.get("sheet")
    return (
        first_rows(upload.data, ReadOptions(encoding=encoding))
        or first_rows(upload.data, ReadOptions(sheet=sheet))
        or first_rows(upload.data, ReadOptions(encoding="utf-8"))
        or [FirstRows([])]
    )


def _chosen_sheet(
    sheets: list[FirstRows], answers: Answers, notices: Sequence[str] = ()
) -> FirstRows:
    """Return the sheet that was chosen, or that the import says it read, or the first."""
    chosen = [rows for rows in sheets if rows.sheet == answers.get("sheet")]
    names = {notice.sheet for notice in notices if isinstance(notice, SheetNotice)}
    read = [rows for rows in sheets if rows.sheet in names]
    return (chosen or read or [rows for rows in sheets if rows.rows] or sheets)[0]


def _check_page(key: str, upload: Upload, answers: Answers) -> str:
    club, sheets, kind = visit().club, _sheets(upload, answers), answers["kind"]
    trial, refusal, differences, refusal_notices = None, "", [], []
    statuses = list(statuses_in(answers))
    try:
        trial = done_of(run_import(club, upload, answers, _chosen_sheet(sheets, answers), True))
    except StorageError:
        raise
    except SheetChangedError as error:
        refusal = LadderError(error.head, *error.message.remedies, code=error.code).message
        differences = error.differences
    except LadderError as error:
        statuses += error.statuses if isinstance(error, UnknownStatusesError) else []
        refusal_notices = error.notices if isinstance(error, BadRowsError) else []
        needs_competition = kind == "fixtures" and _asks_for_a_competition(error)
        refusal = _WHICH_COMPETITION if needs_competition else error.message
    notices = trial.receipt.notices if trial else []
    top = _chosen_sheet(sheets, answers | sheet_of_choices(refusal), notices or refusal_notices)
    wording = Wording(answers, top)
    lines, offers = wording.lines_and_buttons(refusal, *notices)
    wanted = wording.named | answers.keys()
    wanted |= {"competition", "create"} if kind == "fixtures" else set()
    wanted |= {"sheet"} if sheets[1:] else set()
    wanted |= {"on"} if any(isinstance(line, UndatedNotice) for line in notices) else set()
    lacking = {name.removeprefix("without_") for name in answers if name.startswith("without_")}
    lacking |= {"rating", "games", "date", "email", "phone"} if kind == "players" else set()
    fields = _fields(answers, sheets, wanted) + [
        Field(f"without_{name}", f"Read no {column_words(kind, name).lower()}", "flag")
        for name in sorted(lacking)
    ]
    asked = [
        Field(
            f"status_{word}",
            f"What “{word}” means",
            choices=STATUS_MEANINGS,
            is_folded=word not in statuses,
        )
        for word in dict.fromkeys([*statuses, *wording.statuses])
    ]
    own_answers = {name: answers[name] for name in answers if not name.startswith(_COLUMN_ANSWERS)}
    return render_template(
        "organise/import_check.html",
        upload=upload,
        answers=answers,
        trial=trial,
        seen=trial and digest(trial),
        lines=lines,
        offers={label: _address(key, offer) for label, offer in offers.items()},
        choices=[(matches, _address(key, choice)) for matches, choice in wording.choices],
        afresh=own_answers != answers and _address(key, own_answers),
        differences=differences,
        top=top,
        column_menu=column_menu(kind, len(top.letters)),
        column_words=partial(column_words, kind),
        fields=asked + [field._replace(is_folded=field.name not in wanted) for field in fields],
    )


def _asks_for_a_competition(error: LadderError) -> bool:
    """Whether a refusal offers to name the competition of a list of fixtures, or to start it."""
    wanted = {Option("in", "NAME"), Option("create")}
    return any(wanted <= set(options_and_commands(remedy)) for remedy in error.message.remedies)


def _fields(answers: Answers, sheets: list[FirstRows], wanted: set[str]) -> list[Field]:
    """Return the controls that apply to this file and club, with their menus."""
    open_now = [competition.name for competition in reversed(visit().competitions.open)]
    tabs = [rows.sheet for rows in sheets if rows.sheet]
    menus = {"competition": menu(*open_now), "sheet": menu(*tabs)}
    hidden = {"sheet"} - wanted if not tabs[1:] else set()
    hidden |= {"encoding"} if tabs and "encoding" not in wanted else set()
    hidden |= {"competition", "friendly"} - answers.keys() if not open_now else set()
    return [
        field._replace(choices=menus.get(field.name, field.choices))
        for field in page_fields(answers["kind"])
        if field.name not in hidden
    ]
