"""Labels, and the tables that they give."""

from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ladder import NotFoundError
from tests.effort import tries
from tests.observing import faults, file, ratings, summaries
from tests.refusals import refused

RULES = [
    {"k": 20},
    {"k_until": [(2, 60)], "regress": 0.5},
    {"system": "glicko2"},
    {"decay": 5, "decay_after": 7},
    {"label_weight": [("Pool", 0.5)]},
]
results = st.tuples(st.permutations("ABCD"), st.sampled_from(["Pool", "Darts", None]))


def labels(club):
    return [row.label for row in club.matches()]


@settings(max_examples=tries(5, 12))
@given(st.lists(results, min_size=1, max_size=12), st.sampled_from(RULES))
def test_a_labels_table_is_that_of_a_club_with_those_matches_alone(ready, played, rules):
    whole, alone = (ready(Path(mkdtemp(dir="."), "club.db")) for _ in range(2))
    for club in (whole, alone):
        club.add_players("A", rating=1600)
        club.add_players(*"BCD")
        club.apply_replay(**rules)
        club.set_rules(start=1400, since="2026-01-20")
        club.start_season("Spring", on="2026-02-10")
        for number, (players, label) in enumerate([*played, ("AB", "Pool")]):
            if club is whole or label == "Pool":
                club.record(*players[:2], label=label, on=date(2026, 1, 1) + timedelta(9 * number))
    assert whole.standings(label="pool") == [row for row in alone.standings() if row.games]
    for when in ({"season": "Spring"}, {"as_of": "2026-02-11"}):
        assert whole.standings(label="pool", **when) == [
            row for row in alone.standings(**when) if row.rank
        ]
    assert whole.replay(start=1000, label="pool") == alone.replay(start=1000)
    assert whole.predict("A", "B", label="pool").sides == alone.predict("A", "B").sides
    assert [row.rating_after for row in whole.history("A", label="pool")] == [
        row.rating_after for row in alone.history("A")
    ]


def test_capitals_do_not_matter_and_an_edit_changes_or_clears_it(club):
    club.record("A", "B", label="Pool")
    club.record("C", "D", label=" pOOL ")
    assert labels(club) == ["Pool", "Pool"]
    club.edit_match(1, label="none")
    club.edit_match(2, score="3-1")
    assert labels(club) == [None, "Pool"]
    with refused("not_found", kind=NotFoundError, naming="Pool"):
        club.standings(label="Pol")


def test_a_renamed_or_merged_label_takes_its_matches_and_its_weight(club):
    club.set_rules(label_weight={"Pool": 0.5}, since="2026-01-01")
    club.record("A", "B", label="Pool")
    club.record("C", "D", label="8-ball")
    assert ratings(club) == {"C": 1516, "A": 1508, "B": 1492, "D": 1484}
    club.rename_label("pool", "Billiards")
    club.merge_labels("8-ball", "Billiards")
    assert ratings(club) == {"A": 1508, "C": 1508, "B": 1492, "D": 1492}
    club.record("A", "C", label="8-ball")
    assert (labels(club), faults(club)) == (["Billiards"] * 3, [])


def test_lowest_wins_holds_for_new_scores_and_changes_no_winner(club):
    club.record("A", "B", score="70-75", label="Golf")
    club.set_label("Golf", lowest_wins=True)
    club.record("C", "D", score="70-75", label="golf")
    club.record("A", "C", score="70-75")
    club.edit_match(3, label="Golf")
    club.edit_match(2, label="none")
    assert summaries(club) == ["B beat A 75-70", "C beat D 70-75", "C beat A 75-70"]


def test_a_sheet_of_several_games_reads_each_score_by_its_label(club):
    club.set_label("Golf", lowest_wins=True)
    header = "Date,Game,Player 1,Player 2,Score 1,Score 2"
    club.import_results(file(header, "2026-01-01,golf,A,B,70,75", "2026-01-02,Darts,A,B,1,3"))
    assert summaries(club) == ["A beat B 70-75", "B beat A 3-1"]


@pytest.mark.parametrize("header", ["Game", "Tournament", "Event", "Surface", "Map", "Label"])
def test_a_column_of_words_gives_labels_and_one_of_numbers_does_not(club, header):
    club.import_results(file(f"Date,{header},Winner,Loser", "2026-01-01,Clay,A,B"), source="a")
    club.import_results(file(f"Date,{header},Winner,Loser", "2026-02-01,12,C,D"), source="b")
    assert labels(club) == ["Clay", "12" if header == "Label" else None]


