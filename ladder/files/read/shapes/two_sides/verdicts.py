"""From the cells that say how a two-sided match ended to its result."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read import words
from ladder.files.read.cells import BLANK
from ladder.files.read.headers import translated
from ladder.files.read.hints import Choice, DoubtError
from ladder.files.read.shapes.layout import Layout
from ladder.files.read.tables import letter
from ladder.files.read.values import by_word, parse_flag, phrase
from ladder.rating.results import Result
from ladder.refusal_codes import Code
from ladder.scores.deciding import decide
from ladder.scores.reading import Score, parse_score
from ladder.scores.writing import reordered
from ladder.text import quoted

Places = tuple[int, ...]
FIRST, DRAWN, SECOND = (1, 2), (1, 1), (2, 1)

_CALLED_OFF = {"*", "tbd", "tba", "tbc", "p", "p-p"}
_CALLED_OFF_WORDS = by_word(words.CALLED_OFF)
_OUTCOMES = {"win": FIRST, "loss": SECOND, "draw": DRAWN}
_OUTCOME_WORDS = {word: _OUTCOMES[each] for word, each in by_word(words.OUTCOMES).items()}
_CODES = {
    **dict.fromkeys(("w", "win", "won", "1", "1.0", "1,0", "y", "yes"), FIRST),
    **dict.fromkeys(("l", "loss", "lost", "lose", "0", "0.0", "0,0", "2", "n", "no"), SECOND),
    **dict.fromkeys(("d", "draw", "drawn", "drew", "t", "tie", "tied", "x", "=", "remis"), DRAWN),
    **dict.fromkeys(("0.5", "0,5", ".5", "½", "1/2", "0.50"), DRAWN),
}
_CHESS = {"1-0": FIRST, "0-1": SECOND} | dict.fromkeys(
    ("½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5", "=-="), DRAWN
)
_MADE_A_DATE = re.compile(
    r".*(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]).*|\d{4}-\d\d-\d\d.*"
    r"|\d\d?[/.]\d\d?[/.]\d*|\d+:\d\d:\d\d.*|0?\d:0\d|[34]\d{4}"
)


class Said(NamedTuple):
    """The cells of a row that can say how its match ended."""

    result: str
    winner: str
    score: str
    score1: str
    score2: str
    draw: str
    ending: str


class CellError(LadderError):
    """A fault in particular fields of a row."""

    code: Code = "bad_score"

    def __init__(
        self, cause: str | LadderError, *fields: str, choices: Collection[Choice] = ()
    ) -> None:
        if isinstance(cause, LadderError):
            super().__init__(cause.message, code=cause.code)
        else:
            super().__init__(cause)
        self.fields, self.choices = fields, choices


class ContradictionError(CellError):
    """The named winner is not the one that the score shows."""

    code = "contradictory_result"

    is_level = False
    is_first_ahead = False
    """Whether the score would fit if the winner's number came first."""


def is_called_off(cell: str) -> bool:
    """Whether a cell says that a match was not played."""
    return cell.casefold() in _CALLED_OFF or phrase(cell) in _CALLED_OFF_WORDS


def is_unplayed(cell: str) -> bool:
    """Whether a cell holds no result."""
    return cell.casefold() in BLANK or is_called_off(cell)


def turned(result: Result) -> Result:
    """Return a result as the other side has it."""
    return reordered(result, (1, 0))


def _plain(cell: str) -> str:
    return re.sub(" ?[-–—−:] ?", "-", cell.casefold().removeprefix("'"))


