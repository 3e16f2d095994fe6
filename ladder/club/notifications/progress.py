"""Which recipients have which pieces of a message, so that a retry goes only to the others.

Apprise's services ask `is_delivered` before each recipient and call `mark_delivered` after. Apprise
forgets the answers when a call ends, and the outbox retries hours later, so they are kept here.
"""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apprise import NotifyBase

_EVERYONE = ("every recipient",)


class DeliveryProgress:
    """The deliveries of one message. `save` is called with them before each next attempt."""

    def __init__(self, delivered: Iterable[str], save: Callable[[list[str]], None]) -> None:
        self.delivered = list(delivered)
        """Digests, because a recipient's name may be a secret part of the URL."""
        self._save = save
        self._piece: tuple[int, int] | None = None

    def track(self, plugin: "NotifyBase") -> None:
        """Make a service skip what has been delivered, and report what it delivers."""
        send: Callable[..., bool] = plugin.send

        def send_piece(*, index: int, total: int, **piece: object) -> bool:
            self._piece = index, total
            try:
                # A service with only one recipient does not ask for itself.
                if not self._is_delivered(_EVERYONE):
                    if not send(index=index, total=total, **piece):
                        return False
                    self._mark_delivered(_EVERYONE)
                return True
            finally:
                self._piece = None

        vars(plugin).update(
            send=send_piece, is_delivered=self._is_delivered, mark_delivered=self._mark_delivered
        )

    def _is_delivered(self, key: object, per_message: bool = False) -> bool:
        if self._digest(key, per_message) in self.delivered:
            return True
        self._save(self.delivered)
        return False

    def _mark_delivered(self, key: object, per_message: bool = False) -> None:
        # Between pieces Apprise marks them too, by a key that is valid in one process only.
        if self._piece:
            self.delivered.append(self._digest(key, per_message))

    def _digest(self, key: object, per_message: bool) -> str:
        return sha256(repr((None if per_message else self._piece, key)).encode()).hexdigest()[:16]
