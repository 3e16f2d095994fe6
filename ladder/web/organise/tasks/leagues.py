"""Tasks on leagues, their seasons and their rules."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any, get_args

from ladder.club.api import Club
from ladder.club.leagues.options import LeagueSettings
from ladder.errors import NotFoundError
from ladder.messages import Command
from ladder.rating.rules import KINDS, Margin, Rules
from ladder.web.organise.tasks.fields import (
    Field,
    as_text,
    declared_fields,
    menu,
    rule_fields,
    rule_texts,
)
from ladder.web.organise.tasks.task import ON, Prepared, Task, back_to

_LEAGUE = back_to("organise.league")
_SEASON = Field("season", "Season", required=True)
_RESET = Field(
    "reset", "Start everyone afresh", "flag", "Reset all ratings to the starting one, this once."
)
_CHANGE = Field("change_id", "Change of rules", "whole", required=True)
_RULES = rule_fields("system", "k", "volatility", "home_advantage", "margin")


def _settings(club: Club) -> Prepared:
    about, seasons = club.about(), club.season_names()
    league = about.league
    own = [each.name for each in club.competition_names() if each.league == league.name]
    now = {
        **league._asdict(),
        "club_name": about.name,
        "readers": about.readers,
        "active_days": league.active_days or 0,
        "front_page": club.front_page() or "ratings",
    }
    idle = {"lowest_wins": league.lowest_wins, "highest_wins": not league.lowest_wins}
    idle |= {"season": not seasons, "front_page": not own}
    return Prepared(
        current={name: as_text(value) for name, value in now.items()},
        only=[name for name in LeagueSettings.__annotations__ if not idle.get(name)],
        choices={"front_page": menu("ratings", *own), "season": menu("all", *seasons)},
    )


def _to_the_league(values: Mapping[str, Any], _: Any) -> tuple[str, dict[str, Any]]:
    """Follow a league that has a new name."""
    return "organise.league", {"league": values["name"]} if "name" in values else {}


def _rules_now(club: Club) -> Prepared:
    return Prepared(current=rule_texts(asdict(club.rules_now())))


def _next_rules(club: Club) -> Prepared:
    return _within_system(_rules_now(club), club.rules_now())


def _within_system(form: Prepared, rules: Rules) -> Prepared:
    """Keep to what the league's system uses, for a change that cannot switch it."""
    used = [name for name in KINDS if name != "system" and Rules(system=rules.system).uses(name)]
    margins = [each for each in get_args(Margin) if replace(rules, margin=each).uses("margin")]
    return form._replace(
        current={**form.current, "margin": rules.in_use().margin},
        only=["preset", *used, "since"],
        choices={"margin": menu(*margins)},
    )


def _rule_change(club: Club, change_id: int) -> Prepared:
    for row in club.rules():
        if row.id == change_id:
            values = {name: getattr(row, name) for name in KINDS}
            tiers = {
                name: "\n".join((values[name] or "").split()) for name in ("k_until", "k_above")
            }
            about = f"From {row.since}" if row.since else "The league's first rules"
            current = rule_texts(values) | tiers | {"since": as_text(row.since)}
            form = Prepared(f"{about}: {' '.join(row.summary.splitlines())}", current)
            if row.since:
                return _within_system(form, Rules(system=row.system, margin=row.margin))
            return form._replace(only=[each.name for each in _RULES])
    raise NotFoundError(f"There is no change of rules {change_id}.")


def _season(club: Club, season: str) -> Prepared:
    days = (as_text(row.first_day) for row in club.seasons() if row.season == season)
    reset = as_text(season in club.reset_seasons())
    return Prepared(season, {"name": season, "on": next(days, ""), "reset": reset})


TASKS = [
    Task(
        "set_league",
        command=Command("league set"),
        title="Change the settings",
        help="None of these moves a rating.",
        fields=declared_fields(
            LeagueSettings,
            folded=(
                "provisional_below",
                "min_games",
                "active_days",
                "season",
                "lowest_wins",
                "highest_wins",
            ),
        ),
        back=_to_the_league,
        prepare=_settings,
    ),
    Task(
        "add_league",
        command=Command("league add"),
        title="Add a league",
        help="A league has its own ratings, as for another sport or for doubles.",
        fields=[
            Field("name", "Name", required=True),
            Field("lowest_wins", "The lowest score wins", "flag", "As in golf or a race."),
            Field("timezone", "Time zone", help="If not this league's.", is_folded=True),
            *rule_fields("system"),
        ],
        back=_to_the_league,
    ),
    Task(
        "remove_league",
        command=Command("league remove"),
        title="Remove this league",
        help="It must have no matches.",
        fields=[Field("name", "League", required=True)],
        back=lambda *_: ("organise.league", {"league": None}),
        subject=["name"],
        prepare=lambda _, name: Prepared(name),
    ),
    Task(
        "start_season",
        command=Command("season start"),
        title="Start a season",
        help="A season has its own table. Ratings carry over, unless the rules pull them back.",
        fields=[Field("name", "Name", required=True), ON, _RESET],
        back=_LEAGUE,
    ),
    Task(
        "edit_season",
        command=Command("season edit"),
        title="Change a season",
        fields=[_SEASON, Field("name", "Name"), Field("on", "First day", "day"), _RESET],
        back=_LEAGUE,
        subject=["season"],
        prepare=_season,
    ),
    Task(
        "void_season",
        command=Command("season void"),
        title="Take back a season",
        help="Its matches join the season before.",
        fields=[_SEASON],
        back=_LEAGUE,
        subject=["season"],
        prepare=_season,
    ),
    Task(
        "set_rules",
        command=Command("rules set"),
        title="Change the rules from now on",
        help="Earlier matches keep their ratings. While the league has no match, the change holds "
        "from its beginning, and so for any history that you import.",
        fields=[*_RULES, Field("since", "From", "day", "Leave it empty for now.")],
        back=_LEAGUE,
        prepare=_next_rules,
    ),
    Task(
        "apply_replay",
        command=Command("replay"),
        title="Rate all history under other rules",
        help="You see whom it moves before anything is changed.",
        fields=_RULES,
        back=_LEAGUE,
        prepare=_rules_now,
        is_careful=True,
    ),
    Task(
        "edit_rules",
        command=Command("rules edit"),
        title="Correct a change of rules",
        fields=[_CHANGE, *_RULES, Field("since", "From", "day")],
        back=_LEAGUE,
        subject=["change_id"],
        prepare=_rule_change,
    ),
    Task(
        "void_rules",
        command=Command("rules void"),
        title="Take back a change of rules",
        fields=[_CHANGE],
        back=_LEAGUE,
        subject=["change_id"],
        prepare=_rule_change,
    ),
]
