"""The rules of a league, each declared once, and the presets.

A rule is a field of `Rules`. Its option, its checks, its sentences and its storage follow from
the kind that it is annotated with.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_args

from ladder.errors import LadderError
from ladder.messages import Command, Option, Words
from ladder.rating import limits
from ladder.rating.rule_kinds import (
    Choice,
    Kind,
    KTiers,
    LabelWeights,
    Number,
    Tiers,
    Weights,
    fraction_text,
    one_of,
)
from ladder.text import listed, name_key, number, quoted

Margin = Literal["none", "goals", "log", "share", "lead"]
SystemName = Literal["elo", "glicko2"]
SystemChoice = Literal[SystemName, "all"]
Preset = Literal["club", "chess", "football", "nfl"]
Changes = Mapping[str, Any]
"""Checked values for some fields of `Rules`, in the form that is stored as JSON."""

_MARGIN_SENTENCES = {
    "none": "The margin of a win makes no difference.",
    "goals": "A win by 2 multiplies K by 1.5, by 3 by 1.75, and by more by (11 + margin) / 8.",
    "log": "K grows with the logarithm of the margin, and less so when the favourite wins.",
    "share": "A side's score is its share of the points, so a favourite can lose rating by "
    "winning narrowly.",
    "lead": "The lead in the score is the evidence, so a favourite can lose rating by winning "
    "narrowly.",
}
_SYSTEM_SENTENCES = {
    "elo": "Ratings are by Elo.",
    "glicko2": "Ratings are by Glicko-2: each moves faster while its deviation is high.",
}
SYSTEM_NAMES: Mapping[SystemName, str] = {"elo": "Elo", "glicko2": "Glicko-2"}
_RULES_OF_SYSTEM: Mapping[SystemName, tuple[str, ...]] = {
    "elo": ("k", "k_until", "k_above", "gap_cap"),
    "glicko2": ("deviation", "volatility", "tau", "lead_spread"),
}
_MARGINS_OF_SYSTEM: Mapping[SystemName, tuple[Margin, ...]] = {
    "elo": ("goals", "log", "share"),
    "glicko2": ("lead",),
}


class Tier(NamedTuple):
    """A threshold of `k_until` or `k_above`, and its K."""

    rule: Literal["k_until", "k_above"]
    threshold: float
    k: float


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything that decides how a result moves ratings. docs/rules.md gives the formulas."""

    # fmt: off
    k: Annotated[float, Number(
        "How fast ratings move: a win over an equal gains half of it. Usually 32.",
        "K", limits.K, sample=(1, 100),
        says="K is {}.",
    )] = 32.0
    start: Annotated[float, Number(
        "The rating of a player given none. Usually 1500.",
        "RATING", limits.RATING, sample=(1000, 2000),
        says="A player who was given no rating starts at {}.",
    )] = 1500.0
    scale: Annotated[float, Number(
        "The gap that means odds of 10 to 1. Usually 400.", "GAP", limits.SCALE, sample=(100, 800),
        says="A gap of {} points means odds of 10 to 1.",
    )] = 400.0
    k_until: Annotated[Tiers, KTiers(
        "K below this many matches. Repeatable; or none.", "GAMES=K",
        limits.Range(1, limits.GAMES.high), sample=(1, 6), example="30=40", counts_games=True,
        says="{k} while a player has fewer than {threshold} matches",
        if_empty="Newcomers have no K of their own.",
    )] = ()
    k_above: Annotated[Tiers, KTiers(
        "K once this rating is reached. Repeatable; or none.", "RATING=K",
        limits.RATING, sample=(1400, 1600), example="2400=10",
        says="{k} for good once a player has reached {threshold}",
        if_empty="High ratings have no K of their own.",
    )] = ()
    gap_cap: Annotated[float | None, Number(
        "Larger gaps count as this one; or none.", "GAP",
        limits.GAP, sample=(10, 400), typed_as="a number above 0, or none",
        says="A gap of more than {0} points counts as {0}.",
        if_none="A gap counts in full, however large.",
    )] = None
    home_advantage: Annotated[float, Number(
        "Points for the home side, or White. Usually 0.",
        "POINTS", limits.HOME_ADVANTAGE, sample=(0, 150),
        says="The home side, or White, is expected to play {} points stronger.",
        if_zero="Playing at home, or with White, makes no difference.",
    )] = 0.0
    margin: Annotated[Margin, Choice(
        "How the score counts. Usually none.", says=_MARGIN_SENTENCES,
    )] = "none"
    regress: Annotated[float, Number(
        "How far ratings move back at a season's start, as 0.25 or 1/3. Usually 0.", "SHARE",
        limits.FRACTION,
        sample=(0, 1),
        typed_as="from 0 to 1, as in 0.25 or 1/3",
        write=fraction_text,
        says="When a season starts, ratings move {} of the way back to a set rating.",
        if_zero="A new season leaves ratings as they are.",
    )] = 0.0
    regress_to: Annotated[float | None, Number(
        Words("Where they move to. Usually the first {}.", Option("start")), "RATING",
        limits.RATING, sample=(1000, 2000),
        says="The rating to which they move back is {}.",
        if_none="They move back to the league's first starting rating.",
    )] = None
    system: Annotated[SystemName, Choice(
        "How to rate results. Usually elo.", says=_SYSTEM_SENTENCES,
    )] = "elo"
    deviation: Annotated[float, Number(
        "Under Glicko-2, the doubt about a newcomer. Usually 350.", "POINTS",
        limits.Range(1, 10_000), sample=(50, 400),
        says="A newcomer's deviation is {}, and nobody's is more.",
    )] = 350.0
    volatility: Annotated[float, Number(
        "Under Glicko-2, how fast doubt grows in a week. Usually 0.06.", "SIGMA",
        limits.Range(0.0001, 10), sample=(0.01, 0.2),
        says="A newcomer's volatility is {} for a week.",
    )] = 0.06
    tau: Annotated[float, Number(
        "Under Glicko-2, how freely volatility changes. Usually 0.5.", "TAU",
        limits.Range(0, 10), sample=(0.1, 1.2),
        says="Volatility changes with a tau of {}.", if_zero="Nobody's volatility changes.",
    )] = 0.5
    lead_spread: Annotated[float | None, Number(
        "The usual size of a lead between equals, for the margin lead.", "LEAD",
        limits.LEAD_SPREAD, sample=(1, 12),
        says="Between equals, a lead has a spread of about {}.",
        if_none="Leads have no spread set.",
    )] = None
    decay: Annotated[float, Number(
        "Points lost for each idle week. Usually 0.",
        "POINTS", limits.Range(0, 1000), sample=(0, 20),
        says="An idle player loses {} points a week, down to the first starting rating.",
        if_zero="Being idle costs no points.",
    )] = 0.0
    decay_after: Annotated[float, Number(
        "Idle days before those weeks begin. Usually 28.", "DAYS", limits.DAYS, sample=(0, 60),
        says="Idle weeks are counted from {} days after a player's last match.", is_whole=True,
    )] = 28.0
    label_weight: Annotated[Weights, LabelWeights(
        "How much the matches with a label count. Repeat it for each that has a weight; or none.",
    )] = ()
    # fmt: on

    def uses(self, name: str) -> bool:
        """Whether the rating system uses a rule, at the value that it has."""
        others = [system for system in SYSTEM_NAMES if system != self.system]
        if name == "margin":
            return all(self.margin not in _MARGINS_OF_SYSTEM[system] for system in others)
        return all(name not in _RULES_OF_SYSTEM[system] for system in others)

    def unused(self) -> list[str]:
        """Name the rules that differ from their defaults, but that the rating system ignores."""
        changed = (name for name in KINDS if getattr(self, name) != getattr(Rules(), name))
        return [name for name in changed if not self.uses(name)]

    def in_use(self) -> "Rules":
        """Return these rules without a margin that belongs to another system."""
        return self if self.uses("margin") else replace(self, margin="none")

    def changed(self, changes: Changes) -> "Rules":
        """Return these rules with some fields changed."""
        # JSON gives tiers back as lists.
        values: Changes = {
            name: tuple(map(tuple, value)) if isinstance(value, list) else value
            for name, value in changes.items()
        }
        return replace(self, **values)

    def weight_of(self, label: str | None) -> float:
        """Return what a label multiplies a match's weight by."""
        key = label and name_key(label)
        return next((weight for name, weight in self.label_weight if name_key(name) == key), 1.0)

    def regress_target(self, first_start: float) -> float:
        """Return the rating that a season's start moves ratings towards."""
        return first_start if self.regress_to is None else self.regress_to

    def tier(self, experience: int, peak: float) -> Tier | None:
        """Return the tier that governs a player, if one does."""
        for games, k in self.k_until:
            if experience < games:
                return Tier("k_until", games, k)
        for rating, k in reversed(self.k_above):
            if peak >= rating:
                return Tier("k_above", rating, k)
        return None