class Verdicts:
    """Reads results. The headers settle what a cell means, so that a new row changes no other."""

    def __init__(self, layout: Layout, header: list[str], results: Collection[str]) -> None:
        self._layout = layout
        self._has_scores = layout.family != "colour"
        plain = {_plain(cell) for cell in results}
        title = phrase(header[layout.fields["result"]]) if "result" in layout.fields else ""
        letters = {} if "l" in plain else words.LETTERS.get(title, {})
        for one, other in (("0", "2"), ("v", "d")):
            if {one, other} <= plain and one not in letters:
                raise LadderError(
                    f'The results hold both "{one.upper()}" and "{other.upper()}", so each could '
                    "mean more than one result. Write W, D or L.",
                    code="ambiguous_score",
                )
        home, away = (SECOND, FIRST) if layout.host else (FIRST, SECOND)
        self._marks = {each: _OUTCOMES[outcome] for each, outcome in letters.items()}
        self._marks |= dict.fromkeys(("h", "home", "home win"), home)
        self._marks |= dict.fromkeys(("a", "away", "away win"), away)
        for mark, places in zip(layout.marks, (FIRST, SECOND), strict=True):
            spellings = (
                "{}",
                "{} wins",
                "{} win",
                "{} won",
                "player {}",
                "team {}",
                "player{}",
                "team{}",
                "p{}",
            )
            self._marks |= {spelling.format(mark): places for spelling in spellings}
            self._marks[f"{mark} lost"] = places[::-1]
        if layout.marks[1].startswith("opp"):
            for own in ("i", "we"):
                self._marks |= {f"{own} won": FIRST, f"{own} lost": SECOND, f"{own} drew": DRAWN}
            self._marks |= {"they won": SECOND, "they lost": FIRST, "me": FIRST, "them": SECOND}
        if layout.family == "colour":
            self._marks["b"] = SECOND

    def side_called(self, cell: str) -> Places | None:
        """Return the places if the side won that a cell calls "away", "Team 2" or the like."""
        return self._marks.get(_plain(cell)) or (
            self._marks.get(translated(cell)) if re.fullmatch(r"[^\W\d][\w ]+", cell) else None
        )

    def result(
        self,
        cells: tuple[str, ...],
        by_result: Places | None = None,
        by_winner: Places | None = None,
    ) -> Result | None:
        """Return the result, or None for a match that has not been played.

        `by_result` and `by_winner` are the places that those cells give by naming a side.
        """
        said = Said(*cells)
        claims: dict[str, Places] = {"draw": DRAWN} if _flag(said.draw) else {}
        self._check_is_no_code(said.score)
        scores = _scores(said, self._layout.lowest_wins)
        for name, by_name in (("result", by_result), ("winner", by_winner)):
            places, score = self._verdict(name, getattr(said, name), by_name, scores)
            claims |= {name: places} if places else {}
            scores |= {name: score} if score else {}
        is_off = not claims and any(map(is_called_off, (said.result, said.score)))
        if self._layout.family == "ranked" and DRAWN not in claims.values() and not is_off:
            claims["player1"] = FIRST
        if not claims and not scores:
            return None
        fields = [*claims, *scores, *(["score2"] if "score1" in scores else [])]
        if self._layout.doubt and (scores or _CHESS.get(_plain(said.result), DRAWN) != DRAWN):
            raise DoubtError(self._layout.doubt.message, self._layout.doubt.choices)
        try:
            return self._by_scoring(set(claims.values()), list(scores.values()), said)
        except ContradictionError as error:
            error.fields = tuple(dict.fromkeys(fields))
            raise
        except LadderError as error:
            raise CellError(error, *dict.fromkeys(fields)) from None

    def _by_scoring(self, claims: set[Places], scores: list[Score], said: Said) -> Result:
        scoring = self._layout.scoring
        if scoring == "winner first" and not claims:
            raise LadderError(
                "The score has the winner's number first, but nobody is named.",
                code="ambiguous_score",
            )
        if scoring == "winner first" and claims == {SECOND}:
            return turned(_agreed({FIRST}, scores, said))
        if scoring == "low":
            scores = [each._replace(lowest_wins=True) for each in scores]
            return _agreed(claims, scores, said)._replace(scores=None, detail=None)
        return _agreed(claims, scores, said)

    def _check_is_no_code(self, cell: str) -> None:
        if cell.casefold() in _CODES and "score" in self._layout.fields:
            column = letter(self._layout.fields["score"])
            choices = [] if "result" in self._layout.fields else [Choice({"result": column})]
            raise CellError(f"{quoted(cell)} is no score, such as 3-1.", "score", choices=choices)

    def _verdict(
        self, name: str, cell: str, by_name: Places | None, scores: dict[str, Score]
    ) -> tuple[Places | None, Score | None]:
        plain = _plain(cell)
        by_code = self.side_called(cell) or _CODES.get(plain) or _OUTCOME_WORDS.get(phrase(cell))
        if by_name and by_code not in (None, by_name) and name == "result":
            if not any(score.totals for score in scores.values()):
                raise CellError(f"{quoted(cell)} is both a player and a code for a result.", name)
            return None, None
        if by_name:
            return by_name, None
        if (name, plain) == ("winner", "0"):
            raise CellError(
                f"{quoted(cell)} could mean more than one result. Write W, D or L.", name
            )
        # In chess, 0-0 means that neither player came.
        if by_code or is_unplayed(cell) or (plain == "0-0" and not self._has_scores):
            return by_code, None
        if plain in _CHESS and not (self._has_scores and _CHESS[plain] != DRAWN):
            return _CHESS[plain], None
        code, _, rest = cell.partition(" ")
        if code.casefold() in ("w", "l", "d") and rest:
            return _CODES[code.casefold()], _score(rest, self._layout.lowest_wins, name)
        if not re.search(r"\d|^\W+$|ret|pen|w/o|walk|forfeit|^(?:ff|dn[fs]|ds?q|disq.*)$", plain):
            raise CellError(f"{quoted(cell)} is neither a result nor one of the two sides.", name)
        return None, _score(cell, self._layout.lowest_wins, name)


