"""Sheets as clubs keep them. In the tables here, "|" parts the lines of a file."""

import re
import shlex
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.errors import LadderError
from tests.files.saving import as_csv, as_xlsx, read, said, words
from tests.refusals import refused

CASES = Path(__file__).parents[1] / "cases"
IN_ORDER = "1st Ann, 2nd Bo, 3rd Cy"


def sheet(text):
    is_case = re.fullmatch("[a-z0-9-]+", text)
    return (CASES / f"{text}.csv").read_text("utf-8") if is_case else text.replace("|", "\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("column-per-player", f"{IN_ORDER} (10-8-6)"),
        ("cross-table", "Ann beat Bo|Cy beat Ann|Bo beat Cy"),
        ("disqualified", "Ann beat Bo w/o"),
        ("first-second-third", IN_ORDER),
        ("forfeit-column", "Ann beat Bo w/o"),
        ("forfeit-ff", "Bo beat Ann 1-0 w/o"),
        ("german-sets", "Bo beat Ann 3-4 4-2 [7-3]"),
        ("negative-scores", "1st Cy, 2nd Ann, 3rd Bo (3, -1, -15)"),
        ("pairing-sheet", "Di beat Cy"),
        ("remark-row", "Reds beat Blues 5-3"),
        ("sides-named-by-colour", "Ann + Bo beat Cy + Di 10-7|Bo + Di beat Ann + Cy 10-4"),
        ("singles-and-doubles", "Ann + Bo beat Cy + Di 3-1|Ann beat Cy 3-0"),
        ("status-column", "Cy beat Di 2-1"),
        ("three-players-in-a-row", "1st Cy, 2nd Ann, 3rd Bo (25-20-19)"),
        ("tie-break-in-brackets", "Ann beat Bo 6-4 3-6 [10-8]"),
        ("white-score", "Ann beat Bo|Cy beat Bo"),
        ("winner-2nd-3rd-loser", f"{IN_ORDER}, 4th Di"),
        ("2026-03-01,Ann,Bo,3-1|2026-03-02,Bo,Cy,0-3", "Ann beat Bo 3-1|Cy beat Bo 3-0"),
        ("Kuka,Ketä,Tulos|Ann,Bo,3-1", "Ann beat Bo 3-1"),
        (
            "Yellow,Green,Yellow score,Green score,From,To|Ann,Bo,3,9,Ely,Rye|Ann,Cy,9,1,Rye,Ely",
            "Bo beat Ann 9-3|Ann beat Cy 9-1",
        ),
        ("Heim;Gast;Heimtore;Gasttore|Ann;Bo;1;2", "Bo beat Ann 2-1"),
        ("Heim;Gast;Ergebnis;Bemerkung|Ann;Bo;2:1;|Cy;Di;0:0;abgesagt", "Ann beat Bo 2-1"),
        ("Équipe à domicile;Équipe à l'extérieur;Score|Ann;Bo;0-2", "Bo beat Ann 2-0"),
        ("Joueur;Adversaire;Résultat|Ann;Bo;V|Ann;Cy;D", "Ann beat Bo|Cy beat Ann"),
        ("Local,Visitante,Goles local,Goles visitante|Ann,Bo,1,3", "Bo beat Ann 3-1"),
        ("Mandante,Visitante,Placar,Local|Ann,Bo,2-1,Arena", "Ann beat Bo 2-1"),
        ("Squadra casa;Squadra ospite;Risultato|Ann;Bo;0-1", "Bo beat Ann 1-0"),
        ("Wit;Zwart;Uitslag|Ann;Bo;remise", "Ann drew with Bo"),
        ("Qui a gagné ?,Qui a perdu ?|Ann,Bo", "Ann beat Bo"),
        ("Your name,Who did you play?,Your score,Opponent's score|Ann,Bo,4,9", "Bo beat Ann 9-4"),
        ("Yellow,Green,Yellow score,Green score|Ann,Bo,3,10", "Bo beat Ann 10-3"),
        ("Axis player,Allies player,Winner|Ann,Bo,Allies|Bo,Ann,Axis", "Bo beat Ann|Bo beat Ann"),
        ("A,B,Set 1 A,Set 1 B,Set 2 A,Set 2 B|Ann,Bo,4,6,3,6", "Bo beat Ann 6-4 6-3"),
        ("P1,P2,Set 1,Set 2,Tiebreak|Ann,Bo,6-4,7-6,7-3", "Ann beat Bo 6-4 7-6"),
        ("Home,Away,Score,Penalties|Ann,Bo,1-1,3-4", "Bo beat Ann 1-1 (4-3) pens"),
        ("Winner,Loser,Score,Comment|Ann,Bo,6-4 2-2,Retired", "Ann beat Bo 6-4 2-2 ret"),
        ("Home,Away,Score,Note|Ann,Bo,2-1,postponed from 3 March", "Ann beat Bo 2-1"),
        ("Home,Away,Score,Note|Ann,Bo,0-0,Ann forfeited", "Bo beat Ann w/o"),
        ("Home,Away,Score,Home forfeit,Away forfeit|Ann,Bo,0-0,yes,no", "Bo beat Ann w/o"),
        ("Home,Away,Score,Played|Ann,Bo,0-0,no|Cy,Di,3-0,yes", "Cy beat Di 3-0"),
        ("Winner,Loser,Referee,Entered by|Ann,Bo,Bo,Ann", "Ann beat Bo"),
        ("Player 1,Player 2,Player 3,Winner|Ann,Bo,Cy,Bo", "1st Bo, 2nd Ann = Cy"),
        ("E,E score,S,S score,W,W score|Ann,9,Bo,5,Cy,1", f"{IN_ORDER} (9-5-1)"),
        ("1. Platz;2. Platz;3. Platz|Ann;Bo = Cy;", "1st Ann, 2nd Bo = Cy"),
        ("Home,Away,1st,2nd,3rd,Score|Ann,Bo,1-0,2-0,0-1,3-1", "Ann beat Bo 3-1"),
        ("Game,Ann,Bo,Cy,Duration|Catan,10,,7,90|Total,10,0,7,90", "Ann beat Cy 10-7"),
        ("No,Name,1,2,3|1,Ann,X,½,1|2,Bo,½,X,|3,Cy,0,,X", "Ann drew with Bo|Ann beat Cy"),
        (",Ann,Bo|Ann,,3-1|Bo,1-3,", "Ann beat Bo 3-1"),
        ("Home \\ Away,Ann,Bo|Ann,,3-1|Bo,1-3,", "Ann beat Bo 3-1|Ann beat Bo 3-1"),
        ("Game,Di,Dom,R2D2|Dice,9,7,5", "1st Di, 2nd Dom, 3rd R2D2 (9-7-5)"),
        ("Bo,Ann,|0,x,Ann|x,1,Bo", "Bo beat Ann"),
        (",Ann,Bo|Ann,,9|Bo,11,", "Bo beat Ann 11-9"),
        ("Match,Player,Score,Status|1,Ann,3,void|1,Bo,1,|2,Ann,1,|2,Bo,4,", "Bo beat Ann 4-1"),
        ("Winner,Loser|A & B,C & D|A & B,E|E,C & D", "A & B beat C & D|A & B beat E|E beat C & D"),
    ],
)
@pytest.mark.parametrize("known", [(), ("Ann", "Bo", "Cy", "Di")])
def test_a_sheet_reads_alike_whether_or_not_its_players_are_known(text, expected, known):
    assert words(sheet(text), known=known) == expected.split("|")


