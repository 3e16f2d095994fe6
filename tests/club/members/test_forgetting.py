from contextlib import suppress
from pathlib import Path

import pytest

from ladder import Club, LadderError
from ladder.store.models import metadata
from tests.observing import every_report, faults, file, signed_in, sql
from tests.refusals import refused

SHEET = ("date,winner,loser", "2026-05-01,ZELDA QUIST,Ann", "2026-05-02,Bo,Zelda Quist")
TRACES = [
    "zelda",
    "quist",
    "zq@",
    "zq2@",
    "900777",
    "900778",
    "zeldas",
    "99000777",
    "mill lane",
    "pollen",
]


def live_a_life(club):
    """Zelda leaves a trace in every place that the club has."""
    lines = (
        "Name,Email,Mobile,Allergy,FIDE ID",
        "Zelda Quist,zq@example.org,07700 900777,Pollen,99000777",
    )
    club.import_players(file(*lines), fields=["Allergy"])
    club.import_results(file(*SHEET), source="May")
    club.import_results(file(*SHEET[:2], "2026-05-02,Cy,Zelda Quist"), source="May", keep=True)
    club.edit_player("Zelda Quist", venue="2 Mill Lane", email="zq2@example.org")
    club.undo()
    club.rename_player("Zelda Quist", "Zeldas")
    club.undo()
    club.record("Z Quist", "Di", add=True)
    club.merge_players("Z Quist", "Zelda Quist")
    club.add_competition("T", "Ann", "Bo", "Zelda Quist", kind="boxes")
    club.add_channel("json://127.0.0.1:9/club")
    club.add_channel("json://127.0.0.1:9/own", player="Zelda Quist")
    zelda = signed_in(club, "Zelda Quist")
    zelda.change_own_details(phone="07700 900778")
    zelda.go_away("2026-07-01")
    zelda.propose_times("2026-06-20 19:00", fixture=club.fixtures("Zelda Quist")[0].fixture)
    match = zelda.report_result(["Zelda Quist", "Ann"], {}, request_key="one").match.match
    signed_in(club, "Ann").dispute_match(match, score="3-1", reason="It was closer")
    club.confirm_match(match)
    club.import_results(file("date,winner,loser", "2026-05-03,Zelda Quist,Di"), request_key="two")


def stored_text(club):
    if path := club.database.path:
        return (
            b"".join(own.read_bytes() for own in path.parent.glob("club.db*"))
            .decode("latin-1")
            .lower()
        )
    return str([sql(club, f"SELECT * FROM {table}") for table in metadata.tables]).lower()


def traces(club):
    text = stored_text(club)
    return [trace for trace in TRACES if trace in text]


@pytest.fixture
def zelda(club):
    live_a_life(club)
    return "Zelda Quist"


def test_nothing_of_a_person_is_left_in_the_clubs_file_and_no_rating_moves(club, zelda):
    assert traces(club) == TRACES
    history = [(row.match, row.rating_after) for row in club.history()]
    receipt = club.forget_player(zelda, yes=True, reason=f"{zelda} asked")
    assert traces(club) == []
    assert [(row.match, row.rating_after) for row in club.history()] == history
    assert club.matches()[0].summary == "Former member 5 beat Ann"
    assert (faults(club), "Former member 5" in receipt.summary) == ([], True)
    assert [row[0] for row in club.export_rows("players")[1]] == ["Ann", "Bo", "Cy", "Di"]
    with pytest.raises(LadderError, match="audit"):
        sql(club, "UPDATE audit SET summary = ''")


def test_it_takes_a_yes_and_a_dry_run_changes_nothing(club, zelda):
    before = club.audit(), every_report(club)
    with refused("missing", "yes"):
        club.forget_player(zelda)
    assert "cannot be undone" in club.forget_player(zelda, dry_run=True).notices[0]
    assert (club.audit(), every_report(club)) == before


def test_no_undo_or_redo_brings_them_back(club, zelda):
    last = club.forget_player(zelda, yes=True).entry
    for entry in [*range(last, 0, -1), *range(last + 1, last + 8)]:
        with suppress(LadderError):
            club.undo(entry)
    assert (traces(club), faults(club)) == ([], [])
    assert club.player("Former member 5").row.retired_on


