"""The methods of `Club` for squads, their cards, and any fixture's score."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.competitions import FixtureId
from ladder.club.inputs.squads import (
    CardAnswer,
    CardEntry,
    FirstMember,
    FixtureResult,
    FixtureScore,
    Joiner,
    NewSquad,
    NewSquadName,
    SquadEdit,
    SquadJoining,
    SquadLeaver,
    SquadLeaving,
    SquadName,
)
from ladder.club.methods.base import ClubBase, club_method


class SquadMethods(ClubBase):
    @club_method
    def add_squad(
        self, name: NewSquadName, *players: FirstMember, **options: Unpack[NewSquad]
    ) -> Receipt:
        """Make a squad of this `name`, with these `players`, a `captain` and a `venue`.

        `add` adds unknown players. The first players count as having always been in it.
        """
        from ladder.club.squads.changes import add_squad

        return add_squad(self._session, name, *players, **options)

    @club_method
    def edit_squad(self, squad: SquadName, **options: Unpack[SquadEdit]) -> Receipt:
        """Give a `squad` another `name`, `captain` or `venue`. "none" clears either of the last."""
        from ladder.club.squads.changes import edit_squad

        return edit_squad(self._session, squad, **options)

    @club_method
    def join_squad(
        self, squad: SquadName, player: Joiner, **options: Unpack[SquadJoining]
    ) -> Receipt:
        """Put a `player` in a `squad`, today or `on` a day. `add` adds one who is unknown."""
        from ladder.club.squads.changes import join_squad

        return join_squad(self._session, squad, player, **options)

    @club_method
    def leave_squad(
        self, squad: SquadName, player: SquadLeaver, **options: Unpack[SquadLeaving]
    ) -> Receipt:
        """Take a `player` out of a `squad`, today or `on` a day. Their rubbers stay."""
        from ladder.club.squads.changes import leave_squad

        return leave_squad(self._session, squad, player, **options)

    @club_method
    def squads(self) -> "list[ladder.SquadRow]":
        """List the club's squads by name."""
        from ladder.club.squads.lists import squads

        return squads(self._session)

    @club_method
    def squad(self, name: str) -> "ladder.Squad":
        """Show the squad of this `name`, with all who are or were in it."""
        from ladder.club.squads.lists import squad

        return squad(self._session, name)

    @club_method
    def squad_name(self, name: str) -> str | None:
        """Return what the squad that has or had this `name` is called, or None if there is none."""
        from ladder.club.squads.lists import squad_name

        return squad_name(self._session, name)

    @club_method
    def score_fixture(
        self, fixture_id: FixtureId, score: FixtureScore = None, **options: Unpack[FixtureResult]
    ) -> Receipt:
        """Enter or correct the result of the fixture `fixture_id`, played now or `on` a day.

        The `score` is in the order of its sides. Between squads, give the `rubbers` in words, or
        only the card's total as the `score`. `add` puts unknown players in their squads. With a
        `version`, a card that has changed since is refused.
        """
        from ladder.club.fixture_scores import score_fixture

        return score_fixture(self._session, fixture_id, score, **options)

    @club_method
    def enter_card(
        self, fixture_id: int, rubbers: "Sequence[ladder.GivenRubber]", **options: Unpack[CardEntry]
    ) -> Receipt:
        """Enter the card of the fixture `fixture_id`, with its `rubbers` as values.

        `on`, `add` and `version` are as for `score_fixture`.
        """
        from ladder.club.fixture_scores import score_fixture

        return score_fixture(self._session, fixture_id, rubbers=rubbers, **options)

    @club_method
    def confirm_card(self, fixture_id: FixtureId, **options: Unpack[CardAnswer]) -> Receipt:
        """Make the card of the fixture `fixture_id` count, as it stood at `version`."""
        from ladder.club.squads.answers import confirm_card

        return confirm_card(self._session, fixture_id, **options)

    @club_method
    def dispute_card(self, fixture_id: FixtureId, **options: Unpack[CardAnswer]) -> Receipt:
        """As a visitor, keep the card of `fixture_id` from counting, as it stood at `version`."""
        from ladder.club.squads.answers import dispute_card

        return dispute_card(self._session, fixture_id, **options)

    @club_method
    def card(self, fixture_id: int) -> "ladder.CardView":
        """Show the card of the fixture `fixture_id`, which is between squads."""
        from ladder.club.squads.cards import card

        return card(self._session, fixture_id)

    @club_method
    def open_cards(self) -> "list[ladder.CardView]":
        """List the cards of every league that wait or are disputed. A captain gets their own."""
        from ladder.club.squads.cards import open_cards

        return open_cards(self._session)

    @club_method
    def rubbers(self, competition: str | None = None) -> "list[ladder.RubberRow]":
        """List the rubbers that count in a `competition` between squads, oldest first."""
        from ladder.club.squads.cards import rubbers

        return rubbers(self._session, competition)

    @club_method
    def averages(self, competition: str | None = None) -> "list[ladder.AverageRow]":
        """Rank the players of a `competition` between squads by the share of rubbers won."""
        from ladder.club.squads.averages import averages

        return averages(self._session, competition)

    @club_method
    def squad_notices(self, competition: str | None = None) -> list[str]:
        """Tell the organiser who has played for two squads in a `competition`."""
        from ladder.club.squads.averages import squad_notices

        return squad_notices(self._session, competition)
