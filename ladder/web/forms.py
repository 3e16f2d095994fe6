"""What forms and JSON bodies hold, checked by Pydantic, and the choices that a form offers."""

import re
from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    with_config,
)
from typing_extensions import TypedDict

from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.errors import LadderError, NotAllowedError, StaleError
from ladder.files.read.values import parse_number
from ladder.inputs import Side
from ladder.messages import Option, Words
from ladder.rating.results import Outcome
from ladder.text import listed, quoted
from ladder.web.context import visit

Shape = TypeVar("Shape")
_OUTCOMES: dict[str, Outcome] = {"won": "W", "draw": "D", "lost": "L"}
# Past this many players, a name is typed rather than picked.
_LONGEST_MENU = 500


def checked(shape: type[Shape], values: Mapping[str, object]) -> Shape:
    """Return the values as a model or a TypedDict, or refuse the first that does not fit."""
    try:
        adapter: TypeAdapter[Shape] = _adapter(shape)  # type: ignore[arg-type]
        return adapter.validate_python(values)
    except ValidationError as error:
        names = shape.model_fields if issubclass(shape, BaseModel) else shape.__annotations__
        raise refusal_for(error, names) from None


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def refusal_for(
    error: ValidationError, known: Collection[str], if_missing: str = "The field {} is missing."
) -> LadderError:
    """Word Pydantic's first complaint. A misspelt field comes before the one that it hides."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    name = str(fault["loc"][0] if fault["loc"] else fault["input"])
    if name not in known:
        problem = f"There is no field {quoted(name)}. This takes {listed(known)}."
        return LadderError(problem, code="unknown_field")
    field = Option(name)
    match fault["type"]:
        case "missing" | "too_short" | "string_too_short":
            return LadderError(Words(if_missing, field), code="missing")
        case "int_from_float":
            return LadderError(Words("{} must be a whole number.", field), code="wrong_type")
        case "greater_than" | "less_than" | "int_parsing_size":
            return LadderError(Words("{} is too large.", field), code="out_of_range")
        case "literal_error":
            choices = filter(None, re.findall("'([^']*)'", fault["ctx"]["expected"]))
            allowed, given = listed(choices, "or"), quoted(str(fault["input"]))
            problem = Words("{} must be {}, not {}.", field, allowed, given)
            return LadderError(problem, code="invalid_choice")
    problem = Words("The field {} has a value of the wrong kind.", field)
    return LadderError(problem, f"{fault['msg']}.", code="wrong_type")


def decimal(text: str, what: str, example: float) -> float:
    """Read a number as a phone's keyboard gives it, with a point or a comma."""
    try:
        return parse_number(text.strip(), may_be_thousands=True)
    except LadderError:
        raise LadderError(
            f"{what} must be a number such as {example}, with no mark for thousands, "
            f"not {quoted(text)}.",
            code="bad_number",
        ) from None


@with_config(extra="forbid", strict=True)
class AnswerBody(TypedDict, total=False):
    """The answer to a result, from a form or as JSON."""

    reason: str | None
    score: str | None
    version: str | None
    request_key: str | None


class ChallengeForm(BaseModel):
    competition: str
    defender: str


class AwardForm(BaseModel):
    to: Literal["challenger", "defender"]


def competition_details(counts: str) -> MatchDetails:
    """Read a choice of where a match counts."""
    if counts.startswith("in:"):
        return {"competition": counts.removeprefix("in:")}
    if counts.startswith("fixture:"):
        return {"fixture": int(counts.removeprefix("fixture:"))}
    return {"friendly": True} if counts == "friendly" else {}


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


Lines = Annotated[list[str], BeforeValidator(_lines)]
"""The lines of a text box that are not empty."""


