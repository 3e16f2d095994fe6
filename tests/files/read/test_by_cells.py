"""Sheets whose headers do not say enough. In the tables here, "|" parts the lines of a file."""

import random
from collections import Counter
from datetime import date

import pytest

from ladder.errors import LadderError
from ladder.files.read import grids
from ladder.files.read.readings import choices
from tests.effort import long_only
from tests.files import scrambling
from tests.files.grids import case
from tests.files.read.test_shapes import sheet
from tests.files.saving import as_xlsx, choices_in, options_of, read, said, words
from tests.refusals import refused

SWISS = "Ann beat Cy|Bo beat Di|Ann beat Bo|Cy beat Di|Ann beat Di"
CASES = {
    "swiss-wall-chart.csv": f"{SWISS}|Cy drew with Bo",
    "swiss-wall-chart-with-byes.csv": f"{SWISS}|Bo beat Cy",
    "two-matches-in-a-row.csv": "Team 1 beat Team 2 41-38|Team 4 beat Team 3 57-52|"
    "Team 1 beat Team 3 49-44|Team 4 beat Team 2 61-40",
    "two-tables-of-one-game.csv": "1st Ann, 2nd Bo, 3rd Cy (10-8-6)|"
    "1st Di, 2nd Ed, 3rd Flo (10-9-4)",
    "ruled-and-wrapped.csv": "Ann beat Bo 10-4|Bo + Di beat Ann + Cy 10-7",
    "tally-columns-beside-names.csv": "Ann beat Bo 402-377|Bo beat Ann 419-350|Ann beat Cy 391-388",
    "head-counts-beside-teams.csv": "Ahornau beat Birkfeld 61-48|Erlenbach beat Birkfeld 70-55",
    "team-sheet-row-per-player.csv": "Anna + Bruno beat Carla + Dino 5-2|"
    "Anna + Carla beat Bruno + Dino 4-3",
    "no-header-fixtures-on-top.csv": "Otters beat Voles 3-1|Herons beat Otters 3-1|"
    "Otters beat Newts 3-0",
    "row-names-without-header.csv": "Ann beat Bo 2-0|Ann beat Cy 2-1",
    "terse-headers.csv": "Ann beat Bo 3-1|Ann beat Cy 3-2|Bo beat Cy 3-0",
    "unknown-language-two-sides.csv": "Ekby beat Lindvik 2-0|Ekby drew with Granö 1-1|"
    "Almsta beat Ekby 3-0",
    "unknown-language-row-per-player.csv": "1st 가람, 2nd 나래, 3rd 다온 (41.5, 3, -44.5)|"
    "1st 나래, 2nd 다온, 3rd 가람 (30, -5, -25)",
    "winner-as-flag.csv": "1st Ann, 2nd Bo = Cy|1st Bo, 2nd Ann = Cy",
    "winner-is-house-letter.csv": "A: Ann beat B: Bo 3-1|B: Bo beat C: Cy 3-0|"
    "C: Cy beat A: Ann 3-2",
    "lost-on-time.csv": "Ann beat Bo|Cy beat Bo",
    "players-by-id.json": "1st Ann, 2nd Bo, 3rd Cy (40-31-18)|Cy beat Ann 35-22",
    "deeply-nested-sides.json": "Ann beat Bo 2-0|Ann beat Cy 2-1",
}


def question(data, **options):
    """The matches of each reading among which a file's refusal asks to choose."""
    with pytest.raises(LadderError) as refusal:
        read(data, **options)
    readings = (options | options_of(choice) for choice in choices_in(refusal.value))
    return ["|".join(words(data, **reading)) for reading in readings]


@pytest.mark.parametrize("name", CASES)
def test_a_file_as_a_club_keeps_it_needs_no_option(name):
    assert words(case(name)) == CASES[name].split("|")


def test_the_details_of_those_files_are_read_too():
    assert {row.label for row in read(case("two-tables-of-one-game.csv")).rows} == {"Harbour"}
    assert [row.result.weight for row in read(case("lost-on-time.csv")).rows] == [1, 1]
    days = [row.day for row in read(case("players-by-id.json")).rows]
    assert days == [date(2026, 3, 14), date(2026, 3, 21)]
    with_white = [row.sides[row.result.home][0] for row in read(case("swiss-wall-chart.csv")).rows]
    assert with_white == ["Ann", "Di", "Bo", "Cy", "Ann", "Cy"]


