"""The cells that say how a two-sided match ended, and the result on which they agree."""

import re
from itertools import cycle
from typing import NamedTuple

from ladder.errors import LadderError
from ladder.files.read import vocabulary
from ladder.files.read.headers import english_key
from ladder.files.read.layout import Layout
from ladder.files.read.tables import Table
from ladder.files.read.values import BLANK, parse_flag
from ladder.files.read.vocabulary import snake_case
from ladder.rating.results import Result
from ladder.refusal_codes import Code
from ladder.scores.decisions import decide
from ladder.scores.formatter import reordered
from ladder.scores.parser import Score, parse_score
from ladder.text import quoted

Places = tuple[int, ...]
FIRST_WON, DRAWN, SECOND_WON = (1, 2), (1, 1), (2, 1)

_ENDINGS = {"ret": "a retirement", "w/o": "a walkover", "pens": "a shoot-out"}
_BLANK_WORDS = {blank for blank in BLANK if blank[:1].isalpha()}
_CALLED_OFF_CODES = {"*", "tbd", "tba", "tbc", "p", "p-p"}
_PLACES = {"win": FIRST_WON, "loss": SECOND_WON, "draw": DRAWN}
_OUTCOME_WORDS = {word: _PLACES[outcome] for word, outcome in vocabulary.OUTCOMES.items()}
_RESULT_CODES = {code: _PLACES[outcome] for code, outcome in vocabulary.RESULT_CODES.items()}
_CHESS_RESULTS = {"1-0": FIRST_WON, "0-1": SECOND_WON} | dict.fromkeys(
    ("½-½", "1/2-1/2", "0.5-0.5", "0,5-0,5", "=-="), DRAWN
)
_MAY_BE_A_SCORE = re.compile(r"\d|^\W+$|ret|pen|w/o|walk|forfeit|^(?:ff|dn[fs]|ds?q|disq.*)$")
_SCORE_MADE_A_DATE = re.compile(
    r".*(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]).*|\d{4}-\d\d-\d\d.*"
    r"|\d\d?[/.]\d\d?[/.]\d*|\d+:\d\d:\d\d.*|0?\d:0\d|[34]\d{4}"
)


class ResultCells(NamedTuple):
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

    def __init__(self, cause: str | LadderError, *fields: str) -> None:
        if isinstance(cause, LadderError):
            super().__init__(cause.message, code=cause.code)
        else:
            super().__init__(cause)
        self.fields = fields


class ContradictionError(CellError):
    """The named winner is not the one that the score shows."""

    code = "contradictory_result"

    is_first_ahead = False
    """Whether the score would fit if the winner's number came first."""


def is_called_off(cell: str) -> bool:
    """Whether a cell says that a match was not played."""
    return cell.casefold() in _CALLED_OFF_CODES or snake_case(cell) in vocabulary.CALLED_OFF


def is_unplayed(cell: str) -> bool:
    """Whether a cell holds no result."""
    return cell.casefold() in BLANK or is_called_off(cell)


def _normalise(cell: str) -> str:
    return re.sub(" ?[-–—−:] ?", "-", cell.casefold().removeprefix("'"))


def _result_letters(table: Table) -> dict[str, Places]:
    """Return what single letters mean in the language of the result's title, such as V and D."""
    fields, values = table.layout.fields, set(map(_normalise, set(table.cells_of("result"))))
    title = snake_case(table.header[fields["result"]]) if "result" in fields else ""
    letters = {} if "l" in values else vocabulary.RESULT_LETTERS.get(title, {})
    for one, other in (("0", "2"), ("v", "d")):
        if {one, other} <= values and one not in letters:
            raise LadderError(
                f'The results hold both "{one.upper()}" and "{other.upper()}", so each could '
                "mean more than one result. Write W, D or L.",
                code="ambiguous_score",
            )
    return {letter: _PLACES[outcome] for letter, outcome in letters.items()}


