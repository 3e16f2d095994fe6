"""The methods of `Club` for competitions and their entrants."""

from typing import Unpack

import ladder
from ladder.club.competitions.options import CompetitionOptions
from ladder.club.core.action import Receipt
from ladder.club.inputs.competitions import (
    AsDraft,
    ChangedName,
    Competition,
    CompetitionKind,
    Dated,
    EarlierStart,
    Entrant,
    EntrantAbsence,
    EntrantJoin,
    EntrantMove,
    EntrantWithdrawal,
    FirstDay,
    FirstEntrant,
    GroupsFrom,
    Leaver,
    NewCompetitionName,
    NewEntrant,
    OpenEntries,
    OtherEntrant,
    Publication,
    Qualifying,
    RulesStart,
    Seeding,
    Source,
    Successor,
)
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions, Side, When


class CompetitionMethods(ClubBase):
    @club_method
    def add_competition(
        self,
        name: NewCompetitionName,
        *sides: FirstEntrant,
        kind: CompetitionKind,
        order: Seeding = "rating",
        source: Source = None,
        top: Qualifying = None,
        groups_from: GroupsFrom = None,
        open_entries: OpenEntries = None,
        on: FirstDay = None,
        draft: AsDraft = False,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[CompetitionOptions],
    ) -> Receipt:
        """Start a competition of this `name` and `kind`, today or `on` a day.

        Its entrants are the `sides`, or the league's players, in `order` of "rating", of "official"
        rating or as "given". Or they are the `top` of each group of a `source` competition. Only
        organisers see a `draft`. `groups_from` names the members' field that makes the groups. With
        `open_entries`, members enter and leave by themselves, and a draft may start empty.

        A challenge ladder takes `reach`, `movement`, `reply_days`, `play_days`, `rematch_days`,
        `idle_days` and `idle_drop`. The other kinds are shaped by `group_size`, `groups`,
        `meetings`, `every`, `skip`, `ends`, `up`, `down`, `third_place` and `rounds`. Their tables
        go by `win_points`, `draw_points`, `loss_points`, `game_points`, `scores_are`, `best_of`,
        `walkover_points`, `bye_points`, `score_points`, `place_points` and `tiebreaks`. A Swiss
        also has a `first_colour`, and a `place`, `federation`, `arbiter` and `time_control`. A
        social evening takes `pairing`, `courts` and `total`, and squads play to a `scorecard`.
        """
        from ladder.club.competitions.actions import add_competition

        return add_competition(
            self._session,
            name,
            *sides,
            kind=kind,
            order=order,
            source=source,
            top=top,
            groups_from=groups_from,
            open_entries=open_entries,
            draft=draft,
            on=on,
            reason=reason,
            dry_run=dry_run,
            **options,
        )

    @club_method
    def set_competition(
        self,
        competition: Competition,
        *,
        name: ChangedName = None,
        starts: EarlierStart = None,
        open_entries: OpenEntries = None,
        on: RulesStart = None,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **options: Unpack[CompetitionOptions],
    ) -> Receipt:
        """Give a `competition` a new `name`, or change the rules that `add_competition` takes.

        On a ladder they hold from now or `on` a day, and challenges keep their deadlines. Elsewhere
        they hold for every result, and the day on which it `starts` can be made earlier.
        `open_entries` says whether members may enter and leave by themselves.
        """
        from ladder.club.competitions.actions import set_competition

        return set_competition(
            self._session,
            competition,
            name=name,
            starts=starts,
            open_entries=open_entries,
            on=on,
            reason=reason,
            dry_run=dry_run,
            **options,
        )

    @club_method
    def draft(self, name: str | None = None) -> "ladder.Draft":
        """Show the draft of this `name`, or the league's only one: who is where, and why."""
        from ladder.club.competitions.draft_overview import draft

        return draft(self._session, name)

    @club_method
    def draft_names(self) -> "list[ladder.CompetitionName]":
        """Name the league's drafts, oldest first."""
        from ladder.club.competitions.lists import draft_names

        return draft_names(self._session)

    @club_method
    def redraw_draft(self, competition: Competition, **acting: Unpack[ActionOptions]) -> Receipt:
        """Make a draft `competition` follow the results since it was drawn. Moves by hand stay.

        A social evening has its rounds without a score drawn again.
        """
        from ladder.club.competitions.publishing import redraw_draft

        return redraw_draft(self._session, competition, **acting)

    @club_method
    def publish_competition(
        self, competition: Competition, **options: Unpack[Publication]
    ) -> Receipt:
        """Open a draft `competition`, close the cycle before it, and send the news.

        If results have come in that would change it, this is refused with a list of the changes.
        Then pass `redraw` to make them, or `keep` to publish it as it is.
        """
        from ladder.club.competitions.publishing import publish_competition

        return publish_competition(self._session, competition, **options)

    @club_method
    def close_competition(self, competition: Competition, **options: Unpack[Dated]) -> Receipt:
        """End a `competition`, now or `on` a day. Its table stays."""
        from ladder.club.competitions.actions import close_competition

        return close_competition(self._session, competition, **options)

    @club_method
    def void_competition(
        self, competition: Competition, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Take back a `competition` that was a mistake. Its matches stay, as friendlies."""
        from ladder.club.competitions.actions import void_competition

        return void_competition(self._session, competition, **acting)

    @club_method
    def competitions(self) -> "list[ladder.CompetitionRow]":
        """List the league's competitions, oldest first. An organiser gets the drafts too."""
        from ladder.club.competitions.lists import competitions

        return competitions(self._session)

    @club_method
    def competition(self, name: str | None = None) -> "ladder.CompetitionRow":
        """Describe the competition of this `name`, or the league's only one."""
        from ladder.club.competitions.lists import competition

        return competition(self._session, name)

    @club_method
    def competition_settings(self, name: str | None = None) -> dict[str, object]:
        """Return the rules of the competition of this `name`, as `set_competition` takes them."""
        from ladder.club.competitions.lists import competition_settings

        return competition_settings(self._session, name)

    @club_method
    def competition_name(self, name: str | None = None) -> "ladder.CompetitionName":
        """Find the competition of this `name`, or the league's only one, and give its kind."""
        from ladder.club.competitions.lists import competition_name

        return competition_name(self._session, name)

    @club_method
    def competition_names(self) -> "list[ladder.CompetitionName]":
        """Name the competitions of every league, oldest first, without working out any table."""
        from ladder.club.competitions.lists import competition_names

        return competition_names(self._session)

    @club_method
    def front_page(self) -> str | None:
        """Name the competition on the league's front page, or None if that shows the ratings."""
        from ladder.club.competitions.naming import front_page

        return front_page(self._session)

    @club_method
    def join_competition(
        self, competition: Competition, side: NewEntrant, **options: Unpack[EntrantJoin]
    ) -> Receipt:
        """Enter a `side` in a `competition`, now or `on` a day.

        `to` is their position on a ladder, their group in boxes or divisions, or else their seed.
        `add` adds a player who is unknown.
        """
        from ladder.club.players.entering import join_competition

        return join_competition(self._session, competition, side, **options)

    @club_method
    def withdraw_entrant(
        self, competition: Competition, side: Entrant, **options: Unpack[EntrantWithdrawal]
    ) -> Receipt:
        """Take a `side` out of a `competition`, now or `on` a day.

        `expunge` takes their results out of its table too, and leaves them rated.
        """
        from ladder.club.competitions.entrants import withdraw_entrant

        return withdraw_entrant(self._session, competition, side, **options)

    @club_method
    def move_entrant(
        self, competition: Competition, side: Entrant, **options: Unpack[EntrantMove]
    ) -> Receipt:
        """Move a `side` of a `competition` `to` a position, group or seed, now or `on` a day."""
        from ladder.club.competitions.entrants import move_entrant

        return move_entrant(self._session, competition, side, **options)

    @club_method
    def swap_entrants(
        self,
        competition: Competition,
        side: Entrant,
        other: OtherEntrant,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Give a `side` of a `competition` and one `other` each other's position, group or seed.

        In a Swiss that is published, they change seats in its latest round.
        """
        from ladder.club.competitions.entrants import swap_entrants

        return swap_entrants(self._session, competition, side, other, **acting)

    @club_method
    def replace_entrant(
        self,
        competition: Competition,
        side: Leaver,
        new: Successor,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Give the unplayed fixtures of a `side` in a `competition` to a `new` one.

        The side withdraws, if it has not yet. Its results stay its own.
        """
        from ladder.club.competitions.entrants import replace_entrant

        return replace_entrant(self._session, competition, side, new, **acting)

    @club_method
    def mark_away(
        self, competition: Competition, side: Entrant, **options: Unpack[EntrantAbsence]
    ) -> Receipt:
        """Keep the place of a `side` in a `competition` `until` the end of a day.

        They are away from now, or from the day `on`. It is for a ladder or a Swiss. For someone who
        is back early, give yesterday.
        """
        from ladder.club.competitions.entrants import mark_away

        return mark_away(self._session, competition, side, **options)

    @club_method
    def positions(
        self, competition: str | None = None, *, as_of: When | None = None, top: int | None = None
    ) -> "list[ladder.PositionRow]":
        """Return the table of a `competition`, now or `as_of` a day. `top` keeps the first few."""
        from ladder.club.competitions.ladder.tables import positions

        return positions(self._session, competition, as_of=as_of, top=top)

    @club_method
    def position_history(
        self,
        side: Side | None = None,
        *,
        competition: str | None = None,
        since: When | None = None,
        until: When | None = None,
    ) -> "list[ladder.PositionChangeRow]":
        """List the changes of position in a `competition`, oldest first: all, or one `side`'s.

        Keep those `since` and `until` a day.
        """
        from ladder.club.competitions.ladder.tables import position_history

        return position_history(
            self._session, side, competition=competition, since=since, until=until
        )