@pytest.mark.parametrize("shape", scrambling.SHAPES, ids=lambda shape: shape.__name__)
@long_only
def test_nonsense_headers_give_the_right_matches_or_a_question_that_has_them(shape):
    outcomes = Counter(scrambling.outcome(shape, seed) for seed in range(8))
    assert not outcomes["wrong"]
    assert outcomes["right"] + outcomes["asked"] >= 7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("xa,ya,za|Ann,Bo,3-1|Cy,Di,0-2", "Ann beat Bo 3-1|Di beat Cy 2-0"),
        ("xa,ya,za|Ann,Bo,Bo|Cy,Ann,Cy", "Bo beat Ann|Cy beat Ann"),
        ("xa,ya,za|Ann,Bo,L|Cy,Ann,D", "Bo beat Ann|Cy drew with Ann"),
        ("loser_nick,winner_nick|Ann,Bo|Cy,Ann", "Bo beat Ann|Ann beat Cy"),
        ("Home,Away,Wynik|Ann,Bo,1:3", "Bo beat Ann 3-1"),
        ("Kuka,Ketä,Tulos,Status|Ann,Bo,3-1,void|Bo,Ann,3-0,", "Bo beat Ann 3-0"),
        ("a1_def,a1_att,a2_def,a2_att,Score|Ann,Bo,Cy,Di,10-4", "Ann + Bo beat Cy + Di 10-4"),
        (
            "Home,Away,Score,Home,Away,Score|Ann,Bo,3-1,Cy,Di,0-2|Cy,Ann,1-1,,,",
            "Ann beat Bo 3-1|Di beat Cy 2-0|Cy drew with Ann 1-1",
        ),
        (
            "Game,Player,Place|Catan,Ann,1|Catan,Bo,2|Catan,Cy,1|Catan,Ann,2",
            "Ann beat Bo|Cy beat Ann",
        ),
        ("Match,Player,Winner|1,Ann,Bo|1,Bo,Bo|2,Cy,Cy|2,Ann,", "Bo beat Ann|Cy beat Ann"),
        ("Yellow,Green,Winner,Type|A,W2,A,Cup|B,W2,W2,Shield", "A beat W2|W2 beat B"),
        (
            "White,Black,White score,Paid|Ann,Bo,1,yes|Bo,Cy,0,no|Cy,Ann,0,no",
            "Ann beat Bo|Cy beat Bo|Ann beat Cy",
        ),
        (
            "Organiser,Ann|Fixture,Result|Bo - Ann,2-3|Ann - Cy,1-4|Di - Bo,0-2",
            "Ann beat Bo 3-2|Cy beat Ann 4-1|Bo beat Di 2-0",
        ),
        ("Home,Away,Score|Ann,Bo,3/0|Bo,Cy,1/3", "Ann beat Bo 3-0|Cy beat Bo 3-1"),
        ("Kuka,Opponent,Result|Ann,Bo,L", "Bo beat Ann"),
        ("Gold,Jade,Gold score,Jade score,Date|5a,6b,3,1,2026-03-01", "5a beat 6b 3-1"),
        ("1st,2nd,3rd|5a,6b,7c", "1st 5a, 2nd 6b, 3rd 7c"),
        (
            "Fixture,Result,Type|Ann - Bo,3-1,Cup|Bo - Cy,0-2,Shield",
            "Ann beat Bo 3-1|Cy beat Bo 2-0",
        ),
        (
            "Winner,Loser,Winner,Loser|Ann,Bo,Cy,Di|Cy,Ann,Bo,Di",
            "Ann beat Bo|Cy beat Di|Cy beat Ann|Bo beat Di",
        ),
        ("Tarih,Ev,Dep,Skor|2026-03-01,Ali,Can,2-1", "Ali beat Can 2-1"),
        (
            "red_1,red_2,tan_1,tan_2,red_score,tan_score,diff|Al,Bo,Cy,Di,7,10,-3|Al,Cy,Bo,Di,10,4,6|Di,Al,Bo,Cy,10,9,1",
            "Cy + Di beat Al + Bo 10-7|Al + Cy beat Bo + Di 10-4|Di + Al beat Bo + Cy 10-9",
        ),
        ("P1,P2,Score|Ann,Bo,3-1|Cy,Di,|Ann,Cy,3-2", "Ann beat Bo 3-1|Ann beat Cy 3-2"),
    ],
)
def test_the_only_reading_that_passes_is_taken(text, expected):
    assert words(sheet(text)) == expected.split("|")


