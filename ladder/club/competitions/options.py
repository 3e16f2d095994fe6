"""The options of every kind of competition, and which kind takes which."""

from collections.abc import Mapping
from typing import Literal

from ladder.club.competitions.ladder.options import LadderOptions
from ladder.club.competitions.tournament.options import TournamentOptions
from ladder.errors import LadderError
from ladder.formats.facts import Kind
from ladder.inputs import check_keywords
from ladder.messages import Option, Words
from ladder.text import listed

Order = Literal["rating", "given"]


class CompetitionOptions(LadderOptions, TournamentOptions, total=False):
    """The options of every format. Each format names those that it takes."""


def options_given_for(kind: Kind, options: Mapping[str, object]) -> Mapping[str, object]:
    """Return the options that are given, unless one is for another kind."""
    from ladder.formats.catalogue import FORMATS  # Every command loads this module for its types.

    check_keywords(options, CompetitionOptions)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in FORMATS[kind].options:
            takers = [other.wording.noun for other in FORMATS.values() if name in other.options]
            kinds = listed((f"a {noun}" for noun in takers), "or")
            problem = "{} is for {}, and not for a {}."
            raise LadderError(
                Words(problem, Option(name), kinds, FORMATS[kind].wording.noun),
                code="not_applicable",
            )
    return given
