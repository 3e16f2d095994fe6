"""One match counts once, by whichever ways it arrives, and two count twice."""

from datetime import date

import pytest

from ladder import LadderError
from tests.observing import every_report, faults, file, ratings, statuses, summaries
from tests.refusals import refused
from tests.web.forms import Page, open_page

WIN = {"opponent": "B", "result": "won"}
LOSS = {"opponent": "A", "result": "lost"}
ORGANISER = {
    "record": lambda club: club.record("A", "B", score="3-1", note="final"),
    "record, dated": lambda club: club.record("B", "A", score="1-3", note="final", on="today"),
    "import": lambda club: club.import_results(
        file("date,winner,loser,score,note", "2026-06-15,A,B,3-1,final")
    ),
    "undated import": lambda club: club.import_results(
        file("winner,loser,score,note", "A,B,3-1,final")
    ),
}


def counting(club):
    return [(row.summary, row.note) for row in club.matches(statuses=["counted"])]


def enter(phone, **fields):
    """Fill in the form, and return the page that follows."""
    return open_page(phone, "/enter").press("Enter result", **fields)


def test_five_games_at_lunch_are_five_matches_and_no_question(club, phone):
    page = enter(phone("A"), **WIN)
    for result in ("won", "lost", "won", "won"):
        page = page.follow("Play again").press("Enter result", result=result)
        assert "The result is entered." in page.text
    assert summaries(club) == ["A beat B", "A beat B", "B beat A", "A beat B", "A beat B"]
    assert "the same sides, result and day as match 4" in page.text


def test_play_again_keeps_a_day_that_was_given(club, phone):
    enter(phone("A"), **WIN, on="2026-06-14").follow("Play again").press(
        "Enter result", result="won"
    )
    assert [row.date.day for row in club.matches()] == [14, 14]


def test_a_mistaken_answer_of_the_same_can_be_taken_back(club, phone):
    enter(phone("A"), **WIN)
    receipt = enter(phone("B"), opponent="A", result="won").press("The same: dispute its result")
    receipt.press("It was another match")
    assert (summaries(club), statuses(club)) == (["A beat B", "B beat A"], ["waiting"] * 2)


def test_each_loser_enters_their_own_game(club, phone):
    enter(phone("C"), opponent="D", result="lost", score="11-6")
    enter(phone("D"), opponent="C", result="lost", score="11-9")
    assert (counting(club), club.open_results()) == (
        [("D beat C 11-6", None), ("C beat D 11-9", None)],
        [],
    )


def test_both_players_enter_each_of_three_games(club, phone):
    a, b = phone("A"), phone("B")
    for score in ("3-0", "3-1", ""):
        enter(a, **WIN, score=score)
    for score in ("3-1", "3-0", "3-2"):
        assert "already on file, and counts once" in enter(b, **LOSS, score=score).text
    assert counting(club) == [(f"A beat B 3-{lost}", None) for lost in "012"]


def test_a_day_that_was_given_beats_one_that_was_assumed(club, phone):
    enter(phone("A"), **WIN)
    question = enter(phone("B"), **LOSS, on="2026-06-13")
    assert question.text.index("Another match") < question.text.index("The same:")
    question.press("The same: confirm it")
    assert [(row.date, row.status) for row in club.matches()] == [(date(2026, 6, 13), "counted")]


def test_a_day_that_reorders_a_players_matches_waits_for_the_opponent(club, phone):
    club.record("C", "A", on="2026-06-14")
    enter(phone("A"), **WIN)
    enter(phone("B"), **LOSS, on="2026-06-13").press("The same: confirm it")
    assert [(row.match, row.status) for row in club.matches()] == [(2, "waiting"), (1, "counted")]


def test_two_days_that_were_both_given_disagree(club, phone):
    enter(phone("A"), **WIN, on="2026-06-14")
    enter(phone("B"), **LOSS, on="2026-06-13").press("The same: dispute its result")
    assert [(row.date.day, row.status) for row in club.matches()] == [(14, "disputed")]


@pytest.mark.parametrize("verb", ["confirm", "dispute"])
def test_an_answer_is_that_players_report(club, phone, verb):
    enter(phone("A"), **WIN)
    b = phone("B")
    b.post(f"/matches/1/{verb}")
    assert "The result is entered." in enter(b, **LOSS).text
    assert club.size().matches == 2


def test_another_match_is_asked_about_once(club, phone, clock):
    enter(phone("B"), **LOSS)
    clock.advance(days=1)
    page = enter(phone("A"), **WIN).press("Another match")
    for _ in range(2):
        page = page.follow("Play again").press("Enter result", result="won")
    assert statuses(club) == ["counted", "waiting", "waiting", "waiting"]


