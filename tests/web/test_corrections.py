"""Correcting, settling, voiding and restoring a match from its pages and through the API."""

import pytest

from tests.observing import sql, statuses, summaries
from tests.web.forms import open_page


@pytest.fixture
def boss(phone):
    return phone("Boss")


def test_a_swap_gives_the_score_to_the_new_winner_and_leaves_the_hosts_at_home(club, boss):
    club.record("A+B", "C+D", score="6-4 3-6 7-5", home="A")
    done = open_page(boss, "/matches/1/edit").press("Swap", note="misheard").press("Save")
    assert (summaries(club), club.matches()[0].note) == (
        ["C + D beat A + B 6-4 3-6 7-5"],
        "misheard",
    )
    assert {each.player for each in club.match(1).players if each.home} == {"A", "B"}
    done.press("Undo").press("Save")
    assert summaries(club) == ["A + B beat C + D 6-4 3-6 7-5"]


def test_menus_add_move_tie_and_remove_sides(club, boss):
    club.record("A", "B=C")
    club.retire_player("A", on="2026-06-16")
    page = open_page(boss, "/matches/1/edit")
    assert "already reads so" in page.press("Save").text
    page.press("Add a side").press("Swap 3rd and 4th", **{"side-3-0": "D"}).press("Save")
    assert summaries(club) == ["1st A, 2nd B = D, 4th C"]
    page = open_page(boss, "/matches/1/edit").press("Add partners")
    page.press("Save", **{"side-1-0": "", "side-0-1": "B"})
    assert summaries(club) == ["1st A + B, 2nd D, 3rd C"]


def test_a_swap_does_not_make_a_stale_page_fresh(club, boss):
    club.record("A", "B", score="3-0")
    page = open_page(boss, "/matches/1/edit")
    club.edit_match(1, score="3-2")
    assert (page.press("Swap").press("Save").status, summaries(club)) == (409, ["A beat B 3-2"])


def test_what_rates_the_past_again_is_seen_first(club, boss, phone):
    phone("A").post("/enter", opponent="B", result="won", on="yesterday")
    club.record("B", "C")

    def save(seen):
        entries = len(club.audit())
        assert "Whom it moves" in seen.text
        assert "Undo" in seen.press("Save").text
        assert len(club.audit()) == entries + 1

    save(open_page(boss, "/matches/1").press("Confirm"))
    save(open_page(boss, "/matches/1/edit").press("Swap").press("Save"))
    for _ in range(2):
        save(open_page(boss, "/matches/1/edit").press("Void this match"))
        found = open_page(boss, "/organise").follow(
            "Void, waiting and disputed matches", "B beat A"
        )
        save(found.press("Restore"))
    entry = {"player": "C", "opponent": "D", "result": "won", "on": "2026-01-01"}
    save(open_page(boss, "/enter").press("Enter result", **entry))
    assert summaries(club) == ["C beat D", "B beat A", "B beat C"]


def test_the_latest_result_goes_in_at_once_with_an_undo(club, boss):
    form = open_page(boss, "/enter")
    pages = [form.press("Enter result", player="A", opponent="B", result="won") for _ in range(2)]
    assert statuses(club) == ["counted"]
    pages[1].press("Undo").press("Save")
    assert statuses(club) == []


@pytest.mark.parametrize(
    ("button", "typed", "summary"),
    [
        ("Count it as entered", {}, "A beat B 3-1"),
        ("Count B's version", {}, "B beat A 3-2"),
        ("Correct and confirm", {"score": "3-2"}, "A beat B 3-2"),
    ],
)
def test_a_dispute_shows_both_versions_and_is_settled_in_one_step(
    club, boss, phone, button, typed, summary
):
    phone("A").post("/enter", opponent="B", result="won", score="3-1")
    phone("B").post("/matches/1/dispute", reason="I won", score="2-3")
    page = open_page(boss, "/organise/matches").follow("Disputed", "A beat B 3-1", "Settle")
    assert all(each in page.text for each in ("A beat B 3-1", "B beat A 3-2", "I won"))
    assert "Undo" in page.press(button, **typed).text
    assert (summaries(club), statuses(club)) == ([summary], ["counted"])


def test_a_version_in_words_only_is_shown_and_not_offered(club, boss, phone):
    phone("A").post("/enter", opponent="B", result="won", score="3-1")
    phone("B").post("/matches/1/dispute", score="2-3")
    sql(club, "UPDATE disputes SET proposal = NULL")
    page = open_page(boss, "/matches/1/edit")
    assert ("B beat A 3-2" in page.text, "Count B's version" in page.text) == (True, False)
    page.press("Swap").press("Correct and confirm", score="3-2")
    assert (summaries(club), statuses(club)) == (["B beat A 3-2"], ["counted"])


def test_an_organisers_token_corrects_matches(club, boss, phone):
    phone("A").post("/enter", opponent="B", result="won")
    phone("C").post("/enter", opponent="D", result="won")
    phone("D").post("/matches/2/dispute", score="0-3")
    seen = club.match(1).version
    for method, body in [
        ("confirm", {"match_id": 1}),
        ("edit", {"match_id": 1, "sides": ["B", "A"], "score": "2-1", "weight": 2}),
        ("void", {"match_id": 1}),
        ("restore", {"match_id": 1}),
        ("settle", {"match_id": 2, "disputer": "D"}),
    ]:
        assert phone("B").api(f"/actions/{method}_match", **body).status_code == 403
        assert boss.api(f"/actions/{method}_match", **body).json[0]["entry"]
    assert (summaries(club), statuses(club)) == (["B beat A 2-1", "D beat C 3-0"], ["counted"] * 2)
    assert boss.api("/actions/void_match", match_id=1, version=seen).status_code == 409
    assert boss.get("/organise/do/edit_match?match_id=1").location == "/matches/1/edit"
