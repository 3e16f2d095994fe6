"""The sports by name, and the lengths of match that they can be played to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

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

Sport = Literal[
    "tennis", "table-tennis", "squash", "badminton", "football", "penalties", "chess", "other"
]

MODELS: dict[str, Model] = {
    "tennis": Tennis(),
    "table-tennis": TableTennis(),
    "squash": Rallies(),
    "badminton": Badminton(),
    "football": Football(),
    "penalties": Penalties(),
}

_BEST_OF = Range(1, 99)
_TO = Range(2, 99)


def match_lengths(sport: str, best_of: int | None, to: int | None) -> tuple[int | None, int | None]:
    """Check the lengths that are given for a sport, and fill in its usual ones for the rest."""
    model = MODELS.get(sport)
    usual_best_of, usual_to = (model.best_of, model.to) if model else (None, None)
    if best_of is not None:
        _check_sport_has(Option("best_of", best_of), sport, lambda model: model.best_of)
    if to is not None:
        _check_sport_has(Option("to", to), sport, lambda model: model.to)
    best_of = usual_best_of if best_of is None else _check_best_of(best_of)
    return best_of, usual_to if to is None else _TO.check_whole(Option("to"), to)


def _check_sport_has(option: Option, sport: str, length_of: Callable[[Model], int | None]) -> None:
    sports = [name for name, model in MODELS.items() if length_of(model)]
    if sport not in sports:
        problem = "{} goes with {}, and the sport here is {}."
        raise LadderError(
            Words(problem, option, listed(sports, "or"), sport), code="conflicting_options"
        )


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
    """Return the model of a sport at this length of match, or refuse an unknown sport."""
    if sport not in MODELS:
        problem = f"The sport must be {listed(MODELS, 'or')}, not {quoted(str(sport))}."
        raise LadderError(problem, code="invalid_choice", field="sport")
    model = MODELS[sport]
    best_of, to = match_lengths(sport, best_of, to)
    if isinstance(model, Rallies | Tennis) and best_of:
        model = replace(model, best_of=best_of)
    return replace(model, to=to) if isinstance(model, Rallies) and to else model


def score_fault(model: Model, result: Result) -> str | None:
    """Say why a sport cannot produce a score. A match that was cut short can have any."""
    if not result.scores or len(result.scores) != 2:
        return None
    if result.ending in ("ret", "w/o") or result.has_dnf:
        return None
    if any(score < 0 or score % 1 for score in result.scores):
        return "scores are whole numbers from 0"
    return model.fault(result)