def test_it_was_another_match_takes_back_all_that_the_report_did(club, phone):
    enter(phone("A"), **WIN, note="first")
    receipt = enter(b := phone("B"), **LOSS, score="3-2", note="second")
    for _ in "12":  # A double tap.
        assert "Match 2" in receipt.press("It was another match").text
    assert [(row.summary, row.note, row.status) for row in club.matches()] == [
        ("A beat B", "first", "waiting"),
        ("A beat B 3-2", "second", "counted"),
    ]
    assert b.post("/matches/1/another").status_code == 403
    club.undo(club.audit()[-1].id)
    assert (counting(club), faults(club)) == ([("A beat B 3-2", "first / second")], [])


@pytest.mark.parametrize(
    "later",
    [lambda club: club.edit_match(1, score="3-0"), lambda club: club.record("A", "B")],
    ids=["edit", "report"],
)
def test_it_was_another_match_is_refused_once_someone_else_has_acted_on_it(club, phone, later):
    enter(phone("A"), **WIN)
    receipt = enter(phone("B"), **LOSS)
    later(club)
    assert (receipt.press("It was another match").status, statuses(club)) == (409, ["counted"])


def test_it_was_another_match_can_be_undone_and_said_again(club, phone):
    enter(phone("A"), **WIN)
    enter(b := phone("B"), **LOSS).press("It was another match")
    club.undo(club.audit()[-1].id)
    open_page(b, "/matches/1").press("It was another match")
    assert statuses(club) == ["waiting", "counted"]


def test_a_day_is_no_longer_assumed_once_a_second_report_gives_it(club, phone):
    enter(phone("A"), **WIN)
    club.record("A", "B", on="2026-06-15")
    assert "The same: dispute its result" in enter(phone("B"), **LOSS, on="2026-06-14").text


@pytest.mark.parametrize("way", ORGANISER)
@pytest.mark.parametrize("verb", [None, "dispute", "withdraw"])
def test_the_organisers_own_report_of_an_entry_counts_exactly_once(club, phone, clock, way, verb):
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
    with refused("same_match", "another", naming=["--another", "--same-as 1"]):
        club.record("A", "B", on="2026-06-13")
    recorded = club.record("A", "B", on="2026-06-13", same_as=1)
    assert "confirms the result that A entered" in recorded.receipt.summary
    club.record("A", "B", on="2026-06-13")
    assert [(row.match, row.date.day) for row in club.matches()] == [(1, 13), (2, 13)]


def test_an_organiser_who_disagrees_corrects_the_match_and_it_keeps_its_number(club, phone):
    phone("A").post("/enter", **WIN, score="3-1", note="theirs")
    assert club.record("B", "A", same_as=1).match == 1
    assert (counting(club), statuses(club)) == ([("B beat A", "theirs")], ["counted"])


def test_an_organisers_correction_to_another_league_takes_the_reporters_along(club, phone):
    club.add_league("other")
    a = phone("A")
    a.post("/enter", **WIN)
    club.in_league("other").record("A", "B", same_as=1)
    assert (statuses(club), statuses(club.in_league("other"))) == (["void"], ["counted"])
    assert a.api("/matches", sides=["A", "B"]).status_code == 201


def test_another_match_leaves_an_entry_alone(club, phone, clock):
    phone("A").post("/enter", **WIN)
    club.record("A", "B", another=True)
    clock.advance(days=3)
    assert statuses(club) == ["counted", "counted"]


@pytest.mark.parametrize("way", ["record", "import"])
def test_another_score_from_the_organiser_is_asked_about(club, phone, way):
    phone("A").post("/enter", **WIN, score="3-0")
    before = every_report(club)
    with pytest.raises(LadderError) as question:
        ORGANISER[way](club)
    assert all(score in str(question.value) for score in ("3-0", "3-1"))
    assert every_report(club) == before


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


@pytest.mark.parametrize(
    ("who", "path", "fields"),
    [
        ("A", "/enter", {**WIN, "on": "2026-06-12"}),
        ("A", "/enter?league=other", WIN),
        ("A", "/enter", {**WIN, "score": "3-2"}),
        ("Boss", "/enter", {"player": "B", "opponent": "A", "result": "won", "on": "2026-06-13"}),
    ],
)
def test_anything_else_within_a_few_days_gets_the_question(club, phone, who, path, fields):
    club.add_league("other")
    phone("B").post("/enter", **LOSS, score="3-1")
    asked = phone(who).post(path, **fields)
    assert (asked.status_code, "Is it this match?" in asked.text) == (409, True)
    assert club.size().matches == 1


