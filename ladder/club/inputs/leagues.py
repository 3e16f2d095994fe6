"""The inputs of the actions on leagues, seasons and rules. See also `LeagueSettings`."""

from typing import Annotated

from ladder.inputs import ActionOptions, Described, Labelled, When, argument

_LEAGUE = argument("The league's name.", "NAME")
NewLeagueName = Annotated[str, _LEAGUE, Labelled("Name")]
LeagueName = Annotated[str, _LEAGUE, Labelled("League")]
Timezone = Annotated[
    str | None,
    Described("The league's time zone, such as Europe/London.", "ZONE"),
    Labelled("Time zone", "If not this league's."),
]
LowestWins = Annotated[
    bool,
    Described("The lowest score or time wins, as in golf."),
    Labelled("The lowest score wins", "As in golf or a race."),
]

RulesId = Annotated[int, argument("The number in `rules show`.", "ID"), Labelled("Change of rules")]
_FROM = Described("From the start of this day.", "DAY", "from")
NewRulesFrom = Annotated[When | None, _FROM, Labelled("From", "Leave it empty for now.")]
RulesFrom = Annotated[When | None, _FROM, Labelled("From")]

_SEASON = argument("The season's name.", "NAME")
NewSeasonName = Annotated[str, _SEASON, Labelled("Name")]
SeasonName = Annotated[str, _SEASON, Labelled("Season")]
_FIRST_DAY = Described("Its first day.", "DAY")
_RESET = "Reset all ratings to the starting one, this once."
_AFRESH = Labelled("Start everyone afresh", _RESET)


class SeasonStart(ActionOptions, total=False):
    on: Annotated[When | None, _FIRST_DAY, Labelled("Day", "Leave it empty for today.")]
    reset: Annotated[bool, Described(_RESET), _AFRESH]


class SeasonEdit(ActionOptions, total=False):
    name: Annotated[str | None, Described("A new name.", "NAME"), Labelled("Name")]
    on: Annotated[When | None, _FIRST_DAY, Labelled("First day")]
    reset: Annotated[bool | None, Described(_RESET, has_negative=True), _AFRESH]
