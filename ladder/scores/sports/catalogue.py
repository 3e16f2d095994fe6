"""The sports by name, and the lengths of match that they can be played to."""

from dataclasses import replace
from typing import Any, Literal

from ladder.errors import LadderError
from ladder.messages import Option, Words
from ladder.rating.limits import Range
from ladder.rating.results import Result
from ladder.scores.sports.football import Football
from ladder.scores.sports.interface import Model
from ladder.scores.sports.penalties import Penalties
from ladder.scores.sports.rallies import Badminton, Rallies, TableTennis
from ladder.scores.sports.tennis import Tennis
from ladder.text import listed, quoted

Modelled = Literal["tennis", "table-tennis", "squash", "badminton", "football", "penalties"]
Sport = Literal[Modelled, "chess", "other"]

MODELS: dict[str, Tennis | Rallies | Football | Penalties] = {
    "tennis": Tennis(),
    "table-tennis": TableTennis(),
    "squash": Rallies(),
    "badminton": Badminton(),
    "football": Football(),
    "penalties": Penalties(),
}

_BEST_OF = Range(1, 99)
_TO = Range(2, 99)


def lengths(sport: str, best_of: int | None, to: int | None) -> dict[str, Any]:
    """Return a sport's `best_of` and `to`: as given, or its usual ones, or None if it has none."""
    given = {"best_of": best_of, "to": to}
    usual = {name: getattr(MODELS.get(sport), name, None) for name in given}
    for name, value in given.items():
        if value is not None and usual[name] is None:
            takers = listed([each for each in MODELS if hasattr(MODELS[each], name)], "or")
            said = "{} goes with {}, and the sport here is {}."
            raise LadderError(
                Words(said, Option(name, value), takers, sport),
                code="conflicting_options",
                field=name,
            )
    return {
        "best_of": usual["best_of"] if best_of is None else _check_best_of(best_of),
        "to": usual["to"] if to is None else _TO.check_whole(Option("to"), to),
    }


def _check_best_of(best_of: int) -> int:
    """Refuse a number of games that could leave a racket match without a winner."""
    if _BEST_OF.check_whole(Option("best_of"), best_of) % 2 == 0:
        raise LadderError(
            Words("{} must be odd, so that someone wins, not {}.", Option("best_of"), best_of),
            f"It can be from {_BEST_OF.low} to {_BEST_OF.high}.",
            code="out_of_range",
        )
    return int(best_of)


def model_for(sport: str, best_of: int | None = None, to: int | None = None) -> Model:
    """Return the model of a sport, or refuse what it cannot be."""
    if sport not in MODELS:
        said = f"The sport must be {listed(MODELS, 'or')}, not {quoted(str(sport))}."
        raise LadderError(said, code="invalid_choice", field="sport")
    own = {name: value for name, value in lengths(sport, best_of, to).items() if value}
    return replace(MODELS[sport], **own)


def score_fault(model: Model, result: Result) -> str | None:
    """Say why a sport cannot produce a score. A match that was cut short can have any."""
    if not result.scores or len(result.scores) != 2:
        return None
    if result.ending in ("ret", "w/o") or result.has_dnf:
        return None
    if any(each < 0 or each % 1 for each in result.scores):
        return "scores are whole numbers from 0"
    return model.fault(result)
