"""The methods of `Club` for what a member does for themselves, as its visitor."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.methods.base import ClubBase, club_method
from ladder.contact import Share, Topic
from ladder.inputs import ActionOptions, When


class SelfServiceMethods(ClubBase):
    @club_method
    def change_own_details(
        self,
        *,
        email: str | None = None,
        phone: str | None = None,
        share: Share | None = None,
        hears: Sequence[Topic] | None = None,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Change the visitor's `email` or `phone`, or whom they `share` those with.

        A new address counts once it is confirmed. `hears` has the topics that they are mailed.
        """
        from ladder.club.members.own_details import change_own_details

        return change_own_details(
            self._session, email=email, phone=phone, share=share, hears=hears, **acting
        )

    @club_method
    def go_away(self, until: When, **acting: Unpack[ActionOptions]) -> Receipt:
        """Say that the visitor is away from today `until` a day. Their matches stand."""
        from ladder.club.members.availability import go_away

        return go_away(self._session, until, **acting)

    @club_method
    def come_back(self, **acting: Unpack[ActionOptions]) -> Receipt:
        """End the absence that the visitor gave."""
        from ladder.club.members.availability import come_back

        return come_back(self._session, **acting)

    @club_method
    def own_entries(self) -> "list[ladder.EntryRow]":
        """List the open competitions that the visitor is in, or can enter."""
        from ladder.club.members.availability import own_entries

        return own_entries(self._session)

    @club_method
    def set_own_entry(
        self, competition: str, *, is_in: bool, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Say whether the visitor `is_in` a `competition` that is open for entries."""
        from ladder.club.members.availability import set_own_entry

        return set_own_entry(self._session, competition, is_in, **acting)

    @club_method
    def sit_out(
        self, competition: str, *, cancel: bool = False, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Leave the visitor out of the cycle that follows a `competition`, or `cancel` that."""
        from ladder.club.members.availability import sit_out

        return sit_out(self._session, competition, cancel=cancel, **acting)

    @club_method
    def arrangement(
        self, *, fixture: int | None = None, challenge: int | None = None
    ) -> "ladder.Arrangement":
        """Say how a `fixture` or a `challenge` is arranged, to its players and the organisers."""
        from ladder.club.members.arranging import arrangement

        return arrangement(self._session, fixture=fixture, challenge=challenge)

    @club_method
    def propose_times(
        self,
        *times: When,
        fixture: int | None = None,
        challenge: int | None = None,
        **acting: Unpack[ActionOptions],
    ) -> Receipt:
        """Offer the other side of the visitor's `fixture` or `challenge` up to three `times`."""
        from ladder.club.members.arranging import propose_times

        return propose_times(self._session, *times, fixture=fixture, challenge=challenge, **acting)

    @club_method
    def agree_time(self, proposal_id: int, time: When, **acting: Unpack[ActionOptions]) -> Receipt:
        """Take one `time` of the proposal `proposal_id`. It becomes that of its match."""
        from ladder.club.members.arranging import agree_time

        return agree_time(self._session, proposal_id, time, **acting)

    @club_method
    def own_proposals(self) -> "list[ladder.ProposalRow]":
        """List the proposals for the visitor's matches that have a time from today on."""
        from ladder.club.competitions.members.proposals import own_proposals

        return own_proposals(self._session)

    @club_method
    def calendar_key(self) -> str:
        """Return the key to the visitor's own calendar. It signs nobody in."""
        from ladder.club.members.own_calendar import calendar_key

        return calendar_key(self._session)

    @club_method
    def own_calendar(self, key: str) -> bytes:
        """Return the `.ics` calendar of the member whose `key` this is."""
        from ladder.club.members.own_calendar import own_calendar

        return own_calendar(self._session, key)