def test_a_table_drawn_with_bars_and_rules_is_read():
    assert words("| Winner | Loser |\n|---|---|\n| Ann | Bo |\n") == ["Ann beat Bo"]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("xa,ya|Ann,Bo|Cy,Ann", ["Ann beat Bo|Cy beat Ann", "Bo beat Ann|Ann beat Cy"]),
        ("Home,Away,xa,ya|Ann,Bo,3,1|Bo,Cy,0,2", ["Ann beat Bo 3-1|Cy beat Bo 2-0"]),
        (
            "Home,Away,Lanes|Ann,Bo,1-2|Bo,Cy,3-4|Cy,Ann,5-6|Bo,Ann,1-2",
            ["Bo beat Ann 2-1|Cy beat Bo 4-3|Ann beat Cy 6-5|Ann beat Bo 2-1"],
        ),
        ("xa,ya,za,wa|Ann,Bo,3,1|Cy,Di,0,2", ["Ann beat Bo 3-1|Di beat Cy 2-0"]),
        (
            "xa,ya,za,wa|Ann,Bo,1-0,1-2|Bo,Cy,0-0,3-0",
            ["Ann beat Bo 1-0|Bo drew with Cy 0-0", "Bo beat Ann 2-1|Bo beat Cy 3-0"],
        ),
        (
            "Player 1,Player 2,Player 3,Player 4,Score|Ann,Bo,Cy,Di,1-0",
            ["Ann + Bo beat Cy + Di 1-0", "Ann + Cy beat Bo + Di 1-0"],
        ),
    ],
)
def test_readings_that_differ_are_all_shown_and_each_one_s_options_give_it(text, readings):
    assert question(sheet(text))[: len(readings)] == readings


def test_the_matches_shown_are_those_in_which_the_readings_differ():
    rows = ["Ann,Bo,1-0,1-0", "Bo,Cy,2-1,2-1", "Cy,Ann,0-0,0-0", "Bo,Ann,0-1,2-1"]
    with pytest.raises(LadderError) as refusal:
        read("\n".join(["xa,ya,za,wa", *rows]))
    shown = [dict(choice.matches)[5] for choice in choices_in(refusal.value)]
    assert shown[:2] == ["Ann beat Bo 1-0", "Bo beat Ann 2-1"]


def test_numbers_that_always_go_with_the_same_names_are_no_scores():
    rows = "Ann,34,Bo,31|Bo,31,Cy,36|Cy,36,Ann,34|Ann,34,Cy,36"
    assert (
        question(sheet(f"xa,ya,za,wa|{rows}"))[0]
        == "Ann beat Bo|Bo beat Cy|Cy beat Ann|Ann beat Cy"
    )


def test_each_match_in_a_row_may_have_its_own_day():
    row = "2026-03-01,Ann,Bo,3-1,2026-05-01,Bo,Ann,0-2"
    reading = read(sheet(f"Date,Home,Away,Score,Date,Home,Away,Score|{row}"))
    assert [match.day.month for match in reading.rows] == [3, 5]


def test_named_columns_with_a_bad_cell_name_that_cell():
    text = sheet("a,b,c,d,e,f|Ann,1,Bo,2,Cy,3|Bo,4,Cy,5,Ann,oops|Cy,3,Ann,2,Bo,9")
    fields = ["player1", "score1", "player2", "score2", "player3", "score3"]
    (problem,) = read(text, columns=dict(zip(fields, "abcdef", strict=True))).problems
    assert problem.line == 3


def test_a_choice_names_its_sheet_and_shows_what_remarks_leave_of_its_matches():
    rows = [["xa", "ya", "za"], ["Ann", "Bo", "cancelled"], ["Cy", "Ann", ""], ["Ann", "Di", ""]]
    with pytest.raises(LadderError) as refusal:
        read(as_xlsx([["Rules", "Play fair"]], rows))
    choice = choices_in(refusal.value)[0]
    assert "--sheet Sheet2" in choice
    assert choice.matches == [(3, "Cy beat Ann"), (4, "Ann beat Di")]


