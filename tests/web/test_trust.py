"""Who may write what, and when a result counts."""

from pathlib import Path

import pytest

from ladder.web.server.security import who_may_use
from tests.observing import every_report, faults, ratings, sql, statuses, summaries
from tests.refusals import refused

WIN = {"opponent": "B", "result": "won"}
ANSWERS = [f"/matches/1/{verb}" for verb in ("confirm", "dispute", "withdraw", "another")]
CHALLENGES = [
    "/challenges",
    *(f"/challenges/1/{verb}" for verb in ("accept", "decline", "cancel", "award")),
]
FORMS = ["/enter", *ANSWERS, "/matches/1/edit", "/matches/1/void", "/matches/1/restore"]
CALLS = ["/matches", *ANSWERS]


def test_the_writes_tried_below_are_all_there_are(app):
    routes = app.url_map.bind("localhost")
    paths = [*FORMS, *CHALLENGES, *(f"/api{each}" for each in CALLS + CHALLENGES)]
    tried = {routes.match(path, "POST")[0] for path in paths}
    # Those of the organiser alone are all tried in test_access.py.
    with app.app_context():
        writes = {
            rule.endpoint
            for rule in app.url_map.iter_rules()
            if "POST" in rule.methods and who_may_use(rule.endpoint) != "organiser"
        }
    # A member's own affairs and the ways in are tried in test_access.py and test_members.py.
    # Courts and cards are tried in test_social.py and test_squads.py.
    left = {endpoint.partition(".")[0] for endpoint in writes - tried}
    assert left - {"courts", "squads", "api_squads"} == {
        "signing_in",
        "mailed",
        "joining",
        "own",
        "arranging",
    }


@pytest.mark.parametrize("path", CHALLENGES)
def test_a_challenge_needs_a_valid_link_and_a_form_of_this_site(club, phone, path):
    club.add_competition("Squash", *"ABC", "Boss", kind="challenge", order="given")
    club.issue_challenge("B", "A")
    boss, revoked = phone("Boss"), phone("A")
    club.revoke_links("A")
    before, fields = club.audit(), {"competition": "Squash", "defender": "C", "to": "defender"}
    for theirs in (phone(), revoked):
        assert (theirs.post(path, **fields).status_code, theirs.api(path).status_code) == (403, 401)
    assert boss.post(path, **fields, form_key="").status_code == 403
    assert boss.post(path, {"Sec-Fetch-Site": "cross-site"}, **fields).status_code == 403
    assert club.audit() == before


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
    sent = {
        "/enter": {"player": "A", **WIN, "another": "1"},
        "/matches/1/edit": {"sides": "B\nA"},
        "/matches": {"sides": ["A", "B"], "another": True},
    }
    assert {theirs.post(path, **sent.get(path, {})).status_code for path in FORMS} == {403}
    assert {theirs.api(path, **sent.get(path, {})).status_code for path in CALLS} <= {401, 403}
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
        ({"opponent": "B", "result": "lost", "partner": "C", "opponent2": "D"}, "waiting"),
        ({"order": "B + C\nA"}, "waiting"),
    ],
)
def test_only_ones_own_loss_in_singles_counts_at_once(club, phone, fields, status):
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


def test_an_edit_from_a_page_that_is_out_of_date_is_refused(club, phone):
    club.record("A", "B", score="3-0")
    boss = phone("Boss")
    shown = boss.version("/matches/1/edit")
    club.edit_match(1, score="3-2")
    for path in ("/matches/1/edit", "/matches/1/void"):
        answer = boss.post(path, version=shown, sides="A\nB", score="3-0", note="close")
        assert (answer.status_code, "has changed since" in answer.text) == (409, True)
    assert [(row.summary, row.note) for row in club.matches()] == [("A beat B 3-2", None)]


def test_a_new_address_signs_nobody_out(club, phone):
    a = phone("A")
    club.set_address("http://192.0.2.7:8000")
    assert "Signed in as A" in a.text("/")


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


def test_a_loss_waits_where_its_score_moves_ratings(club, phone):
    club.apply_replay(margin="goals")
    phone("A").post("/enter", opponent="B", result="lost", score="1000000-0")
    phone("C").post("/enter", opponent="D", result="lost")
    assert (statuses(club), ratings(club)["B"]) == (["waiting", "counted"], 1500)