@pytest.mark.parametrize(
    ("text", "stamp"),
    [
        ("date-under-unknown-header", "2026-03-14 None"),
        ("form-responses", "2026-03-14 13:03:13+01:00"),
        ("stamp-under-time", "2026-03-01 13:00:00-08:00"),
        ("starter-row", "2026-03-01 19:30:00"),
        (",Winner,Loser|2026-01-01,Ann,Bo", "2026-01-01 None"),
        ("Entered,Wann,Winner,Loser|2026-03-09,2026-03-02,Ann,Bo", "2026-03-02 None"),
        ("played_at,Winner,Loser|1773518400,Ann,Bo", "2026-03-14 20:00:00+00:00"),
        ("Day,Evening,Winner,Loser|Monday,2026-03-02,Ann,Bo", "2026-03-02 None"),
        ("Date;Winner;Loser|samedi 14 mars 2026;Ann;Bo", "2026-03-14 None"),
        ("Fecha;Ganador;Perdedor|14 de marzo de 2026;Ann;Bo", "2026-03-14 None"),
    ],
)
def test_dates_are_found_by_their_cells(text, stamp):
    reading = read(sheet(text))
    assert ([f"{row.day} {row.clock}" for row in reading.rows], reading.problems) == ([stamp], [])


def test_a_short_year_may_stand_before_a_month_name():
    text = sheet("year-first-month-name")
    with refused("ambiguous_date"):
        read(text)
    days = [row.day for row in read(text, date_order="ymd").rows]
    assert days == [date(2026, 3, 3), date(2026, 3, 10)]