def _side_phrases(layout: Layout) -> dict[str, Places]:
    """Return the places that each phrase such as "away win" or "team 2" stands for."""
    home, away = (SECOND_WON, FIRST_WON) if layout.home_side else (FIRST_WON, SECOND_WON)
    phrases: dict[str, Places] = dict.fromkeys(("h", "home", "home win"), home)
    phrases |= dict.fromkeys(("a", "away", "away win"), away)
    words = (*(layout.own_words or ()), *layout.side_words)
    for word, places in zip(words, cycle((FIRST_WON, SECOND_WON))):
        phrases |= {word + verb: places for verb in ("", " wins", " win", " won")}
        phrases |= {noun + word: places for noun in ("player ", "team ", "player", "team", "p")}
        phrases[f"{word} lost"] = places[::-1]
    if layout.is_player_and_opponent:
        phrases |= dict.fromkeys(("i won", "we won", "they lost", "me"), FIRST_WON)
        phrases |= dict.fromkeys(("i lost", "we lost", "they won", "them"), SECOND_WON)
        phrases |= dict.fromkeys(("i drew", "we drew"), DRAWN)
    if layout.family == "colour":
        phrases["b"] = SECOND_WON
    return phrases


class ResultParser:
    """Reads a table's results. The header settles what a cell means, so rows are independent."""

    def __init__(self, table: Table) -> None:
        self._layout = table.layout
        self._phrases = _result_letters(table) | _side_phrases(table.layout)

    def places_by_side_word(self, cell: str) -> Places | None:
        """If a cell calls a side "away", "Team 2" or so, return the places in which it won."""
        return self._phrases.get(_normalise(cell)) or (
            self._phrases.get(english_key(cell)) if re.fullmatch(r"[^\W\d][\w ]+", cell) else None
        )

    def parse(
        self, row: tuple[str, ...], by_result: Places | None = None, by_winner: Places | None = None
    ) -> Result | None:
        """Return the result in a row's `ResultCells`, or None if the match has not been played.

        `by_result` and `by_winner` are the places that those cells give by naming a player.
        """
        cells, layout = ResultCells(*row), self._layout
        # Each field may claim who won, or give a score, or both.
        claims: dict[str, Places] = {"draw": DRAWN} if _is_marked_drawn(cells.draw) else {}
        if cells.score.casefold() in _RESULT_CODES:
            raise CellError(f"{quoted(cells.score)} is not a score such as 3-1.", "score")
        scores = _parse_scores(cells, layout.lowest_wins)
        for field, cell, by_name in (
            ("result", cells.result, by_result),
            ("winner", cells.winner, by_winner),
        ):
            places, score = self._parse_outcome(field, cell, by_name, scores)
            claims |= {field: places} if places else {}
            scores |= {field: score} if score else {}
        is_off = not claims and any(map(is_called_off, (cells.result, cells.score)))
        if layout.family == "ranked" and DRAWN not in claims.values() and not is_off:
            claims["player1"] = FIRST_WON
        if not claims and not scores:
            return None
        fields = dict.fromkeys([*claims, *scores, *(["score2"] if "score1" in scores else [])])
        try:
            return self._apply_convention(set(claims.values()), list(scores.values()), cells)
        except ContradictionError as error:
            error.fields = tuple(fields)
            raise
        except LadderError as error:
            raise CellError(error, *fields) from None

    def _apply_convention(
        self, claims: set[Places], scores: list[Score], cells: ResultCells
    ) -> Result:
        convention = self._layout.convention
        if convention == "winner first" and not claims:
            raise LadderError(
                "The score has the winner's number first, but nobody is named.",
                code="ambiguous_score",
            )
        if convention == "winner first" and claims == {SECOND_WON}:
            return reordered(_agreed_result({FIRST_WON}, scores, cells), (1, 0))
        if convention == "low":
            scores = [score._replace(lowest_wins=True) for score in scores]
            return _agreed_result(claims, scores, cells)._replace(scores=None, detail=None)
        return _agreed_result(claims, scores, cells)

    def _parse_outcome(
        self, field: str, cell: str, by_name: Places | None, scores: dict[str, Score]
    ) -> tuple[Places | None, Score | None]:
        """Read the result or the winner, which may be a name, a code, a score, or "W 3-1"."""
        text, lowest_wins = _normalise(cell), self._layout.lowest_wins
        by_code = self.places_by_side_word(cell) or _RESULT_CODES.get(text)
        by_code = by_code or _OUTCOME_WORDS.get(snake_case(cell))
        if by_name and by_code not in (None, by_name) and field == "result":
            if not any(score.totals for score in scores.values()):
                raise CellError(f"{quoted(cell)} is both a player and a code for a result.", field)
            return None, None
        if by_name:
            return by_name, None
        if (field, text) == ("winner", "0"):
            cause = f"{quoted(cell)} could mean more than one result. Write W, D or L."
            raise CellError(cause, field)
        # In chess, 0-0 means that neither player came, and 1-0 is not a score.
        is_chess = self._layout.family == "colour"
        if by_code or is_unplayed(cell) or (text == "0-0" and is_chess):
            return by_code, None
        if text in _CHESS_RESULTS and (is_chess or _CHESS_RESULTS[text] == DRAWN):
            return _CHESS_RESULTS[text], None
        code, _, score = cell.partition(" ")
        if code.casefold() in ("w", "l", "d") and score:
            return _RESULT_CODES[code.casefold()], _parse_score(score, lowest_wins, field)
        if not _MAY_BE_A_SCORE.search(text):
            raise CellError(f"{quoted(cell)} is neither a result nor one of the two sides.", field)
        return None, _parse_score(cell, lowest_wins, field)