class RuleOptions(TypedDict, total=False):
    """The rule options as keyword arguments. An empty mapping clears tiers, and None a cap."""

    # Only editors and type checkers need the fields repeated. A test keeps them complete.
    preset: Preset
    k: float
    start: float
    scale: float
    k_until: Mapping[float, float] | Iterable[tuple[float, float]]
    k_above: Mapping[float, float] | Iterable[tuple[float, float]]
    gap_cap: float | None
    home_advantage: float
    margin: Margin
    regress: float
    regress_to: float | None
    system: SystemName
    deviation: float
    volatility: float
    tau: float
    lead_spread: float | None
    decay: float
    decay_after: float
    label_weight: Mapping[str, float] | Iterable[tuple[str, float]]


KINDS: Mapping[str, Kind] = {field.name: get_args(field.type)[-1] for field in fields(Rules)}

PRESETS: Mapping[Preset, Rules] = {
    "club": Rules(),
    # FIDE's tiers and its 400-point rule, applied game by game.
    "chess": Rules(k=20.0, k_until=((30, 40.0),), k_above=((2400, 10.0),), gap_cap=400.0),
    "football": Rules(k=30.0, home_advantage=100.0, margin="goals"),
    "nfl": Rules(k=20.0, home_advantage=65.0, margin="log", regress=1 / 3, regress_to=1505.0),
}


