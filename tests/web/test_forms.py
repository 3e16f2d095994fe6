"""What the forms take, and what they say was done."""

import pytest

from tests.observing import statuses, summaries


@pytest.mark.parametrize(
    ("who", "fields", "message"),
    [
        ("A", {"opponent": "B", "result": "won", "partner": "C"}, "choose both"),
        ("A", {"opponent": "B", "result": "won", "opponent2": "C"}, "choose both"),
        ("A", {"result": "draw", "order": "A\nB\nC"}, "does not fit"),
        ("A", {"result": "lost", "order": "A\nB\nC"}, "does not fit"),
        ("A", {"result": "won", "order": "B\nA\nC"}, "does not fit"),
        ("A", {"opponent": "B", "result": "won", "score": "2-2"}, "does not fit"),
        ("A", {"opponent": "B", "result": "won", "score": "-/+"}, "does not fit"),
        ("A", {"opponent": "B"}, "Choose the result"),
        ("Boss", {"player": "", "opponent": "B", "result": "won"}, "Choose the player"),
        ("Boss", {"player": "Boss", "result": "won", "order": "A\nB\nC"}, "does not fit"),
    ],
)
def test_a_contradictory_or_half_filled_form_is_refused(club, phone, who, fields, message):
    answer = phone(who).post("/enter", **fields)
    assert (answer.status_code, statuses(club)) == (400, [])
    assert message in answer.text


@pytest.mark.parametrize(
    ("result", "order"), [("won", "A\nB\nC"), ("lost", "B\nA\nC"), ("draw", "A = B\nC")]
)
def test_a_list_of_sides_may_go_with_the_result_that_fits_it(phone, result, order):
    assert phone("A").post("/enter", result=result, order=order).status_code == 303


@pytest.mark.parametrize(
    ("sides", "score"), [("A\nB", "1-3"), ("B\nA", "1-3"), ("A\nB", "2-2"), ("", "3-0")]
)
def test_an_edit_does_not_let_the_score_overrule_winner_first(club, phone, sides, score):
    club.record("A", "B", score="3-1")
    assert phone("Boss").post("/matches/1/edit", sides=sides, score=score).status_code == 400
    assert summaries(club) == ["A beat B 3-1"]


def test_an_edit_says_saved_only_if_it_wrote(club, phone):
    club.record("A", "B", score="3-1")
    boss = phone("Boss")
    pages = [
        boss.text(boss.post("/matches/1/edit", score="3-0", request_key=key).location)
        for key in "12"
    ]
    receipts = [page.partition('class="receipt"')[2].partition("</section>")[0] for page in pages]
    assert ["Edited match 1" in each for each in receipts] == [True, False]
    assert "already reads so" in receipts[1]


def test_the_what_if_page_names_the_k_in_force(club, phone):
    club.set_rules(k=10, since="2027-01-01")
    assert "Here it is 32." in phone().text("/what-if")


@pytest.mark.parametrize(("k", "status"), [("1,000", 400), ("1.000", 400), ("24,5", 200)])
def test_the_what_if_page_does_not_take_thousands_for_decimals(phone, k, status):
    assert phone().get(f"/what-if?k={k}").status_code == status


def test_each_field_for_a_note_says_who_will_read_it(club, phone):
    club.record("A", "B")
    boss = phone("Boss")
    for path in ("/enter", "/matches/1/edit", "/organise/night"):
        assert "Note <small>Every member with a link can read it</small>" in boss.text(path)
