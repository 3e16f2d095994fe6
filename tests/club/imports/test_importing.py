"""What an import does to a club. tests/files/ covers reading the file."""

import shutil
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder import BadRowsError, Club, LadderError
from ladder.messages import render_for
from ladder.text import clean_name, name_key
from tests.effort import tries
from tests.observing import every_report, faults, file, ratings, summaries
from tests.refusals import refused

HEADER = "date,player1,player2,score"
SHEET = ["2026-01-01,A,B,3-1", "2026-01-01,A,B,3-1", "2026-01-02,B,C,2-2"]


def load(club, *rows, header=HEADER, **options):
    return club.import_results(file(header, *rows), **options)


def undated(club, *rows, **options):
    return load(club, *rows, header="winner,loser", **options)


def test_every_bad_row_is_listed_at_once_and_nothing_is_written(club):
    before = every_report(club)
    rows = [
        "2026-01-01,X,Y,1-0",
        "2026-13-01,A,B,1-0",
        "2999-01-01,A,B,1-0",
        "2026-01-01,A,a,1-0",
        "2026-01-01,A,B,3-Jan",
        "2026-01-01,A,,1-0",
    ]
    with pytest.raises(BadRowsError) as refusal:
        load(club, *rows)
    causes = dict(refusal.value.problems)
    assert list(causes) == [3, 4, 5, 6, 7]
    for line, cause in zip(
        causes,
        ['A3: "2026-13-01"', "future", "named twice", 'D6: "3-Jan" looks like', "C7: "],
        strict=True,
    ):
        assert cause in causes[line]
    assert every_report(club) == before


def test_skipping_is_not_offered_where_another_reading_mends_the_rows(club):
    with refused("bad_rows", naming="--column winner-first=D") as refusal:
        load(club, "A,B,A,3-1", "A,B,B,3-0", header="player1,player2,winner,score")
    assert "--skip-bad" not in str(refusal.value)


def test_another_face_can_leave_out_the_options_of_a_refusal(club):
    with pytest.raises(BadRowsError) as refusal:
        load(club, "A,B,,1500", "A,B,was abandoned,", header="winner,loser,note,winner elo")
    text = render_for(refusal.value.message, lambda _: None)
    assert '"was abandoned" may change the result.' in text
    assert "--" not in text
    assert "pass" not in text


def test_a_longer_file_adds_only_its_new_rows_and_keeps_rematches(club):
    assert load(club, *SHEET)[:2] == (3, 0)
    again = load(club, *SHEET)
    assert (again[:2], again.receipt.entry) == ((0, 3), None)
    assert load(club, "2026-01-01,B,A,1-3", *SHEET, "2026-01-03,C,D,1-0")[:2] == (2, 3)
    assert faults(club) == []


@pytest.mark.parametrize(
    "days", [["2026-01-01", "2026-01-01 10:00", "2026-01-01 11:00", "2026-01-02"], [""]]
)
def test_a_sheet_imported_as_it_grows_gives_each_match_once(days):
    Club.create("first.db")
    club = Club(shutil.copy("first.db", "club.db"))
    sides, results = st.sampled_from(["A,B", "B,A", "A,C"]), st.sampled_from(["1-0", "0-1"])

    @settings(max_examples=tries(10, 30))
    @given(
        st.lists(st.tuples(st.sampled_from(days), sides, results), min_size=2, max_size=7),
        st.integers(1, 6),
    )
    def grows(rows, cut):
        shutil.copy("first.db", "club.db")
        lines = [",".join(row) for row in sorted(rows, key=lambda row: row[0])]
        added = [
            load(club, *part, header="date,white,black,result").added
            for part in (lines[:cut], lines, lines)
        ]
        assert added == [len(lines[:cut]), len(lines[cut:]), 0]

    grows()


def test_a_row_is_still_known_after_voids_edits_renames_and_merges(club):
    load(club, *SHEET)
    club.void_match(1)
    club.edit_match(2, "B", "A", on="2026-02-01")
    club.edit_match(3, "D", "B", score="1-0")
    club.rename_player("A", "Z")
    club.merge_players("C", "D")
    assert load(club, *SHEET)[:2] == (0, 3)


