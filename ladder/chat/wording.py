"""How a chat words refusals, notices and the moves of a receipt."""

from collections.abc import Collection

from ladder.chat.posts import Post
from ladder.club.core.action import Receipt
from ladder.club.core.phrases import ordinal
from ladder.messages import Command, Option, render_for

_CLAUSES = {"in": "in NAME", "on": "on DAY", "friendly": "friendly", "another": "again"}


def for_chat(message: str) -> str:
    """Word a message for someone who has a chat's clauses, and no commands of the terminal."""

    def face(part: Option | Command) -> str | None:
        clause = _CLAUSES.get(part.name) if isinstance(part, Option) else None
        return clause and f"“{clause}”"

    return render_for(message, face)


def notices_of(receipt: Receipt) -> Post | None:
    """Return what an action has to tell its sender alone, if anything."""
    return Post("\n".join(map(for_chat, receipt.notices))) if receipt.notices else None


def with_moves(text: str, receipt: Receipt, players: Collection[str] = ()) -> str:
    """Add the new ratings of these players, and who has climbed a ladder."""
    ratings = [
        f"{move.player} {move.rating_after:.0f} ({move.rating_after - move.rating_before:+.0f})"
        for move in receipt.moves
        if move.is_of_rating and move.player in players
    ]
    climbs = [
        f"{move.player} goes from {ordinal(before)} to {ordinal(after)} in {move.table}."
        for move in receipt.moves
        if not move.is_of_rating
        and 0 < (after := move.rank_after or 0) < (before := move.rank_before or 0)
    ]
    return "\n".join(filter(None, [text, " · ".join(ratings), *climbs[:3]]))
