"""Random rules, histories and scores."""

import itertools
from dataclasses import replace
from datetime import date, timedelta

from hypothesis import strategies as st

from ladder.rating.events import Adjustment, Match, RuleChange, SeasonStart, Start
from ladder.rating.moments import moment_of
from ladder.rating.results import Result, places_by
from ladder.rating.rule_kinds import Choice, LabelWeights, Number
from ladder.rating.rules import KINDS, check_rule_options

PLAYERS = range(1, 7)


def values_of(kind):
    """Sensible values for a rule of this kind."""
    if isinstance(kind, Choice):
        return st.sampled_from(list(kind.says))
    if isinstance(kind, LabelWeights):
        return st.dictionaries(st.sampled_from(["pool", "Darts"]), st.floats(0.25, 2), max_size=2)
    low, high = kind.sample
    if isinstance(kind, Number) and kind.is_whole:
        return st.integers(low, high)
    if isinstance(kind, Number):
        return st.none() | st.floats(low, high) if kind.if_none else st.floats(low, high)
    # A rating that lands on a threshold could fall either side of it by rounding.
    odd_ratings = st.sampled_from([low + (high - low) * part for part in (0.0565, 0.6185, 0.8855)])
    thresholds = st.integers(low, high) if kind.counts_games else odd_ratings
    return st.dictionaries(thresholds, values_of(KINDS["k"]), max_size=2)


# A league has one system for its whole history, so a test chooses that apart.
rule_changes = st.fixed_dictionaries(
    {}, optional={name: values_of(kind) for name, kind in KINDS.items() if name != "system"}
).map(check_rule_options)
systems = values_of(KINDS["system"])

starts = st.dictionaries(
    st.sampled_from(PLAYERS), st.builds(Start, st.none() | st.floats(1000, 2000), st.integers(0, 5))
)


@st.composite
def matches(draw):
    """A match between sides of equal size."""
    count, size = draw(st.sampled_from([(2, 1), (2, 1), (2, 2), (3, 1), (3, 2), (4, 1)]))
    players = draw(st.permutations(PLAYERS))
    sides = tuple(tuple(players[side * size : (side + 1) * size]) for side in range(count))
    scores = draw(st.tuples(*[st.integers(-1, 5).map(float)] * count))
    result = Result(
        places_by(scores),
        draw(st.sampled_from([scores, scores, None])),
        draw(st.none() | st.integers(0, count - 1)),
        draw(st.sampled_from([1.0, 1.0, 0.0, 2.5])),
        draw(st.sampled_from([None, None, None, "ret"])),
    )
    return Match(1, 1, 1, sides, result, draw(st.sampled_from([None, "Pool", "Darts"])))


def dated(events):
    """Spread events over some months, with two on most days."""
    days = (date(2026, 1, 1) + timedelta(at // 2 * 17) for at in itertools.count())
    return [replace(event, moment=moment_of(day)) for event, day in zip(events, days, strict=False)]


histories = st.lists(
    st.one_of(
        matches(),
        matches(),
        matches(),
        st.builds(RuleChange, st.just(1), st.just(1), rule_changes),
        st.builds(SeasonStart, st.just(1), st.just(1), st.booleans()),
        st.builds(
            Adjustment,
            st.just(1),
            st.just(1),
            st.sampled_from(PLAYERS),
            st.floats(-100, 1600),
            st.booleans(),
        ),
    ),
    min_size=3,
    max_size=20,
).map(dated)

_pairs = st.builds(
    "{}{}{}".format,
    st.sampled_from([0, 1, 3, 6, 7, 10, 11]),
    st.sampled_from(["-", "-", "-", "–", ":", " - ", " -", "/"]),
    st.sampled_from([0, 1, 3, 6, 7, 10, 11, "02"]),
)
_score_parts = st.one_of(
    _pairs,
    _pairs,
    st.builds(str.format, st.sampled_from(["({})", "[{}]", "(HT {})", "({} pens)"]), _pairs),
    st.sampled_from(["ret", "pens", "w/o", "aet", "(5)", "+/-", "-/+", "½-½", "2,5-1,5"]),
)
score_texts = st.one_of(
    st.builds(
        str.join, st.sampled_from([" ", ", "]), st.lists(_score_parts, min_size=1, max_size=4)
    ),
    st.lists(_score_parts | st.sampled_from("019-:½,.()[]/+ "), min_size=1, max_size=6).map(
        "".join
    ),
)
"""Scores, and text that is nearly one."""
