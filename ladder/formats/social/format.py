"""The rules of a social evening."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ladder.formats.facts import Entrant, Fixture, Pairing, Played
from ladder.formats.interface import Options, TournamentFormat, Wording
from ladder.formats.points import DECIMALS, has_played_enough, ranks
from ladder.formats.scoring import LeagueDefaults, Scoring
from ladder.formats.tables import TableLine
from ladder.formats.tournament import FixtureState, Tournament
from ladder.text import counted, number

_MOST_ROUNDS = 100
_PAIRING_SENTENCES: dict[Pairing, str] = {
    "americano": "As few partners repeat as can be, and then as few opponents.",
    "mexicano": "Each round is drawn from the table: first and fourth meet second and third.",
    "balanced": "Each round has new partners where it can, and the closest matches by rating.",
}


@dataclass(frozen=True)
class Social(TournamentFormat):
    """Players enter alone, get a partner for each round, and earn what their side scores."""

    wording = Wording(
        "social evening",
        "Social",
        "A social evening",
        "Americano or Mexicano: new partners each round",
    )
    options = ("pairing", "courts", "rounds", "total")
    draws_next = "round"
    has_courts = True
    fewest_entrants = 4
    fewest_words = "four players"

    scoring: Scoring
    pairing: Pairing = "americano"
    courts: int | None = None
    rounds: int | None = None

    @classmethod
    def defaults(cls, options: Options, league: LeagueDefaults) -> Options:
        return {"earns_scores": True, "tiebreaks": ("wins", "difference")}

    def places_on_court(self, players: int) -> int:
        """Return how many of these players can play at once."""
        return 4 * min(players // 4, self.courts or players)

    def last_round_to_draw(self, evening: Tournament, begun: int) -> int:
        """Return up to which round it is drawn, where the rounds up to `begun` have begun."""
        if self.pairing != "americano":
            return min(max(evening.last_round, 1), begun + 1)
        # With so many rounds, all play equally often, and with all on court they partner all.
        players = len(evening.active)
        usual = min(players - (self.places_on_court(players) == players), _MOST_ROUNDS)
        return self.rounds or max(usual, evening.last_round if begun else 0)

    def entrants_in(self, side: Entrant) -> list[Entrant]:
        return [(player,) for player in side]

    def keyed_fixtures(self, fixtures: Sequence[Fixture]) -> dict[object, Fixture]:
        return {(fixture.round, fixture.sides): fixture for fixture in fixtures}

    def fixture_states(
        self, tournament: Tournament, results: Mapping[int | None, Played]
    ) -> list[FixtureState]:
        """Return each court's state. One that is awarded was called off, and counts for nobody."""
        return [
            state._replace(status="cancelled", winner=None) if state.is_awarded else state
            for state in super().fixture_states(tournament, results)
        ]

    def rank(
        self,
        tournament: Tournament,
        groups: dict[int, list[TableLine]],
        states: Sequence[FixtureState],
    ) -> dict[int, list[TableLine]]:
        """Rank by points a match, which is by points while all have played equally often."""
        lines, sign = groups[1], -1 if self.scoring.lowest_wins else 1
        played = {len(line.results) for line in lines}
        most = max(played, default=0)

        def merit(line: TableLine) -> tuple[float, ...]:
            totals = sign * line.points, line.count("W"), sign * line.difference
            each = (round(total / (len(line.results) or 1), DECIMALS) for total in totals)
            return has_played_enough(len(line.results), most), bool(line.results), *each

        lines.sort(key=merit, reverse=True)
        for line, rank in zip(lines, ranks(map(merit, lines)), strict=True):
            line.rank, line.is_ranked = rank, has_played_enough(len(line.results), most)
            if len(played) > 1 and line.results:
                line.points_a_match = line.points / len(line.results)
        return {1: lines}

    def winners(
        self, tournament: Tournament, states: Sequence[FixtureState]
    ) -> dict[int, list[Entrant]]:
        has_an_end = self.rounds or self.pairing == "americano" or tournament.closing
        return super().winners(tournament, states) if has_an_end else {}

    def describe_result(
        self, tournament: Tournament, played: Played, name_of: Callable[[Entrant], str]
    ) -> str:
        first, second = sorted(
            self.scoring.points(played.result), reverse=not played.result.lowest_won
        )
        if first == second:
            return f"All four get {counted(first, 'point')}."
        return f"The winners get {counted(first, 'point')} each, and the others {number(second)}."

    def play_sentences(self, groups: int) -> Iterator[str]:
        yield "Everyone gets a partner for each round."
        yield _PAIRING_SENTENCES[self.pairing]
        if self.courts:
            yield f"Play is on {counted(self.courts, 'court')}."
        if self.rounds:
            yield f"It has {counted(self.rounds, 'round')}."
        if self.scoring.total:
            yield f"The scores of a match add up to {self.scoring.total}."

    def rule_sentences(self, groups: int) -> list[str]:
        return [
            *self.play_sentences(groups),
            "Each player earns the points that their side scored.",
            "Where some have played more than others, the table goes by points a match, and does "
            "not rank those with under half the most played.",
            "Those level are parted by wins, then difference.",
        ]
