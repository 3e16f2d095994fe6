"""What the organiser's latest requests did, kept in memory for the pages that follow them."""

import threading
from collections import OrderedDict
from contextlib import AbstractContextManager
from datetime import datetime
from typing import NamedTuple, Protocol, Self
from weakref import WeakValueDictionary

from ladder.club.core.action import Move, Receipt

_KEPT = 100
_MOST_MOVES = 200


class HasReceipt(Protocol):
    """A named tuple with a receipt among its fields, such as `Imported`."""

    @property
    def receipt(self) -> Receipt: ...

    def _replace(self, *, receipt: Receipt) -> Self: ...


ActionResult = Receipt | HasReceipt
"""What an action of `Club` returns."""


class Done(NamedTuple):
    """An action that was done. `moves` counts those that `receipt` may have left out."""

    receipt: Receipt
    moves: int
    result: ActionResult
    address: str = ""
    """Where its form led."""
    shown_at: datetime | None = None
    """When the links that it made were first shown."""

    @property
    def visible_moves(self) -> list[Move]:
        """The moves that show at a page's one decimal place. An old match leaves many others."""
        return [
            move
            for move in self.receipt.moves
            if round(move.rating_after - move.rating_before, 1)
            or move.rank_before != move.rank_after
        ]


def receipt_of(result: ActionResult) -> Receipt:
    """Return an action's receipt."""
    return result if isinstance(result, Receipt) else result.receipt


def done_of(result: ActionResult) -> Done:
    """Keep what an action returned, with only the largest of its moves."""
    receipt = receipt_of(result)
    largest = sorted(receipt.moves, key=lambda move: -abs(move.rating_after - move.rating_before))
    short = receipt._replace(moves=largest[:_MOST_MOVES])
    kept = short if isinstance(result, Receipt) else result._replace(receipt=short)
    return Done(short, len(largest), kept)


class Receipts:
    """The audit keeps a receipt's words. This keeps the rest, for the page that shows it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._request_locks: WeakValueDictionary[str, AbstractContextManager[bool]] = (
            WeakValueDictionary()
        )
        self._done: OrderedDict[str, Done] = OrderedDict()

    def lock_for(self, key: str) -> AbstractContextManager[bool]:
        """Return the lock that a request shares with its repeats. Other requests do not wait."""
        with self.lock:
            return self._request_locks.setdefault(key, threading.RLock())

    def get(self, key: str) -> Done | None:
        return self._done.get(key)

    def keep(self, key: str, done: Done) -> None:
        with self.lock:
            self._done[key] = done
            while len(self._done) > _KEPT:
                self._done.popitem(last=False)