@pytest.mark.parametrize(("score", "counts"), [("9-0", True), ("70000-0", False)])
def test_time_confirms_no_score_that_moves_ratings_far(club, phone, clock, score, counts):
    club.apply_replay(margin="goals")
    phone("A").post("/enter", **WIN, score=score)
    clock.advance(days=30)
    assert statuses(club) == ["counted" if counts else "waiting"]
    if not counts:
        assert phone("B").post("/matches/1/confirm").status_code == 403
        assert "waits for the organiser" in phone("A").text("/")
        assert phone("Boss").post("/matches/1/confirm").status_code == 303
        assert statuses(club) == ["counted"]


def test_switching_confirmation_off_ends_all_waiting(club, phone):
    club.apply_replay(margin="goals")
    phone("A").post("/enter", **WIN, score="99-0")
    assert club.result_state(1).waits_for == "organiser"
    assert "the 1 result now waiting" in club.set_league(confirm_days=0).notices[0]
    phone("A").post("/enter", **WIN, partner="C", opponent2="D", score="99-0")
    assert statuses(club) == ["counted", "counted"]


def test_a_partner_may_dispute_and_take_it_back(club, phone):
    phone("A").post("/enter", opponent="B", result="lost", partner="C", opponent2="D")
    c = phone("C")
    c.post("/matches/1/dispute", reason="I was away")
    assert phone("B").post("/matches/1/confirm").status_code == 403
    assert statuses(club) == ["disputed"]
    c.post("/matches/1/confirm")
    assert (statuses(club), club.match(1).disputes) == (["waiting"], [])


@pytest.mark.parametrize("way", ["phone", "terminal"])
def test_disputing_a_result_that_counts_flags_it_and_it_goes_on_counting(club, phone, run, way):
    if way == "phone":
        phone("B").post("/enter", opponent="A", result="lost")
    else:
        club.record("A", "B")
    phone("A").post("/matches/1/dispute", reason="we never played")
    assert (statuses(club), ratings(club)["A"]) == (["counted"], 1516)
    boss = phone("Boss")
    assert 'A disputes it: "we never played"' in boss.text("/")
    assert "flagged" in run("match list --waiting").stdout
    boss.post("/matches/1/confirm")
    assert club.open_results() == []


def test_a_result_that_counts_can_be_disputed_only_during_the_confirmation_days(club, phone, clock):
    club.record("A", "B")
    clock.advance(days=3)
    assert "Dispute" not in phone("A").text("/matches/1")
    assert phone("A").post("/matches/1/dispute", reason="late").status_code == 400
    assert club.open_results() == []


def test_the_reporter_and_the_organiser_see_who_disputed_and_why(club, phone, run):
    a = phone("A")
    a.post("/enter", **WIN, score="3-1")
    phone("B").post("/matches/1/dispute", reason="wrong way round", score="1-3")
    words = 'B disputes it: "wrong way round". Their version: B beat A 3-1.'
    for seen in (
        a.text("/"),
        phone("Boss").text("/matches/1"),
        run("match show 1").output,
        run("match list --waiting").output,
    ):
        assert words in seen
    assert a.api_get("/waiting").json[0]["disputes"] == [
        {
            "player": "B",
            "reason": "wrong way round",
            "correction": "B beat A 3-1",
            "can_be_taken": True,
            "is_addition": False,
        }
    ]


def test_a_dispute_with_an_unreadable_score_keeps_its_reason_and_writes_nothing(club, phone):
    phone("A").post("/enter", **WIN)
    page = phone("B").post("/matches/1/dispute", reason="it was close", score="lots").text
    assert "Cannot read the score" in page
    assert 'value="it was close"' in page
    assert statuses(club) == ["waiting"]


@pytest.mark.parametrize("status", ["waiting", "disputed"])
def test_void_and_then_restore_gives_a_result_back_as_it_was(club, phone, clock, status):
    phone("A").post("/enter", **WIN)
    if status == "disputed":
        phone("B").post("/matches/1/dispute")
    club.void_match(1)
    clock.advance(days=9)
    club.restore_match(1)
    assert (statuses(club), ratings(club)["A"]) == ([status], 1500)