def test_a_match_entered_by_hand_is_recognised_even_without_its_score(club):
    club.record("A", "B", on="2026-01-01 19:30")
    assert load(club, *SHEET)[:2] == (2, 1)


def test_a_result_corrected_in_the_sheet_is_refused_until_the_match_is_edited(club):
    load(club, *SHEET)
    mended = [*SHEET[:2], "2026-01-02,B,C,2-3"]
    with refused("sheet_changed", naming="Match 3, line 4"):
        load(club, *mended)
    club.edit_match(3, "C", "B", score="3-2")
    assert load(club, *mended)[:2] == (0, 3)


def test_an_undated_file_may_extend_what_is_there(club, clock):
    undated(club, "A,B", "C,D")
    clock.advance(days=7)
    club.record("B", "D")
    assert undated(club, "A,B", "C,D", "A,B")[:2] == (1, 2)
    with refused("sheet_changed", naming="Match 2, line 3"):
        undated(club, "A,B", "D,C", "A,B")
    assert undated(club, "A,C")[:2] == (1, 0)


@pytest.mark.parametrize(("duplicates", "added"), [("skip", 1), ("add", 2)])
def test_an_undated_file_that_only_overlaps_asks(club, duplicates, added):
    undated(club, "A,B", "C,D")
    with refused("unclear_sheet"):
        undated(club, "C,D", "B,C")
    assert undated(club, "C,D", "B,C", duplicates=duplicates).added == added


def test_a_sheet_that_gains_or_loses_its_dates_is_not_doubled(club):
    undated(club, "A,B", "C,D")
    dated = {"header": "date,winner,loser"}
    rows = [",A,B", ",C,D", "2026-01-02,A,D"]
    with refused("unclear_sheet"):
        load(club, *rows, **dated)
    assert load(club, *rows, **dated, duplicates="skip", sync=True).added == 1
    assert load(club, *rows, **dated)[:2] == (0, 3)
    assert undated(club, "A,B", "C,D", "A,D", source="standard input")[:2] == (0, 3)


@pytest.mark.parametrize(
    ("duplicates", "code", "remedy"),
    [(None, "unclear_sheet", "--duplicates skip"), ("skip", "sheet_changed", "--sync")],
)
@pytest.mark.parametrize("rows", [["B,A", "C,D"], ["A,C", "A,B", "D,C"]])
def test_a_result_corrected_in_an_undated_file_is_never_counted_twice(
    club, rows, duplicates, code, remedy
):
    undated(club, "A,B", "C,D")
    with refused(code, naming=remedy):
        undated(club, *rows, duplicates=duplicates)


@pytest.mark.parametrize(
    "rematch", ["2026-01-01 19:00,A,B,1-0", "2026-01-01 10:00,B,A,0-1", "2026-01-01,B,A,1-0"]
)
def test_another_file_with_another_time_or_the_other_colours_is_asked_about_once(club, rematch):
    header = {"header": "date,white,black,result"}
    load(club, "2026-01-01 10:00,A,B,1-0", **header)
    with refused("sheet_changed", naming="--new 2"):
        load(club, rematch, **header)
    assert (load(club, rematch, **header, new=[2]).added, load(club, rematch, **header).added) == (
        1,
        0,
    )


@pytest.mark.parametrize(
    ("header", "rows", "mended"),
    [
        ("date,white,black,result", ["A,B,1-0", "B,A,1-0"], "A,B,0-1"),
        ("date,time,winner,loser", ["10:00,A,B", "11:00,B,A"], "10:00,B,A"),
        ("date,winner,loser", ["A,B", "C,D", "A,B"], "B,A"),
    ],
)
def test_among_a_days_rematches_a_correction_names_its_own_match(club, header, rows, mended):
    load(club, *(f"2026-01-01,{row}" for row in rows), header=header)
    with refused("sheet_changed", naming="Match 1, line 2") as refusal:
        load(club, *(f"2026-01-01,{row}" for row in (mended, *rows[1:])), header=header)
    assert len(refusal.value.differences) == 1
    assert "new row." not in str(refusal.value)


def test_an_earlier_undated_file_adds_nothing_again(club):
    added = [undated(club, *rows).added for rows in (["A,B", "C,D"], ["A,C"], ["A,B", "C,D"])]
    assert added == [2, 1, 0]


