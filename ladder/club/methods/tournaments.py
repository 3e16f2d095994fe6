"""The methods of `Club` for tournaments and their fixtures."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.competitions.options import TournamentOptions
from ladder.club.core.action import Receipt
from ladder.club.inputs.competitions import (
    AsDraft,
    Competition,
    CycleName,
    Dated,
    Deduction,
    DrawDay,
    Entrant,
    FixtureAward,
    FixtureEdit,
    FixtureId,
    RoundMove,
    RoundNumber,
    WalkoverSide,
)
from ladder.club.inputs.reports import FixtureFilters
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions, Side, When


class TournamentMethods(ClubBase):
    @club_method
    def next_in_competition(
        self,
        competition: Competition,
        name: CycleName = None,
        *,
        on: DrawDay = None,
        draft: AsDraft = False,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[TournamentOptions],
    ) -> "ladder.Continued":
        """Draw the next round of a Swiss or social `competition`, or the next cycle of its groups.

        Either is for today, or `on` a day. A cycle of boxes or divisions gets a new `name`, and
        keeps the rules of the last but for the options given, which are as for `add_competition`.
        Only organisers see a `draft` of either, and meanwhile the last cycle stays open.
        """
        from ladder.club.competitions.tournament.cycles import next_in_competition

        return next_in_competition(
            self._session,
            competition,
            name,
            on=on,
            draft=draft,
            reason=reason,
            dry_run=dry_run,
            **options,
        )

    @club_method
    def reschedule_round(
        self, competition: Competition, round: RoundNumber, **options: Unpack[RoundMove]
    ) -> Receipt:
        """Set the unplayed fixtures of a `round` of a `competition` `on` a day.

        `with_later`, the rounds after it follow. A fixture that has a day of its own keeps that.
        """
        from ladder.club.competitions.tournament.rescheduling import reschedule_round

        return reschedule_round(self._session, competition, round, **options)

    @club_method
    def deduct_points(
        self, competition: Competition, side: Entrant, points: Deduction, **options: Unpack[Dated]
    ) -> Receipt:
        """Take `points` from a `side` in the table of a `competition`, now or `on` a day.

        The reason is shown under the table. `adjust_player` takes a deduction back.
        """
        from ladder.club.players.adjustments import deduct_points

        return deduct_points(self._session, competition, side, points, **options)

    @club_method
    def competition_table(
        self,
        competition: str | None = None,
        *,
        group: int | None = None,
        as_of: When | None = None,
        top: int | None = None,
    ) -> "list[ladder.TableRow]":
        """Return the table of a `competition` that is no challenge ladder, now or `as_of` a day.

        It has every group, or one `group`, and `top` keeps the first few of each.
        """
        from ladder.club.competitions.tournament.tables import competition_table

        return competition_table(self._session, competition, group=group, as_of=as_of, top=top)

    @club_method
    def tournament_overview(
        self,
        competition: str | None = None,
        *,
        group: int | None = None,
        as_of: When | None = None,
        groups: Sequence[int] | None = None,
        player: str | None = None,
    ) -> "ladder.TournamentOverview":
        """Lay out a `competition` that is no ladder: all or one `group`, now or `as_of` a day.

        Given some `groups`, or a `player` by their present name, it may leave out every other
        group, which is quicker.
        """
        from ladder.club.competitions.tournament.overview import tournament_overview

        return tournament_overview(self._session, competition, group, as_of, groups, player)

    @club_method
    def fixtures(
        self, side: Side | None = None, **filters: Unpack[FixtureFilters]
    ) -> "list[ladder.FixtureRow]":
        """List fixtures by day: everyone's or one `side`'s, in one `competition` or all open ones.

        Keep those of one `group` or `round`, those that are still `to_play`, or those `overdue`.
        """
        from ladder.club.competitions.tournament.fixtures import fixtures

        return fixtures(self._session, side, **filters)

    @club_method
    def shortlist(self, player: str, names: Sequence[str], *, to_play: bool = False) -> list[str]:
        """Keep those of the tournaments with these `names` in which a `player` may have a place.

        With `to_play`, keep those in which they may have something to play. This is quick, as it
        reads none of them, and may keep too many. `player` is a present name, as it is spelled.
        """
        from ladder.club.competitions.tournament.shortlist import shortlist

        return shortlist(self._session, player, names, to_play=to_play)

    @club_method
    def fixture(self, fixture_id: int) -> "ladder.FixtureRow":
        """Describe the fixture `fixture_id`."""
        from ladder.club.competitions.tournament.fixtures import fixture

        return fixture(self._session, fixture_id)

    @club_method
    def calendar(self, side: Side | None = None, *, competition: str | None = None) -> bytes:
        """Return an `.ics` calendar of everyone's or one `side`'s fixtures that have a day.

        They are those of one `competition`, or of all that are open or closed within the last year.
        Former names are understood, so a subscription outlasts a rename.
        """
        from ladder.club.competitions.tournament.calendars import calendar

        return calendar(self._session, side, competition=competition)

    @club_method
    def calendar_file(
        self, /, side: Side | None = None, **filters: Unpack[FixtureFilters]
    ) -> "ladder.CalendarFile":
        """Return the calendar of a `side` or a `competition`, and say what it leaves out.

        `group`, `round`, `to_play` and `overdue` are as for `fixtures`.
        """
        from ladder.club.competitions.tournament.calendars import calendar_file

        return calendar_file(self._session, side, **filters)

    @club_method
    def edit_fixture(self, fixture_id: FixtureId, **options: Unpack[FixtureEdit]) -> Receipt:
        """Set the fixture `fixture_id` `on` a day, at a side's `home` or on `neutral` ground.

        It may have a `note`. An empty day or note clears it.
        """
        from ladder.club.competitions.tournament.fixture_changes import edit_fixture

        return edit_fixture(self._session, fixture_id, **options)

    @club_method
    def award_fixture(
        self, fixture_id: FixtureId, side: WalkoverSide = None, **options: Unpack[FixtureAward]
    ) -> Receipt:
        """Give the fixture `fixture_id` to a `side` as a walkover, or to `neither`.

        With `neither`, both sides lose. It holds from now or `on` a day, and moves no rating.
        """
        from ladder.club.competitions.tournament.fixture_changes import award_fixture

        return award_fixture(self._session, fixture_id, side, **options)

    @club_method
    def reopen_fixture(self, fixture_id: FixtureId, **acting: Unpack[ActionOptions]) -> Receipt:
        """Take back the award or the card of the fixture `fixture_id`, so that it can be played."""
        from ladder.club.competitions.tournament.fixture_changes import reopen_fixture

        return reopen_fixture(self._session, fixture_id, **acting)
