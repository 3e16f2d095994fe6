"""The labels that are in use, and a player's record under each."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import exists, select

from ladder.club.core.session import Session
from ladder.columns import Column, OnPage
from ladder.rating import events
from ladder.rating.moments import day_of
from ladder.rating.results import Outcome
from ladder.store.blocks import count_by_label
from ladder.store.conditions import counted_in
from ladder.store.models import Label, Match
from ladder.text import alphabetical_key


class LabelRow(NamedTuple):
    """A label, with the matches that count under it in a league."""

    label: str
    matches: int
    last_played: dt.date | None
    lowest_wins: bool
    weight: float
    """What the rules in force multiply its matches' weights by."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Label", "label", "words"),
            Column("Matches", "matches"),
            Column("Last match", "last_played", "day"),
            Column("Wins", lambda row: "lowest" if row.lowest_wins else None, "text"),
            Column("Weight", lambda row: None if row.weight == 1 else row.weight),
        ]


class LabelRecord(NamedTuple):
    """A player's record under one label."""

    label: str
    games: int
    wins: int
    draws: int
    losses: int

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("Label", "label", "words"),
            Column("P", "games", page=OnPage("Played")),
            Column("W", "wins", page=OnPage("Won")),
            Column("D", "draws", page=OnPage("Drawn")),
            Column("L", "losses", page=OnPage("Lost")),
        ]


def labels(club: Session) -> list[LabelRow]:
    """List the labels that have a match in the league, or a setting of their own."""
    with club.reading() as view:
        own = select(Match.moment).where(Match.label_id == Label.id, *counted_in(view.league.id))
        latest = own.order_by(Match.moment.desc()).limit(1).scalar_subquery()
        query = select(Label.id, Label.name, Label.lowest_wins, latest)
        counts = count_by_label(view.connection, view.league.id)
        rules, usual = view.rules(), view.league.lowest_wins
        rows = [
            LabelRow(
                name,
                counts[label_id],
                day_of(last) if last else None,
                usual if lowest_wins is None else lowest_wins,
                rules.weight_of(name),
            )
            for label_id, name, lowest_wins, last in view.rows(query.filter_by(merged_into_id=None))
            if last or lowest_wins is not None
        ]
    return sorted(rows, key=lambda row: alphabetical_key(row.label))


def label_names(club: Session) -> list[str]:
    """Name the labels that `labels` lists, without counting their matches."""
    with club.reading() as view:
        is_used = exists().where(Match.label_id == Label.id, *counted_in(view.league.id))
        query = select(Label.name).filter_by(merged_into_id=None)
        names = view.connection.scalars(query.where(is_used | Label.lowest_wins.is_not(None)))
        return sorted(names, key=alphabetical_key)


def records_by_label(player: int, matches: Iterable[events.Match]) -> list[LabelRecord]:
    """Return a player's record under each label, the most played first."""
    outcomes: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    for match in matches:
        if match.label:
            outcomes[match.label][match.result.outcome(match.side_of(player))] += 1
    rows = [
        LabelRecord(label, own.total(), own["W"], own["D"], own["L"])
        for label, own in outcomes.items()
    ]
    return sorted(rows, key=lambda row: (-row.games, alphabetical_key(row.label)))
