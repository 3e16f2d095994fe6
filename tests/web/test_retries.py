"""The same key with the same body acts once, on every face, whenever it comes."""

from pathlib import Path

import pytest

from ladder import Club
from ladder.web.app import create_app
from tests.observing import file, summaries
from tests.refusals import refused
from tests.web.conftest import Phone
from tests.web.forms import open_page

ACTIONS = {
    "record": lambda club, key: club.record("A", "B", **key),
    "record_many": lambda club, key: club.record_many([{"sides": ["A", "B"]}] * 2, **key),
    "import_results": lambda club, key: club.import_results(
        file("winner,loser", "A,B"), duplicates="add", **key
    ),
    "adjust_player": lambda club, key: club.adjust_player("A", by=5, **key),
    "set_rules": lambda club, key: club.set_rules(k=20, k_until={30: 40}, **key),
    "repair": lambda club, key: club.repair(**key),
    "undo": lambda club, key: club.undo(**key),
    "issue_challenge": lambda club, key: club.issue_challenge("B", "A", competition="L", **key),
    "next_in_competition": lambda club, key: club.next_in_competition("Boxes", **key),
    "issue_links": lambda club, key: club.issue_links("A", **key),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_a_retry_in_python_gets_the_first_answer_and_does_nothing(club, clock, name):
    club.add_competition("L", "A", "B", kind="challenge", order="given")
    club.add_competition("Boxes", "C", "D", kind="boxes", group_size=2, on="2026-05-01")
    first = ACTIONS[name](club, {"request_key": "k"})
    club.add_players("Later")
    entries = club.audit()
    again = ACTIONS[name](Club("ladder.db", clock=clock), {"request_key": "k"})
    assert (type(again), club.audit()) == (type(first), entries)
    receipts = [getattr(answer, "receipt", answer) for answer in (first, again)]
    assert receipts[0][:2] == receipts[1][:2]
    assert again[0] == ([] if name == "issue_links" else first[0])


def test_another_body_key_or_sender_is_another_request(club, phone):
    for sides, key in (("AB", "k"), ("AC", "k"), ("AB", "other")):
        club.record(*sides, request_key=key)
    phone("Boss").api("/matches", sides=["A", "C"], another=True, request_key="k")
    for row in ("C,D", "D,C"):
        club.import_results(file("winner,loser", row), duplicates="add", request_key="k")
    assert club.size().matches == 6


def test_a_retry_does_not_bring_back_what_was_undone(club, phone):
    club.record("A", "B", request_key="k")
    club.undo()
    club.record("A", "B", request_key="k")
    a = club.for_visitor(club.visitor(phone("A").token))
    club.undo(a.report_result(["A", "B"], {}, request_key="k").receipt.entry)
    with refused("already_done"):
        a.report_result(["A", "B"], {}, request_key="k")
    assert summaries(club) == []


def test_a_dry_run_uses_up_no_key(club):
    club.record("A", "B", request_key="k", dry_run=True)
    club.record("A", "B", request_key="k")
    assert summaries(club) == ["A beat B"]


def test_a_retried_command_acts_once(club, run):
    said = [run("record A B --request-key k").output for _ in "12"]
    assert ["carried out before" in words for words in said] == [False, True]
    assert summaries(club) == ["A beat B"]


def test_a_retried_restore_does_not_take_back_what_came_after_it(club):
    club.backup("copy.db")
    for _ in "12":
        Club.restore("copy.db", db="ladder.db", request_key="k")
        club.record("A", "B")
    assert (club.size().matches, len(list(Path().glob("*.bak")))) == (2, 1)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/matches", {"sides": ["A", "B"]}),
        ("/actions/record_many", {"results": [{"sides": ["A", "B"]}]}),
        ("/actions/adjust_player", {"name": "A", "by": 5}),
        ("/challenges", {"challenger": "B", "defender": "A"}),
    ],
)
def test_a_request_of_the_api_acts_once_across_a_restart(club, phone, path, body):
    club.add_competition("L", "A", "B", kind="challenge", order="given")
    boss = phone("Boss")
    first = boss.api(path, **body, request_key="k").json[0]
    entries = club.audit()
    again = Phone(create_app(club), boss.token).api(path, **body, request_key="k").json[0]
    assert club.audit() == entries
    assert {**again, "notices": 0, "moves": 0} == {**first, "notices": 0, "moves": 0}


def test_a_form_acts_once_across_a_restart(club, phone):
    boss = phone("Boss")
    night = open_page(boss, "/organise/night")
    typed = {"first-1": "A", "second-1": "B"}
    night.press("Save results", **typed)
    night.phone = Phone(create_app(club))
    night.phone.client.set_cookie(boss.cookie.key, boss.cookie.value)
    assert "Recorded 1 result" in night.press("Save results", **typed).text
    assert summaries(club) == ["A beat B"]
