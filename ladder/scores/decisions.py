"""Deciding a result from the order in which the sides were named, and from their score."""

from ladder.errors import LadderError
from ladder.rating.results import LOSS, WIN, Result
from ladder.scores.formatter import score_text, swapped_games, totals_text
from ladder.scores.parser import Score
from ladder.scores.totals import DNF, result_from_totals
from ladder.text import quoted

_CHESS_RESULTS = ((1, 0), (0, 1), (0.5, 0.5))


def decide(places: tuple[int, ...], score: Score | None) -> Result:
    """Return the result of sides named in these places, where a plain score overrules the order.

    Sides named as tied must be level in the score too.
    """
    if score is None:
        return Result(places)
    if score.is_bare_dnf:
        if max(places) == 1:
            raise LadderError(
                "DNF is for the side in the last place, so it is no draw.",
                code="contradictory_result",
            )
        return Result(places, has_dnf=True)
    if score.ending:
        places = _places_after_ending(places, score)
    elif score.totals:
        result = result_from_totals(score.totals, score.lowest_wins)
        if len(set(zip(places, result.places, strict=True))) > len(set(places)):
            raise LadderError(
                f"Sides that tied cannot have scored {score_text(result)}. Correct one of the two.",
                code="contradictory_result",
            )
        return result._replace(detail=score.detail)
    weight = 0.0 if score.ending == "w/o" else 1.0
    return Result(places, score.totals, None, weight, score.ending, score.detail)


def _places_after_ending(places: tuple[int, ...], score: Score) -> tuple[int, ...]:
    if places == (1, 1):
        raise LadderError(
            f"After {quoted(score.ending or '')} there is a winner, so it is no draw.",
            code="contradictory_result",
        )
    if score.winner is None:
        return places
    if score.totals is None:  # In "+/-" the signs are the score.
        return (WIN, LOSS)[score.winner].places
    if places[score.winner] != 1:
        text = f"{score.detail or totals_text(score.totals)} {score.ending}"
        raise LadderError(
            f"The score {quoted(text)} contradicts the named winner. Name the winner first, "
            "and write the score in the order of the names.",
            code="contradictory_result",
        )
    return places


def with_winner_first(score: Score, is_told_by_winner: bool) -> Score:
    """Turn a score of two sides round if it has the loser's number first.

    One that shows no winner, as after a retirement, has the number of whoever tells it first.
    """
    shown = score.winner if score.ending else {WIN.places: 0, LOSS.places: 1}.get(score.places)
    if shown == 0 or (shown is None and is_told_by_winner):
        return score
    return score._replace(
        totals=score.totals and score.totals[::-1],
        detail=swapped_games(score.detail),
        winner=None if score.winner is None else 1 - score.winner,
    )


def chess_result(result: Result) -> Result | None:
    """Return a result as chess means it, or None for 0-0, where neither player came.

    1-0 and ½-½ only say who won. They are not scores, so they give no margin and no difference.
    """
    if result.scores == (0, 0) and not (result.ending or result.has_dnf):
        return None
    return result._replace(scores=None, detail=None) if result.scores in _CHESS_RESULTS else result


def decide_again(result: Result, lowest_wins: bool) -> Result:
    """Decide a result anew from its scores, with the lowest or the highest winning."""
    if not result.scores or result.ending or result.detail:
        return result
    totals = [score if result.finished(side) else DNF for side, score in enumerate(result.scores)]
    return result._replace(places=result_from_totals(totals, lowest_wins).places)