def test_a_club_beside_each_player_is_not_taken_for_a_partner():
    text = sheet("White,Black,Result,Team White,Team Black|Ann,Bo,1-0,Ashby,Brook")
    assert question(text)[0] == "Ann beat Bo"


def test_whether_high_or_low_wins_is_the_league_s_setting():
    text = sheet("xa,ya,za,wa|Ann,Bo,20,32|Bo,Ann,25,21")
    assert said(read(text, lowest_wins=True)) == ["Ann beat Bo 20-32", "Ann beat Bo 21-25"]
    assert said(read(text)) == ["Bo beat Ann 32-20", "Bo beat Ann 25-21"]
    assert "The highest score wins." in " ".join(read(text).notices)


@pytest.mark.parametrize(
    "text",
    [
        "Item,Sort,Cost,Stock|Tea,Drinks,2.50,40|Cola,Drinks,3,25|Nuts,Snacks,1.20,60|Figs,Snacks,2,9",
        "Artikel,Farbe,Preis,Klubpreis|Ball,Gelb,4,3|Band,Rot,6,5|Saite,Natur,30,25|Hemd,Blau,20,15",
        "Product,Small,Medium,Large|Tea,2,3,4|Coffee,3,4,5|Cocoa,3,4,6",
        "Date,Item,Qty|2026-03-01,Tea,4|2026-03-01,Cola,7|2026-03-02,Tea,3|2026-03-02,Cola,9",
        "First name,Last name|Ann,Lee|Bo,Ray",
        "First,Last,Age,Handicap|Ann,Lee,34,12|Bo,Ray,45,20|Cy,Fox,28,25",
        "Nimi,Seura,Maksettu|Ann,Ekby,1|Bo,Ekby,0|Cy,Lindvik,1|Di,Lindvik,1|Ed,Ekby,0",
        "Etu,Suku,Tuli,Ikä,Maksu|Ann,Lee,2020-03-14,34,50|Bo,Ray,2021-05-02,41,50|Cy,Fox,2019-01-20,37,25",
        "P1,P2,xa,ya,za,wa|Ann,Bo,2,4,3,9|Ann,Cy,1,8,4,13|Bo,Cy,0,1,5,6",
        "Date,Rain,Visitors|2026-03-01,2,340|2026-03-02,0,510|2026-03-03,5,120|2026-03-04,1,400",
        "Name,Email,Paid|Ann,ann@example.org,yes|Bo,bo@example.org,no",
        "Pos,Team,P,W,D,L,Pts|1,Ashby,6,5,0,1,15|2,Brook,6,3,1,2,10|3,Crale,6,2,1,3,7",
        "Sija,Joukkue,Koti,Maalit,Pisteet|1,Ekby,Oulu,14-4,15|2,Granö,Pori,9-8,10|3,Ala,Turku,7-9,7",
        "Division,Pos,Team,Pts|One,1,Ashby,15|One,2,Brook,10|Two,1,Dene,12|Two,2,Elm,9",
        "Name,1.Rd,2.Rd|Ann,84b1,12w0|Bo,17w1,93b½|Cy,55w0,41b1",
    ],
)
def test_a_table_that_holds_no_matches_gives_none_and_suggests_none(text):
    try:
        reading = read(sheet(text))
    except LadderError as refusal:
        assert not choices_in(refusal)  # noqa: PT017
    else:
        assert (reading.rows, reading.choices, reading.may_skip) == ([], [], False)


def test_a_refusal_says_what_each_column_holds():
    seen = ['"Item": names', '"Sold": days', '"No": a count', '"Cost": numbers']
    rows = (
        f"{item},2026-03-0{n},{n},{n % 2}.40"
        for n, item in enumerate(("Tea", "Fig", "Jam", "Pie"), 1)
    )
    with refused("unclear_file", naming=seen):
        read("\n".join(["Item,Sold,No,Cost", *rows]))


def test_named_headers_and_columns_are_obeyed_however_odd_the_matches():
    assert words("Winner,Loser\n101,102") == ["101 beat 102"]
    odd = sheet("xa,ya,za|7b1,8w0,1-1|7b1,9w0,2-2|7b1,6w0,0-0")
    assert len(words(odd, columns={"player1": "xa", "player2": "ya", "score": "za"})) == 3


