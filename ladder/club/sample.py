"""The sample club's other leagues, each of which shows a format. Every result is invented."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ladder.club.api import Club
    from ladder.club.matches.details import GivenResult

_SWISS_PLAYERS = ("Íñigo", "Astrid", "Farid", "Ottilie", "Kwame", "Zoë", "Ravi")
_PADEL_PLAYERS = ("Priya", "Tomasz", "Noor", "Mei Lin", "Kwame")
_PADEL_SCORES = ("15-9", "11-13", "14-10")
_SQUADS = {
    "Anchor": ("Noor", "Farid"),
    "Beacon": ("Tomasz", "Astrid"),
    "Crown": ("Mei Lin", "Ravi"),
}
_CARDS = {
    "2025-11-05": ["Tomasz beat Mei Lin", "Astrid beat Ravi", "Mei Lin+Ravi beat Tomasz+Astrid"],
    "2025-11-19": ["Noor beat Mei Lin", "Ravi beat Farid", "Noor+Farid beat Mei Lin+Ravi"],
}


def add_sample_leagues(club: Club) -> None:
    """Add leagues for chess, padel and pool, each with a competition that is under way."""
    club.add_league("chess", preset="chess")
    _add_swiss(club.in_league("chess"))
    club.add_league("padel")
    _add_social_evening(club.in_league("padel"))
    club.add_league("pool")
    _add_team_matches(club.in_league("pool"))


def _add_swiss(chess: Club) -> None:
    name, day = "Winter Swiss", "2025-12-02"
    chess.add_competition(name, *_SWISS_PLAYERS, kind="swiss", order="given", rounds=3, on=day)
    chess.record_boards(name, "1=1-0", "2=draw", "3=0-1", on=day)
    chess.next_in_competition(name)


def _add_social_evening(padel: Club) -> None:
    day = "2025-12-12"
    padel.add_competition("Friday Padel", *_PADEL_PLAYERS, kind="social", total=24, on=day)
    results: list[GivenResult] = [
        {"sides": [court.side1, court.side2], "score": score}
        for court, score in zip(padel.fixtures(), _PADEL_SCORES, strict=False)
        if court.side1 and court.side2
    ]
    padel.record_many(results, on=day)


def _add_team_matches(pool: Club) -> None:
    for squad, players in _SQUADS.items():
        pool.add_squad(squad, *players, captain=players[0], venue=f"The {squad}")
    pool.add_competition(
        "Pool League", *_SQUADS, kind="round-robin", scorecard="2s,1d", on="2025-11-05"
    )
    for fixture, (day, rubbers) in zip(pool.fixtures(), _CARDS.items(), strict=False):
        pool.score_fixture(fixture.fixture, rubbers=rubbers, on=day)
