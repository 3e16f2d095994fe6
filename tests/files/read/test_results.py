import csv
import json
from datetime import date, datetime, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder.club.core.phrases import result_words
from ladder.errors import LadderError
from tests.files.saving import as_csv, as_ods, as_xlsx, problem, read, words
from tests.refusals import refused


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("WINNER,Loser", "Al,Bo", "Al beat Bo"),
        ("Loser,Winner,Score", "Bo,Al,6-4 6-2", "Al beat Bo 6-4 6-2"),
        ("winner_name,loser_name,winner_rank", "Al,Bo,7", "Al beat Bo"),
        ("winner,loser,draw", "Al,Bo,yes", "Al drew with Bo"),
        ("Winner,Loser,Winner score,Loser score", "Al,Bo,11,7", "Al beat Bo 11-7"),
        ("Black,White,Result", "Al,Bo,1-0", "Bo beat Al"),
        ("White,Black,Result", "Al,Bo,½-½", "Al drew with Bo"),
        ("White,Black,Result", "Al,Bo,-/+", "Bo beat Al w/o"),
        ("Player,Opponent,Result", "Al,Bo,L", "Bo beat Al"),
        ("Player,Opponent,Result", "Al,Bo,W 3-1", "Al beat Bo 3-1"),
        ("Player,Opponent,Score,Opponent score", "Al,Bo,1,3", "Bo beat Al 3-1"),
        ("Home,Away,FTR", "Al,Bo,A", "Bo beat Al"),
        ("Player A,Player B,Result", "Al,Bo,A", "Al beat Bo"),
        ("p1,p2,result", 'Al,Bo,"0,5"', "Al drew with Bo"),
        ("Player One,Player Two,Winner", "Al,Bo,bo", "Bo beat Al"),
        ("player1,player2,winner", "A,D,D", "D beat A"),
        ("player1,player2,winner", "Al,Bo,Draw", "Al drew with Bo"),
        ("AwayTeam,HomeTeam,away_goals,home_goals", "Al,Bo,2,0", "Al beat Bo 2-0"),
        ("Team,Score,Team,Score", "Al,1,Bo,2.0", "Bo beat Al 2-1"),
        ("home,away,score1,score2", "Al,Bo,-3,-1", "Bo beat Al -1 to -3"),
        ("Team 1,FT,Team 2", "Al,1–3,Bo", "Bo beat Al 3-1"),
        ("team1,team2,result", "Al,Bo,3:1", "Al beat Bo 3-1"),
        ("team1,team2,score", 'Al,Bo,="3-1"', "Al beat Bo 3-1"),
        ("home,away,score", "Al,Bo,1-1 (3-4 pens)", "Bo beat Al 1-1 (4-3) pens"),
        ("home,away,score,winner", "Al,Bo,6-2 1-0 ret,Bo", "Bo beat Al 2-6 0-1 ret"),
        ("winner,loser", "Al + Cy,A+B", "Al + Cy beat A+B"),
        ("winner,loser", "C++,Bo", "C++ beat Bo"),
        ("Winner 1,Winner 2,Loser 1,Loser 2", "Al,Cy,Bo,Di", "Al + Cy beat Bo + Di"),
        ("A1,A2,B1,B2,Score A,Score B", "Al,Cy,Bo,Di,5,10", "Bo + Di beat Al + Cy 10-5"),
        ("Player 1,Partner 1,Player 2,Partner 2,Winner", "Al,Cy,Bo,,Cy", "Al + Cy beat Bo"),
        (
            "Team A Player 1,Team B Player 1,Team A Player 2,Team B Player 2,Score",
            "Al,Bo,Cy,Di,2-0",
            "Al + Cy beat Bo + Di 2-0",
        ),
        ("Blue Team,Score,Red Team,Score", "Al,10,Bo,3", "Al beat Bo 10-3"),
        ("Defender,Challenger,Score", "Al,Bo,3-1", "Al beat Bo 3-1"),
        ("Black,Points,White,Points", "Al,1,Bo,0", "Al beat Bo 1-0"),
        ("Away,Score,Home,Score", "Al,3,Bo,1", "Al beat Bo 3-1"),
        ("Home,Away,Result", "Al,Bo,1-0", "Al beat Bo 1-0"),
        ("Home,Away,Result (HT),Result (FT)", "Al,Bo,0-1,3-1", "Al beat Bo 3-1"),
        ("Home,Away,Goals (Away team),Goals (Home team)", "Al,Bo,3,1", "Bo beat Al 3-1"),
        ("Player (loser),Player (winner),Score (winner first)", "Al,Bo,3-1", "Bo beat Al 3-1"),
        ("P1,P2,Set 1,Set 2,Set 3", "Al,Bo,6-4,2-6,1-6", "Bo beat Al 4-6 6-2 6-1"),
        ("P1,P2,Score", "Al,Bo,6/4 6/3", "Al beat Bo 6-4 6-3"),
        ("P1,P2,Score", "Al,Bo,11:09", "Al beat Bo 11-9"),
        ("White,Black,Result", "Al,Bo,0-1 (forfeit)", "Bo beat Al 1-0 w/o"),
        ("Player,Opponent,Won,Lost", "Al,Bo,1,3", "Bo beat Al 3-1"),
        ("Player,Opponent,Result", "Al,Bo,W\nBo,Al,L", "Al beat Bo"),
        ("Winner,Partner,Loser,Partner", "Al,Cy,Bo,Di", "Al + Cy beat Bo + Di"),
        ("Player,Partner,Opponent 1,Opponent 2,Result", "Al,Cy,Bo,Di,W", "Al + Cy beat Bo + Di"),
        ("Winners,Losers", "Al & Cy,Bo & Di", "Al + Cy beat Bo + Di"),
        ("Winner,Loser", "Brighton & Hove,Bo", "Brighton & Hove beat Bo"),
        ("Winner,Loser,Score", "Al,Bo,3-1\nAl,Cy,postponed\nTotal,,", "Al beat Bo 3-1"),
        ("White,Black,Result", "Al,Bo,1-0\nAl,Cy,0-0\nDi,BYE,1-0\nAl,TBD,", "Al beat Bo"),
        ("Team,Opponent,Team Score,Opponent Score", "Al,Bo,1,3", "Bo beat Al 3-1"),
        ("P1,P2,Sets,Score", "Al,Bo,2-1,25-30", "Al beat Bo 2-1"),
        ("Match,Team,Place", "1,Al+Cy,1\n1,Bo+Di,2", "Al + Cy beat Bo + Di"),
        ("Game,Player,Place", "1,Al,2nd\n1,Bo,1\n,Cy,2", "1st Bo, 2nd Al = Cy"),
        ("match id,name,team,points", "7,Al,x,5\n7,Bo,y,9\n7,Cy,x,5", "Bo beat Al + Cy 9-5"),
    ],
)
def test_each_shape_is_found_from_its_header(header, row, expected):
    assert words(f"{header}\n{row}") == [expected]


