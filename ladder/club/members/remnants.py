"""What forgetting someone leaves: words that people typed, and copies of the club."""

import glob
import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from sqlalchemy import inspect, select

from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.members.traces import journal_rows
from ladder.club.records.dated_backups import DatedBackups
from ladder.store.models import (
    Adjustment,
    Base,
    Card,
    Channel,
    Competition,
    CompetitionStep,
    Dispute,
    Entry,
    Fixture,
    Label,
    League,
    Match,
    Outgoing,
    Reporter,
    Season,
    Sheet,
    SheetRow,
)
from ladder.text import counted, listed, numbered, search_key

_TYPED_BY_PEOPLE: list[tuple[type[Base], str, str, str, str]] = [
    (Match, "note", "id", "the note of", "match"),
    (SheetRow, "note", "match_id", "the note of", "match"),
    (Reporter, "said", "match_id", "the note of", "match"),
    (Dispute, "reason", "match_id", "a dispute of", "match"),
    (Fixture, "note", "id", "the note of", "fixture"),
    (Adjustment, "reason", "id", "the reason of", "adjustment"),
    (Entry, "reason", "id", "the reason of", "audit entry"),
    (CompetitionStep, "options", "competition_id", "the arbiter or the place of", "competition"),
    (Competition, "name", "id", "the name of", "competition"),
    (Sheet, "name", "id", "the name of", "remembered sheet"),
    (Sheet, "file", "id", "the name of", "remembered sheet"),
    (Outgoing, "body", "id", "the text of", "unsent message"),
    (Season, "name", "id", "the name of", "season"),
    (Label, "name", "id", "the name of", "label"),
    (Card, "objection", "fixture_id", "the dispute of", "fixture"),
    (League, "name", "id", "the name of", "league"),
]
"""Each has a table, its column of text, its column of numbers, and what those are in words."""
_TYPED_IN_JSON = ("note", "arbiter", "place")
_SHORTEST_WORD = 3


def mentions(view: View, names: Collection[str], details: Collection[str]) -> Iterator[str]:
    """Say which notes and reasons hold one of a person's details, or a word of their names."""
    words = {
        word for name in names for word in search_key(name).split() if word[_SHORTEST_WORD - 1 :]
    }
    words |= set(map(search_key, (*names, *details)))
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, words))})s?(?!\w)")
    # A number is typed with or without its country's code, and with any spaces.
    endings = [digits[-7:] for text in details if (digits := re.sub(r"\D", "", text))[7:]]

    def may_name(value: object) -> bool:
        if isinstance(value, dict):
            return any(may_name(value.get(key)) for key in _TYPED_IN_JSON)
        text = search_key(value) if isinstance(value, str) else ""
        return bool(pattern.search(text)) or any(own in text.replace(" ", "") for own in endings)

    places: dict[tuple[str, str], set[int]] = {}
    for model, column, number, what, noun in _TYPED_BY_PEOPLE:
        texts, numbers = model.columns([column, number])
        now = view.rows(select(texts, numbers).where(texts.is_not(None)))
        earlier = [
            (row.get(column), row[number]) for _, row in journal_rows(view.connection, model)
        ]
        hits = {own for text, own in (*now, *earlier) if text and may_name(text)}
        places.setdefault((what, noun), set()).update(hits)
    found = [
        f"{what} {numbered(noun, sorted(own), most=50)}"
        for (what, noun), own in places.items()
        if own
    ]
    urls = view.rows(select(Channel.id, Channel.url))
    if channels := [
        number for number, url in urls if any(own in unquote(url).lower() for own in details)
    ]:
        found.append(f"the URL of {numbered('channel', channels)}")
    if found:
        yield "These may name them, now or as they once read, and stay: " + "; ".join(found) + "."


def copies_that_hold_them(club: Session) -> str:
    """Say which backups there are, as far as the club can know."""
    database, copies = club.database, []
    dated = DatedBackups(database, club.clock)
    if kept := dated.listed():
        copies.append(f"the {counted(len(kept), 'dated backup')} in {dated.folder.name}")
    if path := database.path:
        copies += sorted(copy.name for copy in path.parent.glob(f"{glob.escape(path.name)}.*.bak"))
    else:
        with database.reading() as connection:
            schemas = inspect(connection).get_schema_names()
        copies += [f"the schema {name}" for name in schemas if re.search(r"_\d{8}_\d{6}", name)]
        copies.append("the server's own backups and logs")
    copies.append("any that you keep elsewhere")
    return (
        f"Backups still hold them, and restoring one would bring them back: {listed(copies)}. "
        "Your own sheets and exports hold them too, as does a site until it is published again."
    )
