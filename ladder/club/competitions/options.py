"""The options of every kind of competition, and which kind takes which."""

from typing import Literal

from ladder.club.competitions.ladder.options import LadderOptions
from ladder.club.competitions.tournament.options import TournamentOptions
from ladder.errors import LadderError
from ladder.formats.catalogue import FORMATS
from ladder.formats.facts import Kind
from ladder.formats.interface import Options
from ladder.inputs import check_keywords
from ladder.messages import Option, Words
from ladder.text import listed

Order = Literal["rating", "given"]

KIND_WORDS = {kind: format.wording.noun for kind, format in FORMATS.items()}
OPTIONS = {kind: format.options for kind, format in FORMATS.items()}


class CompetitionOptions(LadderOptions, TournamentOptions, total=False):
    """The options of every format. Each format names those that it takes."""


def options_given_for(kind: Kind, options: Options) -> Options:
    """Return the options that are given, unless one is for another kind."""
    check_keywords(options, CompetitionOptions)
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in OPTIONS[kind]:
            kinds = listed(
                (f"a {KIND_WORDS[other]}" for other in OPTIONS if name in OPTIONS[other]), "or"
            )
            problem = "{} is for {}, and not for a {}."
            raise LadderError(
                Words(problem, Option(name), kinds, KIND_WORDS[kind]), code="not_applicable"
            )
    return given
