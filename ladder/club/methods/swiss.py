"""The methods of `Club` for the rounds of a Swiss."""

from collections.abc import Mapping
from typing import Unpack

import ladder
from ladder.club.core.action import Receipt
from ladder.club.inputs.competitions import (
    Black,
    BoardChoice,
    ByeRequest,
    Competition,
    Entrant,
    ResultOfBoard,
    RoundResults,
    White,
)
from ladder.club.methods.base import ClubBase, club_method
from ladder.inputs import ActionOptions


class SwissMethods(ClubBase):
    @club_method
    def fix_board(
        self, competition: Competition, white: White, black: Black, **options: Unpack[BoardChoice]
    ) -> Receipt:
        """Put `white` and `black` on one `board` in the latest round of a Swiss `competition`.

        The rest are paired around it. Once the round has a result, only those who lose their
        opponent get another. With "bye" for `black`, `white` has the pairing's bye.
        """
        from ladder.club.competitions.swiss.actions import fix_board

        return fix_board(self._session, competition, white, black, **options)

    @club_method
    def unpair_round(self, competition: Competition, **acting: Unpack[ActionOptions]) -> Receipt:
        """Take back the latest round of a Swiss `competition`, unless it has a result."""
        from ladder.club.competitions.swiss.actions import unpair_round

        return unpair_round(self._session, competition, **acting)

    @club_method
    def request_bye(
        self, competition: Competition, side: Entrant, **options: Unpack[ByeRequest]
    ) -> Receipt:
        """Let a `side` sit out a `round` of a Swiss `competition`, or `cancel` that.

        It earns a draw's `points`, or 0. The round may be one that a latecomer has missed.
        """
        from ladder.club.competitions.swiss.byes import request_bye

        return request_bye(self._session, competition, side, **options)

    @club_method
    def record_boards(
        self,
        competition: Competition,
        *results: ResultOfBoard,
        versions: Mapping[int, str] | None = None,
        **options: Unpack[RoundResults],
    ) -> Receipt:
        """Give boards of a Swiss `competition` their `results`, as in "3=1-0", all or none.

        They are of the latest `round` unless one is given. They were played `on` a day, or else on
        the round's day if that is past, or now. Each replaces what its board had. With `versions`
        from `pairings`, it is refused if one of those boards has changed since.
        """
        from ladder.club.matches.boards import record_boards

        return record_boards(self._session, competition, *results, versions=versions, **options)

    @club_method
    def pairings(
        self, competition: str | None = None, *, round: int | None = None
    ) -> "ladder.Pairings":
        """Return one `round` of a Swiss `competition`, or its latest: by board, and by name."""
        from ladder.club.competitions.swiss.boards import pairings

        return pairings(self._session, competition, round=round)

    @club_method
    def wall_chart(self, competition: str | None = None) -> "list[ladder.WallChartRow]":
        """Return the wall chart of a Swiss `competition`, in order of seed."""
        from ladder.club.competitions.swiss.wall_chart import wall_chart

        return wall_chart(self._session, competition)

    @club_method
    def tournament_report(self, competition: str | None = None) -> "ladder.ReportFile":
        """Return FIDE's report (TRF) of a Swiss `competition`, as far as it has come."""
        from ladder.club.competitions.swiss.reports import tournament_report

        return tournament_report(self._session, competition)
