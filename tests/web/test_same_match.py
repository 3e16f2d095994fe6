"""One match counts once, by whichever ways it arrives."""

from datetime import date

import pytest

from tests.observing import every_report, faults, file, ratings, statuses, summaries
from tests.refusals import refused

WIN = {"opponent": "B", "result": "won"}
LOSS = {"opponent": "A", "result": "lost"}
ORGANISER = {
    "record": lambda club: club.record("A", "B", score="3-1", note="final"),
    "record, dated": lambda club: club.record("B", "A", score="1-3", note="final", on="yesterday"),
    "import": lambda club: club.import_results(
        file("date,winner,loser,score,note", "2026-06-14,A,B,3-1,final")
    ),
    "undated import": lambda club: club.import_results(
        file("winner,loser,score,note", "A,B,3-1,final")
    ),
}


def counting(club):
    return [(row.summary, row.note) for row in club.matches(statuses=["counted"])]


@pytest.mark.parametrize("way", ORGANISER)
@pytest.mark.parametrize("verb", [None, "dispute", "withdraw"])
def test_the_organisers_own_account_of_an_entry_counts_exactly_once(club, phone, clock, way, verb):
    phone("A").post("/enter", **WIN)
    if verb:
        phone("B" if verb == "dispute" else "A").post(f"/matches/1/{verb}")
    before = every_report(club)
    ORGANISER[way](club)
    undone = club.undo()
    assert every_report(club) == before
    club.undo(undone.entry)
    clock.advance(hours=1)
    if "import" in way:
        assert ORGANISER[way](club).added == 0
    clock.advance(days=9)
    assert counting(club) == [("A beat B 3-1", "final")]
    assert (ratings(club)["A"], club.open_results(), faults(club)) == (1516, [], [])


def test_the_organisers_day_stands_and_a_rematch_can_follow(club, phone):
    phone("A").post("/enter", **WIN)
    recorded = club.record("A", "B", on="2026-06-13")
    assert "confirms the result that A entered" in recorded.receipt.summary
    club.record("A", "B", on="2026-06-13")
    assert [(row.match, row.date) for row in club.matches()] == [
        (1, date(2026, 6, 13)),
        (2, date(2026, 6, 13)),
    ]


@pytest.mark.parametrize("options", [{"another": True}, {"on": "2026-06-01"}])
def test_another_match_leaves_an_entry_alone(club, phone, clock, options):
    phone("A").post("/enter", **WIN)
    club.record("A", "B", **options)
    clock.advance(days=3)
    assert statuses(club) == ["counted", "counted"]


@pytest.mark.parametrize("way", ["record", "import"])
def test_time_does_not_confirm_an_entry_that_the_organiser_gave_otherwise(club, phone, clock, way):
    phone("A").post("/enter", **WIN, score="3-0")
    assert "may be the same one" in " ".join(ORGANISER[way](club).receipt.notices)
    clock.advance(days=9)
    assert phone("B").post("/matches/1/confirm").status_code == 403
    assert counting(club) == [("A beat B 3-1", "final")]


@pytest.mark.parametrize(
    ("league", "options"),
    [(None, {}), (None, {"score": "3-2"}), (None, {"on": "2026-06-12"}), ("other", {})],
)
def test_recording_a_loss_that_a_player_has_entered_asks(club, phone, league, options):
    club.add_league("other")
    phone("B").post("/enter", **LOSS, score="3-1")
    with refused("same_match", "another", naming=["match 1", "--another"], saying="B has entered"):
        club.in_league(league).record("A", "B", **options)
    assert club.in_league(league).record("A", "B", **options, another=True).match == 2


@pytest.mark.parametrize("score", ["1000000-0", "w/o"])
@pytest.mark.parametrize("way", ["record", "import"])
def test_the_organiser_who_gives_no_score_does_not_adopt_a_doubtful_one(club, phone, way, score):
    club.apply_replay(margin="goals")
    club.import_results(file("date,winner,loser,score", *["2026-01-01,C,D,2-1"] * 20))
    phone("A").post("/enter", **WIN, score=score)
    if way == "record":
        club.record("A", "B")
    else:
        club.import_results(file("date,winner,loser", "2026-06-15,A,B"))
    assert (summaries(club)[20:], ratings(club)["A"]) == (["A beat B"], 1516)


def test_the_winner_adds_a_score_to_a_loss_that_counts_without_disputing_it(club, phone):
    phone("B").post("/enter", **LOSS)
    a = phone("A")
    asked = a.post("/enter", **WIN, score="3-1", note="close")
    assert "You gave: A beat B 3-1" in asked.text
    assert [a.say_yes(asked).status_code for _ in "12"] == [303, 303]
    assert (counting(club), club.open_results()) == ([("A beat B 3-1", "close")], [])