class _Form(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    version: str | None = None
    reason: str | None = None


class EntryForm(_Form):
    """A result as a player sees it: an opponent and how it went, or a list of sides."""

    player: str
    opponent: str = ""
    partner: str = ""
    opponent2: str = ""
    order: Lines = []
    result: Literal["won", "draw", "lost", ""] = ""
    home: Literal["own", "other", "neutral", ""] = ""
    score: str = ""
    on: str = ""
    note: str | None = None
    label: str | None = None
    another: Annotated[bool, BeforeValidator(lambda text: text or False)] = False
    same_as: Annotated[int | None, BeforeValidator(lambda text: text or None)] = None
    corrects: Annotated[int | None, BeforeValidator(lambda text: text or None)] = None
    counts: str = Field("", pattern="^(|friendly|in:.+|(challenge|fixture):[0-9]{1,9})$")

    @property
    def challenge(self) -> int | None:
        """The challenge whose result this is said to be."""
        kind, _, number = self.counts.partition(":")
        return int(number) if kind == "challenge" else None

    def sides(self) -> list[Side]:
        """Return the sides in finishing order, or refuse a form that does not add up."""
        if not self.player and (self.result or not self.order or self.home == "own"):
            raise LadderError("Choose the player.", code="missing", field="player")
        return self._listed_sides() if self.order else self._two_sides()

    def details(self) -> MatchDetails:
        return {
            "score": self.score or None,
            "draw": self.result == "draw" and not self.order,
            "on": self.on or None,
            "home": {"own": self.player, "other": self.opponent}.get(self.home),
            "neutral": self.home == "neutral",
            "note": self.note,
            "label": self.label,
            **competition_details(self.counts),
        }

    def same_match(self) -> SameMatch:
        return checked(SameMatch, self.model_dump(include=set(SameMatch.__annotations__)))

    def outcome(self) -> tuple[str, Outcome] | None:
        """Return how a list of sides must have ended for the player, if the form says."""
        return (self.player, _OUTCOMES[self.result]) if self.order and self.result else None

    def _two_sides(self) -> list[Side]:
        if not self.opponent:
            raise LadderError("Choose the opponent.", code="missing", field="opponent")
        if bool(self.partner) != bool(self.opponent2):
            raise LadderError(
                "For doubles, choose both the partner and the second opponent.",
                "For teams of different sizes, use the list of sides.",
                code="missing",
                field="opponent2" if self.partner else "partner",
            )
        if not self.result:
            raise LadderError("Choose the result.", code="missing", field="result")
        own = list(filter(None, (self.player, self.partner)))
        other = list(filter(None, (self.opponent, self.opponent2)))
        return [other, own] if self.result == "lost" else [own, other]

    def _listed_sides(self) -> list[Side]:
        if self.opponent or self.partner or self.opponent2:
            raise LadderError(
                "Give an opponent, or a list of sides, and not both.",
                code="conflicting_options",
                field="order",
            )
        if self.home == "other":
            raise LadderError(
                "With a list of sides, only you can be entered as at home, or with White.",
                code="conflicting_options",
                field="home",
            )
        return list(self.order)


class EditForm(_Form):
    """A match as the organiser corrects it."""

    sides: Lines
    score: str
    on: str
    home: str
    weight: str
    note: str
    label: str
    counts: str = Field(pattern="^(friendly|in:.+|fixture:[0-9]{1,9})$")

    def differences(self, other: "EditForm") -> dict[str, object]:
        """Return this form's values for the fields in which another differs."""
        own, theirs = (form.model_dump(exclude=set(_Form.model_fields)) for form in (self, other))
        return {name: value for name, value in own.items() if value != theirs[name]}

    def changes(self, stored: "EditForm") -> tuple[list[str], MatchDetails]:
        """Return the new sides and details. What was left alone is not read again."""
        changed = self.differences(stored)
        details = competition_details(self.counts) if "counts" in changed else {}
        if "on" in changed:
            details["on"] = self.on
        if "note" in changed:
            details["note"] = self.note
        if "label" in changed:
            details["label"] = self.label
        if "home" in changed:
            details |= {"home": self.home or None, "neutral": not self.home}
        if "weight" in changed:
            details["weight"] = decimal(self.weight, "A weight", example=1)
        if changed.keys().isdisjoint({"sides", "score"}):
            return [], details
        if not self.sides:
            raise LadderError("Choose the sides.", code="missing", field="sides")
        return self.sides, details | {"score": self.score}


def refusal_status(error: LadderError) -> int:
    """Return the HTTP status of a page that is shown again with a refusal."""
    if isinstance(error, StaleError):
        return 409
    return 403 if isinstance(error, NotAllowedError) else 400


def name_menu() -> list[str] | None:
    """Return the names of the players who have not retired, or None if there are too many."""
    return visit().club.player_names(_LONGEST_MENU)


def name_menu_with_retired() -> list[str] | None:
    """Return every player's name, or None if there are too many or the page has no forms."""
    if visit().is_published:
        return None
    return visit().club.player_names(_LONGEST_MENU, with_retired=True)


def has_home_advantage() -> bool:
    """Whether the league has ever had a home advantage, so that a form must ask who is at home."""
    return any(row.home_advantage for row in visit().club.rules())
