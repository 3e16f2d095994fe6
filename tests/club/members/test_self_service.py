import json
from datetime import date, datetime

import pytest
from icalendar import Calendar

from tests.observing import faults, groups, order, signed_in
from tests.refusals import refused


@pytest.fixture
def ann(club):
    return signed_in(club, "Ann")


@pytest.fixture
def bo(club):
    return signed_in(club, "Bo")


def entries(member):
    return {row.competition: row.is_in for row in member.own_entries()}


def test_each_device_has_its_own_token_and_is_signed_out_alone(club):
    link = club.issue_links("Ann").rows[0].token
    phone, laptop = (club.sign_in(link, device) for device in ("A phone", "A laptop"))
    ann = club.for_visitor(club.visitor(laptop))
    assert [row.device for row in ann.devices()] == ["A laptop", "A phone", None]
    key = ann.devices()[1].key
    assert signed_in(club, "Bo").sign_out_device(key).entry is None
    ann.sign_out_device(key)
    assert [bool(club.visitor(own)) for own in (phone, laptop, link)] == [False, True, True]
    club.issue_links("Ann")
    assert club.visitor(laptop) is None


def test_a_members_own_absence_leaves_their_challenge_standing(club, ann, bo):
    club.add_competition("L", kind="challenge", order="given")
    club.issue_challenge("Bo", "Ann")
    for member in (ann, signed_in(club, "Cy")):
        member.go_away("2026-07-15")
    assert [row.status for row in club.challenges()] == ["open"]
    with refused("cannot_challenge", naming="away"):
        club.issue_challenge("Di", "Cy")
    ann.accept_challenge(1)
    ann.report_result(["Bo", "Ann"], {})
    assert order(club).startswith("BoAnn")
    signed_in(club, "Cy").come_back()
    club.issue_challenge("Di", "Cy")
    assert faults(club) == []


def test_a_members_own_absence_leaves_a_paired_round_and_shows_in_drafts(club, ann):
    club.add_competition("T", kind="swiss", order="given", rounds=3)
    boards = club.pairings().boards
    ann.go_away("2026-07-15")
    assert club.pairings().boards == boards
    club.record_boards("T", "1=1-0", "2=1-0")
    club.next_in_competition("T")
    assert [row.side1 for row in club.pairings().boards if row.result == "not paired"] == ["Ann"]
    club.add_competition("Next", kind="boxes", draft=True)
    assert "Away: Ann until 2026-07-15." in club.draft().notices


@pytest.mark.parametrize("until", ["2026-06-14", "2027-06-16"])
def test_an_absence_is_from_today_and_for_at_most_a_year(ann, until):
    with refused("out_of_range", "until"):
        ann.go_away(until)


@pytest.mark.parametrize("is_drafted_first", [False, True])
def test_someone_who_sits_a_cycle_out_is_back_for_the_one_after(club, ann, is_drafted_first):
    club.add_competition("T", kind="boxes")
    if is_drafted_first:
        club.next_in_competition("T", draft=True)
    ann.sit_out("T")
    assert len(club.fixtures("Ann", competition="T", to_play=True)) == 3
    if is_drafted_first:
        assert club.draft().changes == ["Ann would be out, having asked to sit this cycle out."]
        club.publish_competition("T 2", redraw=True)
    else:
        club.next_in_competition("T")
    assert ("Ann" in groups(club, "T 2"), club.tournament_overview("T 2").waiting) == (
        False,
        ["Ann"],
    )
    club.next_in_competition("T 2")
    assert ("Ann" in groups(club, "T 3"), faults(club)) == (True, [])


def test_sitting_out_can_be_taken_back(club, ann):
    club.add_competition("T", kind="boxes")
    ann.sit_out("T")
    assert ann.own_entries()[0].sits_out
    ann.sit_out("T", cancel=True)
    club.next_in_competition("T")
    assert "Ann" in groups(club, "T 2")


