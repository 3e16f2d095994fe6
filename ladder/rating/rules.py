"""The rules of a league: one frozen value, the options that change it, and the presets."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypedDict, get_args

from ladder.errors import LadderError
from ladder.rating import limits
from ladder.text import listed, number, quoted

Margin = Literal["none", "goals", "log", "share"]
Preset = Literal["club", "chess", "football", "nfl"]
Tiers = tuple[tuple[float, float], ...]
"""Pairs of a threshold and its K, lowest threshold first."""
Changes = Mapping[str, Any]
"""Checked values for some fields of `Rules`, in the form that is stored as JSON."""


class RuleOptions(TypedDict, total=False):
    """The rule options as keyword arguments. An empty mapping clears tiers, and None a cap."""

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


@dataclass(frozen=True, slots=True)
class Rules:
    """Everything that decides how a result moves ratings. docs/rules.md explains each field."""

    k: float = 32.0
    start: float = 1500.0
    scale: float = 400.0
    k_until: Tiers = ()
    k_above: Tiers = ()
    gap_cap: float | None = None
    home_advantage: float = 0.0
    margin: Margin = "none"
    regress: float = 0.0
    regress_to: float | None = None
    """None stands for the league's first `start`."""

    def changed(self, changes: Changes) -> "Rules":
        """Return these rules with some fields changed."""
        # JSON gives tiers back as lists.
        tiers: Changes = {
            name: tuple(map(tuple, changes[name])) for name in _TIERS if name in changes
        }
        return replace(self, **{**changes, **tiers})

    def tier(self, experience: int, peak: float) -> tuple[str, float, float] | None:
        """Return the option, threshold and K of the tier that governs a player, if one does."""
        for games, k in self.k_until:
            if experience < games:
                return "k_until", games, k
        for rating, k in reversed(self.k_above):
            if peak >= rating:
                return "k_above", rating, k
        return None


PRESETS: Mapping[Preset, Rules] = {
    "club": Rules(),
    # FIDE's tiers and its 400-point rule, applied game by game.
    "chess": Rules(k=20.0, k_until=((30, 40.0),), k_above=((2400, 10.0),), gap_cap=400.0),
    "football": Rules(k=30.0, home_advantage=100.0, margin="goals"),
    "nfl": Rules(k=20.0, home_advantage=65.0, margin="log", regress=1 / 3, regress_to=1505.0),
}

_RANGES = {
    "k": limits.K,
    "start": limits.RATING,
    "scale": limits.SCALE,
    "gap_cap": limits.GAP,
    "home_advantage": limits.HOME_ADVANTAGE,
    "regress": limits.FRACTION,
    "regress_to": limits.RATING,
}
_TIERS = {"k_until": limits.Range(1, limits.GAMES.high), "k_above": limits.RATING}


def option_name(field: str) -> str:
    """Return a field's name as the command line spells it."""
    return "--" + field.replace("_", "-")


def checked(options: RuleOptions) -> Changes:
    """Return the changes that the options ask for, or refuse a senseless one."""
    changes: dict[str, Any] = {}
    if "preset" in options:
        changes = asdict(PRESETS[_choice("preset", options["preset"], get_args(Preset))])
        # A club's ratings are centred on its own start, whatever game it plays.
        del changes["start"]
    changes.update((name, _check(name, value)) for name, value in options.items())
    changes.pop("preset", None)
    return changes


def _check(name: str, value: Any) -> Any:
    if name == "preset" or (value is None and name in ("gap_cap", "regress_to")):
        return value
    if name == "margin":
        return _choice(name, value, get_args(Margin))
    if name in _TIERS:
        return _tiers(name, value.items() if isinstance(value, Mapping) else value)
    if name in _RANGES:
        return float(_RANGES[name].check(option_name(name), value))
    known = listed(RuleOptions.__annotations__)
    raise LadderError(f"There is no rule {quoted(name)}. The rules are {known}.")


def _choice(name: str, value: Any, allowed: tuple[str, ...]) -> Any:
    if value not in allowed:
        choices = listed(allowed, "or")
        raise LadderError(f"{option_name(name)} must be {choices}, not {quoted(str(value))}.")
    return value


def _tiers(name: str, pairs: Iterable[tuple[float, float]]) -> Tiers:
    option = option_name(name)
    tiers: dict[float, float] = {}
    for threshold, k in pairs:
        _TIERS[name].check(f"The threshold of {option}", threshold)
        limits.K.check(f"The K of {option}", k)
        if name == "k_until" and threshold % 1:
            raise LadderError(f"{option} needs a whole number of games, not {number(threshold)}.")
        if tiers.setdefault(threshold, float(k)) != k:
            raise LadderError(
                f"{option} gives {number(threshold)} both K {number(tiers[threshold])} and "
                f"K {number(k)}. Give each threshold once."
            )
    return tuple(sorted(tiers.items()))
