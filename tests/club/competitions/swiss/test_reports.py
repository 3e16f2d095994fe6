from pathlib import Path

import pytest

from ladder import Club
from tests.club.competitions.swiss.events import boards, read_by_gacrux
from tests.files.read.formats.test_trf import player, report
from tests.observing import faults, file, points, signed_in
from tests.refusals import refused

ROUNDS = {
    "Ann": ["3 w 1", "2 b =", "4 w -"],
    "Bo": ["4 b +", "1 w =", "5 b  "],
    "Cy": ["1 b 0", "5 w W", "0000 - U"],
    "Di": ["2 w -", "0000 - H", "1 b -"],
    "Ed": ["0000 - U", "3 b L", "2 w  "],
}


def event(rounds=3, *records):
    lines = (player(at, name, *own[:rounds]) for at, (name, own) in enumerate(ROUNDS.items(), 1))
    return file(report("142 5", *records, *lines, dates=["26/03/01", "26/03/08", "26/03/15"]))


def cells(club):
    lines = club.tournament_report("T").data.decode().splitlines()
    return [line[89:] for line in lines if line.startswith("001")]


@pytest.fixture
def club(empty):
    empty.set_league(sport="chess")
    return empty


def test_a_whole_swiss_comes_in_and_goes_out_with_the_same_games(club):
    imported = club.import_results(event(), competition="T", create=True)
    assert imported.receipt.summary.startswith("Started the Swiss T on 2026-03-01, with 5 players")
    assert cells(club) == ["".join(f"  {cell:>8}" for cell in own) for own in ROUNDS.values()]
    assert points(club) == {"Ann": 1.5, "Bo": 1.5, "Cy": 2, "Di": 0.5, "Ed": 1}
    assert club.import_results(event(), competition="T", create=True).receipt.entry is None

    club.record("Ed", "Bo")
    assert club.next_in_competition("T").round == 4
    assert faults(club) == []


def test_an_import_of_a_swiss_can_be_tried_and_undone(club):
    club.import_results(event(), competition="T", create=True, dry_run=True)
    assert club.players() == []
    club.import_results(event(), competition="T", create=True)
    club.undo()
    assert (club.competitions(), club.players(), faults(club)) == ([], [], [])


def test_a_later_version_adds_its_rounds_unless_the_earlier_ones_differ(club):
    club.import_results(event(1), competition="T", create=True)
    assert club.import_results(event(2), competition="T").receipt.summary.startswith(
        "Added 1 round"
    )
    assert (boards(club), points(club)["Di"]) == ("BoAnn CyEd", 0.5)
    club.undo()
    club.next_in_competition("T")
    club.fix_board("T", "Ann", "Di")
    with refused("conflicting_options", "competition"):
        club.import_results(event(3), competition="T")


def test_a_list_of_players_without_a_round_starts_a_swiss(club):
    imported = club.import_results(event(0, "XXA    1  1.0"), competition="T", create=True)
    assert "acceleration" in " ".join(imported.receipt.notices)
    assert (club.next_in_competition("T").round, boards(club)) == (1, "AnnCy DiBo Ed")


def test_a_round_that_the_file_pairs_otherwise_must_be_taken_back_first(club):
    club.import_results(event(1), competition="T", create=True)
    club.next_in_competition("T")
    club.fix_board("T", "Ann", "Di")
    with refused("conflicting_options", "competition"):
        club.import_results(event(2), competition="T")
    club.unpair_round("T")
    club.import_results(event(2), competition="T")
    assert boards(club) == "BoAnn CyEd"


def test_games_that_were_imported_as_friendlies_move_into_the_event(club):
    assert "rounds, byes and table" in club.import_results(event(2)).receipt.notices[-1]
    before = club.matches()
    club.import_results(event(2), competition="T", create=True)
    assert [row.match for row in club.matches()] == [row.match for row in before]
    assert {row.competition for row in club.matches()} == {"T"}


def test_byes_to_come_are_kept_and_forfeit_no_game_that_is_being_played(club):
    records = "240 H 004    1", "240 Z 004    2", "240 Z 005    2"
    club.import_results(event(3, *records), competition="T", create=True)
    club.record("Bo", "Ed", draw=True)
    club.next_in_competition("T")
    sitting_out = [(row.side1, row.result) for row in club.pairings().boards[2:]]
    assert sitting_out == [("Ann", "half-point bye"), ("Bo", "zero-point bye")]


def test_a_version_with_new_rounds_has_the_last_word_on_byes_entrants_and_seeds(club):
    club.import_results(event(1, "240 H 002    1"), competition="T", create=True)
    club.move_entrant("T", "Ed", to=1)
    club.withdraw_entrant("T", "Cy")
    club.import_results(event(2), competition="T")
    assert cells(club) == ["".join(f"  {cell:>8}" for cell in own[:2]) for own in ROUNDS.values()]
    assert not any(row.withdrawn for row in club.competition_table("T"))