@pytest.mark.parametrize("kind", ["challenge", "boxes", "round-robin"])
def test_a_member_enters_and_leaves_only_what_is_open_for_entries(club, ann, kind):
    club.add_competition("T", "Bo", "Cy", "Di", kind=kind)
    with refused("not_allowed"):
        ann.set_own_entry("T", is_in=True)
    assert entries(ann) == {}
    club.set_competition("T", open_entries=True)
    for is_in in (True, True, False):
        ann.set_own_entry("T", is_in=is_in)
        assert entries(ann) == {"T": is_in}
    assert faults(club) == []


@pytest.mark.parametrize("kind", ["challenge", "boxes", "round-robin", "knockout", "swiss"])
def test_a_draft_gathers_entries_and_shows_only_its_name(club, ann, bo, kind):
    rounds = {"rounds": 3} if kind == "swiss" else {}
    club.add_competition("T", kind=kind, draft=True, open_entries=True, **rounds)
    club.add_competition("Secret", kind=kind, draft=True)
    assert (club.draft("T").rows, entries(ann)) == ([], {"T": False})
    with refused("too_few"):
        club.publish_competition("T")
    for member in (ann, bo, signed_in(club, "Cy")):
        receipt = member.set_own_entry("T", is_in=True)
    assert receipt[1:4] == ("Cy is in T.", [], [])
    with refused("not_found"):
        ann.competition("T")
    assert "with 3 entrants" in club.publish_competition("T").summary
    assert ann.own_entries()[0].takes_entries == (kind not in ("knockout", "swiss"))
    assert faults(club) == []


def test_a_member_downloads_their_own_data_and_nobody_elses_details(club, ann, bo):
    bo.change_own_details(share="members")
    club.add_competition("T", kind="boxes")
    club.record("Ann", "Bo", note="A close one")
    club.record("Cy", "Di", note="Not hers")
    data = ann.member_data()
    text = json.dumps(data, default=str)
    assert [own in text for own in ("ann@", "900001", "A close one")] == [True] * 3
    assert [own in text for own in ("bo@", "900002", "Not hers")] == [False] * 3
    (league,) = data["leagues"].values()
    assert (len(league["fixtures"]), len(league["history"])) == (3, 1)
    assert club.member_data("Ann") == data


# Arranging a match


def starts(club, member):
    events = Calendar.from_ical(club.for_visitor(None).own_calendar(member.calendar_key())).events
    return [
        event.start.replace(tzinfo=None) if isinstance(event.start, datetime) else event.start
        for event in events
    ]


@pytest.fixture(params=["fixture", "challenge"])
def match(request, club):
    """Ann and Bo have a match to play by 29 June."""
    if request.param == "fixture":
        club.add_competition("T", "Ann", "Bo", kind="boxes", ends="2026-06-29")
    else:
        club.add_competition("T", kind="challenge", order="given")
        club.issue_challenge("Bo", "Ann")
    return {request.param: 1}


def test_an_agreed_time_reaches_both_calendars_and_gets_its_reminder(
    club, clock, ann, bo, match, mailed
):
    assert starts(club, ann) == [date(2026, 6, 29)]
    bo.propose_times("2026-06-20 19:00", "2026-06-18 19:00", **match)
    assert "Bo proposes Thu 18 Jun 19:00 or Sat 20 Jun 19:00" in mailed()["ann@example.org"]
    ann.propose_times("2026-06-22 18:30", **match)
    assert "/arrange?" in mailed()["bo@example.org"]
    with refused("stale"):
        ann.agree_time(1, "2026-06-20 19:00")
    with refused("stale"):
        ann.agree_time(2, "2026-06-22 18:30")
    bo.agree_time(2, "2026-06-22 18:30")
    assert starts(club, ann) == starts(club, bo) == [datetime(2026, 6, 22, 18, 30)]
    assert "18:30" in mailed()["ann@example.org"]
    clock.advance(days=6)
    assert [("Reminder" in text, "18:30" in text) for text in mailed().values()] == [
        (True, True)
    ] * 2
    assert [(row.player, row.agreed_by) for row in club.proposals("T")] == [
        ("Bo", None),
        ("Ann", "Bo"),
    ]
    assert [row.status for row in club.challenges()] in ([], ["accepted"])
    assert faults(club) == []