def complaint(text):
    try:
        reading = read(text)
        return "\n".join([*(problem.cause for problem in reading.problems), *reading.choices])
    except LadderError as refusal:
        return str(refusal)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("level-outcome", ["Ann drew with Bo 2-2|Bo beat Ann 2-0"]),
        ("Away,Home,Score|Ann,Bo,3-1", ["Ann beat Bo 3-1", "Bo beat Ann 3-1"]),
        ("Heim;Gast;Ergebnis;;|Ann;Bo;1;:;3", ["Bo beat Ann 3-1"]),
        ("Home,Result,,Away|Ann,1,3,Bo", ["Bo beat Ann 3-1"]),
        ("P1,P2,Winner,Score|Ann,Bo,Bo,6-4 6-2", ["Bo beat Ann 6-4 6-2"]),
        ("Player,Opponent,Score|Ann,Bo,L", ["Bo beat Ann"]),
        ("Date,Ann,Bo|2026-03-01,1,2", ["Ann beat Bo", "Bo beat Ann 2-1"]),
        ("Date,Ann,Bo,Winner|2026-03-01,72,80,Ann", ["Ann beat Bo"]),
        ("Game,Player,Place,Score|1,Ann,1,70|1,Bo,2,75", ["Ann beat Bo", "Bo beat Ann 75-70"]),
        (
            "P1,With,P2,And,Score|Al,Cy,Bo,Di,3-1|Cy,Bo,Di,Al,3-2",
            [
                "Al + Cy beat Bo + Di 3-1|Cy + Bo beat Di + Al 3-2",
                "Al + Di beat Bo + Cy 3-1|Cy + Al beat Di + Bo 3-2",
                "Al beat Bo 3-1|Cy beat Di 3-2",
            ],
        ),
        ("Winner,Loser,Winner born|Ann,Bo,1990-03-02", ["Ann beat Bo"]),
        ("Home,Away,Score,Event|Ann,Bo,1-0,Default", []),
        ("Venue,Opposition,Score|Home,Bo,3-1|Away,Cy,0-2", []),
        (
            "Home,Away,Score,Winner on the day|Ann,Bo,1-1,Bo",
            ["Ann drew with Bo 1-1", "Bo beat Ann"],
        ),
        ("Home,Away,Score,Extra|Ann,Bo,1-1,Bo won on penalties", []),
        ("Home,Away,Score,Forfeit|Ann,Bo,0-0,yes", []),
        ("Home,Away,Score,Status|Ann,Bo,2-1,Postponed", []),
        ('Winner,Loser|"A, B","C, D"|"A, C","B, D"', []),
        ("Winner,Loser|A/B,C/D|E,F", []),
        ("Date,Goals,Shots,Corners|2026-03-01,3,14,5", []),
        ("Name,1,2,3|Ann,1,0,1|Bo,0,1,1|Cy,1,1,0", []),
        (",Ann,Bo|Ann,x,1|Bo,1,x", []),
    ],
)
def test_a_doubt_is_refused_and_each_hint_gives_the_matches_it_shows(text, readings):
    message, found = complaint(sheet(text)), []
    for flags, shown in re.findall(r"right, pass (.*)\n +Line \d+: (\w+)", message):
        parts = shlex.split(flags)
        columns = dict(part.split("=") for part in parts if "=" in part)
        matches = words(sheet(text), columns=columns, header="--no-header" not in parts)
        assert matches[0].startswith(shown)
        found.append("|".join(matches))
    assert message
    assert found == readings


@pytest.mark.parametrize("header", ["Note", "Status", "Weather"])
def test_a_remark_that_changes_nothing_can_be_let_through(header):
    text = f"Home,Away,Score,{header}\nAnn,Bo,1-0,other game abandoned"
    text = text.replace("other game abandoned", "Disputed") if header == "Status" else text
    field, column = re.search(r"--column (\w+)=(\w)", complaint(text)).groups()
    assert words(text, columns={field: column}) == ["Ann beat Bo 1-0"]


def test_a_forfeit_far_down_an_unknown_column_is_seen():
    text = "Home,Away,Score,Info\n" + "Ann,Bo,1-0,\n" * 3000 + "Ann,Bo,3-0,walkover"
    assert words(text)[-1] == "Ann beat Bo 3-0 w/o"


