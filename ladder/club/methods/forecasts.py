"""The methods of `Club` for forecasts and statistics."""

from typing import Unpack

import ladder
from ladder.club.core.arguments import checking
from ladder.club.imports.options import FileOptions
from ladder.club.methods.base import ClubBase, club_method
from ladder.files.rows import HomeChoice, Progress, Source
from ladder.inputs import Side, When
from ladder.rating.rules import RuleOptions, SystemChoice


class ForecastMethods(ClubBase):
    @staticmethod
    @checking
    def calc(
        rating_a: float,
        rating_b: float,
        *,
        best_of: int | None = None,
        **options: Unpack[RuleOptions],
    ) -> "ladder.Stakes":
        """Work out a match, or a series of `best_of` games, between `rating_a` and `rating_b`.

        Both players are established, and the first is at home if that counts.
        """
        from ladder.club.forecasts.stakes import calc

        return calc(rating_a, rating_b, best_of=best_of, **options)

    @staticmethod
    @checking
    def odds(
        sport: str, a: float, b: float, *, best_of: int | None = None, to: int | None = None
    ) -> "list[ladder.OddsRow]":
        """Give the exact chances of a win, a draw, a loss and each score in a `sport`.

        `a` and `b` are the sides' shares of points won on serve, their expected goals in football,
        or their shares of penalties scored. A match may be a `best_of` some games, each `to` some
        points.
        """
        from ladder.club.forecasts.stakes import odds

        return odds(sport, a, b, best_of=best_of, to=to)

    @club_method
    def predict(
        self,
        first: Side,
        second: Side,
        *,
        home: str | None = None,
        best_of: int | None = None,
        as_of: When | None = None,
        label: str | None = None,
    ) -> "ladder.Prediction":
        """Say what is expected of `first` against `second`, and what the match would change.

        Each is a player or a team. `home` names who is at home, and `best_of` asks for a series
        too. `as_of` a day, it knows only what was known at the end of that day. With a `label`,
        it knows only the matches that have it.
        """
        from ladder.club.forecasts.predictions import predict

        return predict(
            self._session, first, second, home=home, best_of=best_of, as_of=as_of, label=label
        )

    @club_method
    def suggest(self, player: str, *, top: int = 5) -> "list[ladder.SuggestionRow]":
        """Name the `top` closest opponents of a `player`.

        Those whom they met in the last two weeks come last.
        """
        from ladder.club.forecasts.predictions import suggest

        return suggest(self._session, player, top=top)

    @club_method
    def teams(self, *players: str, top: int = 5) -> "list[ladder.SplitRow]":
        """Split the `players` into two teams in the `top` fairest ways, fairest first."""
        from ladder.club.forecasts.predictions import teams

        return teams(self._session, *players, top=top)

    @club_method
    def seed(self, *players: str) -> "list[ladder.SeedRow]":
        """Seed `players` for a knockout, with byes for the best, and their chances of the title."""
        from ladder.club.forecasts.predictions import seed

        return seed(self._session, *players)

    @club_method
    def simulate(
        self,
        fixtures: Source | None = None,
        *,
        round_robin: int | None = None,
        runs: int = 10000,
        seed: int = 0,
        top: int = 3,
        bottom: int = 3,
        home: HomeChoice | None = None,
        since: When | None = None,
        **options: Unpack[FileOptions],
    ) -> "ladder.Simulation":
        """Play the rest of the season `runs` times from a `seed`, starting from the points table.

        Give a file of `fixtures`, or a `round_robin` in which each pair meets that many times. What
        was played this season, or from the day `since`, is left out. `top` and `bottom` are the
        numbers of places to give chances for. `home`, `columns`, `header`, `date_order`, `sheet`
        and `encoding` say how to read the file, as in `import_results`.
        """
        from ladder.club.forecasts.season_simulation import simulate

        return simulate(
            self._session,
            fixtures,
            round_robin=round_robin,
            runs=runs,
            seed=seed,
            top=top,
            bottom=bottom,
            home=home,
            since=since,
            **options,
        )

    @club_method
    def simulate_competition(
        self, competition: str | None = None, *, runs: int = 10000, seed: int = 0
    ) -> "ladder.CompetitionChances":
        """Play the rest of a `competition` `runs` times from a `seed`, under its own rules.

        A knockout's chances are exact, and need neither.
        """
        from ladder.club.forecasts.competition_simulation import simulate_competition

        return simulate_competition(self._session, competition, runs=runs, seed=seed)

    @club_method
    def tune(
        self,
        *,
        system: SystemChoice | None = None,
        until: When | None = None,
        progress: Progress | None = None,
    ) -> "ladder.Tuning":
        """Search for the rules that best predict the matches before `until`, telling `progress`.

        The search keeps to the league's own rating system, unless `system` names another, or all.
        """
        from ladder.club.forecasts.tuning import tune

        return tune(self._session, system=system, until=until, progress=progress)

    @club_method
    def stats(self) -> "list[ladder.StatRow]":
        """Report calibration, drift, unlinked groups, upsets, streaks and activity."""
        from ladder.club.tables.stats import stats

        return stats(self._session)
