"""The organiser's forms."""

from pathlib import Path

import pytest

from ladder import Club
from ladder.web.app import create_app
from tests.observing import groups, ratings, sql
from tests.web.conftest import Phone
from tests.web.forms import open_page


@pytest.fixture
def boss(phone):
    return phone("Boss")


@pytest.fixture
def go(boss):
    """Follows links from the organiser's first page."""
    return lambda *words: open_page(boss, "/organise").follow(*words)


def test_members_are_added_renamed_merged_retired_and_brought_back(club, go):
    page = go("Members", "Add players").press(
        "Save", names="Éva\r\n\r\n<b>Fay</b>", rating="1600,5"
    )
    page = page.follow("Éva", "Rename").press("Save", new="Eve")
    assert ratings(club).items() >= {"Eve": 1600.5, "<b>Fay</b>": 1600.5}.items()
    page = page.follow("Merge into another player").press("Continue", into="A").press("Save")
    page = page.follow("Retire").press("Save")
    assert ratings(club).keys().isdisjoint({"A", "Eve"})
    page.follow("Bring back").press("Bring back")
    assert "A" in ratings(club)


def test_what_moves_a_rating_is_seen_first_and_can_be_undone(club, go):
    club.record("A", "B")
    seen = go("Members", "A", "Change their details, or how they started").press(
        "Save", rating="1700"
    )
    assert "Nothing has been changed yet" in seen.text
    assert "1707.7" in seen.text
    assert ratings(club)["A"] == 1516
    done = seen.press("Save")
    assert ratings(club)["A"] == 1707.69
    undone = done.press("Undo").press("Save")
    assert (ratings(club)["A"], "Undid entry" in undone.text) == (1516, True)
    assert "This has been undone" in open_page(done.phone, done.path).text


def test_a_preview_that_has_gone_stale_is_shown_again(club, go, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *args: [])
    club.record("A", "B")
    seen = go("Leagues, seasons and rules", "Rate all history under other rules")
    seen = seen.press("Continue", k="16")
    club.record("C", "D")
    again = seen.press("Save")
    assert ("has changed since you looked" in again.text, club.rules_now().k) == (True, 32)
    again.press("Save")
    assert ratings(club)["C"] == 1508


def test_a_double_tap_acts_once_but_the_same_form_afresh_acts_again(club, go):
    form = go("Members", "A", "Adjust a rating or points")
    assert form.press("Save", points="-3").path == form.press("Save", points="-3").path
    assert len(club.player("A").adjustments) == 1
    go("Members", "A", "Adjust a rating or points").press("Save", points="-3")
    assert len(club.player("A").adjustments) == 2
    form = go("Members", "B", "Rename")
    assert [form.press("Save", new="Bo").status for _ in range(2)] == [200, 200]


def test_a_stale_form_sends_only_what_was_changed_in_it(club, go):
    form = go("Leagues, seasons and rules", "Change the settings")
    club.set_league(confirm_days=7)
    form.press("Save", name="Squash", win_points="2")
    league = club.about().league
    assert (league.name, league.win_points, league.confirm_days) == ("Squash", 2, 7)


def test_a_refusal_keeps_what_was_typed_and_names_the_field_as_the_form_does(go):
    form = go("Competitions", "Boxes").press("Make a draft", name="March", best_of="4")
    assert (form.status, form.forms[0]["fields"]["name"]) == (400, "March")
    assert "“Best of” must be odd" in form.text
    assert "--" not in form.text
    assert "must be a number" in form.press("Make a draft", best_of="five").text


def test_a_receipt_is_for_the_organiser_and_outlasts_a_restart(club, go, phone):
    path = go("Leagues, seasons and rules", "Start a season").press("Save", name="Spring").path
    receipt = path.partition("?")[2]
    assert "Undo" not in phone("A").text(f"/?{receipt}")
    token = club.issue_links("Boss", organiser=True).rows[0].token
    open_page(Phone(create_app(club), token), path).press("Undo")
    assert club.seasons() == []


def test_leagues_seasons_and_rules(club, go):
    page = go("Leagues, seasons and rules", "Add a league").press(
        "Save", name="Chess", preset="chess"
    )
    page = page.follow("Change the rules from now on")
    page = page.press("Save", since="2026-07-01", regress="1/3", k_until="", gap_cap="")
    chess = club.in_league("Chess")
    assert chess.rules()[1].summary.splitlines() == [
        "Newcomers have no K of their own.",
        "A gap counts in full, however large.",
        "When a season starts, ratings move 1/3 of the way back to a set rating.",
    ]
    page = page.follow("Correct").press("Save", k="10")
    assert (chess.rules()[1].k, chess.rules()[1].regress) == (10, 1 / 3)
    page = page.follow("Take back").press("Take back a change of rules")
    page = page.follow("Start a season").press("Save", name="One")
    page = page.follow("Change").press("Save", name="Two")
    assert (len(chess.rules()), chess.season_names()) == (1, ["Two"])
    page = page.follow("Take back").press("Take back a season")
    page.follow("Remove this league").press("Remove this league")
    assert len(club.leagues()) == 1


