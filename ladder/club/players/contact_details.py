"""Storing the details that an organiser gives for members. No receipt says what they are."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from sqlalchemy import insert, select, update

from ladder.club.access.accounts import invited_addresses, update_account
from ladder.club.access.links import shut_out_old_addresses
from ladder.club.competitions.options import check_choice
from ladder.club.core.action import Action
from ladder.club.core.details import Details, details_of, read_details
from ladder.club.core.roster import read_names
from ladder.club.core.view import View
from ladder.contact import Share, parse_email, parse_phone
from ladder.errors import LadderError, about_field
from ladder.files.official_details import OfficialDetails
from ladder.messages import Option, Words
from ladder.store.conditions import among
from ladder.store.models import Absence, Contact, JsonObject
from ladder.text import LONGEST_NAME, clean_name, clean_note, listed, name_key, quoted

WORDS = {"email": "mail address", "phone": "phone number", "share": "choice of who sees them"}
_COLUMNS = (*WORDS, "fields")
_MOST_FIELDS = 30
_TAKEN_NAMES = ("name", "email", "phone", "share", "invited", "retired")


class GivenDetails(NamedTuple):
    """What is to change. In either part, None removes something."""

    contact: Mapping[str, str | None]
    """Any of "email", "phone" and "share"."""
    fields: Mapping[str, str | None] = {}


def checked_contact(
    view: View, email: str | None, phone: str | None, share: Share | None
) -> dict[str, str | None]:
    """Return those of the three that were typed, as they are stored."""
    given: dict[str, str | None] = {}
    if email is not None:
        with about_field("email"):
            given["email"] = parse_email(email)
    if phone is not None:
        with about_field("phone"):
            given["phone"] = parse_phone(phone, view.league.timezone)
    if share is not None:
        check_choice("share", share, get_args(Share))
        given["share"] = share
    return given


@about_field("fields")
def checked_fields(typed: Sequence[str]) -> dict[str, str | None]:
    """Return the fields that were typed as NAME=VALUE."""
    parts = [text.partition("=") for text in typed]
    if not all(equals for _, equals, _ in parts):
        problem = Words("{} takes a name and a value, as in Box=2.", Option("field"))
        raise LadderError(problem, code="bad_text")
    return {field_name(name): field_value(value) for name, _, value in parts}


def field_name(text: str) -> str:
    """Return the name of one of the club's own fields, which also heads its column in a list."""
    name = clean_name(text)
    if name_key(name) in (*_TAKEN_NAMES, *OfficialDetails._fields) or not name[0].isalnum():
        raise LadderError(
            f"A field cannot be called {quoted(name)}. Start its name with a letter or a digit, "
            f"and take none of {listed(_TAKEN_NAMES)}.",
            code="bad_text",
        )
    return name


def field_value(text: str) -> str | None:
    try:
        return clean_note(text, longest=2 * LONGEST_NAME)
    except LadderError as error:  # Its message quotes the value.
        problem = f"A field holds up to {2 * LONGEST_NAME} characters, and no control character."
        raise LadderError(problem, code=error.code) from None


def field_names(details: Mapping[int, Details]) -> dict[str, str]:
    """Return the name of each field that anyone has, by its key."""
    names = dict.fromkeys(name for own in details.values() for name in own.fields)
    return {name_key(name): name for name in names}


def store_details(action: Action, given: Mapping[int, GivenDetails]) -> dict[int, list[str]]:
    """Store details, except where a member has set their own.

    Return whose have changed, each with the words for those that were replaced.
    """
    addresses = invited_addresses(action.connection)
    has_fields = any(own.fields for own in given.values())
    now = read_details(action, None if has_fields else given.keys())
    stored = action.load(select(Contact).where(*among(Contact.player_id, given.keys())))
    rows, spellings = {row.player_id: row for row in stored}, field_names(now)
    added: dict[int, JsonObject] = {}
    changed: dict[int, list[str]] = {}
    kept = []
    for player, (contact, fields) in given.items():
        details, row = now.get(player, Details()), rows.get(player)
        old: JsonObject = {name: getattr(row, name, None) for name in _COLUMNS}
        new: JsonObject = old | {name: contact[name] for name in contact if name not in details.own}
        named = {spellings.setdefault(name_key(name), name): fields[name] for name in fields}
        both = {**details.fields, **named}
        new["fields"] = {name: text for name, text in both.items() if text} or None
        if any(contact[name] != getattr(details, name) for name in contact if name in details.own):
            kept.append(player)
        if new != old and row:
            action.journal.change(Contact, [player], **new)
            changed[player] = [WORDS[name] for name in WORDS if old[name] not in (None, new[name])]
            changed[player] += [name for name, text in details.fields.items() if both[name] != text]
        elif new != old:
            added[player] = new | {"fields": new["fields"] and json.dumps(new["fields"])}
    if len(spellings) > _MOST_FIELDS:
        problem = f"A club can have {_MOST_FIELDS} fields of its own."
        raise LadderError(problem, code="over_limit", field="fields")
    new_rows = ((player, *values.values()) for player, values in added.items())
    action.journal.add_many(Contact, added, ("player_id", *_COLUMNS), new_rows)
    if kept:
        names = listed(sorted(read_names(action, kept).values()), most=10)
        action.notices.append(f"Kept what {names} had set or confirmed themselves.")
    shut_out_old_addresses(action, addresses)
    return changed | {player: [] for player in added}


def edit_details(action: Action, player: int, given: GivenDetails) -> list[str]:
    """Store one member's details, even over their own address or number. Say which changed."""
    old = details_of(action, player)
    for name in ("email", "phone"):
        if name in old.own and given.contact.get(name, getattr(old, name)) != getattr(old, name):
            _take_over(action, player, name, getattr(old, name) or "")
    store_details(action, {player: given})
    new = details_of(action, player)
    words = [WORDS[name] for name in WORDS if getattr(old, name) != getattr(new, name)]
    return words + [
        name
        for name in {**old.fields, **new.fields}
        if old.fields.get(name) != new.fields.get(name)
    ]


def _take_over(action: Action, player: int, name: str, value: str) -> None:
    """Make a member's own value the club's, so that undoing the edit brings it back."""
    contact = update(Contact).filter_by(player_id=player)
    if not action.connection.execute(contact, {name: value}).rowcount:
        action.connection.execute(insert(Contact), {"player_id": player, name: value})
    update_account(action, player, **{name: None})
    action.notices.append(f"It replaces the {WORDS[name]} that they had set or confirmed.")


def merge_details(action: Action, merged: int, kept: int) -> None:
    """Give the player who is kept the details that only the other has, and the longer absence."""
    theirs, own = details_of(action, merged), details_of(action, kept)
    lacking = (
        name for name in ("email", "phone") if name not in own.own and not getattr(own, name)
    )
    contact = {name: getattr(theirs, name) for name in lacking}
    store_details(action, {kept: GivenDetails(contact, {**theirs.fields, **own.fields})})
    # One person has made both choices, so the more private one stands.
    is_stricter = get_args(Share).index(theirs.share) < get_args(Share).index(own.share)
    if is_stricter and (any(contact.values()) or "share" in theirs.own):
        update_account(action, kept, share=theirs.share)
    if theirs.muted:
        update_account(action, kept, muted=sorted({*theirs.muted, *own.muted}))
    absences = action.load(select(Absence).where(Absence.player_id.in_([merged, kept])))
    if any(row.player_id == merged for row in absences):
        action.journal.remove(Absence, [row.player_id for row in absences])
        action.journal.add(Absence, player_id=kept, until=max(row.until for row in absences))