@pytest.mark.parametrize(
    ("times", "code"),
    [
        (["2026-06-30 09:00"], "outside_dates"),
        (["2026-06-15 12:00"], "outside_dates"),
        (["2026-06-20"], "bad_date"),
        ([], "out_of_range"),
        ([f"2026-06-2{day} 19:00" for day in range(4)], "out_of_range"),
    ],
)
def test_times_that_cannot_be_are_refused(ann, match, times, code):
    with refused(code, "times"):
        ann.propose_times(*times, **match)


def test_only_its_sides_arrange_a_match_and_only_until_it_is_played(club, ann, bo, match):
    cy = signed_in(club, "Cy")
    ann.propose_times("2026-06-20 19:00", **match)
    for ask in (
        lambda: cy.arrangement(**match),
        lambda: cy.propose_times("2026-06-20 19:00", **match),
        lambda: cy.agree_time(1, "2026-06-20 19:00"),
    ):
        with refused("not_allowed"):
            ask()
    club.record("Ann", "Bo")
    with refused("stale"):
        bo.agree_time(1, "2026-06-20 19:00")


def test_a_rounds_day_stays_the_deadline_however_often_its_sides_rearrange(club, ann, bo):
    club.add_competition("T", "Ann", "Bo", kind="knockout")
    club.edit_fixture(1, on="2026-06-25")
    for number, time in enumerate(("2026-06-18 19:00", "2026-06-25 19:00"), 1):
        ann.propose_times(time, fixture=1)
        bo.agree_time(number, time)
        assert (club.fixture(1).when, ann.arrangement(fixture=1).last_day) == (
            time,
            date(2026, 6, 25),
        )
    club.edit_fixture(1, on="2026-07-02")
    assert ann.arrangement(fixture=1).last_day == date(2026, 7, 2)


def test_a_proposal_lapses_if_its_fixture_goes_to_others(club, ann):
    club.add_competition("T", "Ann", "Bo", kind="boxes")
    ann.propose_times("2026-06-20 19:00", fixture=1)
    club.replace_entrant("T", "Bo", "Cy")
    number = club.fixtures("Cy")[0].fixture
    assert signed_in(club, "Cy").arrangement(fixture=number).proposals == []


@pytest.mark.parametrize("how", ["add", "publish", "join"])
def test_an_absence_holds_on_a_ladder_that_they_come_to_later(club, ann, how):
    ann.go_away("2026-08-01")
    others = ["Bo", "Cy"] if how == "join" else ["Ann", "Bo"]
    club.add_competition("L", *others, kind="challenge", order="given", draft=how == "publish")
    if how == "publish":
        club.publish_competition("L")
    if how == "join":
        club.join_competition("L", "Ann", to=1)
    with refused("cannot_challenge", naming="away"):
        club.issue_challenge("Bo", "Ann")


@pytest.mark.parametrize(("days_away", "place"), [(0, 3), (10, 2)])
def test_a_members_own_absence_only_pauses_their_idle_days(club, clock, bo, days_away, place):
    club.add_competition("L", "Ann", "Bo", "Cy", kind="challenge", order="given", idle_days=14)
    clock.advance(days=10)
    club.record("Ann", "Cy", competition="L")
    bo.go_away("2026-08-01")
    clock.advance(days=days_away)
    bo.come_back()
    club.record("Ann", "Cy", competition="L", another=True)
    clock.advance(days=3 if days_away else 7)
    assert [row.player for row in club.positions()].index("Bo") + 1 == place
