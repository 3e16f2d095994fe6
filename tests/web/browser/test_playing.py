"""What players and visitors do, in real Chromium at phone size."""

from datetime import timedelta
from pathlib import Path

import pytest

from ladder import Club
from ladder.web.publishing import publish
from tests.observing import signed_in, statuses, summaries
from tests.web.browser.tapping import double_tap, needs_browser, press
from tests.web.serving import served

pytestmark = needs_browser


def row_of(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    return page.get_by_role("row").filter(has_text=name).inner_text().split()


def test_two_players_sign_in_enter_and_confirm_a_result_and_see_the_table_change(new_phone):
    club = Club.create("ladder.db")
    club.add_players("Zoë", "Bo")
    with served() as address, new_phone() as zoe, new_phone() as bo:
        for page, name in ((zoe, "Zoë"), (bo, "Bo")):
            page.goto(club.issue_links(name, address=address).rows[0].link)
            page.get_by_text(f"Signed in as {name}").wait_for()
            assert page.url == f"{address}/"

        zoe.get_by_role("link", name="Enter").tap()
        zoe.get_by_role("combobox", name="Opponent", exact=True).select_option("Bo")
        zoe.get_by_label("I won").tap()
        zoe.get_by_label("Score").fill("3-1")
        zoe.get_by_role("button", name="Enter result").tap()
        zoe.get_by_text("The result is entered.").wait_for()
        zoe.reload()

        bo.reload()
        assert "1500?" in row_of(bo, "Zoë")
        bo.get_by_role("button", name="Confirm").tap()
        bo.get_by_role("link", name="See the table").tap()
        bo.get_by_role("heading", name="Standings").wait_for()
        assert "1516?" in row_of(bo, "Zoë")
    assert len(club.matches()) == 1


def test_the_published_site_works_from_disk(new_phone):
    publish(Club.demo(), "some/folder", matches=5)
    page = new_phone()
    page.goto(Path("some/folder/index.html").resolve().as_uri())
    assert "1688" in row_of(page, "Priya")
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.sections')).position") == "fixed"
    )
    page.get_by_role("link", name="Priya").tap()
    assert page.get_by_role("img", name="Rating from 1500 to 1688").bounding_box()["height"] > 100


def test_the_published_search_ignores_case_and_accents(new_phone):
    club = Club.create("ladder.db")
    club.add_players("Zoë Strauß", "Søren", "Bo")
    club.rename_player("Bo", "Bob <b>")
    publish(club, "site")
    page = new_phone()
    page.goto(Path("site/index.html").resolve().as_uri())
    page.get_by_role("link", name="Search").tap()
    for typed, found in (("STRAUSS zoe", ["Zoë Strauß"]), ("x", []), ("sorén", ["Søren"])):
        page.get_by_role("searchbox").fill(typed)
        assert page.get_by_role("main").get_by_role("link").all_inner_texts() == found
    page.get_by_role("link", name="Søren").tap()
    page.get_by_role("heading", name="Søren").wait_for()


def fill_in(page, opponent, result):
    page.goto("/enter")
    page.get_by_role("combobox", name="Opponent", exact=True).select_option(opponent)
    page.get_by_label(result).tap()


def unfold(page):
    page.get_by_text("Teams, more sides, day or note").tap()


def yesterday(club):
    return str(club.clock().date() - timedelta(1))


def test_four_games_take_fourteen_taps_and_no_question(club, phone_of):
    ann = phone_of("Ann")
    count = "sessionStorage.taps = Number(sessionStorage.taps ?? 0) + 1"
    ann.add_init_script(f"addEventListener('pointerup', () => {count})")
    ann.goto("/")
    ann.get_by_role("link", name="Enter", exact=True).tap()
    ann.get_by_role("combobox", name="Opponent").first.select_option("Bo")
    for game, result in enumerate(["I won", "I won", "I lost", "I won"]):
        if game:
            ann.get_by_role("link", name="Play again").tap()
        ann.get_by_label(result).tap()
        press(ann, "Enter result")
    assert summaries(club) == ["Ann beat Bo", "Ann beat Bo", "Bo beat Ann", "Ann beat Bo"]
    # A menu takes one tap to open and one to choose, which the page does not see.
    assert int(ann.evaluate("sessionStorage.taps")) + 2 == 14


