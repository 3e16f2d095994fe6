"""Who may write what, and when a result counts."""

from pathlib import Path

import pytest

from tests.observing import every_report, faults, ratings, summaries

WIN = {"opponent": "B", "result": "won"}
ANSWERS = [f"/matches/1/{verb}" for verb in ("confirm", "dispute", "withdraw")]
FORMS = ["/enter", *ANSWERS, "/matches/1/edit", "/matches/1/void", "/matches/1/restore"]
CALLS = ["/matches", *ANSWERS]


def statuses(club):
    return [row.status for row in club.matches(statuses=["counted", "void", "waiting", "disputed"])]


def test_the_writes_tried_below_are_all_there_are(app):
    routes = app.url_map.bind("localhost")
    tried = {routes.match(path, "POST")[0] for path in [*FORMS, *(f"/api{each}" for each in CALLS)]}
    writes = {
        rule.endpoint
        for rule in app.url_map.iter_rules()
        if rule.methods - {"GET", "HEAD", "OPTIONS"}
    }
    assert writes - tried == {"entry.sign_in", "entry.sign_out"}


@pytest.mark.parametrize(
    "who",
    [
        "a stranger",
        "another player",
        "a revoked link",
        "a replaced link",
        "a retired player",
        "a merged player",
    ],
)
def test_every_write_is_refused_to(club, phone, who):
    phone("A").post("/enter", **WIN)
    theirs = phone({"a stranger": None, "another player": "C"}.get(who, "Boss"))
    {
        "a revoked link": lambda: club.revoke_links("Boss"),
        "a replaced link": lambda: club.issue_links("Boss"),
        "a retired player": lambda: club.retire_player("Boss"),
        "a merged player": lambda: club.merge_players("Boss", "D"),
    }.get(who, dict)()
    before = every_report(club), club.audit()
    fields = {"player": "A", **WIN, "sides": "B\nA", "another": "1"}
    assert {theirs.post(path, **fields).status_code for path in FORMS} == {403}
    assert {theirs.api(path, sides=["A", "B"], another=True).status_code for path in CALLS} <= {
        401,
        403,
    }
    assert theirs.get("/audit").status_code == 403
    assert theirs.get(
        "/api/audit", headers={"Authorization": f"Bearer {theirs.token}"}
    ).status_code in (401, 403)
    assert (every_report(club), club.audit()) == before


def test_a_win_waits_outside_the_ratings_and_keeps_its_place_until_an_opponent_confirms(
    club, phone, clock
):
    a, b = phone("A"), phone("B")
    a.post("/enter", **WIN, score="3-1")
    clock.advance(hours=1)
    club.record("A", "C")
    assert (ratings(club)["B"], len(club.export_rows("matches")[1])) == (1500, 1)
    assert "Confirm" in b.text("/")
    assert "Confirm" not in a.text("/")
    assert "A beat B" not in phone("D").text("/")
    assert a.post("/matches/1/confirm").status_code == 403
    assert (
        b.post("/matches/1/confirm").status_code == b.post("/matches/1/confirm").status_code == 303
    )
    assert [round(row.rating_after, 2) for row in club.history("A")] == [1516, 1531.26]
    assert [row.actor for row in club.audit(match=1)] == ["A (web)", "B (web)"]


def test_a_partner_cannot_confirm(club, phone):
    phone("A").post("/enter", **WIN, partner="C", opponent2="D")
    assert phone("C").post("/matches/1/confirm").status_code == 403
    assert phone("D").post("/matches/1/confirm").status_code == 303


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"opponent": "B", "result": "lost", "score": "3-1"}, "counted"),
        ({"opponent": "B", "result": "draw"}, "waiting"),
        ({"order": "B\nC\nA"}, "waiting"),
    ],
)
def test_only_ones_own_loss_in_a_two_sided_match_counts_at_once(club, phone, fields, status):
    phone("A").post("/enter", **fields)
    assert statuses(club) == [status]


def test_a_score_cannot_turn_a_reported_loss_into_a_win_that_counts(club, phone):
    a = phone("A")
    assert a.post("/enter", opponent="B", result="lost", score="1-3").status_code == 400
    assert a.api("/matches", sides=["B", "A"], score="1-3").json[0]["status"] == "waiting"


def test_a_result_counts_after_three_days_unless_it_is_disputed(club, phone, clock):
    a = phone("A")
    a.post("/enter", **WIN)
    a.post("/enter", opponent="C", result="won")
    phone("C").post("/matches/2/dispute")
    clock.advance(days=3, seconds=-1)
    assert statuses(club) == ["waiting", "disputed"]
    clock.advance(seconds=1)
    assert statuses(club) == ["counted", "disputed"]
    assert (club.audit()[-1].actor, faults(club)) == ("ladder", [])
    club.confirm_match(2)
    assert ratings(club)["A"] == 1531.26


def test_confirmation_can_be_switched_off(club, phone):
    club.set_league(confirm_days=0)
    phone("A").post("/enter", **WIN)
    assert statuses(club) == ["counted"]


def test_a_reporter_can_withdraw_a_result_only_until_it_counts(club, phone):
    a = phone("A")
    a.post("/enter", **WIN)
    a.post("/enter", opponent="C", result="lost")
    assert [a.post(f"/matches/{match}/withdraw").status_code for match in (1, 2)] == [303, 400]
    assert statuses(club) == ["void", "counted"]


def test_a_double_tap_records_once(club, phone):
    a = phone("A")
    assert [a.post("/enter", **WIN, request_key="k").status_code for _ in "12"] == [303, 303]
    assert [a.api("/matches", sides=["A", "C"], request_key="j").status_code for _ in "12"] == [
        201,
        200,
    ]
    assert len(statuses(club)) == 2


