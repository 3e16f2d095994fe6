"""A score of several parts: which are games, and what the brackets between them mean."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ladder.errors import LadderError
from ladder.text import number, quoted

Pair = tuple[float, float]

_STORED_GAME = re.compile(r"(\[?)([0-9]+)-([0-9]+)")
SET_GAMES = 6
_MATCH_TIE_BREAK = 10
"""The points to which a match tie-break is usually played."""
_USUAL_LENGTHS = (SET_GAMES, 11, 15, 21, 25)
"""The points to which games and sets are usually played."""


@dataclass(frozen=True)
class Bracket:
    """The contents of a bracket: pairs, or numbers such as a loser's points in a tie-break."""

    items: tuple[Pair | int, ...]
    is_square: bool = False
    is_half_time: bool = False

    @property
    def pairs(self) -> list[Pair]:
        return [item for item in self.items if isinstance(item, tuple)]

    @property
    def pair(self) -> Pair | None:
        """The bracket's pair, if it holds one pair and nothing else."""
        return self.pairs[0] if self.pairs and len(self.items) == 1 else None


Part = Pair | Bracket


def leader(pair: Pair) -> int | None:
    """Return the side that is ahead."""
    return None if pair[0] == pair[1] else int(pair[1] > pair[0])


def check_brackets(text: str, totals: Pair, parts: Sequence[Part]) -> None:
    """Refuse a bracket beside one score that points to another winner, as in "1-1 (4-3)"."""
    for bracket in (part for part in parts if isinstance(part, Bracket)):
        if pair := bracket.pair:
            may_be_earlier = pair[0] <= totals[0] and pair[1] <= totals[1]
            disagrees = not may_be_earlier and leader(pair) != leader(totals)
        else:
            disagrees = leader(totals) is not None and _count_wins(bracket.pairs) == totals[::-1]
        if disagrees:
            raise LadderError(
                f"In {quoted(text)}, the brackets and the score point to different results. "
                'Write the final score alone, or a shoot-out as in "1-1 (4-3 pens)".',
                code="ambiguous_score",
            )


def games_won(text: str, parts: list[Part], is_finished: bool) -> tuple[Pair, list[Part]]:
    """Return how many games each side won, and the parts with any match tie-break marked."""
    games = [part for part in parts if not isinstance(part, Bracket)]
    if len(games) == len(parts) and _starts_with_its_total(games):
        return games[0], [games[0], Bracket(tuple(games[1:]))]
    if is_finished and None in map(leader, games):
        raise LadderError(f"The score {quoted(text)} has a game that nobody won.", code="bad_score")

    won, last = _count_wins(games), parts[-1]
    closing: list[Part] = []
    if isinstance(last, Bracket) and last.pair:
        points = sum(game[0] for game in games), sum(game[1] for game in games)
        if _is_match_tie_break(text, won, parts[-2], last):
            won = _count_wins([*games, last.pair])
            parts, closing = parts[:-1], [replace(last, is_square=True)]
        elif last.pair in (won, points) and not last.is_square:
            parts, closing = parts[:-1], [last]
    for before, part in pairwise([None, *parts]):
        if isinstance(part, Bracket) and not _is_tie_break_of(before, part):
            raise LadderError(
                f"Cannot tell what the brackets in {quoted(text)} stand for. Write a set's "
                'tie-break as in 7-6(5), and a match tie-break as in "6-4 3-6 [10-8]".',
                code="ambiguous_score",
            )
    return won, parts + closing


def _starts_with_its_total(games: list[Pair]) -> bool:
    """Whether the first pair counts the games that follow, as in "2-1 6-4 3-6 7-5"."""
    total, *rest = games
    return len(rest) > 1 and total == _count_wins(rest) and min(map(max, rest)) > max(total) + 1


def _is_match_tie_break(text: str, won: Pair, before: Part, last: Bracket) -> bool:
    """Whether a closing bracket is a match tie-break, played in place of a last set."""
    assert last.pair
    if leader(won) is not None or leader(last.pair) is None or last.is_half_time:
        return False
    if last.is_square or isinstance(before, Bracket) or not _is_tie_break_of(before, last):
        return True
    if leader(last.pair) != leader(before) and max(last.pair) >= _MATCH_TIE_BREAK:
        return True
    raise LadderError(
        f"The brackets that end {quoted(text)} could hold the last set's tie-break or the "
        "match's. Write a match tie-break as in [10-8], and a set's as in 6-7(8).",
        code="ambiguous_score",
    )


def _is_tie_break_of(game: Part | None, bracket: Bracket) -> bool:
    if game is None or isinstance(game, Bracket) or bracket.is_half_time:
        return False
    return abs(game[0] - game[1]) <= 1 and len(bracket.items) == 1


def _count_wins(games: Iterable[Pair]) -> Pair:
    winners = list(map(leader, games))
    return float(winners.count(0)), float(winners.count(1))


def parts_text(parts: Iterable[Part]) -> str:
    """Write the parts of a score in the one way in which they are stored."""
    text = ""
    for part in parts:
        if isinstance(part, Bracket):
            inside = "HT " * part.is_half_time + " ".join(map(_item_text, part.items))
            text += " " if part.pairs or part.items[1:] else ""
            text += f"[{inside}]" if part.is_square else f"({inside})"
        else:
            text += f" {_item_text(part)}"
    return text.strip()


def games_in(detail: str | None, bracketed: bool = True) -> list[tuple[Pair, bool]]:
    """Read back the games of a stored score, each with whether it is a match tie-break.

    With `bracketed`, they may follow their total, as in "2-0 (11-9 11-7)".
    """
    outside = re.sub(r"\([^)]*\)", "", detail or "")
    games = _STORED_GAME.findall(outside)
    if len(games) < 2 and bracketed:
        games = _STORED_GAME.findall(detail or "")[1:]
    return [((float(a), float(b)), bool(mark)) for mark, a, b in games] if games[1:] else []


def complete_games(games: Sequence[tuple[Pair, bool]]) -> Pair:
    """Return how many games each side won before a retirement, which may have cut the last short.

    The earlier games show how long a game is. Where they leave that open, the last is complete if
    it could be.
    """
    earlier, (last, is_match_tie_break) = [game for game, _ in games[:-1]], games[-1]
    lengths = [
        length for length in _USUAL_LENGTHS if all(can_end(game, length) for game in earlier)
    ]
    if is_match_tie_break:
        is_complete = can_end(last, _MATCH_TIE_BREAK)
    elif lengths:
        is_complete = any(can_end(last, length) for length in lengths)
    else:
        is_complete = max(last) >= min(map(max, earlier))
    return _count_wins([*earlier, last] if is_complete else earlier)


def can_end(game: Pair, length: int) -> bool:
    """Whether a game to so many points, won by two, can end so. A set ends at 7 at the latest."""
    most, lead = max(game), abs(game[0] - game[1])
    if length == SET_GAMES and most > length:
        return most == length + 1 and lead in (1, 2)
    return lead >= 2 if most == length else most > length and lead == 2


def _item_text(item: Pair | int) -> str:
    return str(item) if isinstance(item, int) else "-".join(map(number, item))
