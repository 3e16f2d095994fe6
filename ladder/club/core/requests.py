"""Requests that may be sent again. A request's key is stored with its audit entry."""

import hashlib
import json
import os
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, select

from ladder.store.models import Entry, load


class Request(NamedTuple):
    """The hashes of a key with its sender, and of what was asked."""

    key: str
    body: str


def digest(*values: object) -> str:
    """Return a hash of plain values, which is the same in every process."""
    text = json.dumps(values, sort_keys=True, default=_as_json)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _as_json(value: object) -> object:
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Mapping):
        return dict(value)
    # What a stream holds is for its reader to add to the request.
    return str(value) if isinstance(value, date | os.PathLike) else None


def find_entry(connection: Connection, key: str, body: str | None = None) -> Entry | None:
    """Return the latest audit entry of a request with this key, and this body if one is given."""
    query = select(Entry).where(Entry.request_key == key).order_by(Entry.id.desc())
    entries = load(connection, query if body is None else query.where(Entry.request_body == body))
    return entries[0] if entries else None


class RepeatedRequestError(Exception):
    """A request has been carried out before. This is not a refusal, and no user sees it."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