def _flag(cell: str) -> bool:
    try:
        return cell.casefold() in ("d", "draw", "tie") or parse_flag(cell)
    except LadderError as error:
        raise CellError(error, "draw") from None


def _scores(said: Said, lowest_wins: bool) -> dict[str, Score]:
    scores = {}
    if not is_unplayed(said.score):
        scores["score"] = _score(said.score, lowest_wins, "score")
    pair = said.score1.removeprefix("'"), said.score2.removeprefix("'")
    blank = [is_unplayed(cell) for cell in pair]
    if not all(blank):
        if any(blank) and "+" not in pair and not re.search("[a-z]", "".join(pair).lower()):
            raise CellError("Only one side has a score.", "score1", "score2")
        text = "-".join(pair) if all(pair) and pair[0].lower() != "w/o" else max(pair)
        scores["score1"] = _score(text, lowest_wins, "score1", "score2")
        if scores["score1"].is_bare_dnf:
            raise CellError("Only one side has a score.", "score1", "score2")
    if said.ending:
        scores["ending"] = _score(said.ending, lowest_wins, "ending")
    return scores


def _score(cell: str, lowest_wins: bool, *fields: str) -> Score:
    try:
        return parse_score(cell.removeprefix("'"), 2, lowest_wins)
    except LadderError as error:
        if len(cell) < 40 and cell.count(":") < 3 and _MADE_A_DATE.fullmatch(cell.casefold()):
            raise CellError(
                f"{quoted(cell)} looks like a score that a spreadsheet turned into a date or a "
                "time. Format the column as text, and type the score again.",
                *fields,
            ) from None
        raise CellError(error, *fields) from None


def _agreed(claims: set[Places], scores: list[Score], said: Said) -> Result:
    """Return the one result on which all of a row's cells agree."""
    ending = next((score.ending for score in scores if score.ending), None)
    with_totals = [score for score in scores if score.totals]
    if ending:
        claims |= {SECOND if each.winner else FIRST for each in scores if each.winner is not None}
        if ending != "ret" and not any(each.winner is not None for each in scores):
            claims |= {score.places for score in with_totals} - {DRAWN}
        if ending == "pens" and len(claims) > 1:
            claims.discard(DRAWN)  # A result column often gives the draw before the shoot-out.
        if not claims:
            raise LadderError(
                f"After {quoted(ending)} the score does not tell who won. Add a winner.",
                code="ambiguous_score",
            )
    else:
        claims |= {score.places for score in with_totals}
    if not claims:
        raise LadderError("DNF alone does not tell who won. Add a winner.", code="ambiguous_score")
    if len(claims) > 1:
        cells = ", ".join(quoted(cell) for cell in said if cell)
        error = ContradictionError(f"The result contradicts the score ({cells}). Correct one.")
        error.is_level = bool(with_totals) and all(
            len(set(score.totals or ())) == 1 for score in with_totals
        )
        error.is_first_ahead = {each.places for each in with_totals} == {FIRST}
        raise error
    if ending == "w/o":  # A sheet may want numbers even where nothing was played.
        with_totals = [score for score in with_totals if any(score.totals or ())]
    score = max(
        with_totals,
        key=lambda score: bool(score.detail),
        default=Score(None, is_bare_dnf=any(each.is_bare_dnf for each in scores)),
    )
    return decide(claims.pop(), score._replace(ending=ending, winner=None))
