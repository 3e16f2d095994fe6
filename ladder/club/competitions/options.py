"""The options of every kind of competition, and which kind takes which."""

from collections.abc import Mapping
from typing import Any, Literal

from ladder.club.competitions.ladder.options import LadderOptions
from ladder.club.competitions.tournament.options import OPTIONS_OF, TournamentOptions
from ladder.errors import LadderError
from ladder.formats.facts import Kind
from ladder.inputs import check_keywords
from ladder.messages import Option, Words
from ladder.text import listed

KIND_WORDS: dict[Kind, str] = {
    "challenge": "challenge ladder",
    "boxes": "box league",
    "round-robin": "round robin",
    "knockout": "knockout",
    "swiss": "Swiss",
    "table": "table",
}
OPTIONS: dict[Kind, tuple[str, ...]] = {
    "challenge": tuple(LadderOptions.__annotations__),
    **OPTIONS_OF,
}


class CompetitionOptions(LadderOptions, TournamentOptions, total=False):
    pass


def given_for(kind: Kind, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that are given, unless one is for another kind."""
    check_keywords(options, CompetitionOptions)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in OPTIONS[kind]:
            kinds = listed(
                (f"a {KIND_WORDS[each]}" for each in OPTIONS if name in OPTIONS[each]), "or"
            )
            said = "{} is for {}, and not for a {}."
            raise LadderError(
                Words(said, Option(name), kinds, KIND_WORDS[kind]), code="not_applicable"
            )
    return given


Order = Literal["rating", "given"]
