"""A club's Swiss, run from the arbiter's page in real Chromium at phone size."""

from random import Random

from tests.club.competitions.swiss.events import gacrux_boards, gacrux_table, read_by_gacrux
from tests.observing import faults
from tests.web.browser.tapping import follow, needs_browser, press, serious_faults
from tests.web.browser.test_seasons import do, fill, publish

pytestmark = needs_browser


def tap(page, board, result):
    page.locator(f"[name=board-{board}][value='{result}']").tap()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_seven_rounds_of_twenty_three_with_all_that_befalls_an_arbiter(club, phone_of):
    names, chance, page = [f"Player {at:02}" for at in range(1, 24)], Random(1), phone_of("Boss")
    club.set_league(sport="chess", win_points=1, draw_points=0.5)
    for at, name in enumerate(names):
        club.add_players(name, official_rating=2200 - 30 * at)
    latecomer = names.pop(4)
    bye = "Give a requested bye"
    before_round = {
        2: [
            ("Enter someone", {"side": latecomer}),
            (bye, {"side": latecomer, "round": "1", "points": "0"}),
        ],
        3: [(bye, {"side": names[3], "points": "0.5"})],
        5: [(bye, {"side": names[5], "points": "0.5"})],
        6: [("Withdraw someone", {"side": names[-1]})],
    }
    follow(page, "Organise", "Competitions", "A Swiss")
    fill(page, name="Open", sides="\n".join(names), order="official", rounds="7")
    press(page, "Make a draft")
    publish(page)

    for number in range(1, 8):
        for task, fields in before_round.get(number, ()):
            do(page, "Open", task, **fields)
        if number > 1:
            expected = gacrux_boards(read_by_gacrux(club, "Open"), number)
            press(page, f"Pair round {number}")
            press(page, f"Publish round {number}")
            seeds = {row.player: row.number for row in club.wall_chart()}
            rows = [row for row in club.pairings().boards if row.board or row.result == "bye"]
            assert [(seeds[row.side1], seeds.get(row.side2, 0)) for row in rows] == expected
        for board in range(1, page.locator(".boards fieldset").count() + 1):
            is_forfeit = (number, board) == (2, 3)
            tap(page, board, "+/-" if is_forfeit else chance.choice(["1-0", "½-½", "0-1"]))
        press(page, "Save the results")
        if number == 4:
            was, fourth = club.pairings(round=3).boards[0].result, club.fixtures(round=4)
            page.get_by_label("Rounds").get_by_role("link", name="3").tap()
            tap(page, 1, corrected := "0-1" if was == "1-0" else "1-0")
            press(page, "Save the results")
            press(page, "Save")
            assert club.pairings(round=3).boards[0].result == corrected
            assert club.fixtures(round=4) == fourth
            assert (serious_faults(page), fits(page)) == ([], True)

    follow(page, "Close the event")
    press(page, "Continue")
    press(page, "Save")
    chart = {row.player: row for row in club.wall_chart("Open")}
    cells = " ".join(row.rounds for row in chart.values()).split()
    assert (len(cells), cells.count("-½"), sum(cell[-1] == "+" for cell in cells)) == (23 * 7, 2, 1)
    assert (chart[latecomer].number, chart[latecomer].rounds[:2]) == (5, "-0")
    theirs = gacrux_table(read_by_gacrux(club, "Open"), 7, ["BH", "SB"])
    for row in club.competition_table("Open"):
        own = [row.rank, row.points, row.buchholz, row.sonneborn_berger]
        assert own == theirs[chart[row.player].number]
    assert faults(club) == []

    for link in ("Wall chart", "Pairings for the wall"):
        page.goto("/competition?name=Open")
        follow(page, link)
        assert (serious_faults(page), fits(page)) == ([], True)
    assert page.pdf().count(b"/Type /Page\n") == 2
