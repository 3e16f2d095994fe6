"""What a result has done in its tournament, for the receipt."""

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.core.view import View
from ladder.formats.facts import Played
from ladder.formats.tournament import Tournament
from ladder.store.models import Competition


def describe_outcome(view: View, competition: Competition, match: int) -> str:
    """Say what points a match earned, or where it takes its winner."""
    tournament = load_tournament(view, competition)
    played = next(played for played in tournament.results if played.match == match)
    names = EntrantNames(view, [*tournament.seats, *played.sides])
    outcome = tournament.format.describe_result(tournament, played, names.__getitem__)
    return f"{outcome} {_change_of_venue(view, tournament, played, names)}".strip()


def _change_of_venue(
    view: View, tournament: Tournament, played: Played, names: EntrantNames
) -> str:
    if played.fixture is None or played.result.home is None:
        return ""
    planned = next(
        state.home for state in tournament.states() if state.fixture.id == played.fixture
    )
    if planned is None or planned == (actual := played.sides[played.result.home]):
        return ""
    role = "as White" if view.league.terms.is_chess else "at home"
    return f"It has {names[actual]} {role}, though the fixture has {names[planned]}."
