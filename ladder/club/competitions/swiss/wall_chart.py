"""The wall chart of a Swiss: a line for each entrant, with a cell for each round."""

from collections.abc import Sequence
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.swiss.lookup import find_swiss
from ladder.club.competitions.tournament.lookup import load_tournament
from ladder.club.competitions.tournament.ratings import official_details
from ladder.club.core.session import Session
from ladder.columns import Column, Hide, OnPage
from ladder.formats.swiss.cards import WHITE, CardEntry, pairing_cards, score
from ladder.formats.tables import group_tables
from ladder.text import number

_OF_A_GAME = {"W": "1", "D": "½", "L": "0", None: ""}
_OF_A_FORFEIT: dict[str | None, str] = {"W": "+", "L": "-"}


class WallChartRow(NamedTuple):
    """An entrant's line. `number` is their seed, by which the other lines name them."""

    number: int
    title: str | None
    player: str
    federation: str | None
    official_rating: int | None
    rounds: str
    """A cell for each round, with spaces between: the opponent, the colour and the result.

    `12w1` is a win with White against number 12. `12b+` and `12b-` are forfeits, and `-1`, `-½` and
    `-0` are rounds without an opponent. Outside chess, the cells are as in `W12`, `D12` and `L12`.
    """
    points: float
    rank: int | None

    @staticmethod
    def columns(rows: Sequence["WallChartRow"] = ()) -> list[Column]:
        def of_round(at: int) -> Column:
            page = OnPage(title=f"Round {at + 1}")
            return Column(f"R{at + 1}", lambda row: row.rounds.split()[at], "text", page=page)

        if_narrow = Hide.PHONE | Hide.NARROW_TERMINAL
        return [
            Column("No", "number", page=OnPage(title="Starting number")),
            Column("", "title", "text", hide=if_narrow, page=OnPage(title="Title")),
            Column("Player", "player", "name"),
            Column("Fed", "federation", "text", hide=if_narrow, page=OnPage(title="Federation")),
            Column("Rating", "official_rating", hide=if_narrow),
            *map(of_round, range(len(rows[0].rounds.split()) if rows else 0)),
            Column("Pts", "points", page=OnPage(title="Points", style="figure")),
            Column("Rank", "rank"),
        ]


def wall_chart(club: Session, competition: str | None = None) -> list[WallChartRow]:
    """Return the wall chart of a Swiss `competition`, in order of seed."""
    with club.reading() as view:
        swiss = load_tournament(view, find_swiss(view, competition))
        cards = pairing_cards(swiss)
        names, details = EntrantNames(view, cards), official_details(view, swiss, cards)
    lines = {line.entrant: line for line in group_tables(swiss)[1]}
    cell = _chess_cell if swiss.league.is_chess else _plain_cell
    return [
        WallChartRow(
            seed,
            details[entrant].title,
            names[entrant],
            details[entrant].federation,
            details[entrant].official_rating,
            " ".join(map(cell, card)),
            lines[entrant].points if entrant in lines else score(card),
            lines[entrant].rank if entrant in lines and swiss.has_begun else None,
        )
        for seed, (entrant, card) in enumerate(cards.items(), 1)
    ]


def _chess_cell(entry: CardEntry) -> str:
    if not entry.opponent:
        return "-½" if entry.points == 0.5 else f"-{number(entry.points)}"
    result = _OF_A_GAME[entry.outcome] if entry.kind == "game" else _OF_A_FORFEIT[entry.outcome]
    return f"{entry.opponent}{'w' if entry.colour == WHITE else 'b'}{result}"


def _plain_cell(entry: CardEntry) -> str:
    if not entry.opponent:
        return "bye" if entry.points else "-"
    result = entry.outcome if entry.kind == "game" else _OF_A_FORFEIT[entry.outcome]
    return f"{result or ''}{entry.opponent}"
