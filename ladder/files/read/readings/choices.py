"""Trying each proposal on an excerpt of the table, and keeping those that could be right."""

import shlex
from collections.abc import Collection, Iterable, Iterator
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
    own_columns = sample.without_inherited()
    proposals = [*wall_chart.propose(own_columns), *cross_table.propose(own_columns)]
    if sample.options.me:
        proposals = list(sides.propose(own_columns))
    elif not any(proposal.is_obeyed for proposal in proposals):
        has_opponents = sides.has_opponents(own_columns)
        proposals += column_per_player.propose(own_columns) if not has_opponents else ()
        if len(sample.columns) <= _MOST_COLUMNS and not _holds_totals(
            sample.columns, has_opponents
        ):
            by_row = list(sides.propose(own_columns))
            titled = [proposal for proposal in by_row if proposal.is_obeyed]
            proposals += titled or chain(by_row, groups.propose(sample))
    allowed = (
        proposal
        for proposal in proposals
        if proposal.doubts < gate.TOO_MANY_DOUBTS and sample.allows(proposal)
    )
    return sorted(allowed, key=lambda proposal: proposal.doubts)[:_MOST_TRIALS]


def _holds_totals(columns: list[Column], has_opponents: bool) -> bool:
    """Whether a table has no days, and ranks its rows or counts their matches, wins and losses."""
    numbers = [column for column in columns if column.kind == "number"][:20]
    if any(column.kind == "day" for column in columns):
        return False

    def adds_up(width: int, total: int) -> bool:
        runs = (numbers[start : start + width] for start in range(len(numbers) - width + 1))
        tables = (list(zip(*(column.numbers for column in run), strict=True)) for run in runs)
        return any(rows[2:] and all(2 * row[total] == sum(row) for row in rows) for rows in tables)

    # A player's points in one game may end in their total too, but a pair's do not.
    if sum(column.kind == "name" for column in columns) == 2 and adds_up(4, -1):
        return True
    if has_opponents:  # Two scores and their difference add up too.
        return adds_up(4, 0)
    falling = [c for c in numbers if len(c.values) > 2 and c.numbers == sorted(c.numbers)[::-1]]
    has_ranks = any(column.numbers[:3] == [1, 2, 3] for column in numbers)
    is_ranked = has_ranks and not all(column.is_counter for column in falling)
    is_titled = sum(_STANDINGS_WORDS.issuperset(column.words or "?") for column in numbers) > 2
    return adds_up(3, 0) or adds_up(4, 0) or is_ranked or is_titled


def try_proposal(
    sample: Sample,
    proposal: Proposal,
    inferred: Collection[str],
    follow_ups: int = _MOST_FOLLOW_UPS,
    needs_answer: bool = False,
) -> Iterator[Reading]:
    """Yield the reading that a proposal gives. If it meets a question, yield each answer's."""
    options = sample.options_for(proposal)
    # These two shapes look up each player's opponents, who may be anywhere.
    needs_all = "rounds-from" in options.columns or {*options.columns} <= {"player", "home"}
    grid = sample.grid if needs_all and options.columns else sample.grid.excerpt
    try:
        tables = lay_tables(grid, options, sample.is_player, inferred)
        parsed = read_matches(tables, is_trial=True)
    except OpenQuestionError as question:
        if follow_ups:
            yield from try_answers(
                sample, proposal, question, inferred, follow_ups - 1, needs_answer
            )
    except LadderError:
        return
    else:
        doubts = gate.count_doubts(parsed, proposal, sample.is_player, options.needs_results)
        fields = (pair for table in tables for pair in table.layout.fields.items())
        used = frozenset((_use(field), column) for field, column in fields)
        has_results = bool(tables[0].layout.result_columns)
        yield Reading(proposal, parsed, doubts, needs_answer, used, has_results)


def try_answers(
    sample: Sample,
    proposal: Proposal,
    question: OpenQuestionError,
    inferred: Collection[str],
    follow_ups: int = _MOST_FOLLOW_UPS,
    needs_answer: bool = False,
) -> Iterator[Reading]:
    """Yield the readings that a proposal gives with each answer to the question that it met."""
    needs_answer = needs_answer or not question.by_cells
    for answer in question.proposals:
        still_inferred = set(inferred) - answer.columns.keys()
        yield from try_proposal(
            sample, proposal.then(answer), still_inferred, follow_ups, needs_answer
        )


def try_all(sample: Sample, proposals: Iterable[Proposal]) -> Iterator[Reading]:
    """Yield the readings of proposals that no person has chosen."""
    for proposal in proposals:
        yield from try_proposal(sample, proposal, proposal.columns)


def readings_by_cells(sample: Sample) -> list[Reading]:
    """Return the best of the readings that a table's cells propose."""
    return best_readings(try_all(sample, proposals_by_cells(sample)))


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
    grid = sample.grid
    where = [Option("sheet", shlex.quote(grid.sheet.name or ""))] * grid.has_other_sheets
    where += [Option("no_header")] * (sample.options.header and not any(sample.titles))
    choices = []
    for reading, matches in zip(readings, described, strict=True):
        values = sample.values_for(reading.proposal).items()
        options = [Option("column", shlex.quote("=".join(pair))) for pair in values]
        shown = sorted(matches, key=shared.__contains__)[:_MATCHES_SHOWN]
        choices.append(Choice([*where, *options], sorted(shown, key=itemgetter(0))))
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
