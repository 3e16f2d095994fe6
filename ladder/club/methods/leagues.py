"""The methods of `Club` for leagues, their rules and their seasons."""

from datetime import date
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.leagues import (
    LeagueName,
    LowestWins,
    NewLeagueName,
    NewRulesFrom,
    NewSeasonName,
    RulesFrom,
    RulesId,
    SeasonEdit,
    SeasonName,
    SeasonStart,
    Timezone,
)
from ladder.club.leagues.options import LeagueSettings
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions, When
from ladder.rating.rules import RuleOptions


class LeagueMethods(ClubBase):
    @club_method
    def about(self) -> "ladder.About":
        """Say which club and league this is."""
        from ladder.club.leagues.settings import about

        return about(self._session)

    @club_method
    def day(self, when: When, *, since: When | None = None) -> date:
        """Return the day that `when` names in a report, or as the end of a period `since` a day."""
        from ladder.club.leagues.settings import day

        return day(self._session, when, since=since)

    @club_method
    def size(self) -> "ladder.Size":
        """Say how many matches and audit entries the club has ever had, and count its players."""
        from ladder.club.leagues.settings import size

        return size(self._session)

    @club_method
    def add_league(
        self,
        name: NewLeagueName,
        *,
        timezone: Timezone = None,
        lowest_wins: LowestWins = False,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> Receipt:
        """Add a league of this `name` that shares the club's players.

        It has its own ratings, its own `timezone` if one is given, and these rule options. With
        `lowest_wins`, the lowest score or time wins.
        """
        from ladder.club.leagues.settings import add_league

        return add_league(
            self._session,
            name,
            timezone=timezone,
            lowest_wins=lowest_wins,
            reason=reason,
            dry_run=dry_run,
            **options,
        )

    @club_method
    def set_league(
        self,
        *,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **settings: Unpack[LeagueSettings],
    ) -> Receipt:
        """Change a league's `name`, `timezone`, `sport` or `confirm_days`, or the `club_name`.

        A racket sport's match is a `best_of` some games, each `to` some points.
        `provisional_below`, `min_games` and `active_days` shape its usual table, and 0 shows
        everyone. Finished seasons keep their `win_points` and `draw_points`, unless `season` names
        one or "all". `front_page` is the competition that the pages show first, or "ratings".
        `lowest_wins` and `highest_wins` say how scores are read from now on. No stored winner
        changes. `players_are` is what its tables and messages call them: "players" or "teams".
        `readers` is who can read the whole club's pages: "anyone", or "members" with a link.
        """
        from ladder.club.leagues.settings import set_league

        return set_league(self._session, reason=reason, dry_run=dry_run, **settings)

    @club_method
    def remove_league(self, name: LeagueName, **acting: Unpack[ActionOptions]) -> Receipt:
        """Remove the league of this `name`, if it has no match or competition. Its players stay."""
        from ladder.club.leagues.settings import remove_league

        return remove_league(self._session, name, **acting)

    @club_method
    def leagues(self) -> "list[ladder.League]":
        """List the club's leagues, with their settings."""
        from ladder.club.leagues.settings import leagues

        return leagues(self._session)

    @club_method
    def rules_now(self) -> "ladder.Rules":
        """Return the rules in force, leaving out any that are announced for later."""
        from ladder.club.leagues.rules import rules_now

        return rules_now(self._session)

    @club_method
    def set_rules(
        self,
        *,
        since: NewRulesFrom = None,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> Receipt:
        """Change some rules from now, or from the day `since`, and leave the past alone.

        While the league has no match, a change without `since` holds from the beginning.
        """
        from ladder.club.leagues.rules import set_rules

        return set_rules(self._session, since=since, reason=reason, dry_run=dry_run, **options)

    @club_method
    def edit_rules(
        self,
        change_id: RulesId,
        *,
        since: RulesFrom = None,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> Receipt:
        """Correct the rules numbered `change_id`, or their day `since`, and re-rate."""
        from ladder.club.leagues.rules import edit_rules

        return edit_rules(
            self._session, change_id, since=since, reason=reason, dry_run=dry_run, **options
        )

    @club_method
    def void_rules(self, change_id: RulesId, **acting: Unpack[ActionOptions]) -> Receipt:
        """Take back the change of rules numbered `change_id`, and re-rate from there."""
        from ladder.club.leagues.rules import void_rules

        return void_rules(self._session, change_id, **acting)

    @club_method
    def rules(self) -> "list[ladder.RulesRow]":
        """List the rules of each period, oldest first."""
        from ladder.club.leagues.rules import rules

        return rules(self._session)

    @club_method
    def start_season(self, name: NewSeasonName, **options: Unpack[SeasonStart]) -> Receipt:
        """Start a season of this `name`, now or `on` a day. Ratings regress if the rules say so.

        With `reset`, everyone who has played goes back to the starting rating instead, this once.
        """
        from ladder.club.leagues.seasons import start_season

        return start_season(self._session, name, **options)

    @club_method
    def edit_season(self, season: SeasonName, **options: Unpack[SeasonEdit]) -> Receipt:
        """Give a `season` a new `name`, start it `on` another day, or say if it has a `reset`."""
        from ladder.club.leagues.seasons import edit_season

        return edit_season(self._session, season, **options)

    @club_method
    def void_season(self, season: SeasonName, **acting: Unpack[ActionOptions]) -> Receipt:
        """Take back a `season`'s start, and its regression. Its matches join the season before."""
        from ladder.club.leagues.seasons import void_season

        return void_season(self._session, season, **acting)

    @club_method
    def current_season(self) -> str | None:
        """Name the season that is under way."""
        from ladder.club.leagues.seasons import current_season

        return current_season(self._session)

    @club_method
    def season_names(self) -> list[str]:
        """Name the league's seasons, without counting their matches."""
        from ladder.club.leagues.seasons import season_names

        return season_names(self._session)

    @club_method
    def reset_seasons(self) -> list[str]:
        """Name the league's seasons that everyone started afresh."""
        from ladder.club.leagues.seasons import reset_seasons

        return reset_seasons(self._session)

    @club_method
    def seasons(self) -> "list[ladder.SeasonRow]":
        """List the league's seasons."""
        from ladder.club.leagues.seasons import seasons

        return seasons(self._session)