@pytest.mark.parametrize(
    ("header", "row", "cause"),
    [
        ("winner,loser,score", "Al,Bo,1-3", "The result contradicts the score"),
        ("home,away,score1,score2,result", "Al,Bo,2,2,H", "E2, C2 and D2: The result contradicts"),
        ("home,away,score", "Al,Bo,03-Jan", 'C2: "03-Jan" looks like a score that a spreadsheet'),
        ("home,away,score", "Al,Bo,3/1/2026", "turned into a date"),
        ("home,away,score", "Al,Bo,46025", "turned into a date"),
        ("home,away,score", "Al,Bo,1-1 pens", "does not tell who won"),
        ("home,away,score1,score2", "Al,Bo,3,", "Only one side has a score"),
        ("p1,p2,winner", "Al,Bo,Cy", '"Cy" is neither a result nor one of the two sides'),
        ("home,away,result", "A,B,A", "both a player and a code"),
        ("winner,loser", "Morphy, Paul,Bo", "more cells than the header"),
        ("winner,loser", "Al,#REF!", "B2: A side has no name"),
        ("match,player,score,result", "1,Al,72,W\n1,Bo,80,L", "contradict its scores"),
        ("winner,loser,weight", "Al,Bo,heavy", 'C2: "heavy" is not a number'),
        ("game,player,place,score", "1,Al,1,70\n1,Bo,2,75", "contradict its scores"),
    ],
)
def test_a_doubtful_row_names_its_cell_and_cause(header, row, cause):
    assert cause in problem(f"{header}\n{row}")