def test_any_column_can_be_named(club):
    sheet = file("Date,Table,Winner,Loser", "2026-01-01,7,A,B")
    club.import_results(sheet, columns={"label": "Table"})
    assert labels(club) == ["7"]


def test_game_still_separates_matches(club):
    rows = ["Catan,A,10", "Catan,B,7", "Azul,A,50", "Azul,C,61"]
    club.import_results(file("Date,Game,Player,Score", *(f"2026-01-01,{row}" for row in rows)))
    assert summaries(club) == ["A beat B 10-7", "C beat A 61-50"]
    assert labels(club) == ["Catan", "Azul"]


def test_a_sheet_that_came_in_without_labels_adds_them_and_is_no_conflict(club):
    Path("a.csv").write_text("Date,Winner,Loser\n2026-01-01,A,B\n2026-01-02,C,D")
    club.import_results("a.csv")
    club.edit_match(2, "D", "C")
    Path("a.csv").write_text("Date,Winner,Loser,Game\n2026-01-01,A,B,Go\n2026-01-02,C,D,Pool")
    club.import_results("a.csv")
    assert (labels(club), summaries(club)) == (["Go", "Pool"], ["A beat B", "D beat C"])
    club.edit_match(1, label="Chess")
    assert club.import_results("a.csv").receipt.entry is None
    assert labels(club) == ["Chess", "Pool"]


def test_like_rows_keep_their_labels_when_another_is_put_above_them(club):
    for games in (["Pool", "Darts"], ["Chess", "Pool", "Darts"]):
        rows = (f"2026-01-01,A,B,{game}" for game in games)
        club.import_results(file("Date,Winner,Loser,Game", *rows), source="a")
    assert {row.match: row.label for row in club.matches()} == {1: "Pool", 2: "Darts", 3: "Chess"}


def test_a_slip_and_a_weight_that_goes_are_pointed_out(club):
    club.record("A", "B", label="Catan")
    assert club.record("C", "D", label="Catn").receipt.notices == [
        '"Catn" is a new label. Did you mean "Catan"?'
    ]
    club.set_rules(label_weight={"Catan": 2})
    assert 'ends the weight of "Catan"' in club.set_rules(label_weight={"Catn": 2}).notices[0]


def test_an_export_keeps_labels_and_winners(club, ready):
    club.set_label("Golf", lowest_wins=True)
    club.record("A", "B", score="70-75", label="Golf")
    club.record("C", "D", label="=SUM(A1)")
    club.export("matches", "out.csv")
    other = ready("other.db")
    other.import_results("out.csv")
    assert (labels(other), summaries(other)) == (labels(club), summaries(club))


def test_a_players_record_by_label(club):
    for sides, label in (("AB", "Pool"), ("CA", "Pool"), ("AD", "Go"), ("AB", None)):
        club.record(*sides, label=label, another=True)
    rows = club.player("A").labels
    assert [(row.label, row.wins, row.losses) for row in rows] == [("Pool", 1, 1), ("Go", 1, 0)]


@pytest.mark.parametrize("is_luck", [True, False])
def test_tune_weighs_a_label_only_if_that_predicts_better(empty, is_luck):
    random, lines = Random(1), ["Date,Winner,Loser,Label"]
    skills = {f"Player {letter}": random.gauss(0, 250) for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    for number in range(8000):
        label, (first, second) = (
            random.choice(["Dice", "Go", "Go", "Go"]),
            random.sample(sorted(skills), 2),
        )
        gap = 0 if is_luck and label == "Dice" else skills[first] - skills[second]
        if random.random() > 1 / (1 + 10 ** (-gap / 400)):
            first, second = second, first
        skills[first] += random.gauss(0, 15)
        lines.append(f"{date(2015, 1, 1) + timedelta(number // 2)},{first},{second},{label}")
    empty.import_results(file(*lines), add=True)
    weights = dict((empty.tune(system="elo").advice or {}).get("label_weight", ()))
    assert (weights.get("Dice", 1) < weights.get("Go", 1)) if is_luck else weights == {}
