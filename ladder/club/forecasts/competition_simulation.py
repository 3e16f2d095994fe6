"""How a competition may end."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ladder.club.competitions.lookup import EntrantNames, find_competition
from ladder.club.competitions.tournament.lookup import find_tournament, load_tournament
from ladder.club.core.roster import current_lines
from ladder.club.core.session import Session
from ladder.club.forecasts.scorelines import read_draws_between_equals, read_football
from ladder.club.forecasts.season_simulation import (
    WITH_GOALS,
    check_runs,
    check_workload,
    draw_words,
)
from ladder.columns import Column
from ladder.errors import LadderError
from ladder.files.write.reports import Fraction, Rating
from ladder.forecast.cups import Beats, cup_chances
from ladder.formats.facts import Entrant
from ladder.formats.tables import TableLine, group_tables, places_up_and_down
from ladder.formats.tournament import FixtureState, Tournament
from ladder.messages import Command, Words
from ladder.rating.events import players_in
from ladder.rating.systems import system_for
from ladder.scores.sports.football import Football
from ladder.text import counted

if TYPE_CHECKING:
    from ladder.forecast.score_models import Odds

_ScoreModel = tuple[Callable[[float], "Odds"], str]

_MOST_FIXTURES = 20_000
_MOST_PLAYED_OUT = 200_000_000
_LARGEST_CUP = 1024


class CompetitionChanceRow(NamedTuple):
    """An entrant's chances. What the competition or the group does not have is None."""

    group: int
    player: str
    title: Fraction
    """Of finishing first in the group, or of winning a knockout."""
    up: Fraction | None = None
    down: Fraction | None = None
    final: Fraction | None = None
    mean_points: Rating | None = None
    points: float | None = None
    remaining: int | None = None

    @staticmethod
    def columns(rows: Collection["CompetitionChanceRow"] = ()) -> list[Column]:
        """Given the rows, this leaves out the group where there is only one."""
        has_groups = not rows or any(row.group > 1 for row in rows)
        return [
            *[Column("Group", "group")] * has_groups,
            Column("Player", "player", "name"),
            Column("Points", "points"),
            Column("To play", "remaining"),
            Column("Mean points", "mean_points", places=1),
            Column("Final", "final", "chance", 1),
            Column("Title", "title", "chance", 1),
            Column("Up", "up", "chance", 1),
            Column("Down", "down", "chance", 1),
        ]


class CompetitionChances(NamedTuple):
    """The chances in a competition, and how they were worked out."""

    rows: list[CompetitionChanceRow]
    notices: list[str]


def simulate_competition(
    club: Session, competition: str | None = None, *, runs: int = 10_000, seed: int = 0
) -> CompetitionChances:
    """Play the rest of a `competition` `runs` times from a `seed`, under its own rules."""
    check_runs(runs, seed)
    with club.reading() as view:
        name = find_competition(view, competition).name
        predict = Words("{} gives the odds of a challenge.", Command("predict"))
        stored = find_tournament(view, name, "so it has no fixtures to play out", predict)
        tournament = load_tournament(view, stored)
        _check_may_simulate(tournament, runs)
        tables = group_tables(tournament)
        entrants = [line.entrant for table in tables.values() for line in table]
        names, lines = EntrantNames(view, entrants), current_lines(view, set(players_in(entrants)))
        system = system_for(view.rules())
        draws = 0.0 if tournament.format.winners_advance else read_draws_between_equals(view)
        football = read_football(view)

    def expected(first: Entrant, second: Entrant, home: int | None) -> float:
        return system.expected([lines[p] for p in first], [lines[p] for p in second], home)

    if tournament.format.winners_advance:
        chances = _cup_chances(tournament, names, expected)
    else:
        model = _score_model(tournament, draws, football)
        chances = _group_chances(tournament, tables, names, expected, model, runs, seed)
    if waiting := sum(state.status == "waiting" for state in tournament.states()):
        chances.notices.append(f"That takes {counted(waiting, 'unconfirmed result')} as unplayed.")
    return chances


def _to_play(tournament: Tournament) -> list[FixtureState]:
    """Return the fixtures that are undecided. A result that waits can count after the close."""
    undecided = ("waiting",) if tournament.closing else ("waiting", "open", "pending")
    return [state for state in tournament.states() if state.status in undecided]


