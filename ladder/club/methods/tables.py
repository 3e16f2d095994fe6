"""The methods of `Club` for tables, history and replays."""

from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.reports import HistoryFilters, TableFilters
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import When
from ladder.rating.rules import RuleOptions


class TableMethods(ClubBase):
    @club_method
    def table_notes(self, *, by_points: bool = False, **filters: Unpack[TableFilters]) -> list[str]:
        """Say whom the usual view hides from a table, and with `by_points` a season's own points.

        `as_of`, `season`, `top`, `min_games`, `active` and `label` are those of the table.
        """
        from ladder.club.tables.points import table_notes

        return table_notes(self._session, by_points=by_points, **filters)

    @club_method
    def table_coverage(
        self,
        *,
        by_points: bool = False,
        as_of: When | None = None,
        season: str | None = None,
        min_games: int | None = None,
        active: int | None = None,
    ) -> "ladder.Coverage":
        """Say which season a table by rating or `by_points` covers, and count those left out of it.

        `as_of`, `season`, `min_games` and `active` are those that the table was given.
        """
        from ladder.club.tables.standings import table_coverage

        return table_coverage(
            self._session,
            by_points=by_points,
            as_of=as_of,
            season=season,
            min_games=min_games,
            active=active,
        )

    @club_method
    def standings(self, **filters: Unpack[TableFilters]) -> "list[ladder.StandingRow]":
        """Rank the players by rating: now, `as_of` a day, or at the end of a `season`.

        `top` keeps the first few. `min_games` hides those with fewer matches, and `active` those
        idle for more days. Both default to the league's usual view. With a `label`, the
        ratings are those that its matches alone give.
        """
        from ladder.club.tables.standings import standings

        return standings(self._session, **filters)

    @club_method
    def points_table(self, **filters: Unpack[TableFilters]) -> "list[ladder.PointsRow]":
        """Rank by points, then difference, then goals for, in the current or a named `season`.

        `as_of`, `top`, `min_games`, `active` and `label` are as for `standings`.
        """
        from ladder.club.tables.points import points_table

        return points_table(self._session, **filters)

    @club_method
    def grading(
        self,
        *,
        since: When | None = None,
        until: When | None = None,
        top: int | None = None,
        min_games: int | None = None,
    ) -> "list[ladder.GradingRow]":
        """List old and new ratings and performances, from the day `since` to the day `until`.

        Both days count, and either may be left out. The highest new rating comes first. `top` keeps
        the first few, and `min_games` hides those with fewer rated games in the period.
        """
        from ladder.club.tables.grading import grading

        return grading(self._session, since=since, until=until, top=top, min_games=min_games)

    @club_method
    def history(
        self, player: str | None = None, **filters: Unpack[HistoryFilters]
    ) -> "list[ladder.HistoryRow]":
        """List changes of rating, oldest first: everyone's, one `player`'s, or theirs `vs` another.

        Keep those `since` and `until` a day, or the `last` few. With a `label`, the ratings are
        those that its matches alone give.
        """
        from ladder.club.matches.history import history

        return list(history(self._session, player, **filters))

    @club_method
    def replay(
        self,
        *,
        history: bool = False,
        brier: bool = False,
        brier_since: When | None = None,
        label: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> "ladder.Replay":
        """Rate the whole history with these rules overridden in every period. Nothing is written.

        `history` also gives every change of rating. `brier` also gives the Brier score of all
        matches, and `brier_since` that of the matches from a day on. With a `label`, only its
        matches are rated.
        """
        from ladder.club.tables.replays import replay

        return replay(
            self._session,
            history=history,
            brier=brier,
            brier_since=brier_since,
            label=label,
            **options,
        )

    @club_method
    def apply_replay(
        self,
        *,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[RuleOptions],
    ) -> Receipt:
        """Adopt these rules for the whole history, and re-rate it."""
        from ladder.club.tables.replays import apply_replay

        return apply_replay(self._session, reason=reason, dry_run=dry_run, **options)