def test_the_same_sides_a_week_later_get_no_question(club, phone):
    club.record("A", "B", on="2026-06-08")
    assert phone("B").post("/enter", **LOSS).status_code == 303


def test_one_match_keeps_the_score_home_side_and_note_of_either_report(club, phone):
    phone("A").post("/enter", **WIN, note="early")
    phone("B").post("/enter", **LOSS, score="11-9 11-7", home="own", note="close")
    (row,) = club.matches()
    assert (row.status, row.summary) == ("counted", "A beat B 11-9 11-7")
    assert (row.home_side, row.note) == (2, "early / close")


def test_a_score_that_moves_ratings_is_not_added_behind_the_reporters_back(club, phone):
    club.apply_replay(margin="goals")
    a, b = phone("A"), phone("B")
    a.post("/enter", **WIN)
    b.post("/enter", **LOSS, score="9-0")
    assert (statuses(club), summaries(club)) == (["waiting"], ["A beat B 9-0"])
    assert [b.post(f"/matches/1/{verb}").status_code for verb in ("withdraw", "confirm")] == [
        403
    ] * 2
    assert a.post("/matches/1/confirm").status_code == 303


@pytest.mark.parametrize(("score", "adds"), [("3-0", "A"), ("w/o", "B")])
def test_a_result_that_counts_does_so_as_it_was_until_an_opponent_takes_the_addition(
    club, phone, clock, score, adds
):
    club.apply_replay(margin="goals")
    club.record("A", "B")
    fields, opponent = (WIN, "B") if adds == "A" else (LOSS, "A")
    assert "waits for an opponent" in enter(phone(adds), **fields, score=score).text
    clock.advance(days=9)
    assert (counting(club), ratings(club)["A"]) == ([("A beat B", None)], 1516)
    open_page(phone(opponent), "/").press("Confirm what was added")
    assert (summaries(club), club.open_results()) == ([f"A beat B {score}"], [])
    assert (ratings(club)["A"] != 1516, faults(club)) == (True, [])


def test_a_dispute_keeps_what_was_typed_as_the_players_version(club, phone):
    phone("A").post("/enter", **WIN, score="3-1")
    b = phone("B")
    asked = b.post("/enter", opponent="A", result="won", score="3-2", home="own", note="ask C")
    assert [b.say_yes(asked, reason="I won").status_code for _ in "12"] == [303, 303]
    version = 'B beat A 3-2 on 2026-06-15 12:00, B at home, note "ask C"'
    [dispute] = club.match(1).disputes
    assert statuses(club) == ["disputed"]
    assert (dispute.player, dispute.reason, dispute.correction) == ("B", "I won", version)


def test_an_answer_is_refused_if_the_match_has_changed_since_the_question(club, phone):
    phone("A").post("/enter", **WIN)
    question = enter(phone("B"), **LOSS, on="2026-06-14")
    club.edit_match(1, score="3-0")
    assert (question.press("The same: confirm it").status, statuses(club)) == (409, ["waiting"])


def test_a_bot_answers_the_question_with_same_as(club, phone):
    phone("A").api("/matches", sides=["A", "B"])
    b, body = phone("B"), {"sides": ["A", "B"], "score": "3-1", "on": "2026-06-14"}
    asked = b.api("/matches", **body).json
    assert all(f'"{answer}"' in asked["error"] for answer in ("another", "same_as"))
    (row,) = b.api("/matches", **body, same_as=asked["match"], version=asked["version"]).json
    assert (row["match"], row["status"], row["summary"]) == (1, "counted", "A beat B 3-1")


def test_a_player_is_stopped_from_filling_a_second_fixture_with_one_days_result(club, phone):
    club.add_competition("L", "A", "B", kind="round-robin", meetings=2, every=60)
    a, body = phone("A"), {"sides": ["A", "B"], "score": "3-1", "competition": "L"}
    assert [a.api("/matches", **body).status_code for _ in "12"] == [201, 409]
    assert a.api("/matches", sides=["A", "B"], score="3-2").json["fixtures"] == [2]
    assert a.api("/matches", sides=["A", "B"], score="3-2", friendly=True).status_code == 201


