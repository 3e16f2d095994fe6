"""Trying each proposal on an excerpt of the table, and keeping those that could be right."""

import shlex
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from operator import eq, itemgetter
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read.layout import OpenQuestionError, Proposal
from ladder.files.read.match_lines import lay_tables, read_matches
from ladder.files.read.profiles import Column
from ladder.files.read.readings import gate, groups, sides
from ladder.files.read.samples import Sample
from ladder.files.read.shapes import column_per_player, cross_table, wall_chart
from ladder.files.rows import Choice, MatchLine, ParsedFile
from ladder.messages import Option
from ladder.scores.formatter import score_text
from ladder.text import printable

_MOST_COLUMNS = 200
_MOST_TRIALS = 100
_MOST_FOLLOW_UPS = 4
_MOST_CHOICES = 3
_MATCHES_SHOWN = 3
_STANDINGS_WORDS = {"p", "pl", "pld", "played", "w", "won", "l", "lost", "drawn", "gd", "diff"}


class Reading(NamedTuple):
    """A proposal that has been tried, with the matches that it gave."""

    proposal: Proposal
    parsed: ParsedFile[MatchLine]
    doubts: int
    needs_answer: bool
    """Whether it rests on an answer that only a person can give."""
    columns: frozenset[tuple[str, int]]
    """The columns that it uses, each with its use, such as "player" or "score"."""
    has_results: bool
    """Whether any of those holds results, as opposed to the order of the sides."""

    @property
    def is_sure(self) -> bool:
        return not (self.doubts or self.needs_answer)


def proposals_by_cells(sample: Sample) -> list[Proposal]:
    """Return what each shape proposes, as far as that agrees with `--column`, best first."""
    own = sample.without_inherited()
    proposals = [*wall_chart.propose(own), *cross_table.propose(own)]
    if sample.options.me:
        proposals = list(sides.propose(own))
    elif not any(proposal.is_documented for proposal in proposals):
        proposals += column_per_player.propose(own) if not sides.has_opponents(own) else ()
        if len(sample.columns) <= _MOST_COLUMNS and not _is_league_table(sample.columns):
            by_row = list(sides.propose(own))
            titled = [proposal for proposal in by_row if proposal.is_documented]
            proposals += titled or chain(by_row, groups.propose(sample))
    allowed = (
        proposal
        for proposal in proposals
        if proposal.doubts < gate.TOO_MANY_DOUBTS and _agrees(proposal, sample)
    )
    return sorted(allowed, key=lambda proposal: proposal.doubts)[:_MOST_TRIALS]


def _is_league_table(columns: list[Column]) -> bool:
    """Whether a table has no days, and ranks its rows or counts their matches, wins and losses."""
    numbers = [column for column in columns if column.kind == "number"][:20]
    adds_up = any(
        all(total == sum(parts) for total, *parts in rows)
        for start in range(len(numbers) - 2)
        for end in (start + 3, start + 4)
        if len(rows := list(zip(*(c.numbers for c in numbers[start:end]), strict=True))) > 2
    )
    is_titled = sum(_STANDINGS_WORDS.issuperset(c.words or "?") for c in numbers) > 2
    falling = [c for c in numbers if len(c.values) > 2 and c.numbers == sorted(c.numbers)[::-1]]
    is_ranked = any(not c.is_counter for c in falling) and any(
        column.numbers[:3] == [1, 2, 3] for column in numbers
    )
    return (adds_up or is_titled or is_ranked) and all(c.kind != "day" for c in columns)


def _agrees(proposal: Proposal, sample: Sample) -> bool:
    chosen = sample.chosen
    has_scores = any(field.startswith(("score", "game", "low")) for field in proposal.columns)
    if any(map(sample.is_chosen, proposal.ignored)) or (
        has_scores and chosen.get("score", 0) is None
    ):
        return False
    return all(
        chosen[field] == column
        if field in chosen
        else column is None or not sample.is_chosen(column)
        for field, column in proposal.columns.items()
    )