def test_going_back_to_the_form_and_entering_another_result_loses_nothing(club, phone):
    a = phone("A")
    for opponent in "BC":
        a.post("/enter", opponent=opponent, result="won", request_key="restored by Back")
    assert summaries(club) == ["A beat B", "A beat C"]


@pytest.mark.parametrize(
    ("first", "days"),
    [("B", ("yesterday", "today")), ("A", ("today", "yesterday")), ("A", ("2026-06-12", "today"))],
)
def test_two_who_differ_on_the_day_are_still_asked(phone, first, days):
    second = "A" if first == "B" else "B"
    assert phone(first).api("/matches", sides=["A", "B"], on=days[0]).status_code == 201
    assert phone(second).api("/matches", sides=["A", "B"], on=days[1]).status_code == 409


@pytest.mark.parametrize("day", ["2025-06-15", "2026-06-16"])
def test_only_the_organiser_enters_an_old_or_a_future_result(phone, day):
    codes = [
        phone(who).api("/matches", sides=["B", "A"], on=day).status_code for who in ("A", "Boss")
    ]
    assert codes == [400, 201]


def test_one_opponent_cannot_overrule_anothers_dispute(phone):
    phone("A").post("/enter", **WIN, partner="C", opponent2="D")
    phone("B").post("/matches/1/dispute")
    assert phone("D").post("/matches/1/confirm").status_code == 403


def test_saving_a_page_that_is_out_of_date_keeps_corrections_made_since(club, phone):
    club.record("A", "B", score="3-0")
    club.edit_match(1, score="3-2")
    phone("Boss").post("/matches/1/edit", was_score="3-0", score="3-0", was_note="", note="close")
    assert (summaries(club), club.matches()[0].note) == (["A beat B 3-2"], "close")


def test_a_new_address_signs_nobody_out(club, phone):
    a = phone("A")
    club.set_address("http://192.0.2.7:8000")
    assert "Signed in as A" in a.text("/")


def test_the_second_to_report_a_match_is_asked_whether_it_is_that_one(club, phone):
    phone("A").post("/enter", **WIN)
    b = phone("B")
    asked = b.post("/enter", opponent="A", result="lost")
    assert (asked.status_code, "Yes, confirm it" in asked.text) == (409, True)
    assert b.api("/matches", sides=["B", "A"]).json["match"] == 1
    b.post("/enter", opponent="A", result="lost", another="1")
    assert statuses(club) == ["waiting", "counted"]


def test_only_the_organiser_sets_a_weight(club, phone):
    assert phone("A").api("/matches", sides=["B", "A"], weight=0).status_code == 403
    assert phone("Boss").api("/matches", sides=["B", "A"], weight=2).status_code == 201
    assert ratings(club)["B"] == 1532


def test_the_organiser_enters_edits_and_voids_any_match(club, phone):
    boss = phone("Boss")
    boss.post("/enter", player="A", **WIN, score="3-1")
    time = club.matches()[0].time
    boss.post("/matches/1/edit", sides="B = A", score="2-2", reason="misheard")
    assert (summaries(club), club.matches()[0].time) == (["B drew with A 2-2"], time)
    boss.post("/matches/1/void")
    assert statuses(club) == ["void"]
    assert "misheard" in boss.text("/audit")


def test_what_a_player_did_can_be_undone_like_anything_else(club, phone):
    a, b = phone("A"), phone("B")
    before = every_report(club)
    a.post("/enter", **WIN)
    b.post("/matches/1/confirm")
    for entry in club.audit(match=1)[::-1]:
        club.undo(entry.id)
    assert every_report(club) == before


@pytest.mark.parametrize(
    ("headers", "fields"),
    [
        ({"Origin": "https://elsewhere.example"}, {}),
        ({"Origin": "null"}, {}),
        ({"Sec-Fetch-Site": "same-site"}, {}),
        ({}, {"form_key": ""}),
        ({}, {"form_key": "é"}),
    ],
)
def test_another_site_cannot_write_as_a_signed_in_player(club, phone, headers, fields):
    assert phone("A").post("/enter", headers, **WIN, **fields).status_code == 403
    assert statuses(club) == []


def test_the_api_takes_no_cookie_and_no_page_writes_on_get(club, phone):
    a = phone("A")
    assert a.client.post("/api/matches", json={"sides": ["B", "A"]}).status_code == 401
    a.post("/enter", **WIN)
    assert phone("Boss").get("/matches/1/void").status_code == 405


def test_a_token_is_kept_only_as_a_hash_and_travels_where_no_log_sees_it(club, app):
    row = club.issue_links("A", address="https://ladder.example/").rows[0]
    assert row.link == f"https://ladder.example/sign-in#{row.token}"
    response = app.test_client().post("/sign-in", data={"token": row.link})
    assert all(
        each in response.headers["Set-Cookie"] for each in ("HttpOnly", "SameSite=Lax", "Secure")
    )
    assert row.token not in response.location
    assert row.token.encode() not in Path("ladder.db").read_bytes()


def test_a_sheet_has_a_code_for_each_player_and_signs_nobody_out(club, run):
    token = club.issue_links("A").rows[0].token
    club.rename_player("B", "<b>")
    club.retire_player("C")
    run("player link --all --address http://192.0.2.1:8000")
    page = Path("ladder-links.html").read_text()
    assert (page.count("<img"), "<b>" in page, "&lt;b&gt;" in page) == (4, False, True)
    assert Path("ladder-links.html").stat().st_mode & 0o077 == 0
    assert club.visitor(token).name == "A"