def go_back(page):
    """Playwright would wait for a load, which a page from the cache does not have."""
    page.evaluate("history.back()")


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_back_says_which_match_a_form_was_sent_as(club, phone_of, keeps_pages):
    ann = phone_of("Ann")
    ann.add_init_script(
        "addEventListener('pageshow', e => e.persisted && sessionStorage.setItem('kept', 'yes'))"
    )
    fill_in(ann, "Bo", "I lost")
    press(ann, "Enter result")
    go_back(ann)
    ann.get_by_text("This form was sent as match 1").wait_for()
    assert bool(ann.evaluate("sessionStorage.kept")) == keeps_pages
    assert ann.get_by_role("link", name="Play again").is_visible()
    ann.get_by_role("link", name="Correct it").tap()
    ann.get_by_label("Day").fill(yesterday(club))
    press(ann, "Save correction")
    assert [(row.match, str(row.date)) for row in club.matches()] == [(1, yesterday(club))]


@pytest.mark.parametrize("keeps_pages", [True])
def test_back_refreshes_a_card_that_was_answered(club, phone_of, keeps_pages):
    signed_in(club, "Ann").report_result(["Ann", "Bo"], {})
    bo = phone_of("Bo")
    press(bo, "Confirm")
    with bo.expect_request(lambda request: request.resource_type == "document"):
        go_back(bo)
    bo.get_by_role("row").filter(has_text="1516").wait_for()
    assert bo.get_by_role("button", name="Confirm").count() == 0


@pytest.mark.parametrize("has_scripts", [True, False])
def test_after_back_the_fold_shows_what_it_holds_or_holds_nothing(club, phone_of, has_scripts):
    ann = phone_of("Ann", java_script_enabled=has_scripts)
    fill_in(ann, "Bo", "I won")
    unfold(ann)
    ann.get_by_role("combobox", name="Partner").select_option("Cy")
    ann.get_by_role("combobox", name="Second opponent").select_option("Di")
    ann.get_by_label("Day").fill(yesterday(club))
    ann.get_by_label("Note").fill("doubles night")
    ann.goto("/matches")
    ann.go_back()
    if has_scripts:
        ann.get_by_label("Note").wait_for(state="visible", timeout=5000)
        assert ann.get_by_role("combobox", name="Partner").input_value() == "Cy"
        return
    assert not ann.get_by_label("Note").is_visible()
    press(ann, "Enter result")
    latest = club.matches()[-1]
    assert (latest.summary, latest.date, latest.note) == ("Ann beat Bo", club.clock().date(), None)


def test_a_fold_that_holds_a_value_does_not_close(phone_of):
    ann = phone_of("Ann")
    fill_in(ann, "Bo", "I won")
    unfold(ann)
    ann.get_by_label("Note").fill("seen")
    unfold(ann)
    ann.get_by_label("Note").wait_for(state="visible", timeout=5000)


def test_each_button_acts_once_on_a_double_tap(club, phone_of):
    ann, bo, boss = map(phone_of, ("Ann", "Bo", "Boss"))
    entries = len(club.audit())
    fill_in(ann, "Bo", "I won")
    double_tap(ann, "Enter result")
    bo.reload()
    bo.get_by_text("Dispute", exact=True).tap()
    bo.get_by_label("What is wrong?").fill("not sure")
    double_tap(bo, "Send dispute")
    double_tap(bo, "Confirm after all")
    boss.goto("/matches/1/edit")
    boss.get_by_label("Score").fill("3-0")
    double_tap(boss, "Save")
    boss.goto("/matches/1/edit")
    double_tap(boss, "Void this match")
    double_tap(boss, "Restore")
    assert [row.action.removeprefix("match ") for row in club.audit()[entries:]] == [
        *("record", "dispute", "confirm", "edit", "void", "restore")
    ]
    assert (statuses(club), summaries(club)) == (["counted"], ["Ann beat Bo 3-0"])


