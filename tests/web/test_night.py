"""Club night's page, and the same through the API."""

import pytest

from ladder.messages import Command
from ladder.web.organise.night import MOST_ROWS
from ladder.web.organise.tasks.catalogue import title_of
from tests.observing import ratings, statuses, summaries
from tests.web.forms import open_page


@pytest.fixture
def boss(phone):
    return phone("Boss")


@pytest.fixture
def night(boss):
    return open_page(boss, "/organise").follow("Club night")


def row(number, first=None, second=None, **more):
    fields = {"first": first, "second": second, **more}
    return {f"{name}-{number}": value for name, value in fields.items() if value is not None}


def test_an_evening_goes_in_once_with_more_rows_and_one_undo(club, night):
    typed = row(1, "A", "B", score="3-1") | row(3, "C", "Eve", won="draw")
    longer = night.press("More rows", on="2026-06-01", newcomers="Eve", **typed)
    assert (statuses(club), "Eve" in ratings(club)) == ([], False)
    doubles = row(15, "A", "C", partner1="Eve", partner2="D")
    done, again = (longer.press("Save results", **doubles) for _ in range(2))
    assert summaries(club) == ["A beat B 3-1", "C drew with Eve", "A + Eve beat C + D"]
    assert ({str(each.date) for each in club.matches()}, again.path) == ({"2026-06-01"}, done.path)
    done.press("Undo").press("Save")
    assert (statuses(club), "Eve" in ratings(club)) == ([], False)


def test_every_bad_row_is_named_with_the_typing_kept_and_a_typo_is_no_newcomer(club, night):
    typed = row(1, "A", "B") | row(2, "C") | row(4, "Bos", "D") | row(6, "A", "D", score="1-3")
    page = night.press("Save results", **typed)
    assert (page.status, statuses(club)) == (400, [])
    assert "Look at result 2, result 4, result 6." in page.text
    assert "Did you mean" in page.text
    assert "--" not in page.text
    assert page.forms[0]["fields"].items() >= typed.items()
    mended = row(2, second="D") | row(6, score="3-1")
    page.press("Save results", **mended, **row(4, "Boss"), new="Bos")
    assert (len(statuses(club)), "Bos" in ratings(club)) == (4, False)


def test_a_name_that_is_ticked_is_added_and_a_known_match_is_asked_about(club, night, phone):
    phone("B").post("/enter", opponent="A", result="lost")
    phone("D").post("/enter", opponent="C", result="won")
    rows = row(1, "<i>Eve", "C") | row(2, "B", "A") | row(3, "C", "D")
    page = night.press("Save results", **rows)
    assert "Add <i>Eve as a new player" in page.text
    assert "Match 1: A beat B" in page.text
    page = page.press("Save results", **row(2, same_as="another"), **row(3, same_as="2"))
    page.press("Save results", new="<i>Eve")  # The answers are kept while the name is asked about.
    assert summaries(club) == ["A beat B", "C beat D", "<i>Eve beat C", "B beat A"]


def test_a_backdated_evening_is_seen_first_and_can_be_changed(club, night):
    club.record("A", "B")
    seen = night.press("Save results", on="2026-01-01", **row(1, "B", "C"))
    assert "Whom it moves" in seen.text
    seen.press("Change it").press("Save results", **row(1, score="2-0")).press("Save")
    assert summaries(club) == ["B beat C 2-0", "A beat B"]


def test_a_rounds_fixtures_are_ready_to_fill_in(club, boss, phone):
    club.add_competition("Swiss", *"ABCD", kind="swiss", order="given")
    one, two = club.fixtures()
    phone(one.side1).post("/enter", opponent=one.side2, result="won")
    page = open_page(boss, "/organise/competition?name=Swiss")
    page = page.follow("Enter results with scores or notes")
    page = page.press("Save results", **row(1, won="first"), **row(2, score="3-1"))
    assert "Choose who won" in page.text
    page.press("Save results", **row(2, won="second"))
    assert [each.winner for each in club.fixtures()] == [one.side1, two.side2]
    assert statuses(club) == ["counted"] * 2


def test_home_is_asked_where_it_moves_ratings(club, boss):
    club.set_rules(home_advantage=50, since="2026-01-01")
    page = open_page(boss, "/organise/night").press("Save results", **row(1, "A", "B"))
    assert (page.status, "--" in page.text) == (400, False)
    page.press("Save results", **row(1, home="second"))
    assert club.matches()[0].home_side == 2


def test_the_api_takes_several_results_once_and_names_each_bad_one(club, boss, phone):
    path, good = "/actions/record_many", {"sides": ["A", ["Eve"]], "score": "2-0"}
    assert phone("A").api(path, results=[good]).status_code == 403
    for bad in ({"sides": ["A", "Zed"]}, {"sides": 3}, {"side": []}):
        answer = boss.api(path, results=[bad, good, bad], newcomers=["Eve"])
        assert [each["result"] for each in answer.json["problems"]] == [1, 3]
        assert (answer.status_code, "--" in answer.text) == (400, False)
    for _ in range(2):
        answer = boss.api(path, results=[good, good], newcomers=["Eve"], request_key="k")
        assert answer.json[0]["matches"] == [1, 2]
    assert summaries(club) == ["A beat Eve 2-0"] * 2


def test_a_full_page_of_doubles_fits_in_one_request(club, boss):
    names = [
        f"{first} Featherstonehaugh" for first in ("Annabel", "Benedict", "Cordelia", "Dmitri")
    ]
    club.add_players(*names)
    typed = {}
    for number in range(1, MOST_ROWS + 1):
        typed |= row(number, *names[:2], partner1=names[2], partner2=names[3], score="6-4 3-6 7-5")
        typed |= row(number, home="neutral", counts="friendly", note="Court 2, under lights")
    assert boss.post("/organise/night", **typed).status_code == 303
    assert len(club.matches()) == MOST_ROWS


def test_a_notice_says_which_result_it_is_about(club, night):
    club.add_competition("Cup", "A", "B", kind="round-robin")
    club.record("A", "B")
    done = night.press("Save results", **row(1, "B", "A", same_as="another"), **row(2, "C", "D"))
    assert "Match 2: It is a friendly" in done.text
    assert "`ladder" not in done.text


def test_a_remedy_names_the_button_that_the_matchs_page_has():
    assert title_of(Command("match void 2")) == "“Edit or void” on the match's page"