def test_a_reporter_cannot_withdraw_what_the_organiser_has_corrected(club, phone):
    a = phone("A")
    a.post("/enter", **WIN)
    phone("B").post("/matches/1/dispute")
    club.edit_match(1, "B", "A")
    assert "Withdraw" not in a.text("/")
    assert a.post("/matches/1/withdraw").status_code == 403
    assert statuses(club) == ["disputed"]


def test_an_undone_automatic_confirmation_stays_undone_until_a_person_confirms(club, phone, clock):
    phone("A").post("/enter", **WIN)
    clock.advance(days=4)
    undone = club.undo(club.audit()[-1].id)
    clock.advance(days=40)
    assert statuses(club) == ["waiting"]
    redone = club.undo(undone.entry)
    assert statuses(club) == ["counted"]
    club.undo(redone.entry)
    phone("B").post("/matches/1/confirm")
    assert (statuses(club), faults(club)) == (["counted"], [])


@pytest.mark.parametrize("verb", [None, "dispute", "withdraw"])
def test_a_result_that_does_not_count_is_only_for_its_players_and_the_organiser(club, phone, verb):
    phone("A").post("/enter", **WIN, note="private words")
    if verb:
        phone("B" if verb == "dispute" else "A").post(f"/matches/1/{verb}")
    for outsider in (phone(), phone("C")):
        assert outsider.get("/matches/1").status_code == 404
        assert outsider.api_get("/matches/1").status_code == 404
        assert outsider.api_get("/matches").json == outsider.api_get("/matches?player=A").json == []
        assert not any("A beat B" in outsider.api(path).text for path in ANSWERS)
    for insider in (phone("B"), phone("Boss")):
        assert "A beat B" in insider.text("/matches/1")
        assert len(insider.api_get("/matches").json) == (verb != "withdraw")


def test_a_player_who_picks_tomorrow_is_told_that_it_is_in_the_future(phone):
    assert "2026-06-16 is in the future" in phone("A").post("/enter", **WIN, on="2026-06-16").text


@pytest.mark.parametrize("verb", ["confirm", "dispute"])
def test_an_answer_to_a_result_that_has_changed_since_is_refused(club, phone, verb):
    phone("A").post("/enter", **WIN, score="3-2")
    b = phone("B")
    shown = b.version("/")
    assert b.api_get("/waiting").json[0]["version"] == shown
    club.edit_match(1, score="3-0")
    assert b.post(f"/matches/1/{verb}", version=shown).status_code == 409
    assert b.api(f"/matches/1/{verb}", version=shown).status_code == 409
    assert statuses(club) == ["waiting"]


def test_the_organiser_does_not_confirm_over_a_dispute_that_the_page_did_not_show(club, phone):
    phone("A").post("/enter", **WIN)
    boss = phone("Boss")
    shown = boss.version("/")
    phone("B").post("/matches/1/dispute")
    assert boss.post("/matches/1/confirm", version=shown).status_code == 409
    assert statuses(club) == ["disputed"]


def test_an_answer_cannot_be_undone_from_under_a_later_dispute(club, phone):
    phone("A").post("/enter", **WIN, partner="C", opponent2="D")
    b, d = phone("B"), phone("D")
    b.post("/matches/1/dispute")
    first = club.audit()[-1].id
    d.post("/matches/1/dispute")
    with refused("in_use"):
        club.undo(first)


def test_a_reporter_cannot_end_a_dispute_that_an_older_format_kept_no_name_for(club, phone, clock):
    a = phone("A")
    a.post("/enter", **WIN)
    sql(club, "UPDATE matches SET status = 'disputed'")
    a.post("/matches/1/dispute")
    a.post("/matches/1/confirm")
    clock.advance(days=9)
    assert statuses(club) == ["waiting"]


def test_a_corrected_score_that_is_the_one_on_file_says_whose_number_is_first(phone):
    phone("A").post("/enter", **WIN, score="3-1")
    assert "with A&#39;s number first" in phone("B").post("/matches/1/dispute", score="3-1").text
