"""Searching for the weights of a league's commonest labels, once the other rules are chosen."""

from collections import Counter
from collections.abc import Callable, Sequence

from ladder.forecast.systems.interface import Sample, Values
from ladder.rating.rules import Changes
from ladder.text import name_key

_WEIGHTS = (0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0)
_MOST_LABELS = 4
_FEWEST_MATCHES = 30
_MOST_ROUNDS = 6


def commonest_labels(sample: Sample) -> list[str]:
    """Return the labels that are worth a weight. One that the rules have ever put at 0 is not."""
    counts = Counter(match.label for match in sample.matches)
    labels = [
        label
        for label, count in counts.most_common()
        if label and _FEWEST_MATCHES <= count <= len(sample.matches) - _FEWEST_MATCHES
        if all(rules.weight_of(label) for rules in sample.periods)
    ]
    return labels[:_MOST_LABELS]


def with_label_weights(
    changes: Changes,
    sample: Sample,
    paces: Sequence[Changes],
    brier: Callable[[Sequence[Changes]], Values],
    penalty: float,
) -> Changes:
    """Return these changes with the weights that lower the Brier score, if any do.

    Each round changes one weight, and takes the best of `paces` with it. A weight that differs from
    the league's must lower the score by the share `penalty`.
    """
    labels, present = commonest_labels(sample), sample.periods[-1]

    def candidate(weights: dict[str, float], pace: Changes) -> Changes:
        keys = set(map(name_key, weights))
        kept = [pair for pair in present.label_weight if name_key(pair[0]) not in keys]
        new = [pair for pair in weights.items() if pair[1] != 1]
        return {**changes, **pace, "label_weight": tuple(sorted(kept + new))}

    def cost(weights: dict[str, float], score: float) -> float:
        differences = sum(weight != present.weight_of(label) for label, weight in weights.items())
        return score * (1 + penalty * differences)

    best, best_pace = {label: present.weight_of(label) for label in labels}, paces[0]
    start = best
    for _ in range(_MOST_ROUNDS if labels else 0):
        nearby = [best, *(best | {label: weight} for label in labels for weight in _WEIGHTS)]
        tried = [(weights, pace) for weights in nearby for pace in paces]
        scores = brier([candidate(*pair) for pair in tried])
        costs = [cost(weights, score) for (weights, _), score in zip(tried, scores, strict=True)]
        weights, best_pace = tried[costs.index(min(costs))]
        if weights == best:
            break
        best = weights
    return changes if best == start else candidate(best, best_pace)
