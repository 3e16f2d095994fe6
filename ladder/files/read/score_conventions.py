"""Scores that do not follow the usual convention: lowest wins, running totals, or winner first."""

import re
from collections.abc import Iterable
from itertools import islice

from ladder.errors import LadderError
from ladder.files.read.headers import english_key, english_words
from ladder.files.read.layout import Layout, OpenQuestionError, Proposal, ScoreConvention
from ladder.files.read.tables import Table
from ladder.files.read.vocabulary import GOLF_WORDS
from ladder.files.rows import MatchLine, ParsedFile
from ladder.messages import Command, Message, Words
from ladder.scores.totals import result_from_totals
from ladder.text import name_key

_RISES_BEYOND_CHANCE = 6
_SAMPLE_MATCHES = 2000


def set_convention(table: Table) -> None:
    """Note on the layout how its scores count, and ask about a sheet that may be golf's."""
    layout, convention = table.layout, table.layout.convention
    scores = _score_columns(layout)
    if table.options.lowest_wins:
        layout.lowest_wins = True
        layout.convention = "high" if convention == "low" else convention
        if scores and layout.shape != "export":
            table.notices.append("The lowest score wins in this league.")
        return
    words = {word for column in scores.values() for word in english_words(table.header[column])}
    layout.convention = "low" if convention == "high" and "strokes" in words else convention
    if layout.convention == "low":
        table.notices.append("The lowest score wins, so only the places are kept.")
        table.notices.append(
            Words("To keep the scores too, run {}.", Command("league set --lowest-wins"))
        )
    if not _is_convention_assumed(layout):
        return
    # In golf the most points win, although the lowest score does.
    if (column := _golf_column(table)) is not None and words.isdisjoint(("points", "pts")):
        raise OpenQuestionError(
            f"There is a column {table.label(column)}, so the lowest score may win, as in golf.",
            [_propose(layout, "low"), _propose(layout, "high")],
        )
    if layout.shape != "two sides" or "score1" in table.options.columns:
        remedy = Words("If the lowest does, run {}.", Command("league set --lowest-wins"))
        table.notices.append(Message("The highest score wins.", remedy))


def resolve_running_totals(table: Table, parsed: ParsedFile[MatchLine]) -> None:
    """Turn running totals into each match's points, or refuse scores that only look like them."""
    layout = table.layout
    if layout.convention == "running":
        if parsed.problems:
            line, cause = min(parsed.problems)
            raise LadderError(
                Words("Running totals cannot be read past a bad row. Line {}: {}", line, cause),
                code="bad_rows",
            )
        _replace_totals_with_gains(parsed.rows, layout.lowest_wins)
        parsed.notices.append(
            "The scores are running totals, so each match counts what they rose by. If two or "
            "more totals rose, a player whose total did not is taken as absent."
        )
    elif _is_convention_assumed(layout) and _scores_only_rise(islice(parsed.rows, _SAMPLE_MATCHES)):
        raise OpenQuestionError(
            "Nobody's score ever falls, so the numbers may be running totals.",
            [_propose(layout, "running"), _propose(layout, "high")],
        )


def _score_columns(layout: Layout) -> dict[str, int]:
    """Return the columns of scores, by the field with which `--column` would name them."""
    if points := layout.numbered_fields("points"):
        return {"points-from": layout.fields[points[0]]}
    return {field: n for field, n in layout.fields.items() if re.fullmatch(r"score\d*", field)}


def _golf_column(table: Table) -> int | None:
    """Return a column whose title suggests golf, and is not a player's name."""
    layout = table.layout
    players = {layout.fields[field] for field in layout.numbered_fields("points")}
    for column, title in enumerate(table.header):
        # Only the first word counts, because further on "par" is the French for "by".
        is_golf = GOLF_WORDS & {*english_words(title)[:1], english_key(title)}
        if is_golf and column not in players and column not in layout.ignored_columns:
            return column
    return None


def _is_convention_assumed(layout: Layout) -> bool:
    """Whether the scores alone decide the matches, and nobody has said how they count."""
    names_winner = layout.family == "ranked" or any(
        field in layout.fields for field in ("winner", "result", "place", "place1", "places")
    )
    scores = _score_columns(layout)
    has_unchosen_scores = bool(scores) and scores.keys().isdisjoint(layout.chosen_fields)
    return layout.convention == "high" and has_unchosen_scores and not names_winner


def _propose(layout: Layout, convention: ScoreConvention) -> Proposal:
    """Return the `--column` values that read the scores by a convention."""
    return Proposal(
        {
            field if convention == "high" else re.sub("score|points", convention, field): column
            for field, column in _score_columns(layout).items()
        }
    )


def _scores_only_rise(matches: Iterable[MatchLine]) -> bool:
    latest: dict[tuple[str, ...], float] = {}
    rises = 0
    for match in matches:
        for side, score in zip(match.sides, match.result.scores or (), strict=False):
            if score < latest.get(side, score):
                return False
            rises += score > latest.get(side, score)
            latest[side] = score
    return rises >= _RISES_BEYOND_CHANCE


def _replace_totals_with_gains(matches: list[MatchLine], lowest_wins: bool) -> None:
    totals: dict[object, float] = {}
    for match in (match for match in matches if match.result.scores):
        if match.result.has_dnf:
            raise LadderError(
                f"Running totals cannot be read past the DNF on line {match.line}.", code="bad_rows"
            )
        gains = []
        for side, total in zip(match.sides, match.result.scores or (), strict=True):
            key = match.league, match.season, frozenset(map(name_key, side))
            gains.append(round(total - totals.get(key, 0), 6))
            totals[key] = total
        if sum(map(bool, gains)) > 1:
            match.sides = tuple(side for side, gain in zip(match.sides, gains, strict=True) if gain)
            gains = [gain for gain in gains if gain]
        places = result_from_totals(gains, lowest_wins).places
        match.result = match.result._replace(places=places, scores=tuple(gains), detail=None)