@pytest.mark.parametrize(
    ("text", "may_skip"),
    [
        ("P1,P2,Score|Ann,Bo,3-1|Cy,Di,oops", True),
        ("P1,P2,Score|Ann,Bo,3-1|Cy,Di,oops|Ed,Flo,oops", False),
        ("P1,P2,Score|12w1,7b0,3-1|3w1,9b0,3-0|Cy,Di,oops", False),
    ],
)
def test_skipping_bad_rows_is_offered_only_if_the_rest_pass(text, may_skip):
    assert read(sheet(text)).may_skip == may_skip


@pytest.mark.parametrize(
    "text",
    [
        "No,Name,Rd1,Rd2|1,Ann,W3,D2|2,Bo,X4,D1|3,Cy,L1,H---|4,Di,F2,U---",
        "No,Name,Round,Round|,ID / Rtg,1,2|1,Ann,W  3,D  2|ON,154 / 1794,W,B|"
        "2,Bo,X  4,D  1|MI,145 / 1553,B,W|"
        "3,Cy,L  1,H|MI,149 / 1384,B,|4,Di,F  2,U|MI,126 / 1716,,",
        "Pl;Nom;R 1;R 2|1;Ann;+ 3B;= 2B|2;Bo;X 4;= 1N|3;Cy;- 1N;|4;Di;F 2;EXE",
        "Open||Rk.,SNo,Name,Club,1,2|1,3,Ann,Ashby,1w1,4w½|,4,Bo,Ashby,2w+,3b½|3,1,Cy,Brook,3b0,-1|"
        "4,2,Di,Crale,4b-,0||Tie-break: Buchholz",
    ],
)
def test_a_wall_chart_may_be_in_any_usual_notation(text):
    assert words(sheet(text)) == ["Ann beat Cy", "Bo beat Di w/o", "Ann drew with Bo"]


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [("4w1,3", "4w½,3", [2, 5]), ("3w1", "9w1", [2, 4]), ("Di", "Cy", [4, 5])],
)
def test_a_wall_chart_s_rows_must_agree_and_name_different_people(old, new, lines):
    reading = read(case("swiss-wall-chart.csv").decode().replace(old, new, 1))
    assert sorted({problem.line for problem in reading.problems}) == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("own-diary", "Zia + Ann beat Bo + Cy 6-3 6-1|Ann + Di beat Zia + Bo 6-2 6-3"),
        ("Opposition,Venue,For,Against|Bo,H,2,1|Cy,A,0,3", "Zia beat Bo 2-1|Cy beat Zia 3-0"),
        ("pvm,kuka,tulos|14.3.2026,Bo,3-1|21.3.2026,Cy,1-3", "Zia beat Bo 3-1|Cy beat Zia 3-1"),
    ],
)
def test_a_diary_asks_whose_it_is(text, expected):
    with refused("unclear_file", naming="--me NAME"):
        read(sheet(text))
    assert words(sheet(text), me="Zia")[:2] == expected.split("|")


def test_a_file_that_names_both_sides_takes_no_owner():
    with refused("not_applicable", naming="--me"):
        read("Winner,Loser\nAnn,Bo", me="Ann")


def test_the_sheet_with_matches_is_found_among_others_by_its_cells():
    members = [["Nimi", "Seura"], ["Ann", "Ekby"], ["Bo", "Ekby"], ["Cy", "Granö"]]
    assert words(as_xlsx(members, [["xa", "ya", "za"], ["Ann", "Bo", "3-1"]])) == [
        "Ann beat Bo 3-1"
    ]


def test_only_a_bounded_excerpt_is_profiled_and_tried(monkeypatch):
    rng, sizes = random.Random(1), []
    rows = [
        f"{','.join(rng.sample(scrambling.NAMES, 2))},{rng.choice(['3-1', '0-2'])}"
        for _ in range(3000)
    ]
    fixtures = [row.rpartition(",")[0] + "," for row in rows[:1000]]
    profile, lay_tables = grids.profile, choices.lay_tables
    monkeypatch.setattr(
        grids, "profile", lambda *own: sizes.append(len(own[1][0])) or profile(*own)
    )
    monkeypatch.setattr(
        choices, "lay_tables", lambda *own: sizes.append(len(own[0].lines)) or lay_tables(*own)
    )
    assert len(read("\n".join(["xa,ya,za", *fixtures, *rows])).rows) == 3000
    assert 0 < max(sizes) <= 300
