"""The rating history: as a report, and in the receipt of a result."""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, get_args

from sqlalchemy import ColumnElement, select, tuple_

from ladder.club.core.action import Action, Receipt
from ladder.club.core.dates import between, parse_period
from ladder.club.core.labels import find_label
from ladder.club.core.phrases import team
from ladder.club.core.roster import find_player, read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.labels.ratings import label_facts
from ladder.club.matches.queries import (
    StoredMatch,
    check_has_player,
    find_opponent,
    latest,
    meetings,
)
from ladder.columns import CHANGE, PLAYER, Column, Hide, OnPage
from ladder.errors import LadderError
from ladder.files.write.reports import Fraction, Rating
from ladder.inputs import When
from ladder.messages import Command, Words
from ladder.rating import events
from ladder.rating.fold import STEP_COLUMNS, Cause, Fold, StepRow
from ladder.rating.moments import day_of, end_of, start_of
from ladder.rating.results import Outcome, Result, actual_score
from ladder.scores.formatter import score_text
from ladder.store.bulk import tuples
from ladder.store.conditions import among, at_or_after, counted_in, in_league
from ladder.store.facts import position
from ladder.store.matches import read_matches
from ladder.store.models import History, Label, Match, Participant, Player

STEP_FIELDS = (
    *("match_id", "moment", "player_id", "rating_before", "rating"),
    *("expected", "k", "cause", "deviation"),
)
"""The fields of a step of the fold that a `HistoryRow` needs."""
history_fields = itemgetter(*map(STEP_COLUMNS.index, STEP_FIELDS))


class HistoryRow(NamedTuple):
    """What one event did to one player's rating."""

    match: int | None
    date: dt.date
    player: str
    rating_before: Rating
    rating_after: Rating
    expected: Fraction | None
    k: Fraction | None
    """The player's K, times the match's weight and its margin's factor."""
    cause: Cause
    outcome: Outcome | None = None
    opponents: str | None = None
    score: str | None = None
    """The player's own score first, with an en dash: a spreadsheet takes "3-1" for a date."""
    deviation: Rating | None = None
    """The doubt about the rating afterwards, under Glicko-2."""

    @staticmethod
    def columns(of_one_player: bool = False) -> list[Column]:
        spare = Hide.PAGE | Hide.NARROW_TERMINAL
        causes = {"season": "New season", "adjustment": "Adjustment", "decay": "Decay"}
        outcome = OnPage(value=lambda row: row.outcome or "", title="Outcome")
        against = OnPage(
            value=lambda row: row.opponents or causes[row.cause],
            note=lambda row: [row.date, row.score],
        )
        return [
            Column("Match", "match", hide=Hide.PAGE),
            Column("Date", "date", "day", hide=Hide.PAGE),
            *([] if of_one_player else [PLAYER]),
            Column("", "outcome", "outcome", page=outcome),
            Column("Against", lambda row: row.opponents or f"({row.cause})", "match", page=against),
            Column("Score", "score", "text", hide=spare),
            Column("Expected", "expected", places=3, hide=spare),
            CHANGE,
            Column("Rating", "rating_after", places=2, page=OnPage(places=0, style="figure")),
            Column("Dev", "deviation", places=0, hide=spare),
        ]


def history(
    club: Session,
    player: str | None = None,
    *,
    vs: str | None = None,
    since: When | None = None,
    until: When | None = None,
    last: int | None = None,
    label: str | None = None,
) -> Iterator[HistoryRow]:
    """Yield changes of rating, oldest first. A read stays open until the last is taken."""
    check_has_player(player, vs, Command("history Alice --vs Bob"))
    with club.reading() as view:
        own = None if player is None else find_player(view, player)
        other = find_opponent(view, own, vs) if own and vs is not None else None
        if chosen := find_label(view, label):
            changes = _label_history(view, chosen, own, other, since, until)
        else:
            changes = _stored_history(view, own, other, since, until, last)
        rows = (
            _against(row, match, own, other) if own and other and match else row
            for row, match in changes
        )
        yield from list(rows)[-last:] if last else rows


def _stored_history(
    view: View,
    own: int | None,
    other: int | None,
    since: When | None,
    until: When | None,
    last: int | None,
) -> Iterator[tuple[HistoryRow, events.Match | None]]:
    where = [in_league(History, view.league.id), *between(view, History.moment, since, until)]
    where += [History.player_id == own] if own else []
    where += [History.match_id.in_(meetings(own, other))] if own and other else []
    whole = len(where) == 1 and last is None
    return history_with_matches(view, *latest(view, History, where, last), whole=whole)


def _label_history(
    view: View,
    label: Label,
    own: int | None,
    other: int | None,
    since: When | None,
    until: When | None,
) -> Iterator[tuple[HistoryRow, events.Match | None]]:
    first, last = parse_period(view, since, until)
    facts = label_facts(view, label, (end_of(last), 0) if last else None)
    facts, steps = replace(facts, matches=list(facts.matches)), []
    start = start_of(first) if first else 0

    def keep(step: StepRow) -> None:
        moment, _, _, player, *_ = step
        if moment >= start and own in (None, player):
            steps.append(history_fields(step))

    Fold(facts.first_rules, facts.starts, on_step=keep).run(facts.in_order())
    for row, match in history_rows(steps, iter(facts.matches), read_names(view)):
        if not (own and other) or (match and other in match.opponents_of(own)):
            yield row, match


