"""The methods of `Club` for personal links, and the results that their holders enter."""

from collections.abc import Sequence
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.matches import MatchId, MatchSettlement, NewSide, Versioned
from ladder.club.inputs.players import ClubAddress, IsOrganiser, LinkHolder, OrganiserName
from ladder.club.matches.details import MatchDetails, SameMatch
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions, Side
from ladder.rating.results import Outcome


class VisitorMethods(ClubBase):
    @club_method
    def issue_links(
        self,
        player: LinkHolder = None,
        *,
        organiser: IsOrganiser = None,
        address: str | None = None,
        **acting: Unpack[ActionOptions],
    ) -> "ladder.Issued":
        """Replace the link of a `player` or an organiser. With no name, give every player one more.

        An `organiser`'s link may do everything. Each holder keeps their role unless that is given.
        `address` is where phones reach the club, and is kept.
        """
        from ladder.club.access.links import issue_links

        return issue_links(self._session, player, organiser=organiser, address=address, **acting)

    @club_method
    def revoke_links(self, player: LinkHolder = None, **acting: Unpack[ActionOptions]) -> Receipt:
        """Sign a `player` or an organiser out everywhere, or everyone but the visitor who asks."""
        from ladder.club.access.links import revoke_links

        return revoke_links(self._session, player, **acting)

    @club_method
    def add_organiser(
        self, name: OrganiserName, *, address: str | None = None, **acting: Unpack[ActionOptions]
    ) -> "ladder.Issued":
        """Give an organiser's link to someone who does not play, in place of any under that `name`.

        They appear in no table. `address` is where phones reach the club, and is kept.
        """
        from ladder.club.access.links import add_organiser

        return add_organiser(self._session, name, address=address, **acting)

    @club_method
    def remove_organiser(self, name: OrganiserName, **acting: Unpack[ActionOptions]) -> Receipt:
        """Revoke the link of the organiser of this `name` who does not play."""
        from ladder.club.access.links import remove_organiser

        return remove_organiser(self._session, name, **acting)

    @club_method
    def link_holders(self, players: Sequence[str] | None = None) -> "list[ladder.HolderRow]":
        """List those who have a link, the organisers first.

        `players` narrows the list to those with exactly these present names.
        """
        from ladder.club.access.links import link_holders

        return link_holders(self._session, players)

    @club_method
    def set_address(self, address: ClubAddress, **acting: Unpack[ActionOptions]) -> Receipt:
        """Store the `address` at which phones reach the club's pages."""
        from ladder.club.access.addresses import set_address

        return set_address(self._session, address, **acting)

    @club_method
    def visitor(self, token: str, *, peek: bool = False) -> "ladder.Visitor | None":
        """Return whose `token` this is.

        The first use of a renewed link ends its holder's old one, unless this is only a `peek`.
        """
        from ladder.club.access.devices import visitor

        return visitor(self._session, token, peek=peek)

    @club_method
    def report_result(
        self,
        sides: Sequence[Side],
        details: MatchDetails,
        *,
        in_order: bool = False,
        either_order: bool = False,
        outcome: tuple[str, Outcome] | None = None,
        reason: str | None = None,
        dry_run: bool = False,
        request_key: str | None = None,
        **same: Unpack[SameMatch],
    ) -> "ladder.Reported":
        """Enter a result as a visitor: a list of `sides`, and `record`'s `details` in a dictionary.

        Where it may be a match on file, `another` says that it is a different one, and `same_as`
        that it is that one, as it stood at `version`. It takes the place of the visitor's own entry
        that it `corrects`. With `in_order`, a score may not overrule the order of the sides.
        With `either_order`, it is turned round to fit two sides. `outcome` is a player and how the
        match must have ended for them. A retry with the same `request_key` records nothing.
        """
        from ladder.club.matches.reports.entries import report_result

        return report_result(
            self._session,
            sides,
            details,
            in_order=in_order,
            either_order=either_order,
            outcome=outcome,
            reason=reason,
            dry_run=dry_run,
            **same,
        )

    @club_method
    def enter_as_another(
        self, match_id: MatchId, **acting: Unpack[ActionOptions]
    ) -> "ladder.Recorded":
        """As a visitor, enter by itself the result that was taken for match `match_id` today."""
        from ladder.club.records.another_match import enter_as_another

        return enter_as_another(self._session, match_id, **acting)

    @club_method
    def sent_result(self, key: str) -> "ladder.OpenResult | None":
        """Return the match that the visitor last entered with a request's `key`, if any."""
        from ladder.club.matches.reports.entries import sent_result

        return sent_result(self._session, key)

    @club_method
    def open_results(self) -> "list[ladder.OpenResult]":
        """List the waiting and disputed results of every league. A player gets only their own."""
        from ladder.club.matches.result_state import open_results

        return open_results(self._session)

    @club_method
    def result_state(self, match_id: int) -> "ladder.OpenResult | None":
        """Say where the result `match_id` stands, to its players and the organiser only."""
        from ladder.club.matches.result_state import result_state

        return result_state(self._session, match_id)

    @club_method
    def confirm_match(self, match_id: MatchId, **options: Unpack[Versioned]) -> Receipt:
        """Make the waiting or disputed result `match_id` count, or let a flagged one stand.

        With `version`, a match that has changed since is refused.
        """
        from ladder.club.matches.confirmation import confirm_match

        return confirm_match(self._session, match_id, **options)

    @club_method
    def settle_match(
        self, match_id: MatchId, *sides: NewSide, **options: Unpack[MatchSettlement]
    ) -> Receipt:
        """Make the waiting or disputed result `match_id` count, as entered or as corrected.

        `disputer` takes that player's version. `sides`, `score`, `draw`, `on`, `home`, `neutral`,
        `weight`, `note`, `label`, `competition`, `challenge`, `fixture`, `friendly`, `in_order` and
        `version` are as for `edit_match`.
        """
        from ladder.club.matches.settlement import settle_match

        return settle_match(self._session, match_id, *sides, **options)

    @club_method
    def dispute_match(
        self, match_id: MatchId, *, score: str | None = None, **options: Unpack[Versioned]
    ) -> Receipt:
        """As a visitor, keep the result `match_id` from counting, or flag it if it counts.

        `score` is the right one, in the order in which the match's summary names the sides. With
        `version`, a match that has changed since is refused.
        """
        from ladder.club.matches.confirmation import dispute_match

        return dispute_match(self._session, match_id, score=score, **options)

    @club_method
    def withdraw_match(self, match_id: MatchId, **options: Unpack[Versioned]) -> Receipt:
        """As a visitor, take back one's own result `match_id`, as it stood at `version`."""
        from ladder.club.matches.confirmation import withdraw_match

        return withdraw_match(self._session, match_id, **options)