def _check_may_simulate(tournament: Tournament, runs: int) -> None:
    name, format, count = tournament.name, tournament.format, len(tournament.fixtures)
    noun, rounds = format.wording.noun, format.rounds or 0
    if format.has_courts or format.scorecard is not None:
        why = (
            "its partners change"
            if format.has_courts
            else "nobody knows whom its squads will field"
        )
        raise LadderError(f"{name} cannot be simulated, as {why}.", code="not_applicable")
    if format.winners_advance:
        if len(tournament.drawn) > _LARGEST_CUP:
            raise LadderError(
                f"A {noun} to simulate has at most {_LARGEST_CUP:,} entrants.", code="over_limit"
            )
        final = next(
            tie for tie in tournament.states() if tie.fixture.round == tournament.last_round
        )
        if tournament.closing and final.status in ("open", "pending"):
            raise LadderError(f"{name} closed before its final, so nobody wins it.", code="closed")
    elif not tournament.closing and not format.has_fixtures:
        raise LadderError(
            f"{name} is a {noun}, so it has no fixtures to play out.",
            Words("{} shows how it stands.", Command("standings --in NAME")),
            code="not_applicable",
        )
    elif not tournament.closing and tournament.last_round < rounds:
        raise LadderError(
            f"Who meets whom in round {tournament.last_round + 1} of {name} depends on the "
            "results before it.",
            f"A {noun} can be simulated once its last round, round {rounds}, is paired.",
            code="results_outstanding",
        )
    elif _to_play(tournament) and count > _MOST_FIXTURES:
        raise LadderError(
            f"{name} has {count:,} fixtures, and the most to simulate is {_MOST_FIXTURES:,}.",
            code="over_limit",
        )
    elif _to_play(tournament):
        check_workload(count, runs, _MOST_PLAYED_OUT)


def _cup_chances(cup: Tournament, names: EntrantNames, expected: Beats) -> CompetitionChances:
    title, final = cup_chances(cup, expected)
    rows = [
        CompetitionChanceRow(1, names[side], title.get(side, 0.0), final=final.get(side, 0.0))
        for side in cup.drawn
    ]
    rows.sort(key=lambda row: (-row.title, -(row.final or 0)))
    sentence = "These chances are exact, for today's ratings."
    return CompetitionChances(rows, [sentence if _to_play(cup) else "No tie is left to play."])


def _score_model(tournament: Tournament, draws: float, football: Football | None) -> _ScoreModel:
    """Choose what turns an expected score into the odds of each result, and say what it does."""
    from ladder.forecast.score_models import game_score_odds, goal_score_odds, outcome_odds

    scoring = tournament.format.scoring
    if football and not scoring.lowest_wins:
        return partial(goal_score_odds, football=football), WITH_GOALS
    # In chess, 1-0 is a result without a score, so it earns no points for games.
    has_games = not (scoring.lowest_wins or tournament.league.is_chess)
    if has_games and (scoring.game_points or scoring.score_points):
        best_of = 1 if scoring.scores_are == "points" else scoring.best_of
        in_games = partial(game_score_odds, draws_between_equals=draws, best_of=best_of)
        return in_games, f"each as a best of {best_of}, {draw_words(draws)}"
    return partial(outcome_odds, draws_between_equals=draws), draw_words(draws)


def _group_chances(
    tournament: Tournament,
    tables: dict[int, list[TableLine]],
    names: EntrantNames,
    expected: Beats,
    score_model: _ScoreModel,
    runs: int,
    seed: int,
) -> CompetitionChances:
    from ladder.forecast.groups import Unplayed, lacks_scores, play_group

    scoring, unplayed = tournament.format.scoring, defaultdict[int, list[Unplayed]](list)
    model, how = score_model
    for state in _to_play(tournament):
        fixture = state.as_fixture
        odds = model(expected(*fixture.sides, fixture.home))
        unplayed[fixture.group].append(Unplayed(fixture.sides, odds, fixture.round, state.away))
    fixtures = [fixture for own in unplayed.values() for fixture in own]
    remaining = Counter(side for fixture in fixtures for side in fixture.sides)
    withdrawn = tournament.withdrawn

    rows = []
    for group, table in tables.items():
        if not table:
            continue
        chances = play_group(tournament, group, table, unplayed[group], runs=runs, seed=seed)
        staying = sum(line.entrant not in withdrawn for line in table)
        up, down = places_up_and_down(tournament, group, staying)
        for line in sorted(table, key=lambda line: -round(chances[line.entrant].mean_points, 6)):
            own = chances[line.entrant]
            rows.append(
                CompetitionChanceRow(
                    group,
                    names[line.entrant],
                    own.title,
                    up=own.up if up else None,
                    down=own.down if down else None,
                    mean_points=own.mean_points,
                    points=line.points,
                    remaining=remaining[line.entrant],
                )
            )
    if not fixtures:
        return CompetitionChances(rows, ["No fixture is left to play, so this is the final table."])
    count = counted(len(fixtures), "fixture")
    notices = [f"Played {count} {counted(runs, 'time')} from today's ratings and points, {how}."]
    if lacks_scores(scoring, fixtures):
        notices.append(
            "Scores are not simulated, so the tie-breaks take those so far, and then go by lot."
        )
    return CompetitionChances(rows, notices)
