"""A league's facts, read in the form and the order that the fold takes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter

from sqlalchemy import ColumnElement, Connection, bindparam, select

from ladder.rating import events
from ladder.rating.moments import BEGINNING, Position
from ladder.rating.rules import Changes, Rules
from ladder.store.conditions import at_or_after, counted_in
from ladder.store.matches import read_matches
from ladder.store.models import Adjustment, Match, RuleChange, Season, Start


@dataclass(frozen=True)
class Facts:
    """The events that rate a league from some point on.

    `matches` is read as it is used, and so lasts only as long as the transaction.
    """

    rule_changes: list[events.RuleChange]
    """All of them, from the league's first rules on."""
    starts: dict[int, events.Start]
    others: list[events.SeasonStart | events.Adjustment]
    matches: Iterable[events.Match]

    def overridden(self, changes: Changes) -> "Facts":
        """Return these facts with some rules changed in every period."""
        periods = [replace(old, changes={**old.changes, **changes}) for old in self.rule_changes]
        return replace(self, rule_changes=periods)

    def without_matches(self) -> list[events.Event]:
        """Return the other events, in order."""
        others: list[events.Event] = [*self.rule_changes, *self.others]
        return sorted(others, key=position)

    def in_order(self) -> Iterator[events.Event]:
        """Yield every event."""
        waiting = self.without_matches()[::-1]
        matches = iter(self.matches)
        while waiting and (match := next(matches, None)):
            while waiting and position(waiting[-1]) < (match.moment, match.seq):
                yield waiting.pop()
            yield match
        yield from matches
        yield from reversed(waiting)

    @property
    def first_rules(self) -> Rules:
        return Rules().changed(self.rule_changes[0].changes)


position: Callable[[events.Event], Position] = attrgetter("moment", "seq")
"""The one sort key of all events."""


def read_facts(connection: Connection, league_id: int, point: Position = BEGINNING) -> Facts:
    """Read the events that rate a league from a point on."""

    def live(table: type[Adjustment | Season]) -> list[ColumnElement[bool]]:
        return [table.league_id == league_id, ~table.voided, at_or_after(table, point)]

    adjustments = select(
        Adjustment.moment, Adjustment.seq, Adjustment.player_id, Adjustment.amount, Adjustment.kind
    ).where(*live(Adjustment))
    seasons = select(Season.moment, Season.seq, Season.reset).where(*live(Season))
    others: list[events.SeasonStart | events.Adjustment] = [
        events.Adjustment(moment, seq, player, amount, kind == "by")
        for moment, seq, player, amount, kind in connection.execute(adjustments)
        if kind != "points"
    ]
    others += [events.SeasonStart(*row) for row in connection.execute(seasons)]
    return Facts(
        read_rule_changes(connection, league_id),
        read_starts(connection, league_id),
        others,
        read_matches(connection, *counted_in(league_id), at_or_after(Match, point)),
    )


def read_starts(
    connection: Connection, league_id: int, *where: ColumnElement[bool]
) -> dict[int, events.Start]:
    """Read the starting ratings and games that players were given in a league, by player id."""
    query = select(Start.player_id, Start.rating, Start.games).where(Start.league_id == league_id)
    rows = connection.execute(query.where(*where))
    return {player: events.Start(rating, games) for player, rating, games in rows}


# Most reports ask for the rules, so this query is built once.
_RULE_CHANGES = (
    select(RuleChange.moment, RuleChange.seq, RuleChange.changes)
    .where(RuleChange.league_id == bindparam("league"), ~RuleChange.voided)
    .order_by(RuleChange.moment, RuleChange.seq)
)


def read_rule_changes(connection: Connection, league_id: int) -> list[events.RuleChange]:
    """Read a league's first rules and every change to them, in order."""
    rows = connection.execute(_RULE_CHANGES, {"league": league_id})
    return [events.RuleChange(*row) for row in rows]


def rules_at(changes: list[events.RuleChange], point: Position) -> Rules:
    """Return the rules that govern an event at this point."""
    rules = Rules()
    for change in changes[: max(1, bisect_left(changes, point, key=position))]:
        rules = rules.changed(change.changes)
    return rules
