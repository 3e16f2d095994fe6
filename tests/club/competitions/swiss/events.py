"""Playing a Swiss out by chance, and asking Gacrux about its report."""

from gacrux.pairingdutch import pairing_dutch
from gacrux.tiebreak import tiebreak
from gacrux.trf2json import trf2json

RESULTS = ["1-0", "0-1", "draw"] * 4 + ["+/-", "-/+", "-/-"]


def boards(club, name="T", **which):
    """A round from the top, as in "AD EB C", where C has the bye."""
    rows = club.pairings(name, **which).boards
    return " ".join(
        row.side1 + (row.side2 or "") for row in rows if row.board or row.result == "bye"
    )


def play_round(club, chance, name="T", results=RESULTS):
    rows = [row for row in club.pairings(name).boards if row.board]
    club.record_boards(name, *(f"{row.board}={chance.choice(results)}" for row in rows))


def come_and_go(club, chance, next_round):
    """Before a round, some ask for a bye, and one may withdraw or join late."""
    active = [row.player for row in club.competition_table("T") if not row.withdrawn]
    for name in chance.sample(active, chance.randint(0, 2)):
        club.request_bye("T", name, round=next_round, points=chance.choice([None, 0]))
    if chance.random() < 0.4:
        club.withdraw_entrant("T", chance.choice(active))
    if chance.random() < 0.3:
        club.add_players(late := f"Late {next_round}", official_rating=chance.randint(1400, 2200))
        club.join_competition("T", late)
        club.request_bye("T", late, round=chance.randint(1, next_round - 1))


def read_by_gacrux(club, name="T"):
    reader = trf2json()
    # As its own commands read a file.
    reader.parse_file(club.tournament_report(name).data.decode("latin-1"), 0)
    assert reader.get_status() == 0, reader.chessjson["status"]
    return reader.get_tournament(1)


def gacrux_boards(tournament, number):
    brackets = pairing_dutch(tournament, number, {"experimental": [], "verbose": 0})
    pairs = [pair for bracket in brackets.compute_pairing(False) for pair in bracket["pairs"]]
    return [(pair["w"], pair["b"]) for pair in sorted(pairs, key=lambda pair: pair["board"])]


def gacrux_table(tournament, rounds, codes, is_swiss=True):
    """Each starting number's rank, and then its points and tie-breaks."""
    asked = {"tiebreak": ["PTS", *codes], "check": False}
    asked["swiss" if is_swiss else "pre_determined"] = True
    result = tiebreak(tournament, rounds, asked).compute_tiebreaks(tournament, asked)
    assert result["rules"] == "2026-03-01"
    return {
        own["cid"]: [own["rank"], *(float(value or 0) for value in own["tiebreakScore"])]
        for own in result["competitors"]
    }
