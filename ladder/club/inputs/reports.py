"""The filters of the reports."""

from typing import Annotated

from typing_extensions import TypedDict

from ladder.inputs import Described, When

Since = Annotated[When | None, Described("Only from this day on.", "DAY")]
Until = Annotated[When | None, Described("Only up to this day.", "DAY")]
Versus = Annotated[str | None, Described("Only matches against this player.", "OTHER")]
InCompetition = Annotated[str | None, Described("A competition.", "NAME", "in")]
WithLabel = Annotated[str | None, Described("Go by the matches with this label alone.", "LABEL")]
_Season = Annotated[str | None, Described("Only this season, or all.", "NAME")]


class TableFilters(TypedDict, total=False):
    as_of: Annotated[When | None, Described("The table at the end of this day.", "DAY")]
    season: _Season
    top: Annotated[int | None, Described("Only the first N.", "N")]
    min_games: Annotated[int | None, Described("Only players with this many matches.", "N")]
    active: Annotated[
        int | None, Described("Only those who played in the last DAYS; 0 for all.", "DAYS")
    ]
    label: WithLabel


class HistoryFilters(TypedDict, total=False):
    vs: Versus
    since: Since
    until: Until
    label: WithLabel
    last: int | None


class MatchFilters(TypedDict, total=False):
    vs: Versus
    competition: InCompetition
    since: Since
    until: Until
    season: _Season
    label: WithLabel
    last: int | None


class FixtureFilters(TypedDict, total=False):
    competition: InCompetition
    group: Annotated[int | None, Described("Only this group.", "N")]
    round: Annotated[int | None, Described("Only this round.", "N")]
    to_play: Annotated[bool, Described("Only those that are still to be played.", option="open")]
    overdue: Annotated[bool, Described("Only those whose day has passed.")]


class AuditFilters(TypedDict, total=False):
    player: Annotated[str | None, Described("Only what concerns this player.", "NAME")]
    match: Annotated[int | None, Described("Only what concerns this match.", "ID")]
    since: Since
    until: Until
    last: int | None