def test_a_player_whose_column_starts_far_down_is_not_lost():
    text = "Game,Ann,Bo,Cy\n" + "Dice,,8,6\n" * 300 + "Dice,10,8,6"
    assert words(text)[-1] == f"{IN_ORDER} (10-8-6)"


def test_a_player_who_is_called_like_a_header_is_not_dropped():
    with refused("unclear_file", naming='"Round"', saying="is a player"):
        read("Date,Ann,Bo,Round\n2026-03-01,10,8,12", known=["Round"])


def test_a_new_row_does_not_change_how_the_others_read():
    text = "P1,P2,Result\nAnn/Bo,Cy/Di,1-0\nAnn/Cy,Bo/Di,0-0"
    assert words(text + "\nAnn,Cy,3-2")[:2] == words(text)


@pytest.mark.parametrize(
    ("text", "kept", "lines"),
    [
        ("Winner,Loser,Weight|Ann,Bo,heavy|Cy,Di,1", ["Cy beat Di"], [2]),
        ("Winner,Loser|Ann,Bo,Jr|Cy,Di", ["Cy beat Di"], [2]),
        ("Date,Winner,Loser|2026-03-01,Cy,Di|soon,Ann,Bo|,Bo,Ann", ["Cy beat Di"], [3, 4]),
        ("Match,Player,Place|1,Ann,1|1,Bo,2|1,Ed,?!|2,Cy,1|2,Di,2", ["Cy beat Di"], [4]),
        ("Match,Player,Place|1,Ann,1|1,Bo,2|1,Ed,Jr,3|2,Cy,1|2,Di,2", ["Cy beat Di"], [4]),
        (
            "Date,Match,Player,Place|2025,2,Cy,1|,,Di,2|x,1,Ed,1|2026,1,Ann,2|,,Bo,3",
            ["Cy beat Di"],
            [4, 5],
        ),
        (
            "Game,Ann,Bo,Cy|a,10,8,oops|b,,12,30|c,9,7,5",
            ["Cy beat Bo 30-12", f"{IN_ORDER} (9-7-5)"],
            [2],
        ),
    ],
)
def test_a_match_with_a_problem_is_left_out_and_its_names_are_kept(text, kept, lines):
    reading = read(sheet(text))
    assert (said(reading), sorted(problem.line for problem in reading.problems)) == (kept, lines)
    assert {"Ann", "Bo"} <= set(reading.cells_on(lines[-1]))


@pytest.mark.parametrize(
    "header",
    [
        "White,Black,Result,WhiteElo,BlackElo",
        "P1,P2,Result,Elo 1,Elo 2",
        "Home,Away,Result,Rtg,Rtg",
    ],
)
def test_ratings_are_read_only_on_request_and_are_never_a_problem(header):
    text = f"{header}\nAnn,Bo,1-0,1800,?\nCy,Di,1-0,0,1650\nEd,Flo,1-0,unrated,"
    ratings = [row.ratings for row in read(text, ratings=True).rows]
    assert ratings == [{"Ann": 1800}, {"Di": 1650}, None]
    plain = read(text)
    assert [row.ratings for row in plain.rows] == [None] * 3
    assert re.search("Ignored .*--ratings takes", " ".join(plain.notices))


def test_a_sheet_of_results_is_preferred_to_a_cross_table_beside_it():
    table = [["", "Ann", "Bo"], ["Ann", "x", 1], ["Bo", 0, "x"]]
    assert words(as_xlsx(table, [["Winner", "Loser"], ["Cy", "Di"]])) == ["Cy beat Di"]


HEADERS = [",Ann,Bo,Cy", "Game,Ann,Bo,Winner", "1st,2nd,3rd,Status", "P1,P2,P3,Winner", "w,x,y,z"]
CELLS = st.sampled_from(["", "Ann", "Bo", "Ann/Bo", "1", "0", "½", "7", "3-1", "+", "void", "w/o"])


@given(st.sampled_from(HEADERS), st.lists(st.lists(CELLS, min_size=3, max_size=5), max_size=4))
def test_any_grid_gives_sound_matches_or_a_clear_error(header, rows):
    try:
        reading = read(as_csv([header.split(","), *rows]))
    except LadderError:
        return
    faulty = {problem.line for problem in reading.problems}
    assert all(len(row.sides) == len(row.result.places) for row in reading.rows)
    assert faulty.isdisjoint(row.line for row in reading.rows)
