"""Parsing scores as people write them: "3-1", "2½-1½", "7-6(5) 6-4", "1-1 (4-3 pens)", "w/o".

Commands, pages and files all use this parser. Each character is accounted for, or the score is
refused.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.rating import limits
from ladder.rating.results import Ending
from ladder.scores.games import Bracket, Pair, Part, check_brackets, games_won, leader, parts_text
from ladder.scores.totals import (
    DNF_WORDS,
    LOWEST_WINS_REMEDY,
    Total,
    read_total,
    result_from_totals,
)
from ladder.text import normalise_width, quoted

LONGEST_SCORE = 2000

_DASH = re.compile(r"[\u2010-\u2015−]")
_HALF = re.compile(r"(?<![0-9/])1/2(?![0-9/])")
_SLASHED = re.compile(r"(?<=[0-9])/(?=[0-9])")
_NUMBER = r"-?(?:[0-9]*½|[0-9]+(?:[.,][0-9]+)?)"
_PAIR = re.compile(r"([0-9]{1,9})[-:]([0-9]{1,9})")
_BRACKET = re.compile(r"(\([^()\[\]]*\)|\[[^()\[\]]*\])")
_HALF_TIME = re.compile(r"^(?:h[/.]?t|hz|half[- ]?time)[.:]? ?|[ ,]?(?:h[/.]?t|half[- ]?time)\.?$")
_CLOCK = re.compile(r"(?<![0-9:])([0-9]{1,3}):([0-5][0-9])(?![0-9])")
_BETWEEN_TOTALS = re.compile(r" to | ?; ?|, | - |(?<=[0-9a-z½])- ?| ")
_GAME_TARGETS = (10, 11, 15, 21, 25)

_WORDS = {
    "ret": r"retired|ret'?d|ret|rtd|def",
    "pens": r"(?:on )?(?:penalties|pens?|pso)|(?<=[0-9] )p",
    "w/o": r"walk ?over|w[/.]?o|forfeit(?:ed)?|ff",
    "disqualified": r"disqualified|ds?q",
    "extra time": r"a\.?e\.?t|ot|so",
}
_WORD = {name: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])\.?") for name, words in _WORDS.items()}
_FORFEIT_SIGNS = {
    **dict.fromkeys(("+/-", "+-", "+--", "+:-", "1f-0f"), 0),
    **dict.fromkeys(("-/+", "-+", "--+", "-:+", "0f-1f"), 1),
}


class Score(NamedTuple):
    """A score that has been read, in the order of the sides."""

    totals: tuple[float, ...] | None
    detail: str | None = None
    ending: Ending | None = None
    winner: int | None = None
    """The side that a shoot-out or a walkover shows to have won, if it shows one."""
    lowest_wins: bool = False
    is_bare_dnf: bool = False
    """Whether it only says that the side in the last place did not finish."""

    @property
    def places(self) -> tuple[int, ...]:
        """The places that the totals give, if there are any."""
        return result_from_totals(self.totals, self.lowest_wins).places if self.totals else ()


class _UnreadableError(Exception):
    """Something in the text is no part of a score."""


def parse_score(text: str, sides: int = 2, lowest_wins: bool = False) -> Score:
    """Read a score for this many sides, or refuse it."""
    try:
        return _parse(text, sides, lowest_wins)._replace(lowest_wins=lowest_wins)
    except _UnreadableError:
        if lowest_wins:
            raise LadderError(
                f"Cannot read the score {quoted(text)}. The lowest wins here, so give each of the "
                f"{sides} sides one number, time or score to par, such as 72, 1:02.4 or +2, "
                "or DNF.",
                code="bad_score",
            ) from None
        example = '3-1, or games such as "11-9 9-11 11-7"'
        if sides != 2:
            example = "-".join(str(10 * place) for place in range(sides, 0, -1))
        raise LadderError(
            f"Cannot read the score {quoted(text)}. "
            f"Give a number for each of the {sides} sides, as in {example}.",
            LOWEST_WINS_REMEDY if _fits_lowest_wins(text, sides) else "",
            code="bad_score",
        ) from None


def _fits_lowest_wins(text: str, sides: int) -> bool:
    """Whether a text is times or scores to par."""
    pieces = _BETWEEN_TOTALS.split(text[:LONGEST_SCORE].casefold())
    return len(pieces) == sides and any(
        isinstance(read_total(piece, True), Total) for piece in pieces
    )


def _parse(text: str, sides: int, lowest_wins: bool) -> Score:
    if len(text) > LONGEST_SCORE:
        raise _UnreadableError
    plain = _DASH.sub("-", " ".join(normalise_width(text).casefold().split()))
    if sides == 2 and (winner := _FORFEIT_SIGNS.get(plain.replace(" ", ""))) is not None:
        return Score(None, ending="w/o", winner=winner)
    if plain in ("dnf", "dns") or (plain in DNF_WORDS and sides > 2):
        return Score(None, is_bare_dnf=True)
    if totals := _lowest_wins_or_dnf_totals(plain, sides, lowest_wins):
        return Score(totals)
    if lowest_wins and ":" in plain:
        raise _UnreadableError
    _check_not_times(text, plain, sides)
    is_slashed = len(_SLASHED.findall(plain)) > 1 and not re.search("[-:]", plain)
    plain, ending = _remove_words(_SLASHED.sub("-", plain) if is_slashed else plain)
    if ending and sides != 2:
        raise LadderError(
            f"{quoted(ending)} needs a match of two sides, and this has {sides}.", code="bad_score"
        )

    pieces = [piece for chunk in _BRACKET.split(plain) if (piece := _trim(chunk))]
    if ending and not pieces:
        return Score(None, ending=ending)
    if len(pieces) == 1 and (totals := _parse_totals(text, pieces[0], sides)):
        return _score_with_ending(totals, None, ending)
    if sides != 2 or lowest_wins:
        raise _UnreadableError
    parts = [part for piece in pieces for part in _parse_parts(text, piece)]
    return _score_of_parts(text, parts, ending)


def _lowest_wins_or_dnf_totals(
    plain: str, sides: int, lowest_wins: bool
) -> tuple[float, ...] | None:
    """Read a total for each side, where the lowest wins or somebody did not finish."""
    pieces = _BETWEEN_TOTALS.split(plain)
    if len(pieces) != sides or not (lowest_wins or any(piece in DNF_WORDS for piece in pieces)):
        return None
    if re.fullmatch("[1-9][0-9]* -[0-9]+", plain):  # The dash could be a minus sign.
        return None
    totals = []
    for piece in pieces:
        total = read_total(piece, lowest_wins)
        if total is None and not re.fullmatch(_NUMBER, piece):
            return None
        totals.append(_parse_number(piece) if total is None else total)
    _check_no_thousands(pieces)
    return tuple(totals)


def _check_not_times(text: str, plain: str, sides: int) -> None:
    """Refuse "1:02 1:04". Games may have colons too, but end at a usual target."""
    clocks = [(int(minutes), int(seconds)) for minutes, seconds in _CLOCK.findall(plain)]
    targets = [
        {target for target in _GAME_TARGETS if _is_played_to(target, game)} for game in clocks
    ]
    # The times of one race mostly share their minutes, so then the targets must be one too.
    shares_minutes = len({minutes for minutes, _ in clocks}) == 1
    are_games = all(targets) and (not shares_minutes or bool(set.intersection(*targets)))
    is_one_each = len(clocks) == sides and len(re.findall("[0-9]:[0-9]", plain)) == sides
    is_padded = re.search(r"(?<![0-9])[0-9]:0[0-9]", plain)
    if is_padded or (is_one_each and not are_games and "(" not in plain):
        raise LadderError(
            f"{quoted(text)} looks like times, and in this league the higher number wins. If these "
            "are points, join them with dashes, as in 11-9.",
            LOWEST_WINS_REMEDY,
            code="ambiguous_score",
        )


def _is_played_to(target: int, game: Pair) -> bool:
    return max(game) == target or (max(game) > target and abs(game[0] - game[1]) <= 2)


def _remove_words(plain: str) -> tuple[str, Ending | None]:
    """Take out words such as "ret", and return what is left with the ending that they name.

    Each word leaves a separator, so that no two numbers run together.
    """
    words = {name for name, word in _WORD.items() if word.search(plain)}
    for name in words:
        plain = _WORD[name].sub(";", plain)
    if "disqualified" in words:
        words.add("ret" if re.search("[0-9]", plain) else "w/o")
    endings: tuple[Ending, ...] = ("ret", "pens", "w/o")
    given = [ending for ending in endings if ending in words]
    if len(given) > 1:
        raise _UnreadableError
    return plain, given[0] if given else None


def _trim(piece: str) -> str:
    """Take the separators off a run of numbers, or off what a bracket holds."""
    if not _BRACKET.fullmatch(piece):
        return piece.strip(" ,;")
    inside = piece[1:-1].strip(" ,;")
    return inside and piece[0] + inside + piece[-1]


def _parse_totals(text: str, piece: str, sides: int) -> tuple[float, ...] | None:
    """Read one number for each side."""
    piece = re.sub("(?<=[0-9]) ½", "½", _HALF.sub("½", piece))
    if sides == 2 and re.fullmatch(r"[^-]*[0-9½] -[0-9½][^-]*", piece):
        raise LadderError(
            f"The dash in the score {quoted(text)} could be a minus sign. Write it as in 3-1, or "
            'for a score below zero as in "3 to -1".',
            code="ambiguous_score",
        )
    # A dash that touches only the number after it is a sign, so "10 -3 -7" has two.
    separators = ["(?:-| ?- )", " ?: ?", "(?: to |, | ?x ?)", *([" "] if sides > 2 else [])]
    for separator in separators if piece.count("-") < 2 * sides else ():
        if match := re.fullmatch(separator.join([f"({_NUMBER})"] * sides), piece):
            _check_no_thousands(match.groups())
            totals = map(_parse_number, match.groups())
            return tuple(limits.SCORE.check("A score", total) for total in totals)
    return None


def _check_no_thousands(numbers: Sequence[str]) -> None:
    """Refuse 1,200, and 1.200 beside a number such as 900."""
    marks = "[,.]" if any(re.fullmatch("-?[0-9]{3,}", digits) for digits in numbers) else ","
    for digits in numbers:
        if re.fullmatch(f"-?[1-9][0-9]{{0,2}}{marks}[0-9]{{3}}", digits):
            raise LadderError(
                f"The mark in the score {quoted(digits)} could be for thousands or for decimals. "
                "Leave it out, or write another number of decimals.",
                code="ambiguous_score",
            )


def _parse_number(text: str) -> float:
    sign, digits = (-1, text[1:]) if text.startswith("-") else (1, text)
    if digits.endswith("½"):
        return sign * (float(digits[:-1] or 0) + 0.5)
    return sign * float(digits.replace(",", ".")) + 0.0


def _parse_parts(text: str, piece: str) -> list[Part]:
    """Read a bracket, or the games between two brackets."""
    if _BRACKET.fullmatch(piece):
        inside, labels = _HALF_TIME.subn("", piece[1:-1])
        items = tuple(_parse_pair(item) or _parse_single(item) for item in _split_items(inside))
        return [Bracket(items, is_square=piece[0] == "[", is_half_time=bool(labels))]
    games = [_parse_pair(item) for item in _split_items(piece)]
    if None in games:
        totals = _parse_totals(text, piece, 2)
        if totals is None or min(totals) < 0:
            raise _UnreadableError
        return [(totals[0], totals[1])]
    return [game for game in games if game]


def _split_items(piece: str) -> list[str]:
    joined = re.sub(r"(?<=[0-9]) ?[-:] (?=[0-9])|(?<=[0-9]) [-:](?=[0-9])", "-", piece)
    return re.split("[ ,;/]+", joined.strip("/"))


def _parse_pair(item: str) -> Pair | None:
    match = _PAIR.fullmatch(item)
    return match and (float(match[1]), float(match[2]))


def _parse_single(item: str) -> int:
    if not re.fullmatch("-?[0-9]{1,4}", item):
        raise _UnreadableError
    return int(item)


def _score_of_parts(text: str, parts: list[Part], ending: Ending | None) -> Score:
    pairs = [part for part in parts if not isinstance(part, Bracket)]
    if not pairs:
        raise _UnreadableError
    if ending == "pens":
        return _shoot_out(text, parts, pairs)
    if len(pairs) == 1:
        check_brackets(text, pairs[0], parts)
        return _score_with_ending(pairs[0], parts_text(parts), ending)
    if any(points % 1 for pair in pairs for points in pair):
        raise _UnreadableError
    won, parts = games_won(text, parts, is_finished=ending is None)
    return _score_with_ending(won, parts_text(parts), ending)


def _shoot_out(text: str, parts: list[Part], pairs: list[Pair]) -> Score:
    """Read the score of play and that of the kicks, in either order."""
    brackets = [part for part in parts if isinstance(part, Bracket)]
    if len(pairs) == 1:
        pairs = pairs + [
            bracket.pair for bracket in brackets if bracket.pair and not bracket.is_half_time
        ]
    if len(pairs) == 1 and all(bracket.is_half_time for bracket in brackets):
        return _score_with_ending(pairs[0], parts_text(parts), "pens")
    if len(pairs) != 2 or not all(bracket.pair for bracket in brackets):
        raise _UnreadableError
    played, kicks = pairs[::-1] if leader(pairs[1]) is None else pairs
    if leader(kicks) is None:
        raise LadderError(
            f"The score {quoted(text)} has a shoot-out that nobody won.", code="bad_score"
        )
    if kicks[0] % 1 or kicks[1] % 1:
        raise _UnreadableError
    return Score(played, parts_text([played, Bracket((kicks,))]), "pens", leader(kicks))


def _score_with_ending(
    totals: tuple[float, ...], detail: str | None, ending: Ending | None
) -> Score:
    # Whoever retires loses, however far ahead.
    shows_winner = ending in ("pens", "w/o")
    return Score(totals, detail, ending, leader((totals[0], totals[1])) if shows_winner else None)
