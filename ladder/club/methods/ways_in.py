"""The methods of `Club` for a browser's way in and out, and for the links that are mailed."""

from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.methods.base import ClubBase, club_method
from ladder.contact import Share
from ladder.inputs import ActionOptions


class SignInMethods(ClubBase):
    @club_method
    def sign_in(self, token: str, device: str) -> str | None:
        """Return a token of its own for a `device` that has a link's `token`, if that is valid."""
        from ladder.club.access.devices import sign_in

        return sign_in(self._session, token, device)

    @club_method
    def sign_out(self) -> None:
        """End the token of the visitor's own device. Their personal link stays."""
        from ladder.club.access.devices import sign_out

        return sign_out(self._session)

    @club_method
    def devices(self) -> "list[ladder.DeviceRow]":
        """List the visitor's signed-in devices, and then their personal links."""
        from ladder.club.access.devices import devices

        return devices(self._session)

    @club_method
    def sign_out_device(self, key: str, **acting: Unpack[ActionOptions]) -> Receipt:
        """End one of the visitor's devices or personal links, by its `key`."""
        from ladder.club.access.devices import sign_out_device

        return sign_out_device(self._session, key, **acting)

    @club_method
    def ask_for_link(self, email: str) -> None:
        """Queue a link for this `email`, if it is an invited member's. Nothing shows if it is."""
        from ladder.club.members.mail_sign_in import ask_for_link

        return ask_for_link(self._session, email)

    @club_method
    def mailed_link_names(self, token: str) -> list[str]:
        """Name those whom a mailed `token` can sign in. It is not spent."""
        from ladder.club.members.mail_sign_in import mailed_link_names

        return mailed_link_names(self._session, token)

    @club_method
    def sign_in_by_mail(self, token: str, player: str, device: str) -> str:
        """Spend a mailed `token`, and return one that signs a `device` in as that `player`."""
        from ladder.club.members.mail_sign_in import sign_in_by_mail

        return sign_in_by_mail(self._session, token, player, device)

    @club_method
    def confirm_address(self, token: str) -> Receipt:
        """Make the address to which this `token` was mailed its member's."""
        from ladder.club.members.own_details import confirm_address

        return confirm_address(self._session, token)

    @club_method
    def stop_mail(self, key: str) -> Receipt:
        """Stop the mail of the member whose `key` was at the foot of it."""
        from ladder.club.members.own_details import stop_mail

        return stop_mail(self._session, key)

    @club_method
    def ask_to_join(
        self,
        key: str,
        name: str,
        device: str,
        *,
        email: str = "",
        phone: str = "",
        share: Share = "organisers",
    ) -> str:
        """Answer the invitation of this `key` with a `name`, `email`, `phone` and whom to `share`.

        Return the token that signs the newcomer's `device` in, once they are let in.
        """
        from ladder.club.members.newcomers import ask_to_join

        return ask_to_join(self._session, key, name, device, email=email, phone=phone, share=share)

    @club_method
    def is_waiting(self, token: str) -> bool:
        """Whether this `token` is that of a newcomer who still waits."""
        from ladder.club.members.newcomers import is_waiting

        return is_waiting(self._session, token)
