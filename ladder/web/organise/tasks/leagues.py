"""Tasks on leagues, their seasons and their rules."""

from dataclasses import asdict, replace
from typing import get_args

from ladder.club.api import Club
from ladder.club.leagues.options import LeagueSettings
from ladder.errors import NotFoundError
from ladder.messages import Command
from ladder.rating.rules import KINDS, Margin, Rules
from ladder.web.organise.tasks.fields import as_text, menu, rule_texts
from ladder.web.organise.tasks.task import Destination, Prepared, Task, Values, back_to

_LEAGUE = back_to("organise.league")
_FOLDED_SETTINGS = (
    *("provisional_below", "min_games", "active_days"),
    *("season", "lowest_wins", "highest_wins"),
)
_FOLDED_RULES = KINDS.keys() - {"system", "k", "volatility", "home_advantage", "margin"}


def _settings(club: Club) -> Prepared:
    about, seasons = club.about(), club.season_names()
    league = about.league
    competitions = [row.name for row in club.competition_names() if row.league == league.name]
    now = {
        **league._asdict(),
        "club_name": about.name,
        "readers": about.readers,
        "active_days": league.active_days or 0,
        "front_page": club.front_page() or "ratings",
    }
    hidden = {"lowest_wins": league.lowest_wins, "highest_wins": not league.lowest_wins}
    hidden |= {"season": not seasons, "front_page": not competitions}
    return Prepared(
        current={name: as_text(value) for name, value in now.items()},
        only=[name for name in LeagueSettings.__annotations__ if not hidden.get(name)],
        choices={"front_page": menu("ratings", *competitions), "season": menu("all", *seasons)},
    )


def _to_the_league(values: Values, _: object) -> Destination:
    """Follow a league that has a new name."""
    return "organise.league", {"league": values["name"]} if "name" in values else {}


def _rules_now(club: Club) -> Prepared:
    return Prepared(current=rule_texts(asdict(club.rules_now())))


def _next_rules(club: Club) -> Prepared:
    return _within_system(_rules_now(club), club.rules_now())


def _within_system(form: Prepared, rules: Rules) -> Prepared:
    """Keep to what the league's system uses, for a change that cannot switch it."""
    used = [name for name in KINDS if name != "system" and Rules(system=rules.system).uses(name)]
    margins = [
        margin for margin in get_args(Margin) if replace(rules, margin=margin).uses("margin")
    ]
    return form._replace(
        current={**form.current, "margin": rules.in_use().margin},
        only=["preset", *used, "since"],
        choices={"margin": menu(*margins)},
    )


def _rule_change(club: Club, change_id: int) -> Prepared:
    for row in club.rules():
        if row.id == change_id:
            values = {name: value for name, value in row._asdict().items() if name in KINDS}
            tiers = {
                name: "\n".join((values[name] or "").split()) for name in ("k_until", "k_above")
            }
            about = f"From {row.since}" if row.since else "The league's first rules"
            current = rule_texts(values) | tiers | {"since": as_text(row.since)}
            form = Prepared(f"{about}: {' '.join(row.summary.splitlines())}", current)
            if row.since:
                return _within_system(form, Rules(system=row.system, margin=row.margin))
            return form._replace(only=["preset", *KINDS])
    raise NotFoundError(f"There is no change of rules {change_id}.")


def _label(club: Club, label: str) -> Prepared:
    others = [name for name in club.label_names() if name != label]
    return Prepared(label, choices={"into": menu(*others)})


def _season(club: Club, season: str) -> Prepared:
    days = (as_text(row.first_day) for row in club.seasons() if row.season == season)
    reset = as_text(season in club.reset_seasons())
    return Prepared(season, {"name": season, "on": next(days, ""), "reset": reset})


_TO_LABELS = back_to("organise.labels")

TASKS = [
    Task(
        Club.rename_label,
        command=Command("label rename"),
        title="Rename a label",
        help="Sheets may go on using the old name.",
        back=_TO_LABELS,
        subject=["old"],
        prepare=_label,
    ),
    Task(
        Club.merge_labels,
        command=Command("label merge"),
        title="Merge a label into another",
        back=_TO_LABELS,
        subject=["source"],
        prepare=_label,
        is_careful=True,
    ),
    Task(
        Club.set_label,
        command=Command("label set"),
        title="Say which score wins under a label",
        help="The matches that are on file keep their winners.",
        back=_TO_LABELS,
    ),
    Task(
        Club.set_league,
        command=Command("league set"),
        title="Change the settings",
        help="None of these moves a rating.",
        back=_to_the_league,
        prepare=_settings,
        folded=_FOLDED_SETTINGS,
    ),
    Task(
        Club.add_league,
        command=Command("league add"),
        title="Add a league",
        help="A league has its own ratings, as for another sport or for doubles.",
        back=_to_the_league,
        folded={"timezone", *KINDS} - {"system"},
    ),
    Task(
        Club.remove_league,
        command=Command("league remove"),
        title="Remove this league",
        help="It must have no matches.",
        back=lambda *_: ("organise.league", {"league": None}),
        subject=["name"],
        prepare=lambda _, name: Prepared(name),
    ),
    Task(
        Club.start_season,
        command=Command("season start"),
        title="Start a season",
        help="A season has its own table. Ratings carry over, unless the rules pull them back.",
        back=_LEAGUE,
    ),
    Task(
        Club.edit_season,
        command=Command("season edit"),
        title="Change a season",
        back=_LEAGUE,
        subject=["season"],
        prepare=_season,
    ),
    Task(
        Club.void_season,
        command=Command("season void"),
        title="Take back a season",
        help="Its matches join the season before.",
        back=_LEAGUE,
        subject=["season"],
        prepare=_season,
    ),
    Task(
        Club.set_rules,
        command=Command("rules set"),
        title="Change the rules from now on",
        help="Earlier matches keep their ratings. While the league has no match, the change holds "
        "from its beginning, and so for any history that you import.",
        back=_LEAGUE,
        prepare=_next_rules,
        folded=_FOLDED_RULES,
        last=["since"],
    ),
    Task(
        Club.apply_replay,
        command=Command("replay"),
        title="Rate all history under other rules",
        help="You see whom it moves before anything is changed.",
        back=_LEAGUE,
        prepare=_rules_now,
        is_careful=True,
        folded=_FOLDED_RULES,
    ),
    Task(
        Club.edit_rules,
        command=Command("rules edit"),
        title="Correct a change of rules",
        back=_LEAGUE,
        subject=["change_id"],
        prepare=_rule_change,
        folded=_FOLDED_RULES,
        last=["since"],
    ),
    Task(
        Club.void_rules,
        command=Command("rules void"),
        title="Take back a change of rules",
        back=_LEAGUE,
        subject=["change_id"],
        prepare=_rule_change,
    ),
]