def test_a_weight_changed_in_the_sheet_is_a_change(club):
    load(club, "2026-01-01,A,B,1", header="date,winner,loser,weight")
    load(club, "2026-01-01,A,B,2", header="date,winner,loser,weight", sync=True)
    assert [row.weight for row in club.matches()] == [2]


@pytest.mark.parametrize("change", ["rename_player", "merge_players"])
def test_a_name_that_an_import_relied_on_cannot_be_undone(club, change):
    entry = getattr(club, change)("A", "Z" if change == "rename_player" else "D").entry
    undated(club, "Z,B" if change == "rename_player" else "A,B")
    with refused("in_use", naming="4: Imported"):
        club.undo(entry)


def test_on_dates_a_file_that_has_no_dates(club):
    undated(club, "A,B", on="2026-01-05")
    assert club.matches()[0].date == date(2026, 1, 5)
    with refused("conflicting_options", "on"):
        load(club, *SHEET, on="2026-01-05")


def test_a_new_name_close_to_a_known_one_needs_add(club):
    club.add_players("Jonathan")
    with refused("bad_rows", naming=['"Jonathon"', '"Jonathan"', "--add"]):
        undated(club, "Jonathon,A")
    notices = undated(club, "Jonathon,A", add=True).receipt.notices
    assert any(each.endswith("ladder player merge Jonathon Jonathan") for each in notices)


def test_two_who_play_each_other_are_no_misspelling(club):
    club.add_players("Maria")
    assert undated(club, "Mario,Maria").new_players == ["Mario"]


def test_a_league_with_home_advantage_asks_who_was_at_home(club):
    club.apply_replay(home_advantage=100)
    with refused("missing", naming="--home first"):
        load(club, SHEET[0])
    load(club, SHEET[0], home="first")
    assert ratings(club)["A"] == 1511.52


def test_rows_go_to_their_leagues_and_start_their_seasons(club):
    header, rows = (
        "date,winner,loser,league,season",
        ["2026-01-05,A,B,,One", "2026-02-05,B,A,Chess,Two"],
    )
    with refused("bad_rows", naming="league add"):
        load(club, *rows, header=header)
    club.add_league("chess")
    load(club, *rows, header=header)
    assert club.seasons() == [("One", date(2026, 1, 5), None, 1)]
    assert summaries(club.in_league("chess")) == ["B beat A"]
    club.edit_season("One", name="First")
    load(club, *rows, "2026-01-06,C,D,,One", header=header)
    assert club.season_names() == ["First"]


def test_times_order_a_day_and_a_zone_is_turned_into_the_leagues(club):
    load(
        club,
        "2026-01-01 20:00,A,B,1-0",
        "2026-01-02T01:00+09:00,C,D,1-0",
        "2026-01-01 9:00,A,C,1-0",
    )
    assert [(row.side1, str(row.time)) for row in club.matches()] == [
        ("A", "09:00:00"),
        ("C", "16:00:00"),
        ("A", "20:00:00"),
    ]


def test_a_dry_run_shows_the_first_rows_in_words(club):
    assert load(club, *SHEET, dry_run=True).first_rows[2] == "B drew with C 2-2 on 2026-01-02"


def test_a_large_import_amid_earlier_results_keeps_its_indexes(empty):
    empty.record("A", "B", on="2026-02-01", add=True)
    load(empty, *(f"2026-01-{day % 28 + 1:02},P{day % 50},A,1-0" for day in range(20_000)))
    empty.void_match(7)
    assert faults(empty) == []
    with refused("storage_failed") as refusal, empty.database.writing() as connection:
        connection.exec_driver_sql("UPDATE participants SET player_id = 1")
    assert "unique" in str(refusal.value).lower()  # The database's own word.


def test_a_list_of_players_keeps_their_ratings_and_is_safe_to_repeat(empty):
    rows = ["Name;Elo;Games;Date", "Ann;1812,5;40;", "Ben;;;", "Ann;1700;;2026-03-01"]
    empty.import_players(file(*rows))
    assert empty.import_players(file(*rows)).entry is None
    assert [(row.rating_before, row.rating_after) for row in empty.history()] == [(1812.5, 1700)]
    assert [(row.player, row.provisional) for row in empty.standings()] == [
        ("Ann", False),
        ("Ben", True),
    ]
    with refused("bad_rows", naming="player edit"):
        empty.import_players(file("name,rating", "Ann,1500"))


