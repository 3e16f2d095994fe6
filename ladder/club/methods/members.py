"""The methods of `Club` by which the organiser looks after the members."""

from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.members import (
    Admission,
    Forgetting,
    Invitee,
    MailText,
    NewcomerId,
    NewSender,
    Readership,
    SenderUrl,
    Subject,
)
from ladder.club.inputs.players import PlayerName
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class MemberMethods(ClubBase):
    @club_method
    def member(self, player: str | None = None) -> "ladder.Member":
        """Return the details and choices of a `player`, or the visitor's own.

        Only they and the organisers may ask.
        """
        from ladder.club.members.sharing import member

        return member(self._session, player)

    @club_method
    def contacts(
        self, player: str | None = None, *, opponents: bool = False
    ) -> "list[ladder.ContactRow]":
        """List the addresses and numbers that the reader may see: everyone's, or one `player`'s.

        With `opponents`, it has only those whom the visitor still has to play.
        """
        from ladder.club.members.sharing import contacts

        return contacts(self._session, player, opponents=opponents)

    @club_method
    def member_data(self, player: str | None = None) -> dict[str, object]:
        """Return all that the club holds about a `player`, or about the visitor."""
        from ladder.club.members.own_data import member_data

        return member_data(self._session, player)

    @club_method
    def set_mail_sender(self, url: SenderUrl, **options: Unpack[NewSender]) -> Receipt:
        """Mail the invited members through an Apprise `url`, in place of any earlier sender.

        With `trial`, it first mails its own address, and is refused if that fails.
        """
        from ladder.club.notifications.mail import set_mail_sender

        return set_mail_sender(self._session, url, **options)

    @club_method
    def can_mail(self) -> bool:
        """Whether the club has both a mail sender and an address."""
        from ladder.club.notifications.mail import can_mail

        return can_mail(self._session)

    @club_method
    def failed_mail(self) -> "list[ladder.FailedMailRow]":
        """List the mail for members that the server has refused."""
        from ladder.club.notifications.mail import failed_mail

        return failed_mail(self._session)

    @club_method
    def mail_invitations(
        self, player: Invitee = None, *, address: str | None = None, **acting: Unpack[ActionOptions]
    ) -> Receipt:
        """Queue a personal link for a `player`, or for everyone who has had none by mail.

        Nobody is signed out. `address` is where phones reach the club, and is kept.
        """
        from ladder.club.members.mailings import mail_invitations

        return mail_invitations(self._session, player, address=address, **acting)

    @club_method
    def write_to_members(
        self, subject: Subject, text: MailText, **options: Unpack[Readership]
    ) -> Receipt:
        """Queue a mail with this `subject` and `text` for each invited member.

        It can be for the entrants of one `competition`, for one `group` of those, or for those who
        still have matches `to_play`.
        """
        from ladder.club.members.mailings import write_to_members

        return write_to_members(self._session, subject, text, **options)

    @club_method
    def invite_newcomers(
        self, *, address: str | None = None, **acting: Unpack[ActionOptions]
    ) -> "ladder.Invited":
        """Make a link by which newcomers ask to join, or give the present one 30 days from now.

        `address` is where phones reach the club, and is kept.
        """
        from ladder.club.members.newcomers import invite_newcomers

        return invite_newcomers(self._session, address=address, **acting)

    @club_method
    def revoke_invitation(self, **acting: Unpack[ActionOptions]) -> Receipt:
        """End the link by which newcomers ask to join."""
        from ladder.club.members.newcomers import revoke_invitation

        return revoke_invitation(self._session, **acting)

    @club_method
    def poster(self, key: str | None = None) -> "ladder.Poster | None":
        """Return the invitation while it lasts: to an organiser, or to whoever has its `key`."""
        from ladder.club.members.newcomers import poster

        return poster(self._session, key)

    @club_method
    def newcomers(self) -> "list[ladder.NewcomerRow]":
        """List those who wait to be let in."""
        from ladder.club.members.newcomers import newcomers

        return newcomers(self._session)

    @club_method
    def admit_newcomer(self, newcomer_id: NewcomerId, **options: Unpack[Admission]) -> Receipt:
        """Make a new player of the newcomer `newcomer_id`, under their own `name` or another."""
        from ladder.club.members.newcomers import admit_newcomer

        return admit_newcomer(self._session, newcomer_id, **options)

    @club_method
    def decline_newcomer(self, newcomer_id: NewcomerId, **acting: Unpack[ActionOptions]) -> Receipt:
        """Turn down the newcomer `newcomer_id`. Nothing of them is kept."""
        from ladder.club.members.newcomers import decline_newcomer

        return decline_newcomer(self._session, newcomer_id, **acting)

    @club_method
    def proposals(self, competition: str | None = None) -> "list[ladder.ProposalRow]":
        """List who has tried to arrange the matches of a `competition`, oldest first."""
        from ladder.club.competitions.members.proposals import proposals

        return proposals(self._session, competition)

    @club_method
    def forget_player(self, name: PlayerName, **options: Unpack[Forgetting]) -> Receipt:
        """Erase the names and details of the player of this `name`. Their results stay.

        It cannot be undone, and so takes `yes`.
        """
        from ladder.club.members.forgetting import forget_player

        return forget_player(self._session, name, **options)
