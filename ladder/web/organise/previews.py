"""Previewing an organiser's action, doing it once however often it is sent, and its receipt."""

import hashlib
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple, TypeVar

from flask import redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ladder.club.core.audit_entries import AuditRow
from ladder.errors import NotFoundError
from ladder.web.context import visit
from ladder.web.organise.receipts import ActionResult, Done, Receipts, done_of
from ladder.web.organise.tasks.wording import for_organiser
from ladder.web.server.parameters import form_fields

Result = TypeVar("Result", bound=ActionResult)


def decide(
    attempt: Callable[[bool], Result],
    then: Callable[[Result], str],
    *,
    back: str,
    is_careful: bool = False,
    only_past: bool = False,
    can_be_changed: bool = False,
    button: str = "Save",
) -> ResponseReturnValue:
    """Do what a form asks, and go to the address that `then` gives for its result.

    `attempt` takes whether it is a dry run. What moves a rating is first shown, on a page that
    sends the same form again. If it would do something else by then, it is shown again. `back` is
    where Cancel leads. With `only_past`, a result that is simply its players' latest is
    not shown first. If it `can_be_changed`, its route draws the form again when sent `arrange`.
    """
    with form_lock():
        if repeated := repeat():
            return repeated
        trial = done_of(attempt(True))
        moves = trial.receipt.moves
        seen = digest(trial.receipt._replace(notices=[]), trial.moves)
        is_shown = is_careful or any(move.rating_before != move.rating_after for move in moves)
        if only_past:
            is_shown = trial.receipt.rerates_past
        if is_shown and request.form.get("seen") != seen:
            return render_template(
                "preview.html",
                done=trial,
                fields=form_fields(),
                seen=seen,
                back=back,
                can_be_changed=can_be_changed,
                button=button,
            )
        result = attempt(False)
        return finish(done_of(result), then(result))


def finish(done: Done, address: str) -> Response:
    """Note what the form has done, and go to a page that starts with its receipt."""
    key = form_digest()
    page, mark, anchor = address.partition("#")
    page += f"{'&' if '?' in page else '?'}receipt={done.receipt.entry or 0}-{key}"
    address = page + mark + anchor
    worded = done.receipt._replace(notices=list(map(for_organiser, done.receipt.notices)))
    with suppress(OSError):  # The action is done, and the audit has its words and its Undo.
        own_receipts().keep(key, done._replace(receipt=worded, address=address))
    return redirect(address, 303)


def own_receipts() -> Receipts:
    return Receipts(visit().site.work, visit().token)


def form_lock() -> AbstractContextManager[object]:
    """Return the lock that makes the second tap on a form wait for the first."""
    return visit().site.work.lock_for("form", form_digest())


def repeat() -> ResponseReturnValue | None:
    """Answer a form that has been carried out before with its receipt."""
    if (receipt := visit().club.earlier_receipt()) is None:
        return None
    done = own_receipts().get(form_digest())
    from_the_audit = visit().url("organise.index", league=None, receipt=f"{receipt.entry}-0")
    return redirect(done.address if done else from_the_audit, 303)


def form_digest() -> str:
    """Return a text that a form shares with its repeats, and that only its sender can know."""
    return digest(visit().token, request.full_path, form_fields())


class Shown(NamedTuple):
    """A receipt for the top of a page. After an hour there is only its audit entry."""

    entry: AuditRow | None
    done: Done | None


def shown_receipt() -> Shown | None:
    """Return the receipt that the address names, for the organiser."""
    parts = re.fullmatch(r"([0-9]{1,9})-(\w+)", request.args.get("receipt", ""))
    if not (parts and (visitor := visit().visitor) and visitor.organiser):
        return None
    shown = Shown(_entry(int(parts[1])), own_receipts().get(parts[2]))
    return shown if any(shown) else None


def _entry(number: int) -> AuditRow | None:
    try:
        return visit().club.in_league(None).audit_entry(number)
    except NotFoundError:
        return None


def digest(*parts: object) -> str:
    """Return a short text that changes whenever these values do."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
