"""Rating the whole history under other rules, to compare them or to adopt them."""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple, Unpack

from sqlalchemy import func, select

from ladder.club.core.action import Receipt
from ladder.club.core.dates import parse_day
from ladder.club.core.labels import find_label, label_weight_notices
from ladder.club.core.roster import read_names
from ladder.club.core.session import Session
from ladder.club.core.view import View
from ladder.club.labels.ratings import label_blocks, label_facts
from ladder.club.leagues.rules import (
    difference_words,
    notice_chess_points,
    override_rules,
    required_changes,
    unused_rule_notices,
)
from ladder.club.leagues.seasons import Span
from ladder.club.matches.history import HistoryRow, history_fields, history_rows
from ladder.club.tables.ranks import Ranking, read_ranking
from ladder.club.tables.standings import TableScope, read_table
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.write.reports import Rating
from ladder.forecast.accuracy import Brier
from ladder.inputs import When
from ladder.messages import Message, Option, Words
from ladder.rating.blocks import interleaved
from ladder.rating.fold import Fold, StepRow
from ladder.rating.moments import start_of
from ladder.rating.quick_fold import QuickFold, needs_ratings_alone
from ladder.rating.rules import RuleOptions, check_rule_options
from ladder.store.models import Label, Player
from ladder.text import counted


class ReplayRow(NamedTuple):
    """A player's place now, and what it would have been."""

    player: str
    rank: int | None
    rating: Rating
    replay_rank: int | None
    replay_rating: Rating

    @staticmethod
    def columns() -> list[Column]:
        quiet = OnPage("Now", places=0, style="quiet")
        bold = OnPage("Would be", places=0, style="figure")
        return [
            Column("#", "replay_rank", "rank", hide=Hide.TERMINAL, page=OnPage(title="Rank")),
            PLAYER,
            Column("Rank", "rank", hide=Hide.PAGE),
            Column(
                "Places", lambda row: row.rank - row.replay_rank, "movement", hide=Hide.TERMINAL
            ),
            Column("Rating", "rating", places=2, page=quiet),
            Column("Replay rank", "replay_rank", hide=Hide.PAGE),
            Column("", lambda row: row.rank - row.replay_rank, "movement", hide=Hide.PAGE),
            Column("Replay rating", "replay_rating", places=2, page=bold),
            Column("Change", lambda row: row.replay_rating - row.rating, "change", 2, Hide.PAGE),
        ]


class _ReplayTuple(NamedTuple):
    rows: list[ReplayRow]
    notices: list[str]


class Replay(_ReplayTuple):
    """Both tables side by side, in the order of the replay. It unpacks as `rows, notices`."""

    history: list[HistoryRow] | None = None
    """If asked for, what `Club.history` would give under these rules."""
    brier: float | None = None
    """If asked for, the Brier score, unless there is no rated match to score. Lower is better."""
    brier_matches: int = 0
    """How many matches that score is over."""


def replay(
    club: Session,
    *,
    history: bool = False,
    brier: bool = False,
    brier_since: When | None = None,
    label: str | None = None,
    **options: Unpack[RuleOptions],
) -> Replay:
    """Rate the whole history with these rules overridden in every period. Nothing is written."""
    changes = check_rule_options(options)
    with club.reading() as view:
        notices = unused_rule_notices(view.rules(), options)
        brier_score = Brier(0 if brier_since is None else start_of(parse_day(view, brier_since)))
        notices += label_weight_notices(view, view.rules(), changes)
        chosen = find_label(view, label)
        facts = label_facts(view, chosen).overridden(changes)
        # A history shows each score as it was written, which the blocks leave out.
        matches, blocks = (list(facts.matches), []) if history else ([], label_blocks(view, chosen))
        present, names = _present_ranking(view, chosen), read_names(view)
        largest_id = view.connection.scalar(select(func.max(Player.id))) or 0
    steps: list[StepRow] = []
    is_scored = brier or brier_since is not None
    if not (history or is_scored) and needs_ratings_alone(facts.rule_changes):
        quick = QuickFold(facts.first_rules, facts.starts, largest_id)
        quick.run(interleaved(blocks, facts.without_matches()))
        ratings = {player: quick.ratings[player] for player in present.ratings}
    else:
        fold = Fold(
            facts.first_rules,
            facts.starts,
            on_step=(lambda step: steps.append(history_fields(step))) if history else None,
            on_match=brier_score.add if is_scored else None,
            ratings_only=not history,
        ).run(replace(facts, matches=chain(matches, *blocks)).in_order())
        moment, _ = view.present
        ratings = {
            player: fold.decay.rating_at(fold.lines[player], moment) for player in present.ratings
        }
        notices += _tier_notices(fold.tiered_matches)
    # No rule changes who has played or when, so the same players have a rank.
    replayed = Ranking(ratings, present.unranked)
    rows = [
        ReplayRow(
            names[player],
            present.rank(player),
            present.ratings[player],
            replayed.rank(player),
            rating,
        )
        for player, rating in replayed.ratings.items()
        if player not in present.unranked
    ]
    result = Replay(sorted(rows, key=lambda row: (row.replay_rank, row.player)), notices)
    result.brier, result.brier_matches = brier_score.score, brier_score.matches
    if history:
        result.history = [row for row, _ in history_rows(steps, iter(matches), names)]
    return result


def _tier_notices(matches: int) -> list[str]:
    tiered = f"In {counted(matches, 'match')} a tier set a player's K."
    without = Option("k_until", "none"), Option("k_above", "none")
    return [Message(tiered, Words("To leave tiers out, pass {} {}.", *without))] if matches else []


def _present_ranking(view: View, label: Label | None) -> Ranking:
    if label is None:
        return read_ranking(view)
    table = read_table(view, TableScope(Span(), view.today, view.league, label))
    return Ranking({player: row.rating for player, row in table.items()}, set())


def apply_replay(
    club: Session,
    *,
    reason: str | None = None,
    dry_run: bool = False,
    **options: Unpack[RuleOptions],
) -> Receipt:
    """Adopt these rules for the whole history, and re-rate it."""
    changes = required_changes(options)
    with club.acting("replay", {"reason": reason, "dry_run": dry_run}) as action:
        old = action.rules()
        action.notices += unused_rule_notices(old, options)
        action.notices += label_weight_notices(action, old, changes)
        words = difference_words(action, old, changes)
        override_rules(action, changes)
        notice_chess_points(action, options)
        return action.finish("Re-rated the whole history under new rules.", *words)