def _against(row: HistoryRow, match: events.Match, own: int, other: int) -> HistoryRow:
    """Among several sides, finishing ahead of the other player is a win against them."""
    score = actual_score(match.result, match.side_of(own), match.side_of(other))
    return row._replace(outcome="W" if score == 1 else "D" if score else "L")


def match_history(view: View, *stored: StoredMatch) -> list[HistoryRow]:
    """Read the history rows of one match, or of a run of the league's matches in their order."""
    matches = [own.match for own in stored]
    steps = stored_steps(
        view,
        History.league_id == view.league.id,
        at_or_after(History, position(matches[0])),
        tuple_(History.moment, History.seq) <= position(matches[-1]),
        History.cause == "match",
    )
    # Matches that are read together share their names.
    return [row for row, _ in history_rows(steps, iter(matches), stored[-1].names)]


def stored_steps(view: View, *where: ColumnElement[bool]) -> Iterator[tuple[object, ...]]:
    """Yield the `STEP_FIELDS` of the history rows that meet these conditions, in order."""
    query = select(*History.columns(STEP_FIELDS)).where(*where)
    return tuples(view.connection, query.order_by(History.moment, History.seq, History.slot))


def history_with_matches(
    view: View, *where: ColumnElement[bool], whole: bool = False
) -> Iterator[tuple[HistoryRow, events.Match | None]]:
    """Yield history rows, each with its match. `whole` says that they are all the league's."""
    if whole:
        names = read_names(view)
        theirs = counted_in(view.league.id)
    else:
        chosen = select(History.match_id).where(*where)
        theirs = [Match.id.in_(chosen)]
        met = select(Participant.player_id).where(Participant.match_id.in_(chosen))
        players = met.union(select(History.player_id).where(*where))
        names = read_names(view, view.connection.scalars(players).all())
    # Both come in the same order, so a million matches need not be held in memory.
    played = read_matches(view.connection, *theirs)
    yield from history_rows(stored_steps(view, *where), played, names)


def history_rows(
    steps: Iterable[tuple[Any, ...]], played: Iterator[events.Match], names: Mapping[int, str]
) -> Iterator[tuple[HistoryRow, events.Match | None]]:
    """Yield a row, with its match, for each step's `STEP_FIELDS`. Both come in the same order."""
    match = None
    for match_id, moment, player, before, after, expected, k, cause, deviation in steps:
        outcome = opponents = score = None
        if match_id is not None:
            while match is None or match.id != match_id:
                match = _next_match(played)
            sides = match.sides
            if len(sides) == 2 and len(sides[0]) == len(sides[1]) == 1:
                side = int(sides[1][0] == player)
                opponents = names[sides[1 - side][0]]
            else:
                side = match.side_of(player)
                others = (players for index, players in enumerate(sides) if index != side)
                opponents = "; ".join(team([names[other] for other in own]) for own in others)
            outcome, score = _outcome_and_score(match.result, side)
        row = HistoryRow(
            match_id, day_of(moment), names[player], before, after, expected, k,
            _CAUSES[cause], outcome, opponents, score, deviation,
        )  # fmt: skip
        yield row, None if match_id is None else match


def _next_match(played: Iterator[events.Match]) -> events.Match:
    if (match := next(played, None)) is None:
        raise LadderError(
            "The history does not fit the matches.",
            Words("Run {}.", Command("verify")),
            code="damaged",
        )
    return match


# One shared object for each cause, rather than one for each row.
_CAUSES: dict[str, Cause] = {cause: cause for cause in get_args(Cause)}


@lru_cache(maxsize=4096)
def _outcome_and_score(result: Result, side: int) -> tuple[Outcome, str | None]:
    if result.has_dnf and not result.scores and result.finished(side):
        return result.outcome(side), None
    order = sorted(range(len(result.places)), key=lambda other: other != side)
    return result.outcome(side), score_text(result, order).replace("-", "–") or None


def flag_rerated_history(action: Action, receipt: Receipt) -> Receipt:
    """Note in a finished action's receipt whether it re-rated its players' later results."""
    journal = action.journal
    point = action.rerated_from.get(action.league.id)
    if point is None or not receipt.moves:
        return receipt
    own = journal.earlier_values(Match, "status").keys()
    later = select(History.match_id).where(
        in_league(History, action.league.id),
        at_or_after(History, point),
        *among(History.player_id, journal.used(Player)),
        History.cause != "decay",  # It comes with an event, which has a row of its own.
        History.match_id.is_(None) | History.match_id.not_in(own),
    )
    return receipt._replace(rerates_past=bool(action.rows(later.limit(1))))
