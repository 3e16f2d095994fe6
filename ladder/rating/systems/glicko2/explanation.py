"""Explaining how Glicko-2 rated one match."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import sqrt

from ladder.rating.events import Sides
from ladder.rating.results import Result
from ladder.rating.systems.glicko2.evidence import Evidence, Strength
from ladder.rating.systems.glicko2.formulas import LEAD_SLOPE, expected_score, g
from ladder.rating.systems.interface import Lines, Names
from ladder.text import number


def explanation(
    evidence: Evidence, sides: Sides, result: Result, names: Names, before: Lines, after: Lines
) -> Iterator[str]:
    """Yield the sentences that lead from the lines before a match to those after it."""
    q = evidence.q
    strengths = [evidence.strength([before[player] for player in side]) for side in sides]
    for label, players, strength in zip(names.sides, sides, strengths, strict=True):
        verb = "play at the mean of their ratings," if len(players) > 1 else "is rated"
        deviation = sqrt(strength.variance) / q
        yield f"{label} {verb} {strength.mean / q:.2f}, with a deviation of {deviation:.2f}."
    if len(sides) > 2:
        yield f"With {len(sides)} sides, each pair counts as 1 / {len(sides) - 1} of a game."
    for side, other in combinations(range(len(sides)), 2):
        yield from _pair(evidence, strengths, result, names, side, other)
    if result.weight == 0:
        yield "The weight is 0: the result is in the record, and moves no rating."
        return
    if result.weight != 1:
        yield f"The weight multiplies the information and the surprise by {number(result.weight)}."
    for side, players in enumerate(sides):
        for player in players:
            old, new = before[player], after[player]
            unweighted = evidence.for_player(old, len(players), side, strengths, result)
            information, surprise = (result.weight * value for value in unweighted)
            deviation = evidence.deviation(new)
            yield (
                f"{names.players[player]}: information {information:.4f} takes the deviation from "
                f"{evidence.deviation(old):.2f} to {deviation:.2f}, and surprise {surprise:z.4f} × "
                f"{deviation:.2f}² × ln 10 / {number(evidence.rules.scale)} = "
                f"{new.rating - old.rating:+z.2f}"
            )


def _pair(
    evidence: Evidence,
    strengths: Sequence[Strength],
    result: Result,
    names: Names,
    side: int,
    other: int,
) -> Iterator[str]:
    own, theirs, rules, label = strengths[side], strengths[other], evidence.rules, names.sides[side]
    gap = evidence.gap(own.mean - theirs.mean, result.home, side, other)
    variance = own.variance + theirs.variance
    arithmetic = f"{own.mean / evidence.q:.2f} − {theirs.mean / evidence.q:.2f}"
    if rules.home_advantage and result.home in (side, other):
        sign, where = ("+", names.at_home) if result.home == side else ("−", names.away)
        arithmetic += f" {sign} {number(rules.home_advantage)} {where}"
    yield f"Gap, {label} to {names.sides[other]}: {arithmetic} = {gap / evidence.q:z.2f}"
    yield (
        f"Expected score of {label}, with the gap cut to {g(variance):.3f} of itself for doubt: "
        f"1 / (1 + 10^({-g(variance) * gap / evidence.q:z.2f} / {number(rules.scale)})) = "
        f"{expected_score(gap, variance):.3f}"
    )
    scores, lead = result.margin_scores(side, other), evidence.lead(result, side, other)
    if scores and lead is not None:
        yield (
            f"A lead of {number(scores[0] - scores[1])} for {label} counts as {lead:z.3f} spreads, "
            f"where {LEAD_SLOPE * gap:z.3f} was expected."
        )
    elif evidence.spread:
        yield "There is no completed score to give a lead, so the result counts."
