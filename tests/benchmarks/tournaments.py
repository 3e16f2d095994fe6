"""Seeded competitions, with invented results."""

from random import Random

from ladder import Club


def play_round(club, path, competition, scores, random):
    """Import a result for each open fixture."""
    fixtures = club.fixtures(competition=competition, to_play=True)
    rows = [f"{each.side1},{each.side2},{random.choice(scores)}" for each in fixtures]
    sheet = path.with_name(f"{competition}-{fixtures[0].fixture}.csv")
    sheet.write_text("\n".join(["home,away,score", *rows]))
    club.import_results(sheet, competition=competition)
    assert not club.fixtures(competition=competition, to_play=True)


def write_season(path, seed=1):
    """Add a double round robin of 20 teams to a club, and play all of it."""
    club, teams = Club(path), [f"Team {number}" for number in range(1, 21)]
    club.add_players(*teams)
    club.add_competition("Season", *teams, kind="round-robin", meetings=2)
    scores = [f"{home}-{away}" for home in range(5) for away in range(4)]
    play_round(club, path, "Season", scores, Random(seed))


def write_swiss(path, players, seed=1):
    """Write a Swiss whose first four rounds have been played."""
    club, random = Club.create(path, timezone="UTC"), Random(seed)
    club.add_players(*(f"Player {number}" for number in range(1, players + 1)))
    club.add_competition("Swiss", kind="swiss", rounds=9, win_points=1, draw_points=0.5)
    for number in range(4):
        if number:
            club.next_in_competition("Swiss")
        play_round(club, path, "Swiss", ["1-0", "0-1", "1-1"], random)


def write_slow_swiss(path, players, seed=1):
    """Write a Swiss whose one round had no draw, so that half its players have each score."""
    club = Club.create(path, timezone="UTC")
    club.add_players(*(f"Player {number}" for number in range(1, players + 1)))
    club.add_competition("Swiss", kind="swiss", rounds=9, win_points=1, draw_points=0.5)
    play_round(club, path, "Swiss", ["1-0", "1-0", "1-0", "0-1"], Random(seed))


def write_boxes(path, players, seed=1):
    """Write a cycle of boxes that has been played out."""
    club = Club.create(path, timezone="UTC")
    club.add_players(*(f"Player {number}" for number in range(1, players + 1)))
    club.add_competition("Boxes", kind="boxes")
    play_round(club, path, "Boxes", ["3-0", "3-2", "1-3", "2-3"], Random(seed))


def write_evenings(path, players, seed=1):
    """Write a Mexicano and a balanced evening, each of which has had four rounds."""
    club, random = Club.create(path, timezone="UTC"), Random(seed)
    club.add_players(*(f"Player {number}" for number in range(1, players + 1)))
    for pairing in ("mexicano", "balanced"):
        club.add_competition(pairing, kind="social", pairing=pairing, total=24)
        for number in range(4):
            if number:
                club.next_in_competition(pairing)
            for court in club.fixtures(competition=pairing, to_play=True):
                club.score_fixture(court.fixture, str(random.randint(4, 20)))
