"""The ratings that one label's matches alone give. They are worked out when they are asked for."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta
from itertools import chain

from sqlalchemy import ColumnElement, select

from ladder.club.core.idleness import Idleness
from ladder.club.core.labels import labelled
from ladder.club.core.roster import starting_lines
from ladder.club.core.view import View
from ladder.rating.blocks import Block
from ladder.rating.events import Event, SeasonStart
from ladder.rating.fold import Fold, Step, StepRow
from ladder.rating.lines import Line
from ladder.rating.moments import BEGINNING, Position, day_of, start_of
from ladder.store.blocks import read_blocks
from ladder.store.conditions import at_or_after, counted_in
from ladder.store.facts import Facts, position, read_facts
from ladder.store.matches import read_matches
from ladder.store.models import Label, Match


def label_facts(
    view: View, label: Label | None, end: Position | None = None, start: Position = BEGINNING
) -> Facts:
    """Read the facts that rate a label between two points, or for None all that rate the league.

    An adjustment was made to a player's overall rating, so a label has none.
    """
    facts = read_facts(view.connection, view.league.id)
    if label is None:
        return facts

    def is_before_end(event: Event) -> bool:
        return end is None or position(event) < end

    first_rules, *later_rules = facts.rule_changes
    seasons = (event for event in facts.others if isinstance(event, SeasonStart))
    where = _matches_of(view, label, end) + [at_or_after(Match, start)] * (start != BEGINNING)
    return replace(
        facts,
        rule_changes=[first_rules, *filter(is_before_end, later_rules)],
        others=[event for event in seasons if start <= position(event) and is_before_end(event)],
        matches=read_matches(view.connection, *where),
    )


def label_blocks(view: View, label: Label | None) -> list[Block]:
    """Read the matches of a label, or for None all, for a fold that shows no score."""
    league, kept = view.league.id, view.memo.blocks
    if label is None:
        return read_blocks(view.connection, league)
    if league not in kept:
        kept[league] = read_blocks(view.connection, league)
    return [block.with_label(label.name) for block in kept[league] if block.has_label(label.name)]


def _packed_facts(
    view: View, label: Label, blocks: list[Block], end: Position | None, start: Position = BEGINNING
) -> Facts:
    """Return what `label_facts` does, with the matches taken from the label's blocks."""
    chosen = (block.split(start)[1] for block in blocks)
    chosen = (block.split(end)[0] if end else block for block in chosen)
    return replace(label_facts(view, label, end, start), matches=chain.from_iterable(chosen))


def _matches_of(view: View, label: Label, end: Position | None) -> list[ColumnElement[bool]]:
    before_end = [~at_or_after(Match, end)] if end else []
    return [*counted_in(view.league.id), *labelled(label), *before_end]


def label_lines(
    view: View, label: Label, players: Collection[int], point: Position | None
) -> dict[int, Line]:
    """Return where these players stand under a label, now or at a point."""
    facts, idleness = (
        _packed_facts(view, label, label_blocks(view, label), point),
        Idleness(view, point),
    )
    lines = Fold(facts.first_rules, facts.starts, ratings_only=True).run(facts.in_order()).lines
    rated = {player: idleness.bring_up(lines[player]) for player in players if player in lines}
    return starting_lines(view, players, point) | rated


class LabelTable:
    """Each player's line under a label at the end of a span, with their record in that span."""

    def __init__(
        self, view: View, label: Label, start: Position, end: Position | None, last_days: int
    ) -> None:
        self.lines: dict[int, Line] = {}
        self.earlier_ratings: dict[int, float] = {}
        """The ratings with which players began the `last_days` in which any moved."""

        def days_before(moment: int) -> Position:
            return start_of(day_of(moment) - timedelta(last_days - 1)), 0

        newest = select(Match.moment).where(*_matches_of(view, label, end))
        moment = view.connection.scalar(newest.order_by(Match.moment.desc()).limit(1))
        lately = start if moment is None else days_before(moment)
        # A record and steps cost time, so each is kept only from where it is needed.
        cuts = sorted({BEGINNING, start, lately})
        rows: list[StepRow] = []
        blocks = label_blocks(view, label)
        for first, last in zip(cuts, [*cuts[1:], end], strict=True):
            facts = _packed_facts(view, label, blocks, last, first)
            on_step = rows.append if first >= lately else None
            fold = Fold(
                facts.first_rules, facts.starts, self.lines, on_step, ratings_only=first < start
            )
            self.lines = fold.run(facts.in_order()).lines
        steps = list(map(Step.of, rows))
        since, _ = days_before(max(step.moment for step in steps)) if steps else lately
        for step in steps:
            if step.cause != "decay" and step.moment >= since:
                self.earlier_ratings.setdefault(step.player_id, step.rating_before)