@pytest.mark.parametrize(
    "rows",
    [
        ["Nickname,Team,ECF Rating", "Ann,Lions,1700"],
        ["First name,Surname,Grade", "Ann,,1700", "Total,,1700"],
        ["rank,team,elo", "1,Ann,1700"],
    ],
)
def test_the_name_and_the_rating_are_found_among_other_columns(empty, rows):
    empty.import_players(file(*rows))
    assert ratings(empty) == {"Ann": 1700}


def test_a_list_of_players_needs_no_header(empty):
    empty.import_players(file("Ann Lee", "Ben"))
    assert list(ratings(empty)) == ["Ann Lee", "Ben"]


def test_an_export_says_what_it_leaves_out(club):
    assert len(club.export("matches", "out.csv")) == 1
    club.adjust_player("A", by=5)
    club.start_season("One")
    assert "adjustments and seasons" in club.export("matches", "out.csv")[1]


def is_name(text):
    try:
        return clean_name(text) == text
    except LadderError:
        return False


AWKWARD = [
    "A+B",
    "A",
    "B",
    "'t Hart",
    "'=x",
    "=1+1",
    "-",
    "@",
    '"',
    'a "b", c',
    "x;y",
    "1",
    "1.0",
    "TRUE",
    "bye",
    '="1"',
    "_x000D_",
    "{=A1}",
    "2026-01-01",
]
NAMES = st.lists(
    st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=6).filter(is_name),
    min_size=4,
    max_size=4,
    unique_by=name_key,
)
PLAYED = st.lists(
    st.tuples(
        st.permutations(range(4)),
        st.sampled_from(
            [
                ((1, 1), None),
                ((1, 1), "1-3"),
                ((1, 1), "2.5-2.5"),
                ((1, 1), "7-6(5) 4-6 6-1"),
                ((1, 1), "1-1 (4-3 pens)"),
                ((1, 1), "0-6 1-0 ret"),
                ((2, 2), "10-4"),
                ((1, 2), None),
                ((1, 1, 1), "5-9-5"),
                ((1, 2, 1), None),
            ]
        ),
        st.sampled_from(
            ["1850-01-01", "2026-01-01", "2026-01-01 19:30", "2026-01-01 00:00", "2026-01-02"]
        ),
        st.sampled_from([None, 0, 0.1, 1.125]),
        st.booleans(),
    ),
    min_size=1,
    max_size=5,
)


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_exported_matches_give_the_same_ratings_in_another_club(ending):
    Club.create("first.db", preset="football")
    club, other = (Club(shutil.copy("first.db", name)) for name in ("one.db", "two.db"))

    @settings(max_examples=tries(8, 25))
    @given(NAMES, PLAYED)
    def round_trip(names, played):
        for name in ("one.db", "two.db"):
            shutil.copy("first.db", name)
        club.add_players(*names)
        for order, (sizes, score), on, weight, neutral in played:
            players = iter(names[each] for each in order)
            sides = [[next(players) for _ in range(size)] for size in sizes]
            home = None if neutral else sides[1][0]
            club.record(
                *sides, score=score, on=on, weight=weight, home=home, neutral=neutral, note=names[0]
            )
        club.export("matches", f"out.{ending}")
        other.import_results(f"out.{ending}")
        assert [row[1:] for row in other.matches()] == [row[1:] for row in club.matches()]
        assert [row[1:] for row in other.history()] == [row[1:] for row in club.history()]
        assert club.import_results(f"out.{ending}").added == 0

    round_trip()


@pytest.mark.parametrize(
    ("cells", "summary"),
    [
        ("1,1,1 1,6-4 3-6 (10-8),", "A drew with B 6-4 3-6 (10-8)"),
        ("1,1,1 2,1-1 (3-4),pens", "A beat B 1-1 (3-4) pens"),
        ("0,3,1 2,,w/o", "A beat B 0-3 w/o"),
    ],
)
def test_an_exported_result_keeps_its_winner_however_its_score_reads_today(club, cells, summary):
    header = "side1,side2,score1,score2,places,games,ending,home_side"
    load(club, f"A,B,{cells},", header=header)
    assert summaries(club) == [summary]
