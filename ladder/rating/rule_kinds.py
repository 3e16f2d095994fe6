"""The kinds of rule: how a value of each is read from text, checked, and put into words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.refusal_codes import Code
from ladder.text import clean_name, listed, name_key, number, quoted

Tiers = tuple[tuple[float, float], ...]
"""Pairs of a threshold and its K, lowest threshold first."""
Weights = tuple[tuple[str, float], ...]
"""Pairs of a label and its weight."""
RuleValue = float | str | Sequence[Sequence[float | str]] | None
"""The value of any rule. Pairs are tuples, or lists when they come from JSON."""

_Name = TypeVar("_Name", bound=str)


class Number(NamedTuple):
    """A rule that is one number. `says` is its sentence, with a `{}` for the value."""

    help: str
    placeholder: str
    range: limits.Range
    sample: tuple[float, float]
    """The ends of a sensible part of the range, from which the tests draw."""
    says: str
    if_zero: str | None = None
    if_none: str | None = None
    """Only a rule that has this sentence can be None."""
    typed_as: str | None = None
    """What to type, if that may be more than a decimal: a fraction, or none."""
    write: Callable[[float], str] = number
    is_whole: bool = False

    def parse(self, option: Option, text: str) -> float | None:
        if self.if_none and text.lower() == "none":
            return None
        top, slash, bottom = text.partition("/")
        try:
            return float(top) / float(bottom if slash else 1)
        except (ValueError, ZeroDivisionError):
            raise _must_be(option, self.typed_as or "a number", text, "bad_number") from None

    def check(self, option: Option, value: object) -> float | None:
        if value is None and self.if_none:
            return None
        if not isinstance(value, int | float):
            raise _must_be(option, "a number", value, "wrong_type")
        return float((self.range.check_whole if self.is_whole else self.range.check)(option, value))

    def sentence(self, value: RuleValue) -> str:
        if value is None and self.if_none:
            return self.if_none
        assert isinstance(value, int | float)
        return self.if_zero if self.if_zero and not value else self.says.format(self.write(value))


class Choice(NamedTuple):
    """A rule that is one of a few words."""

    help: str
    says: Mapping[str, str]
    """A sentence for each value that is allowed."""

    def check(self, option: Option, value: object) -> str:
        return one_of(list(self.says), option, value)

    def sentence(self, value: RuleValue) -> str:
        return self.says[str(value)]


class KTiers(NamedTuple):
    """A rule that gives a K for each of some thresholds. `range` and `sample` are for those."""

    help: str
    placeholder: str
    range: limits.Range
    sample: tuple[float, float]
    says: str
    if_empty: str
    example: str
    counts_games: bool = False

    def parse(self, option: Option, texts: Sequence[str]) -> list[tuple[float, float]]:
        if [text.lower() for text in texts] == ["none"]:
            return []
        tiers = []
        for text in texts:
            threshold, _, k = text.partition("=")
            try:
                tiers.append((float(threshold), float(k)))
            except ValueError:
                wanted = f"a threshold and a K above 0, as in {self.example}, or none alone"
                raise _must_be(option, wanted, text, "bad_number") from None
        return tiers

    def check(self, option: Option, value: object) -> Tiers:
        if not isinstance(value, Iterable):
            raise _must_be(option, "pairs of a threshold and a K", value, "wrong_type")
        tiers: dict[float, float] = {}
        for threshold, k in value.items() if isinstance(value, Mapping) else value:
            self.range.check(Words("The threshold of {}", option), threshold)
            limits.K.check(Words("The K of {}", option), k)
            if self.counts_games and threshold % 1:
                problem = "{} needs a whole number of games, not {}."
                raise LadderError(Words(problem, option, number(threshold)), code="wrong_type")
            if tiers.setdefault(threshold, float(k)) != k:
                values = map(number, (threshold, tiers[threshold], k))
                twice = Words("{} gives {} both K {} and K {}.", option, *values)
                raise LadderError(twice, "Give each threshold once.", code="repeated")
        return tuple(sorted(tiers.items()))

    def sentence(self, value: RuleValue) -> str:
        assert isinstance(value, list | tuple)
        clauses = [
            self.says.format(threshold=number(threshold), k=number(k)) for threshold, k in value
        ]
        return f"K is {listed(clauses)}." if clauses else self.if_empty


class LabelWeights(NamedTuple):
    """A rule that gives a weight to each of some labels."""

    help: str
    placeholder: str = "LABEL=WEIGHT"
    example: str = "Friendly=0.5"

    def parse(self, option: Option, texts: Sequence[str]) -> list[tuple[str, float]]:
        if [text.lower() for text in texts] == ["none"]:
            return []
        weights = []
        for text in texts:
            label, _, weight = text.rpartition("=")
            try:
                weights.append((clean_name(label), float(weight)))
            except (ValueError, LadderError):
                wanted = f"a label and a weight, as in {self.example}, or none alone"
                raise _must_be(option, wanted, text, "bad_number") from None
        return weights

    def check(self, option: Option, value: object) -> Weights:
        if not isinstance(value, Iterable):
            raise _must_be(option, "pairs of a label and a weight", value, "wrong_type")
        weights: dict[str, tuple[str, float]] = {}
        for label, weight in value.items() if isinstance(value, Mapping) else value:
            limits.WEIGHT.check(Words("The weight of {}", option), weight)
            if name_key(label) in weights:
                twice = Words("{} names {} twice.", option, quoted(label))
                raise LadderError(twice, code="repeated")
            weights[name_key(label)] = clean_name(label), float(weight)
        return tuple(weights[key] for key in sorted(weights))

    def sentence(self, value: RuleValue) -> str:
        assert isinstance(value, list | tuple)
        clauses = [f"{number(weight)} for {label}" for label, weight in value]
        if not clauses:
            return "A match's label makes no difference."
        return f"A match's weight is multiplied by {listed(clauses)}."


Kind = Number | Choice | KTiers | LabelWeights


def pair_texts(pairs: Tiers | Weights) -> list[str]:
    """Write tiers or weights as they are typed."""
    return [
        f"{key if isinstance(key, str) else number(key)}={number(value)}" for key, value in pairs
    ]


def fraction_text(value: float) -> str:
    """Write a simple fraction as 1/3, and any other value as a decimal."""
    simple = Fraction(value).limit_denominator(12)
    return str(simple) if float(simple) == value else number(value)


def one_of(allowed: Sequence[_Name], option: Option, value: object) -> _Name:
    """Return the value if it is allowed. Otherwise refuse it, and list what is allowed."""
    for name in allowed:
        if name == value:
            return name
    raise _must_be(option, listed(allowed, "or"), value, "invalid_choice")


def _must_be(option: Option, wanted: str, given: object, code: Code) -> LadderError:
    problem = Words("{} must be {}, not {}.", option, wanted, quoted(str(given)))
    return LadderError(problem, code=code)
