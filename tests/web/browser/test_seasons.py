"""Whole seasons, run from the organiser's pages in real Chromium at phone size."""

from collections import Counter
from datetime import timedelta
from random import Random

from tests.observing import faults
from tests.web.browser.tapping import follow, needs_browser, press, serious_faults

pytestmark = needs_browser


def fill(page, **fields):
    for name, value in fields.items():
        field = page.locator(f"[name={name}]")
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(value)
        else:
            field.fill(value)


def do(page, competition, task, button="Save", **fields):
    page.goto(f"/organise/competition?name={competition}")
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    follow(page, task)
    fill(page, **fields)
    press(page, button)
    assert page.get_by_role("alert").all_inner_texts() == []


def publish(page):
    press(page, "Publish")
    press(page, "Save")


def play_out(club, competition, chance, share=1.0):
    rows = club.fixtures(competition=competition, to_play=True)
    results = [
        {"sides": chance.sample([row.side1, row.side2], 2), "score": "3-1", "fixture": row.fixture}
        for row in rows
        if chance.random() < share
    ]
    club.record_many([result | {"another": True} for result in results])


def test_three_cycles_of_forty_with_leavers_and_newcomers(club, phone_of):
    names, chance, page = [f"Player {at:02}" for at in range(40)], Random(1), phone_of("Boss")
    club.add_players(*names)
    follow(page, "Organise", "Competitions", "Boxes")
    fill(page, name="Boxes", sides="\n".join(names), scores_are="games")
    press(page, "Make a draft")
    press(page, "Move Player 05 up")
    assert page.locator("#place-1 li").count() == 6
    assert page.locator("#place-1").evaluate("box => box.getBoundingClientRect().top") < 740
    press(page, "Move Player 04 down")
    assert (serious_faults(page), club.for_visitor(None).competitions()) == ([], [])
    publish(page)
    for name, following in (("Boxes", "Boxes 2"), ("Boxes 2", "Boxes 3")):
        play_out(club, name, chance, share=0.8)
        leaver, newcomer = names.pop(chance.randrange(len(names))), f"New in {following}"
        club.add_players(newcomer)
        do(page, name, "Withdraw someone", side=leaver)
        do(page, name, "Enter someone", side=newcomer)
        before = {row.player: row for row in club.competition_table(name) if not row.withdrawn}
        do(page, name, "Start the next cycle", "Make a draft")
        assert all(page.get_by_text(word).count() for word in ("Up, ", "Down, ", "Stayed, ", "New"))
        publish(page)
        after = {row.player: row.group for row in club.competition_table(following)}
        assert (after.pop(newcomer), after.keys()) == (max(after.values()), before.keys())
        for player, row in before.items():
            step = after[player] - row.group
            assert step in {"up": {-1}, "down": {0, 1}, None: {0, -bool(row.played)}}[row.zone]
    assert ([bool(row.closed) for row in club.competitions()], faults(club)) == ([1, 1, 0], [])


def test_a_season_of_two_divisions_with_its_mishaps_and_play_offs(club, phone_of):
    teams, chance, page = (
        [f"Team {letter}" for letter in "ABCDEFGHIJKL"],
        Random(2),
        phone_of("Boss"),
    )
    today = club.day("today")
    club.add_players(*teams, "Latecomers")
    for team, venue in {"A": "Crown", "G": "Crown", "B": "Bell", "C": "Bell"}.items():
        page.goto(f"/organise/member?name=Team {team}")
        follow(page, "Change their details")
        fill(page, venue=venue)
        press(page, "Save")
    follow(page, "Organise", "Competitions", "A season of fixtures")
    fill(page, name="League", sides="\n".join(teams), groups="2", meetings="2", every="7")
    fill(page, skip=str(today + timedelta(14)))
    press(page, "Make a draft")
    publish(page)
    rows = club.fixtures(competition="League")
    assert set(Counter((row.date, row.venue) for row in rows if row.venue).values()) == {1}
    assert today + timedelta(14) not in {row.date for row in rows}

    do(page, "League", "Rearrange", on=str(today + timedelta(40)))
    do(page, "League", "Move a round", "Continue", round="9", on=str(today + timedelta(65)))
    press(page, "Save")
    play_out(club, "League", chance, share=0.4)
    do(page, "League", "Withdraw someone", side="Team F")
    do(page, "League", "Replace someone", side="Team F", new="Latecomers")
    do(page, "League", "Deduct points", side="Team A", points="3", reason="An ineligible player")
    follow(page, "See the table")
    assert page.get_by_text("3 points deducted").inner_text().endswith("(An ineligible player)")
    play_out(club, "League", chance)
    assert {row.status for row in club.fixtures(competition="League")} == {"played"}

    follow(page, "Organise", "Competitions", "A cup")
    fill(page, name="Finals", source="League", top="2")
    press(page, "Make a draft")
    assert serious_faults(page) == []
    publish(page)
    table = [row for row in club.competition_table("League") if not row.withdrawn]
    upper, lower = ([row.player for row in table if row.group == group] for group in (1, 2))
    semi_finals = [(row.side1, row.side2) for row in club.fixtures(competition="Finals", round=1)]
    assert (semi_finals, faults(club)) == ([(upper[0], lower[1]), (lower[0], upper[1])], [])
