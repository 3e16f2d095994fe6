"""A seeded club as it would be after ten years, with invented members and results."""

from datetime import UTC, datetime, timedelta
from random import Random

from ladder import Club
from tests.observing import signed_in, sql

MONTH = timedelta(30)
SCORES = ["3-0", "3-1", "3-2", "2-3", "1-3", "0-3"]
LABELS = ["Court 1", "Court 2", "Court 3"]


class OldClub:
    """A quarter of its members play in monthly boxes, and a tenth on a ladder.

    Each year has a cup for a tenth of them, and a league with a division of four squads for
    each 400 members, which nobody closes.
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
        rules = {"scorecard": "3s", "groups": max(1, len(self.squads) // 4)}
        self.club.add_competition(name, *self.squads, kind="round-robin", **rules)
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

    def lengthen_audit(self):
        """Give each match an entry of its own, as if it had not been imported with others."""
        ((last,),) = sql(self.club, "SELECT max(id) FROM audit")
        for statement in (
            f"""INSERT INTO audit (id, at, actor, action, summary) SELECT {last} + id,
                (SELECT max(at) FROM audit), 'organiser', 'record', 'Match ' || id FROM matches""",
            f"""INSERT INTO changes SELECT {last} + match_id, side, 'players', player_id, player_id,
                'used', NULL FROM participants""",
            *(
                f"""INSERT INTO changes SELECT {last} + id, {number}, '{table}', {key}, {key},
                    'used', NULL FROM matches"""
                for number, table, key in ((2, "matches", "id"), (3, "leagues", "league_id"))
            ),
            "UPDATE counters SET last = (SELECT max(id) FROM audit) WHERE name = 'audit'",
        ):
            sql(self.club, statement)

    def year_by_year(self, months):
        self.found()
        for month in range(months):
            self.now += MONTH - timedelta(21)
            self.boxes(month)
            self.now += timedelta(5)
            self.challenges()
            self.now += timedelta(5)
            if month % 12 == 0:
                self.cup(month // 12)
            self.now += timedelta(5)
            if month % 12 == 0:
                self.squad_league(month // 12)
            self.now += timedelta(5)
        self.lengthen_audit()


def write_old_club(path, members, months):
    OldClub(path, members, months).year_by_year(months)


def bring_up_to_today(path, inbox):
    """Give an old club one of everything that can be under way, and return their numbers."""
    club, names = Club(path), [f"Player {number}" for number in range(1, 21)]
    *_, last_boxes = (row.name for row in club.competition_names() if row.kind == "boxes")
    club.next_in_competition(last_boxes, "Boxes")
    club.add_players("Spare 1", "Spare 2", "Retired")
    club.retire_player("Retired")
    club.add_league("Spare")
    club.start_season("This year")
    club.set_rules(k=30)
    club.add_competition("Swiss", *names[4:], kind="swiss", rounds=5)
    club.add_competition("Evening", *names[8:], kind="social", total=24)
    club.add_competition("Draft", *names[4:], kind="swiss", draft=True)
    club.add_competition(
        "Squads", "Squad 1", "Squad 2", kind="round-robin", scorecard="3s", meetings=2
    )
    club.issue_links(address="http://127.0.0.1")
    token = club.issue_links("Player 2", organiser=True).rows[0].token
    boxes, cards = (club.fixtures(competition=name) for name in ("Boxes", "Squads"))
    own = club.fixtures("Player 2", competition="Boxes")[0]
    others = [row for row in boxes if row.fixture != own.fixture]
    club.award_fixture(others[0].fixture, others[0].side1)
    signed_in(club, "Player 1").score_fixture(cards[0].fixture, "2-1")
    invitation = club.invite_newcomers().link.rpartition("/")[2]
    club.for_visitor(None).ask_to_join(invitation, "Applicant", "A phone")
    order = [row.player for row in club.positions()]
    void = club.record("Spare 1", "Spare 2").match
    club.void_match(void)
    subjects = {
        "token": token,
        "fixture": own.fixture,
        "side": own.side1,
        "rival": own.side2,
        "awarded": others[0].fixture,
        "card": cards[0].fixture,
        "void": void,
        "match": club.matches(competition=last_boxes, last=1)[0].match,
        "challenge": club.issue_challenge(order[1], order[0]).challenge,
        "defender": order[0],
        "third": order[2],
        "fourth": order[3],
        "waiting": signed_in(club, "Spare 1")
        .report_result(["Spare 1", "Player 3"], {})
        .match.match,
        "calendar": club.for_visitor(club.visitor(token)).calendar_key(),
        "last_boxes": last_boxes,
        "entry": club.record("Spare 1", "Player 4").receipt.entry,
        "newcomer": 1,
        "db": str(path),
        "folder": str(path.parent),
        "port": inbox.port,
        "players_file": _written(path.with_name("players.csv"), "name\nNewcomer"),
        "results_file": _written(path.with_name("results.csv"), "winner,loser\nSpare 2,Player 5"),
    }
    inbox.serve(club, "http://127.0.0.1")
    club.mail_invitations()
    # Sending them all would take minutes, and leave nothing behind.
    sql(club, "DELETE FROM outbox")
    return subjects


def _written(path, text):
    path.write_text(text)
    return str(path)