@pytest.mark.parametrize(
    ("first", "change", "summary", "status"),
    [
        (WIN, {"score": "3-2"}, "A beat B 3-2", "waiting"),
        (WIN, {"result": "lost"}, "B beat A 3-1", "counted"),
        (WIN, {"opponent": "C"}, "A beat C 3-1", "waiting"),
        (WIN | {"result": "lost"}, {"result": "won"}, "A beat B 3-1", "waiting"),
    ],
)
def test_a_correction_keeps_its_number_and_is_judged_as_a_new_entry(
    club, phone, clock, first, change, summary, status
):
    receipt = enter(phone("A"), **first, score="3-1", note="kept")
    (before,) = club.matches()
    clock.advance(days=1)
    assert "corrected" in receipt.follow("Correct it").press("Save correction", **change).text
    (row,) = club.matches()
    assert (row.match, row.summary, row.status) == (1, summary, status)
    assert (row.when, row.note, faults(club)) == (before.when, "kept", [])


def test_a_correction_that_makes_an_entry_someone_elses_match_counts_it_once(club, phone):
    enter(phone("C"), **LOSS)
    enter(phone("A"), **WIN).follow("Correct it").press("Save correction", opponent="C").press(
        "The same: add my details"
    )
    assert (summaries(club), statuses(club)) == (["A beat C"], ["counted", "void"])


def test_a_loss_that_has_counted_cannot_be_corrected_and_then_withdrawn(club, phone):
    a = phone("A")
    page = enter(a, opponent="B", result="lost").follow("Correct it")
    assert "Withdraw" not in page.press("Save correction", result="won").text
    assert (a.post("/matches/1/withdraw").status_code, statuses(club)) == (403, ["waiting"])


def test_corrections_do_not_lengthen_the_days_to_correct(club, phone, clock):
    a = phone("A")
    a.api("/matches", sides=["B", "A"])
    answers = []
    for score in ("3-0", "3-1"):
        clock.advance(days=2)
        answers.append(a.api("/matches", sides=["B", "A"], score=score, corrects=1).status_code)
    assert answers == [200, 403]


def test_a_result_that_was_another_match_stays_one_when_it_is_corrected(club, phone):
    enter(phone("A"), **WIN)
    page = enter(phone("B"), **LOSS).press("It was another match")
    page.follow("Correct it").press("Save correction", score="3-1")
    assert summaries(club) == ["A beat B", "A beat B 3-1"]


def test_a_corrected_result_stays_in_its_fixture(club, phone):
    club.add_competition("L", "A", "B", kind="round-robin")
    enter(phone("A"), **WIN).follow("Correct it").press("Save correction", score="3-0")
    assert (club.match(1).fixture, summaries(club)) == (1, ["A beat B 3-0"])


ENDS_CORRECTING = {
    "the days are up": lambda club, phone: club.clock.advance(days=3),
    "the opponent's report": lambda club, phone: phone("B").post(
        "/enter", opponent="A", result="won"
    ),
    "the opponent's confirmation": lambda club, phone: phone("B").post("/matches/1/confirm"),
    "a dispute": lambda club, phone: phone("B").post("/matches/1/dispute"),
    "the organiser's edit": lambda club, phone: club.edit_match(1, score="3-0"),
    "a sheet's row": lambda club, phone: club.import_results(file("winner,loser", "B,A")),
}


@pytest.mark.parametrize("event", ENDS_CORRECTING)
def test_only_a_matchs_only_reporter_corrects_it_and_only_in_time(club, phone, event):
    a = phone("A")
    form = enter(a, opponent="B", result="lost").follow("Correct it")
    ENDS_CORRECTING[event](club, phone)
    assert form.press("Save correction", result="won").status == 403
    assert "Correct it" not in a.text("/matches/1")
    assert phone("B").api("/matches", sides=["B", "A"], corrects=1).status_code == 403
    assert summaries(club)[0].startswith("B beat A")


def test_a_form_that_is_sent_again_with_other_values_says_what_it_was_sent_as(club, phone):
    form = open_page(a := phone("A"), "/enter")
    form.press("Enter result", **WIN)
    again = form.press("Enter result", **WIN, score="3-1")
    assert (again.status, summaries(club)) == (409, ["A beat B"])
    assert "This form was sent as match 1" in again.text
    assert {"Play again", "Correct it"} <= again.links.keys()
    again.press("Enter result")  # What was typed is still there.
    assert summaries(club) == ["A beat B", "A beat B 3-1"]
    key = form.forms[0]["fields"]["request_key"]
    assert [who.get(f"/enter/sent?key={key}").status_code for who in (a, phone("B"))] == [200, 204]


def test_a_form_sent_again_after_withdraw_says_so_and_can_enter_it_afresh(club, phone):
    a = phone("A")
    a.post("/enter", **WIN, request_key="k")
    a.post("/matches/1/withdraw")
    page = Page(a, a.post("/enter", **WIN, request_key="k"))
    assert ("withdrawn" in page.text, statuses(club)) == (True, ["void"])
    page.press("Enter result")
    assert statuses(club) == ["void", "waiting"]