def try_proposal(
    sample: Sample,
    proposal: Proposal,
    inferred: Iterable[str],
    follow_ups: int = _MOST_FOLLOW_UPS,
    needs_answer: bool = False,
) -> Iterator[Reading]:
    """Yield the reading that a proposal gives. If it meets a question, yield each answer's."""
    inferred, options = set(inferred), sample.options_for(proposal)
    # These two shapes look up each player's opponents, who may be anywhere.
    needs_all = "rounds-from" in options.columns or {*options.columns} <= {"player", "home"}
    grid = sample.grid if needs_all and options.columns else sample.grid.excerpt
    try:
        tables = lay_tables(grid, options, sample.is_player, inferred)
        parsed = read_matches(tables, is_trial=True)
    except OpenQuestionError as question:
        for answer in question.proposals if follow_ups else ():
            both, rest = proposal.then(answer), inferred - answer.columns.keys()
            is_open = needs_answer or not question.by_cells
            yield from try_proposal(sample, both, rest, follow_ups - 1, is_open)
    except LadderError:
        return
    else:
        doubts = gate.count_doubts(parsed, proposal, sample.is_player, options.needs_results)
        fields = (pair for table in tables for pair in table.layout.fields.items())
        used = frozenset((_use(field), column) for field, column in fields)
        has_results = bool(tables[0].layout.result_columns)
        yield Reading(proposal, parsed, doubts, needs_answer, used, has_results)


def _use(field: str) -> str:
    stem = field.rstrip("0123456789_")
    return {"partner": "player", "game": "score"}.get(stem, stem)


def best_readings(readings: Iterable[Reading]) -> list[Reading]:
    """Return those that pass the gate and come near the best. Of any that agree, one stays."""
    passing = [reading for reading in readings if reading.doubts < gate.TOO_MANY_DOUBTS]
    passing.sort(
        key=lambda reading: (reading.doubts, 0 if reading.needs_answer else -len(reading.columns))
    )
    best: list[Reading] = []
    for reading in passing:
        is_near = reading.doubts <= passing[0].doubts + 1
        if is_near and not any(_makes_needless(other, reading) for other in best):
            best.append(reading)
    return best


def _makes_needless(better: Reading, other: Reading) -> bool:
    """Whether a reading gives all that another does, or makes sense of its columns and more."""
    if better.proposal.columns.get("date", -1) != other.proposal.columns.get("date", -1):
        return False
    if better.is_sure and other.columns < better.columns:
        return True
    ours, theirs = better.parsed.rows, other.parsed.rows
    has_scores = all(any(match.result.scores for match in rows) for rows in (ours, theirs))
    outcome = partial(_outcome, has_scores)
    return len(ours) == len(theirs) > 0 and all(map(eq, map(outcome, ours), map(outcome, theirs)))


def _outcome(has_scores: bool, match: MatchLine) -> set[object]:
    """Return each side with its place, and its score if those are compared."""
    scores = (has_scores and match.result.scores) or repeat(None)
    return set(zip(map(frozenset, match.sides), match.result.places, scores, strict=False))


def as_choices(sample: Sample, readings: list[Reading]) -> list[Choice]:
    """Write the first readings for a person, each with matches that tell it from the others."""
    readings = readings[:_MOST_CHOICES]
    described = [
        sorted(
            [(match.line, _describe(match)) for match in reading.parsed.rows]
            or [(fixture.line, " v ".join(_names(fixture))) for fixture in reading.parsed.fixtures],
            key=itemgetter(0),
        )
        for reading in readings
    ]
    shared = set.intersection(*map(set, described)) if described else set()
    no_header = [Option("no_header")] * (sample.options.header and not any(sample.titles))
    choices = []
    for reading, matches in zip(readings, described, strict=True):
        values = sample.values_for(reading.proposal).items()
        options = [Option("column", shlex.quote("=".join(pair))) for pair in values]
        shown = sorted(matches, key=shared.__contains__)[:_MATCHES_SHOWN]
        choices.append(Choice([*no_header, *options], sorted(shown, key=itemgetter(0))))
    return choices


def _names(match: MatchLine) -> list[str]:
    return [printable(" + ".join(side)) for side in match.sides]


def _describe(match: MatchLine) -> str:
    result, order, names = match.result, match.result.finishing_order, _names(match)
    if len(names) == 2:
        verb = " beat " if len(set(result.places)) == 2 else " drew with "
        outcome = verb.join(names[side] for side in order)
    else:
        outcome = ", ".join(f"{result.places[side]}. {names[side]}" for side in order)
    day = f"on {match.day}" if match.day else None
    return " ".join(filter(None, (outcome, score_text(result, order), day)))
