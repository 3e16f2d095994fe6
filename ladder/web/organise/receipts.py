"""What the organiser's latest requests did, kept for the pages that follow them."""

import json
from typing import NamedTuple, Protocol, Self

from ladder.club.access.links import Issued, LinkRow
from ladder.club.core.action import Move, Receipt
from ladder.web.server.work_folder import PrivateFiles, WorkFolder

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
    shown_at: float | None = None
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
    """One browser's receipts. The audit keeps a receipt's words, and this keeps the rest."""

    def __init__(self, work: WorkFolder, token: str | None) -> None:
        self._work, self._files = work, PrivateFiles(work.recent, "receipt", token)

    def get(self, key: str) -> Done | None:
        if (data := self._files.read(key)) is None:
            return None
        fields, count, links, address, shown_at = json.loads(data)
        receipt = Receipt(*fields)
        receipt = receipt._replace(moves=[Move(*move) for move in receipt.moves])
        result = Issued([LinkRow(*link) for link in links], receipt) if links else receipt
        return Done(receipt, count, result, address, shown_at)

    def keep(self, key: str, done: Done) -> None:
        """Keep a receipt with any new links, but nothing else that its action returned."""
        links = done.result.rows if isinstance(done.result, Issued) else []
        values = done.receipt, done.moves, links, done.address, done.shown_at
        self._files.write(key, json.dumps(values).encode())
        self._work.recent.trim("receipt", _KEPT)