def test_a_version_without_new_rounds_says_whose_byes_differ(club):
    club.import_results(event(2), competition="T", create=True)
    receipt = club.import_results(event(2, "240 H 003    1"), competition="T").receipt
    assert (receipt.entry, "other byes than the file's for Ann" in receipt.notices[-1]) == (
        None,
        True,
    )


def test_an_events_own_report_changes_nothing_in_it(chess):
    club = chess("ABCDEFGH")
    club.record_boards("T", "1=1-0", "2=+/-", "3=-/-")
    club.withdraw_entrant("T", "H")
    club.export("matches", "t.trf", competition="T")
    before = club.wall_chart()
    assert (club.import_results("t.trf", competition="T").added, club.wall_chart()) == (0, before)


def test_a_namesake_with_another_fide_id_is_refused(club):
    club.add_players("Ann", fide_id=2002)
    ann = player(1, "Ann", "2 w 1")
    lines = f"{ann[:57]}{1001:11}{ann[68:]}", player(2, "Bo", "1 b 0")
    with refused("bad_rows", naming=["1001", "2002"]):
        club.import_results(file(report(*lines)), competition="T", create=True)


def test_an_event_that_closed_without_a_round_has_a_report(chess):
    club = chess("AB", rounds=1)
    club.unpair_round("T")
    club.close_competition("T")
    assert cells(club) == ["", ""]


def test_a_round_robins_report_still_starts_a_round_robin(club):
    lines = player(1, "Ann", "2 w 1"), player(2, "Bo", "1 b 0")
    club.import_results(file(report("092 Round robin", *lines)), competition="T", create=True)
    assert club.competition("T").kind == "round-robin"


def test_a_member_is_known_by_their_fide_id_and_the_event_keeps_the_files_rating(club):
    club.add_players("Ann Lee", fide_id=1001, official_rating=1900)
    ann = player(1, "Lee, Ann", "2 w 1", rating="1800")
    ann = f"{ann[:53]}ENG {1001:11}{ann[68:]}"
    club.import_results(file(report(ann, player(2, "Bo", "1 b 0"))), competition="T", create=True)
    assert club.player("Ann Lee").official == (1001, "ENG", None, 1900)
    assert [(row.player, row.official_rating) for row in club.wall_chart()] == [
        ("Ann Lee", 1800),
        ("Bo", None),
    ]


def test_totals_that_the_games_do_not_give_are_pointed_out(club):
    ann = player(1, "Ann", "2 w 1")
    lines = f"{ann[:80]} 3.0{ann[84:]}", player(2, "Bo", "1 b 0")
    notices = club.import_results(
        file(report(*lines)), competition="T", create=True
    ).receipt.notices
    assert any("totals differ from the table's for Ann" in notice for notice in notices)


def test_any_name_keeps_the_columns_in_place_and_comes_back_whole(club, clock):
    names = ["Müller, Jörg", "王皓", "A" * 40 + " One", "A" * 40 + " Two"]
    club.add_players(*names)
    details = {
        "place": "Köln",
        "federation": "ger",
        "arbiter": "Gwen Hale",
        "time_control": "90+30",
    }
    club.add_competition("T", *names, kind="swiss", order="given", rounds=3, **details)
    club.record_boards("T", "1=1-0")
    assert len(read_by_gacrux(club)["gameList"]) == 2
    club.export("matches", "t.trf", competition="T")
    other = Club.create("other.db", clock=clock, preset="chess")
    other.import_results("t.trf", competition="T", create=True)
    assert [row.player for row in other.wall_chart()] == names
    assert other.competition_settings("T").items() >= (details | {"federation": "GER"}).items()


def test_a_report_replaces_only_an_untouched_one(chess):
    club, path = chess(), Path("t.trf")
    club.export("matches", path, competition="T")
    club.record_boards("T", "1=1-0")
    assert "no result for 2 games" in club.export("matches", path, competition="T")[1]
    path.write_bytes(path.read_bytes().replace(b"001    1  ", b"001    1 w"))
    with refused("file_exists"):
        club.export("matches", path, competition="T")


def test_a_draft_round_is_in_no_report_and_only_organisers_get_one(chess):
    club = chess("ABCD")
    club.record_boards("T", "1=1-0", "2=1-0")
    before = club.tournament_report("T")
    club.next_in_competition("T", draft=True)
    assert club.tournament_report("T") == before
    with refused("organiser_only"):
        signed_in(club, "A").tournament_report("T")


@pytest.mark.parametrize(("options", "filters"), [({"game_points": 1}, {}), ({}, {"player": "A"})])
def test_what_a_report_cannot_hold_is_refused(chess, options, filters):
    club = chess(**options)
    with refused("not_applicable"):
        club.export("matches", "t.trf", competition="T", **filters)
    assert not Path("t.trf").exists()
