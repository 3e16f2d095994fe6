"""What is found or answered once about how a sheet is read, and remembered."""

from ladder.files.rows import NamedFile
from tests.files.grids import case
from tests.refusals import refused


def load(club, *rows, name="club.csv", **options):
    return club.import_results(NamedFile(name, "\n".join(rows).encode()), **options)


def test_columns_that_the_cells_showed_are_kept_when_later_rows_would_leave_a_doubt(club):
    rows = ["xa,ya,za,wa", "Ann,Bo,3-1,", "Cy,Ann,0-2,"]
    load(club, *rows)
    grown = [*rows, "Bo,Cy,1-2,1-0", "Ann,Cy,2-1,0-1", "Bo,Ann,3-2,0-2"]
    with refused("unclear_file"):
        load(club, grown[0], *grown[3:], name="other.csv", source="other")
    assert load(club, *grown).first_rows[0].startswith("Cy beat Bo 2-1")


def test_a_sheet_whose_columns_have_moved_is_read_by_its_cells_again(club):
    load(club, "xa,ya,za", "Ann,Bo,3-1", "Cy,Ann,0-2")
    imported = load(club, "za,xa,ya", "3-1,Ann,Bo", "0-2,Cy,Ann", "3-0,Bo,Cy")
    assert (imported.added, imported.already_on_file) == (1, 2)


def test_a_diary_s_owner_is_asked_for_once(club):
    rows = case("own-diary.csv").decode().splitlines()
    with refused("unclear_file", naming="--me NAME"):
        load(club, *rows[:3])
    load(club, *rows[:3], me="Zia")
    assert load(club, *rows).first_rows[0].startswith("Zia + Ann beat Cy + Di")


def test_each_status_is_asked_about_once(club):
    rows = case("status-in-portuguese.csv").decode().splitlines()
    with refused("unclear_file", naming=['"Conferida" (2 rows)', "--status Conferida=played"]):
        load(club, *rows)
    assert load(club, *rows, statuses={"conferida": "played"}).added == 2
    rows += ["22/03/2026,Ana,Caio,3,0,Ana,Anulada", "23/03/2026,Beto,Caio,3,0,Beto,Ausência"]
    with refused("unclear_file", naming=["Anulada=MEANING", "Ausência=MEANING"]) as refusal:
        load(club, *rows)
    assert "Conferida" not in str(refusal.value)
    imported = load(club, *rows, statuses={"Anulada": "unplayed", "Ausência": "forfeit"})
    assert (imported.added, imported.unplayed) == (1, 1)
    assert "w/o" in imported.first_rows[0]
    assert load(club, *rows).already_on_file == 3


def test_statuses_under_an_unknown_header_are_found_by_the_rows_without_a_result(club):
    rows = ["Home,Away,Score,Tila", "Ann,Bo,1-2,Pelattu", "Cy,Bo,1-3,Pelattu", "Ann,Cy,,Tulossa"]
    assert load(club, *rows, dry_run=True).added == 2
    with refused("unclear_file", naming=["Pelattu=played", "Luovutus=MEANING"]):
        load(club, *rows, "Cy,Ann,3-0,Luovutus")


def test_rows_of_nil_nil_that_a_tick_marks_as_unplayed_stay_so_when_few_are_left(club):
    rows = ["Home,Away,Score,Done", "Ann,Bo,1-2,true", "Cy,Bo,0-0,false", "Ann,Cy,0-0,false"]
    assert load(club, *rows).added == 1
    assert load(club, *rows[:2], "Cy,Bo,3-1,true", rows[3]).added == 1


def test_a_sheet_under_a_new_name_keeps_its_statuses_but_not_its_owner(club):
    rows = ["Date,Opponent,Score,Stan", "2026-03-01,Bo,3-1,gra", "2026-03-08,Cy,3-0,anulowany"]
    rows.append("2026-03-09,Cy,1-3,gra")
    load(club, *rows, me="Ann", statuses={"gra": "played", "anulowany": "unplayed"})
    rows.append("2026-03-15,Di,3-2,gra")
    with refused("unclear_file", naming="--me NAME"):
        load(club, *rows, name="final.csv")
    imported = load(club, *rows, name="final.csv", me="Ann")
    assert (imported.added, imported.already_on_file) == (1, 2)


def test_a_status_that_is_in_no_row_is_named(club):
    imported = load(club, "Winner,Loser,Status", "A,B,", statuses={"Anulda": "unplayed"})
    assert 'No row has the status "Anulda".' in imported.receipt.notices


def test_partners_in_columns_that_were_empty_are_asked_about(club):
    rows = ["xa,ya,za,wa,va", "Ann,,Bo,,3-1", "Bo,,Ann,,1-3"]
    load(club, *rows)
    with refused("unclear_file", naming="partner1=B"):
        load(club, *rows, "Ann,Ed,Bo,Flo,3-0")


def test_a_third_set_in_a_column_that_was_empty_is_not_lost(club):
    rows = ["P1,P2,xa,ya,za", "Ann,Bo,6-1,6-2,"]
    load(club, *rows, columns={"game1": "C", "game2": "D"})
    assert "Bo beat Ann 1-6 6-2 6-3" in load(club, *rows, "Ann,Bo,6-1,2-6,3-6").first_rows[0]


def test_skipping_bad_rows_leaves_out_those_with_an_unknown_status(club):
    assert load(club, "Winner,Loser,Status", "A,B,", "B,C,Disputed", skip_bad=True).added == 1


def test_a_status_can_have_only_a_known_meaning(club):
    with refused("invalid_choice", naming="played, unplayed, forfeit or retired"):
        load(club, "Winner,Loser,Status", "A,B,Done", statuses={"Done": "won"})


def test_the_club_s_own_export_is_not_taken_for_a_new_version_of_its_sheet(club, tmp_path):
    rows = ["Date,Winner,Loser", "2026-03-01,A,B", "2026-03-08,B,C", "2026-03-15,C,A"]
    load(club, *rows)
    club.record("A", "D", on="2026-03-20")
    club.export("matches", tmp_path / "all.csv")
    assert club.import_results(tmp_path / "all.csv").added == 0
    assert load(club, *rows, "2026-03-28,A,C").added == 1