def _is_marked_drawn(cell: str) -> bool:
    try:
        return cell.casefold() in ("d", "draw", "tie") or parse_flag(cell)
    except LadderError as error:
        raise CellError(error, "draw") from None


def _parse_scores(cells: ResultCells, lowest_wins: bool) -> dict[str, Score]:
    """Return the score in each field that has one. `score1` stands for `score2` as well."""
    scores = {}
    if not is_unplayed(cells.score):
        scores["score"] = _parse_score(cells.score, lowest_wins, "score")
    pair = [
        "" if cell.casefold() in _BLANK_WORDS else cell.removeprefix("'")
        for cell in (cells.score1, cells.score2)
    ]
    if given := [cell for cell in pair if not is_unplayed(cell)]:
        # A word such as "w/o" or "ret" may stand alone, but a number may not.
        if len(given) == 1 and "+" not in pair and not re.search("[a-z]", given[0].lower()):
            raise CellError("Only one side has a score.", "score1", "score2")
        text = "-".join(pair) if all(pair) and pair[0].lower() != "w/o" else max(pair)
        scores["score1"] = _parse_score(text, lowest_wins, "score1", "score2")
        if scores["score1"].is_bare_dnf:
            raise CellError("Only one side has a score.", "score1", "score2")
    if cells.ending:
        scores["ending"] = _parse_score(cells.ending, lowest_wins, "ending")
    return scores


def _parse_score(cell: str, lowest_wins: bool, *fields: str) -> Score:
    try:
        return parse_score(cell.removeprefix("'"), 2, lowest_wins)
    except LadderError as error:
        if len(cell) < 40 and cell.count(":") < 3 and _SCORE_MADE_A_DATE.fullmatch(cell.casefold()):
            raise CellError(
                f"{quoted(cell)} looks like a score that a spreadsheet turned into a date or a "
                "time. Format the column as text, and type the score again.",
                *fields,
            ) from None
        raise CellError(error, *fields) from None


def _agreed_result(claims: set[Places], scores: list[Score], cells: ResultCells) -> Result:
    """Return the one result on which all of a row's claims and scores agree."""
    ending = next((score.ending for score in scores if score.ending), None)
    with_totals = [score for score in scores if score.totals]
    by_totals = {score.places for score in with_totals}
    if ending:
        winners = [score.winner for score in scores if score.winner is not None]
        claims |= {SECOND_WON if winner else FIRST_WON for winner in winners}
        if ending != "ret" and not winners:
            claims |= by_totals - {DRAWN}
        if ending == "pens" and len(claims) > 1:
            claims.discard(DRAWN)  # A result column often gives the draw before the shoot-out.
    else:
        claims |= by_totals
    if not claims:
        subject = f"After {_ENDINGS[ending]}, the score" if ending else "DNF alone"
        raise LadderError(f"{subject} does not tell who won. Add a winner.", code="ambiguous_score")
    if len(claims) > 1:
        shown = ", ".join(quoted(cell) for cell in cells if cell)
        error = ContradictionError(f"The result contradicts the score ({shown}). Correct one.")
        error.is_first_ahead = by_totals == {FIRST_WON}
        raise error
    if ending == "w/o":  # A sheet may want numbers even where nothing was played.
        with_totals = [score for score in with_totals if any(score.totals or ())]
    fullest = max(
        with_totals,
        key=lambda score: bool(score.detail),
        default=Score(None, is_bare_dnf=any(score.is_bare_dnf for score in scores)),
    )
    return decide(claims.pop(), fullest._replace(ending=ending, winner=None))
