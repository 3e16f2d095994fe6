"""Each player's record in the rubbers of a competition between squads."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ladder.club.competitions.lookup import EntrantNames
from ladder.club.competitions.tournament.breaches import second_squad_notices
from ladder.club.competitions.tournament.lookup import find_tournament, load_tournament
from ladder.club.core.session import Session
from ladder.club.squads.cards import check_has_squads
from ladder.columns import PLAYER, Column, Hide, OnPage
from ladder.files.write.reports import Fraction
from ladder.formats.facts import Entrant
from ladder.formats.points import has_played_enough, ranks
from ladder.formats.tournament_breaches import second_squads
from ladder.rating.results import Outcome
from ladder.text import alphabetical_key


class AverageRow(NamedTuple):
    """A player's rubbers for one squad. One with under half the most played has no rank."""

    rank: int | None
    player: str
    squad: str
    played: int
    wins: int
    draws: int
    losses: int
    average: Fraction
    """The share of their rubbers that they won, with a draw as a half."""

    @staticmethod
    def columns() -> list[Column]:
        return [
            Column("#", "rank", "rank", page=OnPage(title="Rank")),
            PLAYER._replace(page=OnPage(note=lambda row: [row.squad])),
            Column("Squad", "squad", "words", hide=Hide.PAGE),
            Column("P", "played", page=OnPage(title="Played")),
            Column("W", "wins", page=OnPage(title="Won")),
            Column("D", "draws", hide=Hide.PHONE, page=OnPage(title="Drawn")),
            Column("L", "losses", hide=Hide.PHONE, page=OnPage(title="Lost")),
            Column("Average", "average", "chance", 1, page=OnPage(style="figure")),
        ]


def averages(club: Session, competition: str | None = None) -> list[AverageRow]:
    """Rank the players of a `competition` by the share of rubbers won. Walkovers do not count."""
    with club.reading() as view:
        tournament = load_tournament(view, find_tournament(view, competition))
        check_has_squads(tournament)
        records: defaultdict[tuple[int, Entrant], Counter[Outcome]] = defaultdict(Counter)
        cards = [own.played for own in tournament.states() if own.played and own.status == "played"]
        for card in cards:
            for _, sides, result, _ in tournament.rubbers[card.fixture or 0]:
                for side, squad in enumerate(card.sides):
                    for player in sides[side]:
                        if result and result.ending != "w/o":
                            records[player, squad][result.outcome(side)] += 1
        names = EntrantNames(view, [(player, *squad) for player, squad in records])
    rows = [
        AverageRow(
            None,
            names[player,],
            names[squad],
            own.total(),
            own["W"],
            own["D"],
            own["L"],
            (own["W"] + own["D"] / 2) / own.total(),
        )
        for (player, squad), own in records.items()
    ]
    most = max((row.played for row in rows), default=0)

    def merit(row: AverageRow) -> tuple[bool, float, int]:
        return has_played_enough(row.played, most), row.average, row.wins

    rows.sort(key=lambda row: alphabetical_key(row.player))
    rows.sort(key=merit, reverse=True)
    ranked = zip(rows, ranks(map(merit, rows)), strict=True)
    return [
        row._replace(rank=rank if has_played_enough(row.played, most) else None)
        for row, rank in ranked
    ]


def squad_notices(club: Session, competition: str | None = None) -> list[str]:
    """Tell the organiser who has played for two squads in a `competition`."""
    club.require("organiser")
    with club.reading() as view:
        tournament = load_tournament(view, find_tournament(view, competition))
        return list(second_squad_notices(view, tournament, list(second_squads(tournament))))
