import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladder import LadderError
from tests.files.grids import case, finishes, sheets
from tests.files.saving import read, said
from tests.refusals import refused

ANN, CY = {"winner": "Ann", "loser": "Bo"}, {"winner": "Cy", "loser": "Di"}


def test_a_list_may_stand_under_a_key():
    assert finishes(case("lists-under-keys.json")) == ["Ann Bo"]


@pytest.mark.parametrize(
    "whole",
    [
        {"week1": [ANN], "week2": [], "week10": [CY | {"note": "close"}]},
        {"data": {"rounds": [{"name": "One", "matches": [ANN]}, {"name": "Two", "matches": [CY]}]}},
        {"matches": {"a1": ANN, "b7": CY}},
        [[ANN], [None, CY]],
        {"values": [["winner", "loser"], ["Ann", "Bo"], ["Cy", "Di"]]},
        [ANN | {"goals": [{"name": "Ed", "minute": 3}, {"name": "Flo", "minute": 9}]}, CY],
        [{"winner": {"id": 1, "name": "Ann"}, "loser": {"id": 2, "name": "Bo"}}, CY],
    ],
)
def test_results_are_found_however_they_are_nested(whole):
    assert finishes(json.dumps(whole)) == ["Ann Bo", "Cy Di"]


@pytest.mark.parametrize(
    ("match", "finish"),
    [
        ({"winners": ["Ann", "Bo"], "losers": [{"name": "Cy"}, {"name": "Di"}]}, "Ann+Bo Cy+Di"),
        ({"teams": [["Ann", "Bo"], ["Cy", "Di"]], "score": [3, 10]}, "Cy+Di Ann+Bo"),
        ({"home": {"name": "Ann", "score": 0}, "away": {"name": "Bo", "score": 2}}, "Bo Ann"),
        ({"team1": "Ann", "team2": "Bo", "score": {"ht": [1, 0], "ft": [1, 2]}}, "Bo Ann"),
        ({"p1": "Ann", "p2": "Bo", "sets": [[6, 4], [2, 6], [3, 6]]}, "Bo Ann"),
        ({"players": [{"name": "Ann", "score": 7}, {"name": "Bo", "score": 9}]}, "Bo Ann"),
    ],
)
def test_lists_and_objects_in_a_match_give_its_sides_and_score(match, finish):
    assert finishes(json.dumps([match, match])) == [finish, finish]


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```\n", "// Spring\r\n{}"])
def test_pasted_json_may_keep_a_code_fence_or_an_opening_comment(wrapping):
    assert finishes(wrapping.format(json.dumps([ANN]))) == ["Ann Bo"]


def test_a_list_of_something_else_is_named_and_left_out():
    text = json.dumps({"players": [{"name": "Ed", "rating": 1500}], "matches": [ANN]})
    assert finishes(text) == ["Ann Bo"]
    assert '"players"' in " ".join(read(text).notices)


@pytest.mark.parametrize(
    ("whole", "second"),
    [
        ({"matches": [ANN], "deleted": [CY]}, "deleted"),
        ({"matches": [ANN], "final": CY}, "final"),
        ({"week1": [ANN], "week2": [{"white": "Cy", "black": "Di", "result": "1-0"}]}, "weekN (2)"),
    ],
)
def test_unlike_lists_of_results_ask_which(whole, second):
    with refused("unclear_file", naming="--sheet"):
        read(json.dumps(whole))
    assert finishes(json.dumps(whole), sheet=second) == ["Cy Di"]


def test_a_match_takes_its_date_and_league_from_what_holds_it():
    league = {"name": "darts", "days": {"2026-03-01": [ANN], "2026-03-08": [CY]}}
    rows = read(json.dumps({"leagues": [league]})).rows
    assert [(row.day, row.league) for row in rows] == [
        (date(2026, 3, 1), "darts"),
        (date(2026, 3, 8), "darts"),
    ]


@pytest.mark.parametrize(
    ("text", "options", "code", "named"),
    [
        ('{"week": [{"winner": "Ann"}], "week": []}', {}, "repeated", '"week"'),
        (json.dumps([ANN, "Cy beat Di"]), {}, "unreadable_file", '"top"'),
        (json.dumps({"games": [ANN]}), {"sheet": "x"}, "not_found", '"games"'),
    ],
)
def test_json_that_would_lose_a_match_is_refused(text, options, code, named):
    with refused(code, naming=named):
        read(text, **options)


KEYS = st.sampled_from(["name", "teams", "score", "players", "date", "week1", "2026-03-01", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, VALUES, min_size=1))
def test_any_json_gives_text_cells_or_a_clear_error(whole):
    try:
        found = sheets(json.dumps(whole))
    except LadderError:
        return
    assert all(isinstance(cell, str) for rows in found.values() for row in rows for cell in row)


def test_a_board_game_app_s_export_gives_the_games_that_had_a_winner():
    def play(day, game, *players, ignored=False):
        scores = [
            {"playerRefId": own, "score": score, "winner": won, "rank": 0, "seatOrder": seat}
            for seat, (own, score, won) in enumerate(players, 1)
        ]
        days = {"entryDate": "2026-03-25 09:00:00", "playDate": f"2026-03-{day} 20:00:00"}
        return days | {"ignored": ignored, "gameRefId": game, "playerScores": scores}

    def named(*names):
        return [{"id": number, "name": name} for number, name in enumerate(names, 1)]

    plays = [
        play(13, 1, (1, "31", False), (2, "40", True), (3, "18", False)),
        play(14, 2, (1, "", False), (3, "", True)),
        play(15, 2, (2, "12", True)),
        play(16, 1, (1, "", True), (2, "", True)),
        play(17, 1, (1, "3", False), (2, "9", True), ignored=True),
    ]
    lists = {"tags": named("Old", "New", "Long"), "games": named("Harbour", "Lanterns")}
    text = json.dumps(lists | {"players": named("Ann", "Bo", "Cy"), "plays": plays})
    assert finishes(text) == ["Bo Ann Cy", "Cy Ann"]
    assert [(row.day.day, row.label) for row in read(text).rows] == [
        (13, "Harbour"),
        (14, "Lanterns"),
    ]


def test_a_bracket_site_s_answer_gives_its_sets_and_a_disqualification_is_a_walkover():
    def node(number, **scores):
        slots = [
            {
                "slotIndex": seat,
                "entrant": {"id": ord(name[0]), "name": name, "participants": [{"gamerTag": name}]},
                "standing": {
                    "placement": 1 + (own < max(scores.values())),
                    "stats": {"score": {"value": own}},
                },
            }
            for seat, (name, own) in enumerate(scores.items())
        ]
        shown = (
            "DQ" if -1 in scores.values() else " - ".join(f"{n} {own}" for n, own in scores.items())
        )
        return {
            "id": number,
            "displayScore": shown,
            "completedAt": 1773518400 + number,
            "slots": slots,
        }

    nodes = [node(1, Ann=2, Bo=0), node(2, Cy=1, Ann=2), node(3, Bo=-1, Cy=0)]
    reading = read(json.dumps({"data": {"event": {"sets": {"nodes": nodes}}}}))
    assert said(reading) == ["Ann beat Bo 2-0", "Ann beat Cy 2-1", "Cy beat Bo w/o"]


PEOPLE = [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bo"}]


@pytest.mark.parametrize(
    "whole",
    [
        {"spelare": PEOPLE, "matcher": [{"hemma": 1, "borta": 2, "poang": [3, 1]}]},
        {
            "players": [{"club_name": "Ely", "team_id": 3 - own["id"], **own} for own in PEOPLE],
            "matches": [{"winner_id": 1, "loser_id": 2}],
        },
        {"venues": [{"id": 1, "name": "Hall"}], "games": [{"p1": "Ann", "p2": "Bo", "winner": 1}]},
        [
            {
                "home": "Ann",
                "away": "Bo",
                "score": "2-1",
                "scorers": [{"name": "Ed", "goals": 2}, {"name": "Al", "goals": 1}],
            }
        ],
        {"people": PEOPLE, "log": [{"a": 1, "b": 2, "score_a": 2, "score_b": 1}]},
        {
            "users": {"u1": {"name": "Ann"}, "u2": {"name": "Bo"}},
            "games": [{"winner": "u1", "loser": "u2"}],
        },
        {
            "participants": [{"participant": own} for own in PEOPLE],
            "matches": [{"match": {"winner_id": 1, "loser_id": 2}}],
        },
        {"players": PEOPLE, "matches": [{"p1": "Ann", "p2": "Bo", "winner": 1, "court_id": 2}]},
    ],
)
def test_players_may_be_ids_in_another_list(whole):
    assert finishes(json.dumps(whole)) == ["Ann Bo"]


def test_an_id_that_is_not_in_its_list_is_a_bad_row():
    games = [
        {"winnerId": 1, "loserId": 2},
        {"winnerId": 2, "loserId": 1},
        {"winnerId": 9, "loserId": 1},
    ]
    reading = read(json.dumps({"players": PEOPLE, "games": games}))
    assert [problem.line for problem in reading.problems] == [4]


def test_two_ids_with_one_name_are_refused():
    people = [{"id": 1, "name": "Ann"}, {"id": 2, "name": "Bo"}, {"id": 3, "name": "Ann"}]
    games = [{"winner_id": 1, "loser_id": 2}, {"winner_id": 2, "loser_id": 3}]
    with refused("repeated", naming='"Ann"'):
        read(json.dumps({"players": people, "games": games}))


def test_a_club_whose_players_are_called_by_their_ids_keeps_them():
    text = json.dumps({"players": PEOPLE, "games": [{"winner": 1, "loser": 2}]})
    assert (finishes(text, known=("1", "2")), finishes(text)) == (["1 2"], ["Ann Bo"])


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [("place", (1, 1), "Ann drew with Bo"), ("score", (0, -1), "Ann beat Bo 0 to -1")],
)
def test_level_places_and_scores_below_zero_are_results_like_any_other(key, values, expected):
    players = [{"name": name, key: own} for name, own in zip(("Ann", "Bo"), values, strict=True)]
    assert said(read(json.dumps([{"players": players}]))) == [expected]