def test_pages_left_open_neither_confirm_nor_revert_what_they_did_not_show(club, phone_of):
    ann, bo, boss = map(phone_of, ("Ann", "Bo", "Boss"))
    fill_in(ann, "Bo", "I won")
    ann.get_by_label("Score").fill("3-2")
    press(ann, "Enter result")
    bo.reload()
    boss.goto("/matches/1/edit")
    club.edit_match(1, score="3-0")

    press(bo, "Confirm")
    boss.get_by_label("Note").fill("close one")
    press(boss, "Save")
    for page in (bo, boss):
        assert "has changed since" in page.get_by_role("alert").inner_text()
        assert "Ann beat Bo 3-0" in page.inner_text("main")
    assert (statuses(club), summaries(club)) == (["waiting"], ["Ann beat Bo 3-0"])
    press(bo, "Confirm")
    assert statuses(club) == ["counted"]


def test_back_to_an_edit_shows_the_match_as_it_stands(club, phone_of):
    club.record("Ann", "Bo", score="3-2")
    boss = phone_of("Boss")
    boss.goto("/matches/1/edit")
    boss.get_by_label("Score").fill("3-1")
    press(boss, "Save")
    club.edit_match(1, score="3-0")
    boss.go_back()
    press(boss, "Save")
    assert summaries(club) == ["Ann beat Bo 3-0"]


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_challenge_goes_from_issue_to_new_positions_on_two_phones(club, phone_of, has_scripts):
    club.add_competition("Squash", "Ann", "Bo", "Cy", "Di", kind="challenge", order="given")
    ann, cy = (phone_of(name, java_script_enabled=has_scripts) for name in ("Ann", "Cy"))
    cy.get_by_role("link", name="Ladder", exact=True).last.tap()
    press(cy, "Challenge Ann")
    assert "Your challenge is issued." in cy.get_by_role("status").inner_text()

    ann.reload()
    press(ann, "Accept")
    cy.reload()
    cy.get_by_role("link", name="Enter the result").tap()
    cy.get_by_label("I won").tap()
    cy.get_by_label("Score").fill("3-1")
    press(cy, "Enter result")

    ann.goto("/")
    assert "the result of challenge 1 in Squash" in ann.inner_text("main")
    press(ann, "Confirm")
    for page, place in ((ann, "2nd"), (cy, "1st")):
        page.get_by_role("link", name="See the ladder").tap()
        page.get_by_text(f"You are {place} of 4.").wait_for()
        assert page.get_by_role("rowheader").all_inner_texts() == ["Cy", "Ann", "Bo", "Di"]
    assert [row.status for row in club.challenges()] == ["played"]


def test_a_fixture_goes_from_a_phone_to_a_confirmed_result_in_its_box(club, phone_of):
    club.add_competition("Boxes", "Ann", "Bo", "Cy", kind="boxes", order="given")
    ann, cy = map(phone_of, ("Ann", "Cy"))
    cy.get_by_role("link", name="Enter the result of Ann v Cy").tap()
    cy.get_by_label("I won").tap()
    cy.get_by_label("Score").fill("3-1")
    press(cy, "Enter result")

    ann.reload()
    press(ann, "Confirm")
    ann.get_by_role("link", name="See Boxes").tap()
    ann.get_by_text("You are 2nd of 3.").wait_for()
    assert row_of(ann, "3-1") == ["1", "Cy", "3-1", "5"]


def test_eight_boxes_of_five_print_on_one_sheet(club, phone_of):
    club.add_players(*(f"Maximiliana Featherstone {number}" for number in range(35)))
    club.add_competition("Boxes", kind="boxes")
    ann = phone_of("Ann")
    ann.goto("/competition")
    assert ann.get_by_role("table").count() == 8
    assert ann.pdf(format="A4").count(b"/Type /Page\n") == 1
