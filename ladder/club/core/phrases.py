"""Results in words."""

import shlex
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from ladder.messages import Command
from ladder.rating import events
from ladder.rating.results import DRAW, Result
from ladder.scores.formatter import score_text
from ladder.terms import Terms
from ladder.text import number


def team(names: Sequence[str]) -> str:
    """Name a side."""
    return " + ".join(names)


def ordinal(place: int) -> str:
    """Write 1st, 2nd, 11th."""
    suffix = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{suffix or 'th'}"


def rank_move(before: int | None, after: int | None) -> str:
    """Write a change of rank, as in "3 → 1"."""
    return f"{before or '-'} → {after or '-'}" if before != after else str(after or "")


def result_words(sides: Sequence[Sequence[str]], result: Result) -> str:
    """Say who won, winner first: "Alice beat Bob 3-1"."""
    order, score = _order_and_score(result)
    if len(sides) == 2:
        verb = "drew with" if result.places == (1, 1) else "beat"
        return f"{team(sides[order[0]])} {verb} {team(sides[order[1]])} {score}".rstrip()
    places = groupby(order, result.places.__getitem__)
    unfinished = max(result.places) if result.has_dnf else None
    words = ", ".join(
        f"{'DNF' if place == unfinished else ordinal(place)} "
        + " = ".join(team(sides[side]) for side in tied)
        for place, tied in places
    )
    return f"{words} ({score})" if result.scores else words


@lru_cache(maxsize=4096)  # Many matches share a result.
def _order_and_score(result: Result) -> tuple[Sequence[int], str]:
    return result.finishing_order, score_text(result, result.finishing_order)


def match_words(
    sides: Sequence[Sequence[str]], result: Result, when: str | None, note: str | None, terms: Terms
) -> str:
    """Say everything about a match that an edit can change."""
    parts = [result_words(sides, result) + (f" on {when}" if when else "")]
    if result.home is not None:
        parts.append(f"{team(sides[result.home])} {terms.at_home}")
    if result.weight != 1:
        parts.append(f"weight {number(result.weight)}")
    return ", ".join([*parts, f'note "{note}"'] if note else parts)


def typed_sides(sides: Sequence[Sequence[str]], result: Result) -> list[str]:
    """Write sides as `record` takes them, winner first."""
    places = groupby(result.finishing_order, result.places.__getitem__)
    return [" = ".join(team(sides[side]) for side in tied) for _, tied in places]


def edit_command(match_id: int, corrected: events.Match, names: Mapping[int, str]) -> Command:
    """Return the command that gives a stored match the sides and the result of another."""
    order = corrected.result.finishing_order
    sides = shlex.join("+".join(names[player] for player in corrected.sides[at]) for at in order)
    if score := score_text(corrected.result, order):
        return Command(f"match edit {match_id} {sides} --score {shlex.quote(score)}")
    is_draw = corrected.result.places == DRAW.places
    return Command(f"match edit {match_id} {sides}{' --draw' if is_draw else ''}")
