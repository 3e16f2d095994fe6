"""A seeded club as it would be after ten years, with invented members and results."""

from datetime import UTC, datetime, timedelta
from random import Random

from ladder import Club

MONTH = timedelta(30)
SCORES = ["3-0", "3-1", "3-2", "2-3", "1-3", "0-3"]
LABELS = ["Court 1", "Court 2", "Court 3"]


class OldClub:
    """A quarter of its members play in monthly boxes, and a tenth on a ladder.

    Each year has a cup for a tenth of them, and a league of a squad for each hundred.
    """

    def __init__(self, path, members, months, seed=1):
        self.now = datetime.now(UTC) - months * MONTH
        self.club = Club.create(path, timezone="UTC", clock=lambda: self.now)
        self.random, self.size = Random(seed), members
        self.names = [f"Player {number}" for number in range(1, members + 1)]
        self.squads = {
            f"Squad {number + 1}": self.names[3 * number : 3 * number + 3]
            for number in range(max(2, members // 100))
        }

    def found(self):
        self.club.import_players(
            {"name": name, "email": f"member{number}@example.org"}
            for number, name in enumerate(self.names)
        )
        for squad, players in self.squads.items():
            self.club.add_squad(squad, *players, captain=players[0])
        self.club.add_competition("Ladder", *self.names[: self.size // 10], kind="challenge")

    def boxes(self, month):
        name = f"Boxes {month + 1}"
        if month:
            self.club.next_in_competition(f"Boxes {month}", name)
        else:
            self.club.add_competition(name, *self.names[: self.size // 4], kind="boxes")
        self.now += timedelta(1)
        self.play(name)

    def cup(self, year):
        name = f"Cup {year + 1}"
        self.club.add_competition(name, *self.names[: self.size // 10], kind="knockout")
        while self.play(name):
            pass
        self.club.close_competition(name)

    def play(self, name):
        """Import a result for each fixture whose sides are known. Return whether there were any."""
        rows = [
            {
                "player1": fixture.side1,
                "player2": fixture.side2,
                "score": self.random.choice(SCORES),
                "label": self.random.choice(LABELS),
            }
            for fixture in self.club.fixtures(competition=name, to_play=True)
            if fixture.side1.startswith("Player") and fixture.side2.startswith("Player")
        ]
        if rows:
            source = f"{name} {len(rows)} {rows[0]['player1']} {rows[0]['player2']}"
            self.club.import_results(rows, source=source, competition=name, duplicates="add")
        return bool(rows)

    def squad_league(self, year):
        name = f"Squads {year + 1}"
        self.club.add_competition(name, *self.squads, kind="round-robin", scorecard="3s")
        rows = [
            {
                "Home team": fixture.side1,
                "Away team": fixture.side2,
                "Home player": home,
                "Away player": away,
                "Score": self.random.choice(SCORES),
            }
            for fixture in self.club.fixtures(competition=name)
            for home, away in zip(
                self.squads[fixture.side1], self.squads[fixture.side2], strict=True
            )
        ]
        self.club.import_results(rows, source=name, competition=name)

    def challenges(self):
        order = [row.player for row in self.club.positions()]
        for at in self.random.sample(range(0, len(order) - 1, 2), max(1, self.size // 400)):
            defender, challenger = order[at : at + 2]
            self.club.issue_challenge(challenger, defender)
            score = self.random.choice(SCORES)
            self.club.record(challenger, defender, score=score, competition="Ladder", another=True)


def write_old_club(path, members, months):
    """Write the club, with a cycle of boxes that has just been drawn."""
    old = OldClub(path, members, months)
    old.found()
    for month in range(months):
        old.now += MONTH - timedelta(21)
        old.boxes(month)
        old.now += timedelta(5)
        old.challenges()
        old.now += timedelta(5)
        if month % 12 == 0:
            old.cup(month // 12)
        old.now += timedelta(5)
        if month % 12 == 0:
            old.squad_league(month // 12)
        old.now += timedelta(5)
    club = Club(path)
    club.next_in_competition(f"Boxes {months}", "Boxes")
    club.issue_links(address="http://127.0.0.1")


def organisers_token(path):
    return Club(path).issue_links("Player 2", organiser=True).rows[0].token
