"""What a result has done in its tournament, for the receipt."""

from typing import Any

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.assignment import home_of
from ladder.club.competitions.tournament.lookup import round_title, tournament_of
from ladder.club.core.view import View
from ladder.formats.facts import Played
from ladder.formats.knockout import is_for_third_place
from ladder.formats.tournament import Tournament
from ladder.formats.tournament_rules import TournamentRules
from ladder.text import counted, listed, number


def outcome_words(view: View, found: Any, match: int) -> str:
    """Say what points a match earned, or where it takes its winner."""
    tournament = tournament_of(view, found)
    played = next(each for each in tournament.results if each.match == match)
    names = EntrantNames(view, [*tournament.seats, *played.sides])
    if found.kind == "knockout":
        said = _onwards(found, tournament, played, names)
    else:
        said = _points(tournament.rules, played, names)
    return f"{said} {_change_of_venue(view, tournament, played, names)}".strip()


def _change_of_venue(
    view: View, tournament: Tournament, played: Played, names: EntrantNames
) -> str:
    if played.fixture is None or played.result.home is None:
        return ""
    planned = home_of(next(s for s in tournament.states() if s.fixture.id == played.fixture))
    if planned is None or planned == (actual := played.sides[played.result.home]):
        return ""
    role = "as White" if view.league.terms.is_chess else "at home"
    return f"It has {names[actual]} {role}, though the fixture has {names[planned]}."


def _points(rules: TournamentRules, played: Played, names: EntrantNames) -> str:
    result = played.result
    points = rules.points(result)
    first, *rest = result.finishing_order
    shares = [f"{names[played.sides[first]]} gets {counted(points[first], 'point')}"]
    shares += [f"{names[played.sides[side]]} {number(points[side])}" for side in rest]
    needs_score = rules.game_points or rules.score_points
    is_bare = needs_score and not (result.scores or result.ending)
    said = listed(shares, most=6)
    if is_bare:
        return f"{said}, with none for games, as it has no score."
    if rules.takes_as_one_game(result):
        return (
            f"{said}. The score counts as one game, as it does not fit a best of {rules.best_of}."
        )
    return f"{said}."


def _onwards(found: Any, cup: Tournament, played: Played, names: EntrantNames) -> str:
    states, rounds = cup.states(), cup.last_round
    tie = next(each for each in states if each.fixture.id == played.fixture)
    winner = played.sides[played.result.finishing_order[0]]
    if is_for_third_place(tie.fixture, rounds):
        return f"{names[winner]} is third."
    ahead = (tie.fixture.round or 0) + 1, tie.fixture.slot // 2
    for state in states:
        if (state.fixture.round, state.fixture.slot) == ahead:
            stage = round_title("knockout", state.fixture, rounds) or ""
            stage = stage.lower() if stage.startswith("Round") else f"the {stage.lower()}"
            rival = state.sides[1 - tie.fixture.slot % 2]
            said = f"meets {names[rival]} in" if rival else "goes on to"
            return f"{names[winner]} {said} {stage}." if winner in state.sides else ""
    return f"{names[winner]} wins {found.name}."