@pytest.mark.parametrize(
    ("data", "code", "message"),
    [
        (
            "Who,Whom\nAl,Bo",
            "unclear_file",
            '"Whom": names',
        ),
        ("away,home,score\nAl,Bo,3-1", "unclear_file", "unclear whose number is first"),
        ("player,opponent,colour,result\nAl,Bo,Black,0-1", "unclear_file", "Write W, D or L"),
        ("p1,p2,result\nAl,Bo,2\nAl,Bo,0", "ambiguous_score", ""),
        ("Player,Opponent,Result\nAl,Bo,V\nAl,Cy,D", "ambiguous_score", ""),
        ("Home,Away,Venue\nAl,Bo,Hall", "unclear_file", "Cannot find two sides and a result"),
        (
            "Player 1A,Player 2A,Player 1B,Player 2B,Score\nAl,Bo,Cy,Di,1-0",
            "unclear_file",
            "more than one way",
        ),
        (
            'winner,loser,note\nAl,Bo,"open\nBo,Al,x',
            "unreadable_file",
            "Line 2 has a quote that is never closed",
        ),
        ("date,winner,loser\n01/02/2026,Al,Bo", "ambiguous_date", "--date-order"),
        (
            "date,winner,loser\n13/02/2026,Al,Bo\n02/13/2026,Al,Bo",
            "bad_date",
            "has the day first, but",
        ),
        (
            "Team 1,,Team 2,,Score\nAnn,Edd,Bob,Flo,10-3",
            "unclear_file",
            'Column B has no header, but holds "Edd"',
        ),
        ("P1,P2,Sets,,\nAl,Bo,6-4,2-6,1-6", "unclear_file", "Column D has no header"),
        ("Player,Won,Lost\nAl,5,2", "unclear_file", "Cannot find two sides"),
        ("date,winner,loser\n24/03/13,Al,Bo\n24/03/15,Al,Bo", "ambiguous_date", "dmy, mdy or ymd"),
        ("\n \n", "empty_file", ""),
        ('[{"winner": "Al"', "unreadable_file", "not valid JSON"),
        (b"PK\x03\x04 and no more", "unreadable_file", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(data, code, message):
    with refused(code, saying=message):
        read(data)


def test_columns_can_be_named_or_numbered():
    assert words("Title\nWho,Whom,Loser\nAl,Bo,x", columns={"winner": "whom", "loser": "Who"}) == [
        "Bo beat Al"
    ]
    assert words("Al,Bo,1-2", header=False, columns={"home": "1", "away": "B", "score": "3"}) == [
        "Bo beat Al 2-1"
    ]
    assert words("winner,loser,score\nAl,Bo,?!", columns={"score": ""}) == ["Al beat Bo"]
    assert words(
        "a,b,c,d,score\nAl,Bo,Cy,Di,1-0",
        columns={"player1": "a", "partner1": "b", "player2": "c", "partner2": "d"},
    ) == ["Al + Bo beat Cy + Di 1-0"]
    assert words("Title\nWho,Whom\nAl,Bo", columns={"winner": "1", "loser": "2"}) == ["Al beat Bo"]


@pytest.mark.parametrize(
    ("first", "summary"), [("away", "Al beat Bo 3-1"), ("home", "Bo beat Al 3-1")]
)
def test_where_away_stands_first_the_option_says_whose_number_is_first(first, summary):
    (row,) = read("Away,Home,Score\nAl,Bo,3-1", columns={first: first}).rows
    assert (result_words(row.sides, row.result), row.sides[row.result.home]) == (summary, ("Bo",))


@pytest.mark.parametrize(
    "data",
    [
        "League,Match,Player,Place\nx,1,Al,1\nx,1,Bo,2\ny,1,Cy,1\ny,1,Di,2",
        "ID,Game,Player,Place\n1,Catan,Al,1\n1,Catan,Bo,2\n2,Catan,Cy,1\n2,Catan,Di,2",
        "ID,Game,Player,Place\n1,a,Al,1\n2,b,Cy,1\n3,a,Bo,2\n4,b,Di,2",
        "Round,Game,Player,Place\n1,1,Al,1\n,,Bo,2\n2,1,Cy,1\n,,Di,2",
        "Game,Player,Place\nCatan,Al,1\nCatan,Bo,2\n\nCatan,Cy,1\nCatan,Di,2",
    ],
)
def test_matches_that_share_a_number_or_a_name_stay_apart(data):
    assert words(data) == ["Al beat Bo", "Cy beat Di"]


@pytest.mark.parametrize(
    ("data", "columns", "expected"),
    [
        ("P1,P2,Score 1,Score 2\nAl,Bo,3,1", {"home": "P2", "away": "P1"}, "Al beat Bo 3-1"),
        (
            "Home,Away,Home score,Away score\nAl,Bo,3,1",
            {"player1": "Away", "player2": "Home"},
            "Al beat Bo 3-1",
        ),
        ("P1,P2,Champion\nAl,Bo,Bo", {"winner": "Champion"}, "Bo beat Al"),
        ("Home,Away,FTHG,FTAG,Result\nAl,Bo,1,3,H", {"score": ""}, "Al beat Bo"),
    ],
)
def test_a_named_column_works_with_those_that_are_found(data, columns, expected):
    assert words(data, columns=columns) == [expected]


def test_it_says_which_columns_it_took_and_ignored():
    assert read("Venue,Winner,Loser\nHall,Al,Bo").notices[1:] == [
        'Took "Winner" as winner and "Loser" as loser.',
        'Ignored "Venue".',
    ]


@pytest.mark.parametrize(
    ("header", "row", "home", "known"),
    [
        ("home,away,score", "Al,Bo,1-0", 0, True),
        ("white,black,result", "Al,Bo,1-0", 0, True),
        ("home,away,score,neutral", "Al,Bo,1-0,TRUE", None, True),
        ("team1,team2,score,neutral", "Al,Bo,1-0,0", 0, True),
        ("team1,team2,score", "Al,Bo,1-0", None, False),
        ("winner,loser,neutral", "Al,Bo,0", None, False),
    ],
)
def test_home_comes_only_from_what_the_file_says(header, row, home, known):
    reading = read(f"{header}\n{row}")
    assert (reading.rows[0].result.home, reading.knows_home) == (home, known)


def test_unplayed_fixtures_are_skipped_and_counted():
    reading = read(
        "date,home,away,result\nTBA,Al,Bo,\n2099-01-01,Bo,Al,*\n2026-01-01,Al,Bo,1-0\nRound 2,,,"
    )
    assert (len(reading.rows), len(reading.fixtures), reading.problems) == (1, 2, [])


@pytest.mark.parametrize(
    ("days", "options", "order"),
    [
        ("3 2 2 1", {}, [5, 4, 3, 2]),
        ("2 1 2 1", {}, [3, 5, 2, 4]),
        ("1 1 1", {}, [2, 3, 4]),
        ("1 1 1", {"order": "newest"}, [4, 3, 2]),
        ("2 2 1", {"order": "oldest"}, [4, 2, 3]),
    ],
)
def test_a_file_whose_dates_only_fall_is_reversed_and_any_other_sorted_stably(days, options, order):
    data = "\n".join(["date,winner,loser", *(f"2026-01-0{day},Al,Bo" for day in days.split())])
    assert [row.line for row in read(data, **options).rows] == order


def test_a_row_without_a_date_takes_the_one_above_and_says_so():
    reading = read("date,winner,loser\n2026-01-05,Al,Bo\n,Bo,Al\n2026-01-12,,\n,Al,Bo")
    assert [row.day.day for row in reading.rows] == [5, 5, 12]
    assert "Gave lines 3 and 5 the nearest date" in reading.notices[-1]


DAYS = date(2026, 1, 2), date(2026, 1, 13), date(2026, 2, 1)
SAMPLES = {
    "winner": [
        ["Date", "Winner", "Loser"],
        [DAYS[0], "Zoë", "Muñoz, P"],
        [DAYS[1], "Bo", "Zoë"],
        [DAYS[2], "Bo", "Muñoz, P"],
    ],
    "result": [
        ["Date", "White", "Black", "Result"],
        [DAYS[0], "Zoë", "Bo", 0.5],
        [DAYS[1], "Bo", "Zoë", 1],
        [DAYS[2], "Bo", "Zoë", 0],
    ],
    "scores": [
        ["Date", "Home", "Away", "Home score", "Away score", "Weight"],
        [DAYS[0], "Zoë", "Bo", 2.5, 1.5, 1.5],
        [DAYS[1], "Bo", "Zoë", 0, 4, 1],
    ],
    "score": [
        ["Date", "Team 1", "Score", "Team 2"],
        [DAYS[0], "Zoë + Al", "3–1", "Bo + Cy"],
        [DAYS[1], "Bo", "9-11 9-11", "Zoë"],
    ],
    "doubles": [
        ["Date", "Winner 1", "Winner 2", "Loser 1", "Loser 2"],
        [DAYS[0], "Zoë", "Al", "Bo", "Cy"],
        [DAYS[1], "Al", "Bo", "Cy", "Zoë"],
    ],
    "places": [
        ["Date", "Match", "Player", "Place"],
        [DAYS[0], 1, "Zoë", 2],
        [DAYS[0], 1, "Bo", 1],
        [DAYS[1], 1, "Zoë", 1],
        [DAYS[1], 1, "Bo", 2],
    ],
}


def dates_as(write):
    return lambda rows: as_csv(
        rows, cell=lambda value: write(value) if isinstance(value, date) else value
    )


WAYS = {
    "semicolons and decimal commas": lambda rows: as_csv(
        rows, delimiter=";", cell=lambda value: str(value).replace(".", ",")
    ),
    "tabs in UTF-16": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "BOM and CRLF": lambda rows: as_csv(rows, "utf-8-sig", lineterminator="\r\n"),
    "cp1252": lambda rows: as_csv(rows, "cp1252"),
    "all quoted": lambda rows: as_csv(rows, quoting=csv.QUOTE_ALL),
    "stray spaces": lambda rows: as_csv(rows, cell=lambda value: f" {value}\xa0"),
    "title and empty rows": lambda rows: as_csv(
        [["Our league, 2026"], [], rows[0], ["", ""], *rows[1:], []]
    ),
    "upper-case header": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "columns reversed": lambda rows: as_csv([row[::-1] for row in rows]),
    "header repeated": lambda rows: as_csv([*rows[:2], rows[0], *rows[2:]]),
    "newest first": lambda rows: as_csv(
        [rows[0], *sorted(rows[1:], key=lambda row: row[0], reverse=True)]
    ),
    "day first": dates_as(lambda day: f"{day:%d.%m.%y}"),
    "month first": dates_as(lambda day: f"{day.month}/{day.day}/{day.year}"),
    "month names": dates_as(lambda day: f"{day:%a %d %B %Y}"),
    "serial dates": dates_as(lambda day: (day - date(1899, 12, 30)).days),
    "xlsx": lambda rows: as_xlsx(
        [["Notes"]], [["Our league"], [], *([None, *row] for row in rows)]
    ),
    "xlsx of text": lambda rows: as_xlsx([list(map(str, row)) for row in rows]),
    "ods": as_ods,
    "json": lambda rows: json.dumps(
        [dict(zip(rows[0], row, strict=True)) for row in rows[1:]], default=str
    ).encode(),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("shape", SAMPLES)
def test_a_file_as_people_save_it_reads_as_the_clean_one(shape, way):
    def matches(data):
        reading = read(data)
        assert reading.problems == []
        return [(row.day, row.clock, row.sides, row.result) for row in reading.rows]

    clean = matches(as_csv(SAMPLES[shape]))
    assert len(clean) > 1
    assert matches(WAYS[way](SAMPLES[shape])) == clean


@pytest.mark.parametrize("cell", [datetime(2026, 1, 3), time(3, 1), "#REF!"])
def test_a_score_that_a_workbook_spoiled_names_its_cell(cell):
    assert problem(as_xlsx([[], ["Home", "Away", "Score"], ["Al", "Bo", cell]])).startswith("C3: ")


def test_two_sheets_of_results_ask_which():
    data = as_xlsx([["winner", "loser"], ["Al", "Bo"]], [["winner", "loser"], ["Cy", "Di"]])
    with refused("unclear_file", naming="--sheet"):
        read(data)
    assert words(data, sheet="sheet2") == ["Cy beat Di"]


def test_another_code_page_can_be_named():
    data = "winner,loser\nDvořák,Łukasz".encode("cp1250")
    assert words(data, encoding="cp1250") == ["Dvořák beat Łukasz"]
    with refused("unreadable_file", naming=["Line 2", "--encoding"]):
        read(data, encoding="utf-8")


PGN = r"""% A line for a program
[Event "Club night"] [Date "2026.03.??"]
[White "O\"Neil, A+B"]
[Black "Bo"]
[Result "0-1"]

1. e4 { [%clk 0:05:00]
[not a tag] } e5 ; [nor "this"]
2. Nf3 0-1

[White "Bo"]
[Black "Cy"]
[Result "1/2-1/2"]
[Date "????.??.??"]
[White "Cy"]
[Black "Bo"]
[Result "*"]
"""


def test_pgn_gives_its_tag_pairs_and_nothing_from_the_moves():
    reading = read(PGN)
    assert words(PGN) == ['Bo beat O"Neil, A+B', "Bo drew with Cy"]
    assert [(row.line, row.day) for row in reading.rows] == [
        (2, date(2026, 3, 1)),
        (11, date(2026, 3, 1)),
    ]
    assert len(reading.fixtures) == 1


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [("}", "", ["Line 7", "{"]), ('"Cy"]', '"Cy"', ["Line 12", '[White "Name"]'])],
)
def test_pgn_that_would_lose_a_game_is_refused(old, new, named):
    with refused("unreadable_file", naming=named):
        read(PGN.replace(old, new, 1))


def reads_or_refuses(data):
    try:
        reading = read(data)
    except LadderError as refusal:
        assert str(refusal)  # noqa: PT017
    else:
        assert all(len(row.sides) == len(row.result.places) for row in reading.rows)


@given(
    st.lists(st.sampled_from([*PGN.split("\n"), *'{}[]";\\\n']) | st.text(max_size=5)).map(
        "\n".join
    )
)
def test_any_pgn_gives_games_or_a_clear_error(text):
    reads_or_refuses('[Event "x"]\n' + text)


CELLS = st.sampled_from(
    ["", "Al", "Bo", "1", "0", "2", "3-1", "W", "w/o", "1 2", "2026-01-01", "+", '"']
) | st.text(max_size=4)
HEADERS = [
    "winner,loser,score,date,time",
    "p1,p2,result,score1,score2",
    "game,player,place,score,team",
    "side1,side2,places,home_side,ending",
]


@given(st.sampled_from(HEADERS), st.lists(st.lists(CELLS, min_size=5, max_size=5), max_size=4))
def test_any_cells_give_matches_or_a_clear_error(header, rows):
    reads_or_refuses(as_csv([header.split(","), *rows]))


@given(st.binary())
def test_any_bytes_give_matches_or_a_clear_error(data):
    reads_or_refuses(data)