_PRESET_RULES = (
    *("k", "scale", "k_until", "k_above", "gap_cap"),
    *("home_advantage", "margin", "regress", "regress_to"),
)
"""The rules that a preset sets. A league keeps its own start, its system and its decay."""


def check_rule_options(options: RuleOptions) -> Changes:
    """Check each rule option on its own, and return the changes that they ask for."""
    changes: dict[str, object] = {}
    if "preset" in options:
        preset = PRESETS[one_of(list(PRESETS), Option("preset"), options["preset"])]
        changes = {name: getattr(preset, name) for name in _PRESET_RULES}
    for name, value in options.items():
        if name in KINDS:
            changes[name] = KINDS[name].check(Option(name), value)
        elif name != "preset":
            known = listed(["preset", *KINDS])
            raise LadderError(
                f"There is no rule {quoted(name)}. The rules are {known}.", code="unknown_field"
            )
    return changes


def apply_rule_options(options: RuleOptions, rules: Rules) -> Rules:
    """Apply options to rules. Refuse an option that the resulting rating system would ignore."""
    new = rules.changed(check_rule_options(options))
    for name in options:
        if name in KINDS and not new.uses(name):
            option = Option(name, new.margin if name == "margin" else None)
            other = next(system for system in SYSTEM_NAMES if system != new.system)
            raise LadderError(
                Words(
                    "{} is for {}, and these ratings are by {}.",
                    option,
                    SYSTEM_NAMES[other],
                    SYSTEM_NAMES[new.system],
                ),
                "Leave it out.",
                code="not_applicable",
            )
    if new.in_use().margin == "lead" and new.lead_spread is None:
        raise LadderError(
            Words("{} needs {} too.", Option("margin", "lead"), Option("lead_spread")),
            "It is the usual size of a lead between equals: about 2 in football.",
            Words("{} finds it from your results.", Command("tune --system glicko2")),
            code="conflicting_options",
        )
    return new


def unused_rules_notices(rules: Rules) -> list[str]:
    """Return a notice of the rules that the rating system ignores, if there are any."""
    options = [Option(name, rules.margin if name == "margin" else None) for name in rules.unused()]
    names = Words(listed(["{}"] * len(options)), *options)
    notice = Words("Set aside, as {} has no use for it: {}.", SYSTEM_NAMES[rules.system], names)
    return [notice] if options else []


def rule_sentences(changes: Changes, regress_target: float) -> list[str]:
    """Say what each of these rules does."""
    sentences = {name: KINDS[name].sentence(value) for name, value in changes.items()}
    if changes.get("regress") == 1:
        sentences["regress"] = (
            f"When a season starts, ratings are reset to {number(regress_target)}."
        )
        sentences.pop("regress_to", None)
    return list(sentences.values())