def test_a_loser_can_correct_their_own_entry_but_not_escape_the_loss(club, phone):
    b = phone("B")
    b.post("/enter", **LOSS)
    b.say_yes(b.post("/enter", **LOSS, on="2026-06-14"))
    assert [(row.match, row.date) for row in club.matches()] == [(2, date(2026, 6, 14))]
    for fields in ({"result": "won"}, {"result": "lost", "score": "w/o"}):
        assert "Yes, dispute" in b.post("/enter", opponent="A", **fields).text


@pytest.mark.parametrize(
    ("who", "path", "fields"),
    [
        ("B", "/enter", {**LOSS, "on": "2026-06-14"}),
        ("B", "/enter", {**LOSS, "on": "2026-06-12"}),
        ("A", "/enter?league=other", WIN),
        ("A", "/enter", {**WIN, "on": "2026-06-14", "score": "3-2"}),
        ("Boss", "/enter", {"player": "B", "opponent": "A", "result": "won", "on": "2026-06-13"}),
    ],
)
def test_the_same_sides_within_a_few_days_get_the_question(club, phone, who, path, fields):
    club.add_league("other")
    phone("B").post("/enter", **LOSS, score="3-1")
    asked = phone(who).post(path, **fields)
    assert (asked.status_code, "Is it this match?" in asked.text) == (409, True)
    assert club.size().matches == 1


def test_the_same_sides_a_week_later_get_no_question(club, phone):
    club.record("A", "B", on="2026-06-08")
    assert phone("B").post("/enter", **LOSS).status_code == 303


def test_yes_confirm_it_keeps_the_score_home_side_and_note(club, phone):
    phone("A").post("/enter", **WIN, note="early")
    b = phone("B")
    asked = b.post("/enter", **LOSS, score="11-9 11-7", home="own", note="close")
    assert [b.say_yes(asked).status_code for _ in "12"] == [303, 303]
    (row,) = club.matches()
    assert (row.status, row.summary) == ("counted", "A beat B 11-9 11-7")
    assert (row.home_side, row.note) == (2, "early / close")


def test_a_score_that_moves_ratings_is_not_added_behind_the_reporters_back(club, phone):
    club.apply_replay(margin="goals")
    a, b = phone("A"), phone("B")
    a.post("/enter", **WIN)
    b.say_yes(b.post("/enter", **LOSS, score="9-0"))
    assert (statuses(club), summaries(club)) == (["waiting"], ["A beat B 9-0"])
    assert b.post("/matches/1/withdraw").status_code == 403
    assert b.post("/matches/1/confirm").status_code == 403
    assert a.post("/matches/1/confirm").status_code == 303
    with refused("same_match", "another"):
        club.record("A", "B")


def test_yes_dispute_keeps_what_was_typed_as_the_players_version(club, phone):
    phone("A").post("/enter", **WIN, score="3-1")
    b = phone("B")
    asked = b.post("/enter", opponent="A", result="won", score="3-2", home="own", note="ask C")
    assert [b.say_yes(asked, reason="I won").status_code for _ in "12"] == [303, 303]
    version = 'B beat A 3-2 on 2026-06-15 12:00, B at home, note "ask C"'
    [dispute] = club.match(1).disputes
    assert statuses(club) == ["disputed"]
    assert (dispute.player, dispute.reason, dispute.correction) == ("B", "I won", version)


def test_two_who_differ_only_on_the_home_side_do_not_agree(club, phone):
    phone("A").post("/enter", **WIN, home="own")
    assert "Yes, dispute" in phone("B").post("/enter", **LOSS, home="own").text


def test_a_reporter_can_replace_their_own_waiting_entry(club, phone):
    a = phone("A")
    a.post("/enter", **WIN, score="3-1", request_key="k")
    asked = a.post("/enter", **WIN, score="3-2", request_key="k")
    assert [a.say_yes(asked).status_code for _ in "12"] == [303, 303]
    assert (statuses(club), summaries(club)) == (["void", "waiting"], ["A beat B 3-2"])


def test_yes_is_refused_if_the_match_has_changed_since_the_question(club, phone):
    phone("A").post("/enter", **WIN)
    b = phone("B")
    asked = b.post("/enter", **LOSS)
    club.edit_match(1, score="3-0")
    assert b.say_yes(asked).status_code == 409
    assert statuses(club) == ["waiting"]


def test_a_bot_answers_the_question_with_same_as(club, phone):
    phone("A").api("/matches", sides=["A", "B"])
    b, body = phone("B"), {"sides": ["A", "B"], "score": "3-1"}
    asked = b.api("/matches", **body).json
    (row,) = b.api("/matches", **body, same_as=asked["match"], version=asked["version"]).json
    assert (row["match"], row["status"], row["summary"]) == (1, "counted", "A beat B 3-1")


def test_a_form_sent_again_after_withdraw_says_so_and_can_enter_it_afresh(club, phone):
    a = phone("A")
    a.post("/enter", **WIN, request_key="k")
    a.post("/matches/1/withdraw")
    page = a.post("/enter", **WIN, request_key="k").text
    assert "it was withdrawn" in page
    assert 'name="request_key" value="k"' not in page
    assert statuses(club) == ["void"]