def test_a_cycle_of_boxes(club, go):
    page = go("Competitions", "Boxes")
    page = page.press("Make a draft", name="T", sides="D\nC\nB\nA", order="given", group_size="2")
    page = page.press("Publish").press("Save")
    page = page.follow("Rearrange").press("Save", on="2026-06-20 19:30", note="Court 2")
    assert club.fixture(1).when == "2026-06-20 19:30"
    page = page.follow("Award").press("Save", side="C")
    page = page.follow("All", "Reopen").press("Take back an award or a card")
    page = page.follow("Change the rules or the name").press("Save", score_points="3-0=7-1")
    page = page.follow("Enter someone").press("Save", side="Boss")
    page = page.follow("Withdraw someone").press("Save", side="D")
    club.record("A", "B", score="3-0")
    page = page.follow("Start the next cycle").press("Make a draft", name="U")
    page = page.press("Publish").press("Save")
    assert (groups(club), groups(club, "U")) == ("DC AB", "CA BBoss")
    assert club.competition_settings("U")["score_points"] == ["3-0=7-1"]
    page = page.follow("Move someone").press("Save", side="B", to="1")
    page = page.follow("Close").press("Continue").press("Save")
    page.follow("Take it back altogether").press("Take it back altogether")
    assert [row.competition for row in club.competitions()] == ["T"]


def test_a_ladder_and_its_challenges(club, go):
    page = go("Competitions", "A challenge ladder").press(
        "Save", name="L", reach="2", rematch_days="0"
    )
    for verb in ("Cancel", "Accept", "Decline"):
        if verb != "Decline":
            page = page.follow("Issue a challenge").press("Save", challenger="C", defender="A")
        page = page.follow(verb).press("Save")
    assert [row.status for row in club.challenges()] == ["cancelled", "forfeited"]
    page.follow("Mark someone away").press("Save", side="B", until="2026-07-01")
    assert [(row.player, bool(row.away_until)) for row in club.positions()][:3] == [
        ("C", False),
        ("A", False),
        ("B", True),
    ]


def test_the_advice_of_tuning_is_adopted(club, go):
    club.apply_replay(k=300)
    lines = ["winner,loser", *(["A,B", "B,A"] * 400)]
    Path("results.csv").write_text("\n".join(lines))
    club.import_results("results.csv")
    advice = club.tune().advice
    page = go("Leagues, seasons and rules", "Find the rules that predict best")
    assert "--" not in page.text
    page.follow("Look at adopting them").press("Continue").press("Save")
    assert club.rules_now().k == advice["k"] < 300


@pytest.mark.parametrize(
    ("rules", "label", "system"),
    [
        ({"k": 300}, "Glicko-2", "glicko2"),
        ({"system": "glicko2", "margin": "lead", "lead_spread": 0.01}, "Elo", "elo"),
    ],
)
def test_the_advice_of_tuning_is_adopted_across_systems(club, go, rules, label, system):
    club.apply_replay(**rules)
    lines = ["player1,player2,score", *(["A,B,2-1", "B,A,2-1"] * 100)]
    Path("results.csv").write_text("\n".join(lines))
    club.import_results("results.csv")
    advice = club.tune(system=system).advice
    page = go("Leagues, seasons and rules", "Find the rules that predict best", label)
    assert "--" not in page.text
    page.follow("Look at adopting them").press("Continue").press("Save")
    assert advice["system"] == system
    assert {name: getattr(club.rules_now(), name) for name in advice} == advice


def test_the_api_tunes_the_system_that_it_is_asked_for(club, phone):
    Path("results.csv").write_text("\n".join(["winner,loser", *(["A,B", "B,A"] * 60)]))
    club.import_results("results.csv")
    boss = phone("Boss")
    rows = boss.api_get("/tune?system=all").json
    assert {"best Elo", "best Glicko-2"} <= {row["rules"] for row in rows}
    assert sum(row["advised"] for row in rows) == 1
    in_json = boss.api_get("/tune?system=best")
    assert (in_json.json["code"], in_json.json["field"]) == ("invalid_choice", "system")
    for refused in (in_json, boss.get("/organise/tune?system=best")):
        assert refused.status_code == 400
        assert "elo, glicko2 or all" in refused.text


