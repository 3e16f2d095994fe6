"""The rules of a Swiss."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from ladder.formats.breaches import Breach
from ladder.formats.facts import Entrant
from ladder.formats.interface import Holidays, Options, TournamentFormat, Wording
from ladder.formats.knockout import round_count
from ladder.formats.scoring import SCORING_OPTIONS, LeagueDefaults, Scoring
from ladder.formats.swiss.breaches import pairing_breaches
from ladder.formats.swiss.cards import pairing_cards
from ladder.formats.tables import Bye
from ladder.formats.tournament import FixtureState, Tournament
from ladder.text import counted

_DETAILS = ("place", "federation", "arbiter", "time_control")
"""The options that only describe the event, for its report."""


@dataclass(frozen=True)
class Swiss(TournamentFormat):
    """A set number of rounds, each paired once the one before it has been played."""

    wording = Wording("Swiss", "Swiss", "A Swiss", "Each round pairs those with the same score")
    options = ("rounds", "every", "skip", "bye_points", *SCORING_OPTIONS, "first_colour", *_DETAILS)
    placement = "seed"
    draws_next = "round"
    allows_absence = True
    has_boards = True

    scoring: Scoring
    rounds: int | None = None
    every: int | None = None
    skip: Holidays = ()
    first_colour: Literal["white", "black"] = "white"
    """That of the top seed in round 1."""
    place: str | None = None
    federation: str | None = None
    arbiter: str | None = None
    time_control: str | None = None

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        return {"tiebreaks": ("buchholz", "sonneborn-berger")} if league.is_chess else {}

    @classmethod
    def starting_options(cls, first_day: date, entrants: int) -> Options:
        return {"rounds": round_count(entrants)}

    def byes(
        self, tournament: Tournament, states: Sequence[FixtureState]
    ) -> Iterator[tuple[Entrant, Bye]]:
        for entrant, card in pairing_cards(tournament, states).items():
            attended = [at for at, entry in enumerate(card, 1) if not entry.is_voluntary]
            last_attended = max(attended, default=0)
            for at, entry in enumerate(card, 1):
                if not entry.opponent:
                    # C.07 16.3.2: the rounds after a player has stopped coming count as draws.
                    is_draw = at > last_attended and tournament.uses_stand_ins
                    for_opponents = self.scoring.draw_points if is_draw else entry.points
                    yield entrant, Bye(at, entry.points, entry.is_voluntary, for_opponents)

    def breaches(self, tournament: Tournament) -> Iterator[Breach]:
        return pairing_breaches(tournament.with_draft_round())

    def play_sentences(self, groups: int) -> Iterator[str]:
        rounds = counted(self.rounds or 0, "round")
        yield f"Over {rounds}, those with the closest scores meet, by FIDE's Dutch system."
        if self.first_colour == "black":
            yield "The top seed has Black in round 1."
        if self.place or self.federation:
            yield f"The place is {', '.join(filter(None, (self.place, self.federation)))}."
        if self.arbiter:
            yield f"The arbiter is {self.arbiter}."
        if self.time_control:
            yield f"The time control is {self.time_control}."
