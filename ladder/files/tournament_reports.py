"""What FIDE's Tournament Report File (TRF) says of an event, for its reader and its writer."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ladder.files.official_details import OfficialDetails

NAME_WIDTH = 33
TIEBREAK_CODES = {
    "head-to-head": "DE",
    "wins": "WIN",
    "buchholz": "BH",
    "buchholz-cut-1": "BH/C1",
    "median-buchholz": "BH/M1",
    "sonneborn-berger": "SB",
    "progressive": "PS",
    "average-rating": "ARO",
    "blacks": "BPG",
}
BOTH_LOST = (2 * "-", "00", "LL")
"""The codes of White and Black where neither has a point."""
DETAIL_RECORDS = {"place": "022", "federation": "032", "arbiter": "102", "time_control": "122"}


class ReportRound(NamedTuple):
    """One round on a player's line."""

    opponent: int = 0
    colour: str = "-"
    code: str = " "
    """1, = and 0 are games, and W, D and L unrated ones. + and - are forfeits. U is the pairing's
    bye, and F, H and Z are absences that are worth a win, a draw and nothing."""

    @property
    def is_missed(self) -> bool:
        """Whether they had no opponent and no points."""
        return not self.opponent and self.code in "Z-0 "


class ReportPlayer(NamedTuple):
    number: int
    name: str
    details: OfficialDetails
    rounds: list[ReportRound]
    """Those after the last that is paired hold the byes that are still to come."""
    points: float | None = None
    rank: int | None = None
    adjustment: float = 0
    line: int = 0

    def round(self, number: int) -> ReportRound:
        return self.rounds[number - 1] if number <= len(self.rounds) else ReportRound()


class ReportPoints(NamedTuple):
    win: float = 1
    draw: float = 0.5
    loss: float = 0
    bye: float = 1


class ReportGame(NamedTuple):
    """A game, or with no `black` a bye that earns points. `row` counts them from 1."""

    row: int
    round: int
    white: ReportPlayer
    black: ReportPlayer | None

    @property
    def codes(self) -> str:
        """White's code, and then Black's."""
        return "".join(side.round(self.round).code for side in (self.white, self.black) if side)


class TournamentReport(NamedTuple):
    name: str
    players: dict[int, ReportPlayer]
    """By starting number, in the order of their lines."""
    rounds: int
    first_colour: str
    details: dict[str, str]
    """Those of `DETAIL_RECORDS` that it has."""
    points: ReportPoints = ReportPoints()
    tiebreaks: Sequence[str] = ()
    """FIDE's codes."""
    days: Sequence[date | None] = ()
    """Those of its rounds. A reader leaves them to its rows, where their order can be asked."""
    is_round_robin: bool = False
    unread_rules: Sequence[str] = ()
    """What else the file says of how it is paired and scored, in words."""

    @property
    def last_paired(self) -> int:
        rounds = (enumerate(player.rounds, 1) for player in self.players.values())
        return max((at for own in rounds for at, entry in own if entry.opponent), default=0)

    def games(self) -> Iterator[ReportGame]:
        """Yield each game once, round by round."""
        row, longest = 0, max((len(player.rounds) for player in self.players.values()), default=0)
        for at in range(1, longest + 1):
            for player in self.players.values():
                own = player.round(at)
                black = self.players[own.opponent] if own.opponent else None
                is_first = black and (
                    own.colour == "w" or (own.colour == "-" and player.line < black.line)
                )
                if is_first or (not black and own.code in "HFU+1="):
                    row += 1
                    yield ReportGame(row, at, player, black)


def name_field(name: str) -> str:
    """Return a name as a player's line holds it. Other programs count its columns in bytes."""
    from anyascii import anyascii

    return anyascii(name)[:NAME_WIDTH].strip() or "?"
