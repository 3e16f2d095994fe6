"""Scores as people write them: "3-1", "2½-1½", "7-6(5) 6-4", "1-1 (4-3 pens)", "w/o"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.rating import limits
from ladder.rating.results import Ending, Result, places_by
from ladder.text import number, quoted

LONGEST_SCORE = 2000

_DASH = re.compile(r" ?[-\u2010-\u2015−:] ?")
_NUMBER = re.compile(r"([0-9]+(?:[.,][0-9]+)?)|([0-9]*) ?½")
_GAME = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_SLASHED = re.compile(r"[0-9]+/[0-9]+(?:,? [0-9]+/[0-9]+)+")
_HALF = re.compile(r"(?<![0-9])1/2(?![0-9])")
_ASIDE = re.compile(r"\([-0-9,; ]+\)")
_EXTRA_TIME = re.compile(r"\b(?:a\.?e\.?t|ot)\b\.?")
_ENDINGS: dict[Ending, re.Pattern[str]] = {
    "ret": re.compile(r"(?<![a-z])(?:retired|ret'?d|ret|rtd|def)\b\.?"),
    "pens": re.compile(r"(?<![a-z])(?:on )?(?:penalties|pens?|pso)\b\.?"),
    "w/o": re.compile(r"(?<![a-z])(?:walk ?over|w[/.]?o|forfeit)\b\.?"),
}
_FORFEITS = {"+/-": 0, "+-": 0, "+--": 0, "-/+": 1, "-+": 1, "--+": 1}


class Score(NamedTuple):
    """A score that has been read, in the order of the sides."""

    totals: tuple[float, ...] | None
    detail: str | None = None
    ending: Ending | None = None
    winner: int | None = None
    """The side that a shoot-out or a forfeit sign shows to have won, where none is named."""


def parse_score(text: str, sides: int = 2) -> Score:
    """Read a score for this many sides, or refuse it."""
    if len(text) > LONGEST_SCORE:
        raise _unreadable(text, sides)
    plain = _DASH.sub("-", " ".join(text.casefold().split()))
    plain = plain.replace("/", "-") if _SLASHED.fullmatch(plain) else _HALF.sub("½", plain)
    if sides == 2 and (winner := _FORFEITS.get(plain.replace(" ", ""))) is not None:
        return Score(None, ending="w/o", winner=winner)
    plain, ending = _without_ending(plain)
    if ending and sides != 2:
        raise LadderError(f"{quoted(ending)} needs a match of two sides, and this has {sides}.")
    if ending and not plain:
        return Score(None, ending=ending)
    if ending == "pens" and len(games := _GAME.findall(plain)) == 2:
        return _shoot_out(*games)
    return _played(text, plain, sides, ending)


def _without_ending(plain: str) -> tuple[str, Ending | None]:
    ending = next((name for name, word in _ENDINGS.items() if word.search(plain)), None)
    plain = _EXTRA_TIME.sub("", _ENDINGS[ending].sub("", plain) if ending else plain)
    return " ".join(re.sub(r"\([ ,]*\)", "", plain).split()).strip(" ,;"), ending


def _shoot_out(played: Sequence[str], kicks: Sequence[str]) -> Score:
    first, second = map(int, kicks)
    winner = None if first == second else int(second > first)
    return Score(
        tuple(map(float, played)), f"{'-'.join(played)} ({first}-{second})", "pens", winner
    )


def _played(text: str, plain: str, sides: int, ending: Ending | None) -> Score:
    # Round brackets hold tie-breaks and half-time scores, which decide nothing.
    bare = _ASIDE.sub(" ", plain).strip()
    numbers = [found for part in bare.split("-") if (found := _NUMBER.fullmatch(part))]
    if len(numbers) == sides == bare.count("-") + 1:
        totals = tuple(limits.SCORE.check("A score", _value(found)) for found in numbers)
        return Score(totals, None if bare == plain else plain, ending)
    games = [_GAME.fullmatch(game) for game in re.split(r"[\[\] ,;/]+", bare) if game]
    if sides != 2 or len(games) < 2 or None in games:
        raise _unreadable(text, sides)
    leads = [int(game[1]) - int(game[2]) for game in games if game]
    if 0 in leads and not ending:
        raise LadderError(f"The score {quoted(text)} has a game that nobody won.")
    won = float(sum(lead > 0 for lead in leads)), float(sum(lead < 0 for lead in leads))
    return Score(won, plain, ending)


def _value(found: re.Match[str]) -> float:
    if not found[1]:
        return float(found[2] or 0) + 0.5
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", found[1]):
        raise LadderError(
            f"The comma in the score {quoted(found[1])} could mark thousands or decimals. "
            "Leave it out, or use a decimal point."
        )
    return float(found[1].replace(",", "."))


def _unreadable(text: str, sides: int) -> LadderError:
    example = '3-1, or games such as "11-9 9-11 11-7"'
    if sides != 2:
        example = "-".join(str(10 * place) for place in range(sides, 0, -1))
    return LadderError(
        f"Cannot read the score {quoted(text)}. "
        f"Give a number of 0 or more for each of the {sides} sides, as in {example}."
    )


def decide(places: tuple[int, ...], score: Score | None) -> Result:
    """Return the result of sides named in these places, where a plain score overrules the order.

    Sides named as tied must be level in the score too.
    """
    if score is None:
        return Result(places)
    if score.ending:
        if places == (1, 1):
            raise LadderError(f"After {quoted(score.ending)} there is a winner, so it is no draw.")
    elif score.totals:
        by_score = places_by(score.totals)
        if len(set(zip(places, by_score, strict=True))) > len(set(places)):
            totals = "-".join(map(number, score.totals))
            raise LadderError(
                f"Sides that tied cannot have scored {totals}. Correct one of the two."
            )
        places = by_score
    weight = 0.0 if score.ending == "w/o" else 1.0
    return Result(places, score.totals, None, weight, score.ending, score.detail)


def score_text(result: Result, order: Sequence[int] | None = None) -> str:
    """Write a result's score so that `parse_score` reads it back, with the sides in this order."""
    order = order or range(len(result.places))
    text = "-".join(number(result.scores[side]) for side in order) if result.scores else ""
    if result.detail and len(order) == 2:
        pair = r"([0-9]+(?:\.[0-9]+)?½?|½)-([0-9]+(?:\.[0-9]+)?½?|½)"
        text = re.sub(pair, r"\2-\1", result.detail) if order[0] else result.detail
    return f"{text} {result.ending or ''}".strip()