def test_a_channels_address_is_never_shown_again(club, go, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *args: [])
    form = go("Notifications", "Add a channel")
    refused = form.press(
        "Save", url="json://hook.test/hunter2", player="A", organiser="yes", reason="a://b"
    )
    page = form.press("Save", url="json://hook.test/hunter2")
    assert refused.status == 400
    assert all("hunter2" not in f"{each.text}{each.forms}" for each in (refused, page))
    page.follow("Remove").press("Remove a channel")
    assert club.channels() == []


def test_the_audit_is_filtered_and_leads_to_its_matches(club, go):
    club.record("A", "B")
    club.record("C", "D")
    page = go("Audit").press("Show", player="C")
    assert ("C beat D" in page.text, "A beat B" in page.text) == (True, False)
    assert "C beat D" in page.follow("Match 2").text
    assert go("Audit").press("Show", match="77").status == 400


def test_the_audits_filter_is_folded_until_it_is_used(boss):
    assert "<details open>" not in boss.get("/audit").text
    assert "<details open>" in boss.get("/audit?player=A").text


def test_a_damaged_rating_is_found_and_rebuilt(club, go):
    club.record("A", "B")
    sql(club, "UPDATE standings SET rating = 0")
    page = go("Backups and checks").press("Check now")
    page.follow("Rebuild the ratings").press("Continue").press("Save")
    assert ratings(club)["A"] == 1516


def test_a_downloaded_backup_is_the_whole_club(club, boss):
    club.record("A", "B")
    with boss.post("/organise/backup") as response:
        Path("copy.db").write_bytes(response.data)
    assert ratings(Club("copy.db")) == ratings(club)


def test_the_api_does_a_task_with_pythons_keywords(club, boss):
    body = {"names": ["E"], "rating": 1600, "request_key": "one"}
    assert boss.api("/actions/add_players", **body, dry_run=True).json[0]["entry"] is None
    first, second = (boss.api("/actions/add_players", **body).json for _ in range(2))
    assert (first[0]["entry"], ratings(club)["E"]) == (second[0]["entry"], 1600)
    boss.api("/actions/set_rules", k=20, k_until=["30=40"], regress="1/3")
    assert club.rules_now().k_until == ((30, 40),)
    for wrong in ({"names": "E"}, {"names": [1]}, {}, {"names": ["F"], "games": 1.5}, {"nmes": []}):
        assert boss.api("/actions/add_players", **wrong).status_code == 400


def test_a_setting_that_is_emptied_is_refused_and_not_passed_over(club, boss):
    club.set_league(min_games=2)
    form = open_page(boss, "/organise/do/set_league")
    page = form.press("Save", min_games="", club_name="Other")
    assert page.status == 400
    assert "“Fewest matches” cannot be left empty. It was 2." in page.text
    assert club.about().name != "Other"
    page.press("Save", min_games="0")
    assert (club.about().name, club.about().league.min_games) == ("Other", 0)


def test_a_setting_that_a_stale_form_lacks_is_left_alone(club, boss):
    form = open_page(boss, "/organise/do/set_league")
    club.add_competition("Cup", kind="knockout")
    club.set_league(front_page="Cup")
    assert form.press("Save", club_name="Other").status == 200
    assert (club.about().name, club.front_page()) == ("Other", "Cup")


def test_a_mistyped_address_does_not_lock_the_organiser_out(club, boss):
    def change_to(address):
        headers = {"Host": "club.example.org", "Authorization": f"Bearer {boss.token}"}
        body = {"address": address}
        return boss.client.post("/api/actions/set_address", json=body, headers=headers).status_code

    club.set_address("https://club.example.org")
    assert [change_to(f"https://{name}.example.org") for name in ("culb", "club")] == [200, 200]
    assert boss.get("/", headers={"Host": "culb.example.org"}).status_code == 400


def test_a_refusal_that_is_about_no_field_marks_none(club, boss):
    club.add_competition("Swiss", *"ABCD", kind="swiss")
    refused = boss.post("/organise/do/next_in_competition?competition=Swiss")
    assert "has no result yet" in refused.text
    assert "aria-invalid" not in refused.text


def test_moves_too_small_to_show_are_counted_and_not_listed(club, go):
    club.record("A", "B")
    club.record("B", "C")
    seen = go("Members", "A", "Change their details, or how they started").press(
        "Save", rating="1500.5"
    )
    assert "+0.5" in seen.text
    assert "2 players move by less than 0.1." in seen.text
