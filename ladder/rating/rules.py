"""The rules of a league, each declared once, and the presets.

A rule is a field of `Rules`. Its option, its checks, its sentences and its storage follow from
the kind that it is annotated with.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_args

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.rating import limits
from ladder.rating.rule_kinds import Choice, Kind, KTiers, Number, Tiers, fraction, one_of
from ladder.text import listed, quoted

Margin = Literal["none", "goals", "log", "share"]
Preset = Literal["club", "chess", "football", "nfl"]
Changes = Mapping[str, Any]
"""Checked values for some fields of `Rules`, in the form that is stored as JSON."""

_MARGINS: Mapping[Margin, str] = {
    "none": "The margin of a win makes no difference.",
    "goals": "A win by 2 multiplies K by 1.5, by 3 by 1.75, and by more by (11 + margin) / 8.",
    "log": "K grows with the logarithm of the margin, and less so when the favourite wins.",
    "share": "A side's score is its share of the points, so a favourite can lose rating by "
    "winning narrowly.",
}


class Tier(NamedTuple):
    rule: Literal["k_until", "k_above"]
    threshold: float
    k: float


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything that decides how a result moves ratings. docs/rules.md explains each field."""

    # fmt: off
    k: Annotated[float, Number(
        "How fast ratings move (32).", "K", limits.K, sample=(1, 100),
        says="K is {}.",
    )] = 32.0
    start: Annotated[float, Number(
        "The rating of a player given none (1500).", "RATING", limits.RATING, sample=(1000, 2000),
        says="A player who was given no rating starts at {}.",
    )] = 1500.0
    scale: Annotated[float, Number(
        "The gap that means odds of 10 to 1 (400).", "GAP", limits.SCALE, sample=(100, 800),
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
        "Points for the home side, or White (0).", "POINTS", limits.HOME_ADVANTAGE, sample=(0, 150),
        says="The home side, or White, is expected to play {} points stronger.",
        if_zero="Playing at home, or with White, makes no difference.",
    )] = 0.0
    margin: Annotated[Margin, Choice("How the score counts (none).", says=_MARGINS)] = "none"
    regress: Annotated[float, Number(
        "How far ratings move back at a season's start, as 0.25 or 1/3 (0).", "SHARE",
        limits.FRACTION, sample=(0, 1), typed_as="from 0 to 1, as in 0.25 or 1/3", write=fraction,
        says="When a season starts, ratings move {} of the way back to a set rating.",
        if_zero="A new season leaves ratings as they are.",
    )] = 0.0
    regress_to: Annotated[float | None, Number(
        Words("Where they move to (the first {}).", Option("start")), "RATING",
        limits.RATING, sample=(1000, 2000),
        says="The rating to which they move back is {}.",
        if_none="They move back to the league's first starting rating.",
    )] = None
    # fmt: on

    def changed(self, changes: Changes) -> "Rules":
        """Return these rules with some fields changed."""
        # JSON gives tiers back as lists.
        lists = [name for name, value in changes.items() if isinstance(value, list)]
        tiers: Changes = {name: tuple(map(tuple, changes[name])) for name in lists}
        return replace(self, **{**changes, **tiers})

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


KINDS: Mapping[str, Kind] = {field.name: get_args(field.type)[-1] for field in fields(Rules)}

PRESETS: Mapping[Preset, Rules] = {
    "club": Rules(),
    # FIDE's tiers and its 400-point rule, applied game by game.
    "chess": Rules(k=20.0, k_until=((30, 40.0),), k_above=((2400, 10.0),), gap_cap=400.0),
    "football": Rules(k=30.0, home_advantage=100.0, margin="goals"),
    "nfl": Rules(k=20.0, home_advantage=65.0, margin="log", regress=1 / 3, regress_to=1505.0),
}


def checked(options: RuleOptions) -> Changes:
    """Return the changes that the options ask for, or refuse a senseless one."""
    changes: dict[str, Any] = {}
    if "preset" in options:
        changes = asdict(PRESETS[one_of(list(PRESETS), Option("preset"), options["preset"])])
        # A club's ratings are centred on its own start, whatever game it plays.
        del changes["start"]
    for name, value in options.items():
        if name in KINDS:
            changes[name] = KINDS[name].check(Option(name), value)
        elif name != "preset":
            known = listed(["preset", *KINDS])
            raise LadderError(f"There is no rule {quoted(name)}. The rules are {known}.")
    return changes


def rule_sentences(changes: Changes) -> list[str]:
    """Say what each of these rules does."""
    return [KINDS[name].sentence(value) for name, value in changes.items()]
