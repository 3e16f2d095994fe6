"""A club stays equal to its spreadsheet."""

from collections import Counter
from datetime import date
from pathlib import Path

import pytest

from ladder import Club, SheetChangedError
from tests.observing import every_report, faults, file, ratings, summaries
from tests.refusals import refused
from tests.store.freeze import fill

DATED, UNDATED = "date,winner,loser", "winner,loser"


def load(club, *rows, name="results.csv", header=DATED, **options):
    """Import rows such as "8,A,B", whose number is a day of March."""
    lines = [
        f"2026-03-{row.zfill(len(row) + (row[1] == ','))}" if header == DATED else row
        for row in rows
    ]
    if name is None:
        return club.import_results(file(header, *lines), **options)
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join([header, *lines]))
    return club.import_results(name, **options)


def undated(club, *rows, **options):
    return load(club, *rows, header=UNDATED, **options)


def played(club):
    return [f"{row.date.day},{row.summary.replace(' beat ', ',')}" for row in club.matches()]


def notices(imported):
    return " ".join(imported.receipt.notices)


CHANGES = {
    "an evening re-dated": (["1,A,B", "8,A,C", "8,B,D"], ["1,A,B", "9,A,C", "9,B,D"]),
    "the only evening re-dated": (["8,A,C", "8,B,D"], ["9,A,C", "9,B,D"]),
    "the only evening dated back": (["8,A,C", "8,B,D"], ["7,A,C", "7,B,D"]),
    "the first evening re-dated": (["1,A,B", "8,A,C"], ["2,A,B", "8,A,C"]),
    "a name in a week's only row": (["1,A,B", "8,A,C"], ["1,A,B", "8,A,D"]),
    "a name in the only row": (["8,A,C"], ["8,A,D"]),
    "a result flipped": (["1,A,B", "8,A,C"], ["1,B,A", "8,A,C", "15,C,D"]),
    "a duplicate deleted": (["1,A,B", "1,A,B", "8,A,C"], ["1,A,B", "8,A,C"]),
    "the last row deleted": (["1,A,B", "8,A,C"], ["1,A,B"]),
    "a day and a winner": (["1,A,B", "8,A,C"], ["1,A,B", "10,C,A"]),
    "the first row deleted": (["1,A,B", "8,A,C"], ["8,A,C"]),
    "a day's rows swapped": (["1,A,B", "1,B,C"], ["1,B,C", "1,A,B"]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_plain_import_of_a_changed_sheet_writes_nothing_and_sync_follows_it(club, change):
    before, after = CHANGES[change]
    load(club, *before)
    reports = every_report(club), club.audit()
    with refused("sheet_changed", naming=["--sync", "--keep"]) as refusal:
        load(club, *after)
    assert refusal.value.differences[0].before in str(refusal.value)
    assert (every_report(club), club.audit()) == reports
    load(club, *after, sync=True)
    assert (played(club), faults(club)) == (after, [])
    assert load(club, *after).receipt.entry is None

    club.undo()
    assert every_report(club) == reports[0]
    assert load(club, *before).receipt.entry is None


def test_keep_names_the_matches_that_it_leaves(club):
    load(club, "1,A,B", "8,A,C")
    kept = load(club, "1,B,A", "8,C,A", keep=True)
    assert "Kept matches 1 and 2 unchanged" in notices(kept)


@pytest.mark.parametrize("change", CHANGES)
def test_keep_adds_only_new_rows_and_asks_no_more_and_sync_still_follows(club, change):
    before, after = CHANGES[change]
    load(club, *before)
    load(club, *after, keep=True)
    assert played(club) == before + [row for row in after if row == "15,C,D"]
    assert load(club, *after).receipt.entry is None
    load(club, *after, sync=True)
    assert (played(club), faults(club)) == (after, [])


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_is_changed_back_leaves_the_club_as_it_was(club, change):
    before, after = CHANGES[change]
    after = [row for row in after if row != "15,C,D"]
    load(club, *before)
    table = club.standings()
    load(club, *after, sync=True)
    load(club, *before, sync=True)
    assert (played(club), club.standings(), club.size().matches) == (before, table, len(before))


def test_each_difference_is_listed_before_and_after(club):
    load(club, "1,A,B", "1,C,D", "8,A,C", "8,B,D")
    with pytest.raises(SheetChangedError) as refusal:
        load(club, "1,B,A", "8,A,C", "8,B,D")
    assert [each[:4] for each in refusal.value.differences] == [
        (1, 2, "A beat B on 2026-03-01", "B beat A on 2026-03-01"),
        (2, None, "C beat D on 2026-03-01", None),
    ]


def test_a_result_that_is_flipped_in_both_and_flipped_back_in_the_sheet_is_a_change(club):
    load(club, "1,A,B", "8,A,C")
    club.edit_match(1, "B", "A")
    load(club, "1,B,A", "8,A,C")
    with pytest.raises(SheetChangedError):
        load(club, "1,A,B", "8,A,C")
    load(club, "1,A,B", "8,A,C", sync=True)
    assert played(club) == ["1,A,B", "8,A,C"]


@pytest.mark.parametrize("edited", ["9,B,A", "20,B,A", "8,A,D", "8,D,A"])
def test_a_match_keeps_its_number_when_its_row_is_edited(club, edited):
    load(club, "1,A,C", "8,A,B", "8,B,C")
    load(club, "1,A,C", edited, "8,B,C", "21,C,D", sync=True)
    assert played(club)[[row.match for row in club.matches()].index(2)] == edited


@pytest.mark.parametrize("header", [DATED, UNDATED])
def test_a_row_that_is_put_above_others_goes_there_in_a_plain_import(club, clock, header):
    rows = [f"1,{row}" if header == DATED else row for row in ("A,B", "B,C", "C,D", "A,B")]
    load(club, *rows[2:], header=header)
    before = every_report(club)
    clock.advance(days=7)
    assert load(club, *rows, header=header).added == 2
    assert [row.match for row in club.matches()] == [3, 4, 1, 2]
    assert (len({row.date for row in club.matches()}), faults(club)) == (1, [])
    assert load(club, *rows, header=header).receipt.entry is None
    club.undo()
    clock.advance(days=-7)
    assert every_report(club) == before


def test_a_sheet_does_not_reorder_another_reporters_match(club):
    club.record("C", "D", on="2026-03-01 09:00")
    for _ in "12":
        load(club, "1,A,B", "1,C,D", sync=True)
    assert played(club) == ["1,C,D", "1,A,B"]


def test_a_sync_that_would_void_more_than_it_keeps_asks_first(club):
    load(club, "1,A,B", "1,C,D", "8,A,C")
    with refused("sheet_changed", naming=["2 of the 3", "--force"]) as question:
        load(club, "8,A,C", sync=True)
    assert "--rolling" in question.value.message.remedies[0]
    load(club, "8,A,C", sync=True, force=True)
    assert played(club) == ["8,A,C"]


def test_a_sync_does_not_move_last_weeks_matches_to_this_week_unasked(club):
    load(club, "1,A,B", "1,C,D")
    with refused("sheet_changed", naming="--rolling"):
        load(club, "8,A,B", "8,C,D", sync=True)
    load(club, "8,A,B", "8,C,D", sync=True, force=True)
    assert [(row.match, row.date.day) for row in club.matches()] == [(1, 8), (2, 8)]


def test_sync_lists_the_clubs_corrections_of_unchanged_rows(club):
    load(club, "1,A,B", "1,C,D", "8,A,C")
    club.edit_match(1, "B", "A")
    club.void_match(3)
    assert "version of matches 1 and 3" in notices(load(club, "1,A,B", "1,C,D", "8,A,C", sync=True))
    assert played(club) == ["1,B,A", "1,C,D"]


def test_of_two_equal_rows_the_one_that_goes_is_the_one_that_the_club_voided(club):
    load(club, "1,A,B", "1,A,B")
    club.void_match(1)
    load(club, "1,A,B", sync=True)
    assert played(club) == ["1,A,B"]


def test_sync_lists_and_leaves_what_the_club_has_also_corrected(club):
    load(club, "1,A,B", "1,C,D", "8,A,C", "8,B,D")
    club.edit_match(1, score="3-0")
    club.edit_match(2, "D", "C")
    said = notices(load(club, "1,B,A", "8,A,C", "8,B,D", sync=True))
    assert summaries(club)[:2] == ["A beat B 3-0", "D beat C"]
    assert said.count("The club has its own version") == 2


def test_sync_keeps_a_note_that_the_club_added(club):
    load(club, "1,A,B", "8,A,C")
    club.edit_match(1, note="ours")
    load(club, "1,B,A", "8,A,C", sync=True)
    assert (club.matches()[0].summary, club.matches()[0].note) == ("B beat A", "ours")


def test_sync_voids_only_what_this_sheet_alone_brought(club):
    club.record("A", "B", on="2026-03-08")
    others = ["1,B,C", "1,A,D", "2,A,D", "3,B,D"]
    load(club, *others, "8,A,B", "8,C,D", "8,A,C")
    load(club, "8,C,D", "9,B,C", name="captain.csv", source="captain")
    assert "It also came in another way" in notices(load(club, *others, sync=True))
    assert played(club) == [*others, "8,A,B", "8,C,D", "9,B,C"]


@pytest.mark.parametrize("bad", ["40,A,C", "8,A,", "8,A,A"])
def test_a_row_that_has_gone_bad_is_not_voided_and_is_known_again_when_mended(club, bad):
    rows = ["1,A,B", "1,B,D", "8,A,C", "8,B,D"]
    load(club, *rows)
    with refused("bad_rows", naming=["Line 3", "--skip-bad"]):
        load(club, "1,A,B", bad, "8,B,D", sync=True)
    load(club, "1,A,B", bad, "8,B,D", sync=True, skip_bad=True)
    assert played(club) == ["1,A,B", "8,A,C", "8,B,D"]
    assert load(club, "1,A,B", "8,A,C", "8,B,D").receipt.entry is None


def test_skip_bad_lists_what_it_left_and_a_later_import_brings_it_in(club):
    club.add_players("Jonathan")
    imported = load(
        club, "1,A,B", "40,New,C", "8,Jonathon,C", "8,Eve,C", "9,Jonathon,D", skip_bad=True
    )
    assert (played(club), imported.new_players) == (["1,A,B", "8,Eve,C"], ["Eve"])
    assert all(each in notices(imported) for each in ("3 bad rows", "Line 3: ", "Lines 4 and 6: "))
    mended = ["1,A,B", "4,New,C", "8,Eve,C", "8,Jonathan,C", "9,Jonathan,D"]
    assert load(club, *mended).added == 3
    assert (played(club), faults(club)) == (mended, [])


def test_a_misspelt_name_that_is_mended_throughout_needs_no_add_and_keep_adds_no_player(club):
    load(club, "1,Jonathon,B", "8,A,C")
    load(club, "1,Jonathan,B", "8,A,C", keep=True)
    assert "Jonathan" not in ratings(club)
    club.undo()
    load(club, "1,Jonathan,B", "8,A,C", sync=True)
    assert played(club) == ["1,Jonathan,B", "8,A,C"]


@pytest.mark.parametrize("sync", [False, True])
@pytest.mark.parametrize(
    "later",
    [["8,A,C", "15,A,B", "15,B,C"], ["15,A,B", "15,B,C", "15,D,A"]],
    ids=["window", "batch"],
)
def test_a_sheet_that_has_lost_old_rows_asks_and_rolling_is_remembered(club, later, sync):
    first = ["1,A,B", "1,C,D", "1,B,D", "8,A,C"]
    load(club, *first)
    with refused("sheet_changed") as question:
        load(club, *later, sync=sync)
    assert next(filter(lambda remedy: "--" in remedy, question.value.message.remedies)).endswith(
        "--rolling."
    )
    load(club, *later, sync=sync, rolling=True)
    load(club, "22,A,B", sync=sync)
    everything = [*first, *(row for row in later if row not in first), "22,A,B"]
    assert played(club) == everything
    assert load(club, *everything).added == 0


@pytest.mark.parametrize("corrected", ["8,C,A", "9,A,C", "8,A,D", "20,A,C"])
@pytest.mark.parametrize(
    ("answer", "count"), [({"new": [3]}, 4), ({"duplicates": "skip", "sync": True}, 3)]
)
def test_a_corrected_row_of_a_rolling_sheet_is_asked_about(club, corrected, answer, count):
    load(club, "1,A,B", "2,C,D", "8,A,C", rolling=True)
    with refused("sheet_changed", naming="Match 3, line 3"):
        load(club, "2,C,D", corrected, sync=True)
    load(club, "2,C,D", corrected, **answer)
    assert (played(club)[-1], len(played(club))) == (corrected, count)
    assert load(club, "2,C,D", corrected, sync=True).receipt.entry is None


def test_an_undated_rolling_sheet_repeats_unasked_only_a_run_with_which_it_begins(club, clock):
    run = ["C,D", "A,B", "B,D", "A,C"]
    undated(club, "A,B", *run, rolling=True)
    clock.advance(days=7)
    assert undated(club, *run, "D,A").added == 1
    clock.advance(days=7)
    with refused("sheet_changed", naming="--new 2"):
        undated(club, "D,A")
    assert undated(club, "D,A", new=[2]).added == 1


def test_an_undated_rolling_sheet_with_no_row_in_common_is_a_new_batch(club, clock):
    undated(club, "A,B", rolling=True)
    clock.advance(days=7)
    assert undated(club, "A,C").added == 1


def test_a_sync_that_takes_out_the_oldest_rows_says_how_to_keep_them(club):
    load(club, "1,A,B", "8,A,C")
    assert "--rolling" in notices(load(club, "8,A,C", "15,B,D", sync=True))


def test_what_a_rolling_sheet_only_adds_to_a_row_goes_in_unasked(club):
    header = "date,winner,loser,score"
    load(club, "2026-03-01,A,B,", header=header, rolling=True)
    load(club, "2026-03-01,A,B,3-1", header=header)
    assert played(club) == ["1,A,B 3-1"]


def test_a_row_that_is_mended_into_another_reporters_match_counts_once(club):
    load(club, "1,A,B", "1,A,C", "8,B,C")
    club.record("B", "A", on="2026-03-08")
    load(club, "1,A,B", "1,A,C", "8,B,A", sync=True)
    assert played(club) == ["1,A,B", "1,A,C", "8,B,A"]


@pytest.mark.parametrize("answer", ["sync", "keep"])
def test_another_match_in_the_place_of_a_row_does_not_overwrite_or_hide_one(club, answer):
    club.record("B", "A", on="2026-03-08")
    load(club, "1,A,C", "8,B,A")
    with refused("sheet_changed", naming="--new 3"):
        load(club, "1,A,C", "8,A,D", **{answer: True})
    load(club, "1,A,C", "8,A,D", **{answer: True}, new=[3])
    assert played(club) == ["1,A,C", "8,B,A", "8,A,D"]


def test_seasons_and_starting_ratings_follow_their_rows_unless_the_club_changed_them(empty):
    options = {"header": "date,winner,loser,season,winner elo,loser elo", "ratings": True}
    rows = ["2026-03-08,A,B,Spring,1700,1600"]
    load(empty, *rows, **options)
    empty.edit_player("B", rating=1400)
    load(empty, "2026-03-01,A,B,Spring,1650,1650", *rows, **options)
    assert [row.rating_before for row in empty.history()[:2]] == [1650, 1400]
    assert empty.seasons()[0].first_day == date(2026, 3, 1)


def in_seasons(club, names, **options):
    """Import three matches a week apart, each in the season of one letter, or of none for "-"."""
    pairs = zip(["01,A,B", "08,B,C", "15,A,C"], names, strict=True)
    rows = [f"2026-03-{row},{name.strip('-')}" for row, name in pairs]
    return load(club, *rows, header=f"{DATED},season", **options)


@pytest.mark.parametrize(
    ("before", "after"),
    [("XYZ", "XQZ"), ("XYZ", "-XY"), ("XXY", "YXX"), ("XXY", "---"), ("---", "XYY")],
)
def test_sync_gives_the_seasons_of_a_fresh_import(ready, before, after):
    club, fresh = ready("club.db"), ready("fresh.db")
    for each, names in ((club, before), (fresh, after)):
        each.set_rules(regress=0.5)
        in_seasons(each, names)
    seasons = club.seasons()
    receipt = in_seasons(club, after, sync=True).receipt
    assert (club.seasons(), ratings(club)) == (fresh.seasons(), ratings(fresh))
    assert in_seasons(club, after, sync=True).receipt.entry is None
    if receipt.entry:
        club.undo()
    assert (club.seasons(), faults(club)) == (seasons, [])


def test_seasons_stay_without_sync_beside_a_bad_row_and_once_the_club_has_changed_one(empty):
    in_seasons(empty, "XYZ")
    in_seasons(empty, "XXX")
    rows = ["2026-03-01,A,B,X", "2026-03-08,B,C,Y", "2026-03-45,A,C,Z"]
    load(empty, *rows, header=f"{DATED},season", sync=True, skip_bad=True)
    empty.edit_season("Y", reset=True)
    in_seasons(empty, "XXQ", sync=True)
    assert empty.season_names() == ["X", "Y", "Z"]


def test_a_sheet_that_holds_everything_again_voids_what_it_lacks(club):
    load(club, "1,A,B", "8,A,C", "8,B,D")
    load(club, "8,A,C", "8,B,D", rolling=True)
    load(club, "8,A,C", "8,B,D", rolling=False, sync=True)
    assert played(club) == ["8,A,C", "8,B,D"]


@pytest.mark.parametrize(("answer", "expected"), [({"new": [4]}, 4), ({"duplicates": "skip"}, 3)])
def test_keep_asks_whether_a_row_that_moved_far_is_a_new_match(club, answer, expected):
    load(club, "1,C,D", "1,A,C", "1,A,B")
    rows = "1,C,D", "1,A,C", "8,A,B"
    with refused("sheet_changed", naming=["--duplicates skip", "--new 4"]):
        load(club, *rows, keep=True)
    load(club, *rows, keep=True, **answer)
    assert len(played(club)) == expected


def test_a_result_that_recurs_in_a_rolling_sheet_is_new(club):
    assert [load(club, f"{day},A,B", rolling=True).added for day in (1, 8, 15)] == [1, 1, 1]


@pytest.mark.parametrize("name", ["results (1).csv", None])
def test_a_sheet_under_another_name_is_known_by_most_of_its_rows(club, name):
    load(club, "1,A,B", "1,C,D", "8,A,C")
    with refused("sheet_changed", naming="Match 3"):
        load(club, "1,A,B", "1,C,D", "9,A,C", name=name)


@pytest.mark.parametrize("name", ["results (1).csv", None])
def test_a_sheet_under_another_name_whose_rows_are_all_re_dated_asks(club, name):
    load(club, "8,A,B", "8,C,D")
    with refused("unclear_sheet"):
        load(club, "9,C,D", "9,A,B", name=name)
    load(club, "9,A,B", "9,C,D", name=name, duplicates="skip", sync=True)
    assert played(club) == ["9,A,B", "9,C,D"]


def test_a_sheet_under_another_name_is_known_after_its_players_and_matches_changed(club):
    load(club, "2,C,D", name="others.csv")
    load(club, "1,A,B", "8,B,A", "9,A,B")
    club.rename_player("A", "Ann")
    for match in (2, 3, 4):
        club.edit_match(match, "C", "D")
    assert load(club, "1,Ann,B", "8,B,Ann", "9,Ann,B", "10,C,D", name="new.csv")[:2] == (1, 3)


@pytest.mark.parametrize("name", ["b.csv", "other/results.csv"])
def test_two_captains_files_that_share_a_match_ask_and_source_settles_it(club, name):
    ours, theirs = ["1,A,C", "8,A,B", "15,D,A"], ["1,D,B", "8,A,B", "16,B,C"]
    load(club, *ours)
    with refused("unclear_sheet" if name == "b.csv" else "sheet_changed", naming="--source"):
        load(club, *theirs, name=name, sync=True)
    assert load(club, *theirs, name=name, source="B's")[:2] == (2, 1)
    assert load(club, *ours, sync=True).added == 0
    assert load(club, *theirs, "22,B,D", name=name, sync=True).added == 1
    assert len(played(club)) == 6


def test_an_extract_of_a_sheet_adds_nothing_and_asks_nothing(club):
    load(club, "1,A,B", "1,C,D", "8,A,C")
    assert load(club, "1,C,D", name="extract.csv").receipt.entry is None


@pytest.mark.parametrize("row", ["1,A,B", "2,B,A"])
def test_a_row_that_is_nearly_a_typed_match_asks(club, row):
    club.record("A", "B", on="2026-03-02 09:00")
    with refused(
        "sheet_changed", naming=["Match 1, line 2", "--duplicates skip", "--sync", "--new 2"]
    ):
        load(club, row)
    load(club, row, duplicates="skip", sync=True)
    assert played(club) == [row]


@pytest.mark.parametrize("after", [["A,B", "C,B", "B,D"], ["A,B", "D,C", "B,D"], ["A,B", "B,D"]])
def test_an_undated_sheet_is_followed_too(club, clock, after):
    undated(club, "A,B", "C,D", "B,D")
    clock.advance(days=7)
    with refused("sheet_changed", naming="Match 2"):
        undated(club, *after)
    undated(club, *after, sync=True)
    assert played(club) == [f"15,{row}" for row in after]


def test_a_re_sorted_undated_sheet_is_a_change_that_keep_lets_pass(club):
    undated(club, "A,B", "C,D", "B,D")
    with refused("sheet_changed", naming="before match 1"):
        undated(club, "C,D", "B,D", "A,C", "A,B")
    assert undated(club, "C,D", "B,D", "A,C", "A,B", keep=True)[:2] == (1, 3)
    assert [row.match for row in club.matches()] == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["results.csv", "week 2.csv", None])
def test_an_undated_file_for_another_day_keeps_the_rows_that_repeat_last_weeks(club, name):
    undated(club, "A,B", "C,D", on="2026-03-01")
    week = ["A,B", "C,D", "B,D"]
    assert [undated(club, *week, on="2026-03-08", name=name).added for _ in "12"] == [3, 0]
    assert undated(club, "A,B", "C,D", on="2026-03-01").added == 0


def test_a_long_undated_sheet_that_has_grown_is_asked_about_once(club):
    rows = ["A,B", "C,D", "B,D", "A,C"]
    undated(club, *rows, on="2026-03-01")
    with refused("unclear_sheet", "on"):
        undated(club, *rows, "D,A", on="2026-03-08")
    assert undated(club, *rows, "D,A", on="2026-03-08", duplicates="skip").added == 1
    assert undated(club, *rows, "D,A", "A,B", on="2026-03-15").added == 1


def test_sync_does_not_take_another_days_undated_batch_for_a_change(club):
    undated(club, "A,B", "C,D", "A,C", on="2026-03-01")
    undated(club, "A,B", "C,D", "B,D", on="2026-03-08", sync=True)
    assert played(club) == ["1,A,B", "1,C,D", "1,A,C", "8,A,B", "8,C,D", "8,B,D"]


@pytest.mark.parametrize("again", [["1,A,D", "1,C,D"], ["2,A,B", "2,C,D", "8,A,C"]])
def test_a_correction_of_an_earlier_batch_is_a_change(club, again):
    load(club, "1,A,B", "1,C,D")
    load(club, "8,A,C", rolling=True)
    with refused("sheet_changed", naming="Match 1, line 2"):
        load(club, *again)


def test_an_undated_row_that_was_kept_and_comes_back_is_asked_about(club, clock):
    undated(club, "A,B", "C,D", "A,C")
    clock.advance(days=7)
    undated(club, "A,B", "A,C", keep=True)
    with refused("sheet_changed", naming="Match 2, line 3"):
        undated(club, "A,B", "C,D", "A,C")
    assert undated(club, "A,B", "C,D", "A,C", duplicates="skip").added == 0


@pytest.mark.parametrize("way", ["typed again", "in another file"])
def test_a_match_that_was_voided_with_its_row_counts_once_when_it_comes_back(club, way):
    load(club, "1,A,B", "8,A,C", "8,C,D")
    load(club, "1,A,B", "8,A,C", sync=True)
    if way == "typed again":
        club.record("C", "D", on="2026-03-08")
    else:
        load(club, "8,C,D", name="other.csv")
        assert played(club)[-1] == "8,C,D"
    load(club, "1,A,B", "8,A,C", "8,C,D")
    assert played(club) == ["1,A,B", "8,A,C", "8,C,D"]


def test_a_sheet_remembers_its_columns_and_its_date_order(club):
    header, options = "when,x,y", {"columns": {"winner": "y", "loser": "x"}, "date_order": "mdy"}
    load(club, "03/01/2026,A,B", header=header, **options)
    rows = ["03/01/2026,A,B", "03/02/2026,A,C"]
    assert "Read as last time" in notices(load(club, *rows, header=header))
    load(club, *rows, "03/04/2026,A,D", header=header, name="results (1).csv")
    assert played(club) == ["1,B,A", "2,C,A", "4,D,A"]


def test_columns_that_were_given_by_number_are_not_kept_when_they_move(club):
    load(club, "2026-03-01,A,B", header="date,x,y", columns={"winner": "2", "loser": "3"})
    load(club, "B,A,2026-03-01", "C,D,2026-03-02", header="loser,winner,date")
    assert played(club) == ["1,A,B", "2,D,C"]


def test_one_file_goes_into_two_leagues_once_that_is_said(club):
    club.add_league("other")
    other = club.in_league("other")
    load(club, "1,A,B")
    with refused("sheet_changed", naming="in main"):
        load(other, "1,A,B")
    load(other, "1,A,B", duplicates="add")
    assert [load(league, "1,A,B").added for league in (club, other)] == [0, 0]
    assert played(club) == played(other) == ["1,A,B"]


@pytest.mark.parametrize("sync", [False, True])
def test_a_row_that_is_another_leagues_match_is_asked_about_once(club, sync):
    club.add_league("other")
    club.record("A", "B", on="2026-03-01")
    other = club.in_league("other")
    assert "stays in main" in notices(load(other, "1,A,B", duplicates="skip", sync=sync))
    assert load(other, "1,A,B").receipt.entry is None
    assert [len(played(league)) for league in (club, other)] == [1, 0]


def test_a_typed_match_and_a_row_two_days_earlier_are_asked_about_once(club):
    club.record("A", "B", on="2026-03-03")
    with refused("sheet_changed", naming=["2026-03-01", "2026-03-03"]):
        load(club, "1,A,B")
    load(club, "1,A,B", duplicates="skip")
    again = load(club, "1,A,B", sync=True)
    assert (again.receipt.entry, played(club)) == (None, ["3,A,B"])
    assert "version of match 1" in notices(again)


def test_a_row_gives_its_day_and_score_to_a_match_that_was_typed_without(club):
    club.record("A", "B")
    load(club, "2026-06-13,A,B,3-1", header="date,winner,loser,score", duplicates="skip")
    assert played(club) == ["13,A,B 3-1"]


def test_ratings_start_only_newcomers(club):
    club.record("A", "B", on="2026-01-01")
    tags = ('[Date "2026.03.01"]', '[White "A"]', '[Black "Eve"]', '[Result "1/2-1/2"]')
    club.import_results(file(*tags, '[WhiteElo "2000"]', '[BlackElo "1800"]'), ratings=True)
    assert [row.rating_before for row in club.history()[2:]] == [1516, 1800]


RELEASED = {
    "results.csv": ["1,Ada,Bo", "1,Cy,Di", "8,Ada,Cy", "8,Bo,Di", "15,Ada,Di"],
    "undated.csv": ["Eve,Flo", "Flo,Gus", "Eve,Flo"],
}


@pytest.fixture
def upgraded(db, clock):
    """A club in which 0.1.0 imported those, the first as it grew. Then it was corrected."""
    fill(db, "0002", "0002-imports")
    return Club(db, clock=clock)


def test_after_an_upgrade_the_next_import_doubles_nothing(upgraded):
    before = played(upgraded)
    assert load(upgraded, *RELEASED["results.csv"]).added == 0
    assert undated(upgraded, *RELEASED["undated.csv"], "Gus,Eve", name="undated.csv").added == 1
    assert Counter(played(upgraded)) - Counter(before) == {"15,Gus,Eve": 1}


def test_after_an_upgrade_a_sheets_changes_are_followed(upgraded):
    rows = [row.replace("8,", "9,") for row in RELEASED["results.csv"]]
    with pytest.raises(SheetChangedError):
        load(upgraded, *rows)
    load(upgraded, *rows, sync=True)
    march = upgraded.matches(until=date(2026, 3, 31))
    assert [(row.date.day, row.summary) for row in march] == [
        (1, "Bob beat Ada"),
        (9, "Ada beat Cy"),
        (9, "Bob beat Di"),
        (15, "Ada beat Di 3-1"),
    ]


def test_after_an_upgrade_an_old_import_can_still_be_undone(upgraded):
    entry = next(row.id for row in upgraded.audit() if "undated.csv" in row.summary)
    upgraded.undo(entry)
    assert undated(upgraded, *RELEASED["undated.csv"], name="undated.csv").added == 3
    assert faults(upgraded) == []


def test_after_an_upgrade_an_undated_sheet_that_grew_under_new_names_is_one(upgraded):
    rows = ["Hal,Ivy", "Ivy,Jo", "Hal,Jo", "Jo,Hal"]
    assert undated(upgraded.in_league("grown"), *rows, "Jo,Ivy", name="d.csv", new=[6]).added == 1


def test_after_an_upgrade_earlier_undated_batches_are_not_taken_for_removed_rows(upgraded):
    assert undated(upgraded.in_league("weekly"), "Hal,Jo", "Jo,Ivy", name="week.csv").added == 0
