"""Drawing a round of a social evening when the organiser asks."""

import shlex

from ladder.club.competitions.social.rounds import draw_coming_rounds, store_rounds
from ladder.club.competitions.tournament.draws import read_for_change
from ladder.club.core.action import Action
from ladder.errors import LadderError
from ladder.formats.social.draw import last_round_begun
from ladder.inputs import When
from ladder.messages import Command, Option, Words
from ladder.store.models import Competition
from ladder.text import counted, numbered


def draw_next_round(
    action: Action, competition: Competition, on: When | None, draft: bool
) -> tuple[int, str]:
    """Draw the round after the last, once that has its scores. Return its number, and a summary."""
    if on is not None or draft:
        problem = "A round of a social evening is played at once, so it takes no {}."
        raise LadderError(Words(problem, Option("draft" if draft else "on")), code="not_applicable")
    evening = read_for_change(action, competition)
    last, limit = evening.last_round, evening.format.rounds
    states = [state for state in evening.states() if state.fixture.round == last]
    if unscored := [state.fixture.id for state in states if state.status == "open"]:
        raise LadderError(
            f"Round {last} of {evening.name} has no score yet for {numbered('fixture', unscored)}.",
            Words("{} enters one.", Command("fixture score ID SCORE")),
            Words("If a match is off, run {}.", Command("fixture award ID --neither")),
            code="results_outstanding",
        )
    if limit and last >= limit:
        longer = Command(f"competition set {shlex.quote(evening.name)} --rounds {last + 1}")
        raise LadderError(
            f"{evening.name} has had its {counted(limit, 'round')}.",
            Words("For another, run {}.", longer),
            code="already_done",
        )
    if not store_rounds(action, evening, range(last + 1, last + 2)):
        problem = f"A round needs four players, and {evening.name} has {len(evening.active)}."
        raise LadderError(problem, code="too_few")
    return last + 1, f"Drew round {last + 1} of {evening.name}."


def redraw_rounds(action: Action, competition: Competition) -> str:
    """Draw the rounds that have no score again, as after a correction. Return a summary."""
    evening = read_for_change(action, competition)
    if last_round_begun(evening) == evening.last_round:
        problem = f"Every round of {evening.name} has begun, so none can be drawn again."
        raise LadderError(problem, code="already_done")
    draw_coming_rounds(action, competition)
    return f"Brought {evening.name} up to date."