def test_a_sheets_old_rows_stay_with_the_former_member_even_beside_a_namesake(club, clock):
    club.import_results(file(*SHEET), source="May")
    club.forget_player("Zelda Quist", yes=True)
    assert club.import_results(file(*SHEET), source="May").receipt.entry is None
    notices = club.import_players(file("Name,Email", "Zelda Quist,zq@example.org")).notices
    assert "forgotten" in notices[-1]
    club.import_results(
        file(*SHEET, "2026-05-03,Zelda Quist,Cy"), source="May", sync=True, skip_bad=True
    )
    assert traces(club) == []
    clock.advance(days=1)
    club.add_players("Zelda Quist")
    before = len(club.matches("Former member 5"))
    club.import_results(
        file(*SHEET, "2026-05-03,Zelda Quist,Cy", "2026-06-16,Zelda Quist,Di"),
        source="May",
        skip_bad=True,
    )
    assert (len(club.matches("Former member 5")), len(club.matches("Zelda Quist"))) == (before, 1)


def test_others_whose_names_hold_theirs_and_ordinary_words_stay(club):
    club.add_players("Will", "Will Ng", "Willa")
    club.record("Will", "Will Ng")
    club.record("Willa", "Will", note="We will replay")
    club.forget_player("Will", yes=True)
    entries = str(club.audit())
    assert "Former member 5 beat Will Ng" in entries
    assert "Willa beat Former member 5" in entries
    assert "We will replay" in entries


def test_the_receipt_lists_what_may_name_them_and_the_backups_that_do(club, zelda):
    match = club.record("Ann", "Cy", note="Zelda’s bat").match
    club.edit_match(match, note="A borrowed bat")
    entry = club.edit_fixture(1, note="Ring 07700900777", reason="As quist asked").entry
    club.record("Ann", "Di", note="Nothing of hers")
    if club.database.path:
        Path(f"{club.database.path}.before_20260101_000000.bak").touch()
    notices = " ".join(club.forget_player(zelda, yes=True).notices)
    for place in (f"the note of match {match};", "the note of fixture 1;", f"audit entry {entry}."):
        assert place in notices
    assert "restoring one would bring them back" in notices
    assert ("before_20260101" in notices) == bool(club.database.path)


def test_a_restore_brings_them_back_and_signs_nobody_else_out(club, db, clock):
    club.add_players("Zelda Quist", "Eve")
    token = club.issue_links("Eve").rows[0].token
    club.backup("copy.db")
    club.forget_player("Zelda Quist", yes=True)
    notices = Club.restore("copy.db", db=db, clock=clock).notices
    assert "holds Zelda Quist, whom the club had forgotten" in notices[-1]
    assert (club.present_name("Zelda Quist"), club.visitor(token).name) == ("Zelda Quist", "Eve")


@pytest.mark.parametrize("undone", ["her adding", "a merge"])
def test_nothing_is_left_of_what_was_undone(club, undone):
    club.add_players("Eve")
    club.add_players("Zelda Quist", email="zq@example.org", fide_id=99000777, fields=["A=Pollen"])
    if undone == "a merge":
        club.merge_players("Zelda Quist", "Eve")
    club.undo()
    club.forget_player("Zelda Quist", yes=True)
    assert (traces(club), faults(club)) == ([], [])


def test_forgetting_may_leaves_the_month_and_what_is_named_after_it(club):
    club.add_players("May")
    club.add_organiser("May Smith")
    club.add_competition("May Cup", "Ann", "Bo", kind="boxes", ends="2027-05-30")
    signed_in(club, "Ann").propose_times("2027-05-04 19:00", fixture=1)
    club.import_results(file("date,winner,loser", "2026-05-01,Cy,Di"), source="May")
    notices = club.forget_player("May", yes=True).notices
    club.import_results(file("date,winner,loser", "2026-05-02,Cy,Di"), source="May", sync=True)
    assert len(club.matches()) == 1
    assert "the name of remembered sheet 1" in notices[0]
    summaries = " ".join(row.summary for row in club.audit())
    assert [text for text in ("May Smith", "May Cup", "4 May 19:00") if text not in summaries] == []
