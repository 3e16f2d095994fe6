"""Squads, and the cards of their fixtures."""

from contextlib import nullcontext
from pathlib import Path

import pytest

from ladder import NotAllowedError, StaleError
from tests.observing import faults, file, points, ratings, signed_in, summaries
from tests.refusals import refused

CARD = ["Ann beat Cy", "Di beat Bo 3-1", "Ann+Bo beat Cy+Di"]


def add_squads(club):
    club.add_squad("Crown", "Ann", "Bo", captain="Ann", add=True)
    club.add_squad("Anchor", "Cy", "Di", captain="Cy", add=True)


def add_league(club):
    """Fixture 1 is Crown v Anchor, and fixture 2 the return."""
    options = {"scorecard": "2s,1d", "meetings": 2, "order": "given", "on": "2026-06-01"}
    club.add_competition("T", "Crown", "Anchor", kind="round-robin", **options)


@pytest.fixture
def club(db, ready):
    return ready(db, add_squads, add_league)


def table(club):
    rows = club.competition_table("T")
    return {row.player: (row.scored, row.conceded, row.points) for row in rows}


def rubbers(club):
    return [row.summary for row in club.rubbers("T")]


def test_a_rubber_between_guests_can_be_reported_again(club):
    club.add_players("Gil", "Hal")
    club.score_fixture(1, rubbers=["Gil beat Cy", "Gil beat Hal", "Ann+Bo beat Cy+Di"])
    added = signed_in(club, "Gil").report_result(["Gil", "Hal"], {"score": "3-0"})
    assert (added.match.match, len(club.matches())) == (2, 3)
    organiser = club.for_visitor(club.visitor(club.add_organiser("Secretary").rows[0].token))
    assert organiser.record("Gil", "Hal").receipt.summary.endswith("rubber 2 of fixture 1 in T.")


def test_rubbers_are_rated_as_the_same_matches_would_be(club, ready):
    club.score_fixture(1, rubbers=CARD)
    plain = ready("plain.db")
    for sides in (["Ann", "Cy"], ["Di", "Bo"], ["Ann+Bo", "Cy+Di"]):
        plain.record(*sides, add=True)
    assert ratings(club) == ratings(plain)
    assert table(club) == {"Crown": (2, 1, 3), "Anchor": (1, 2, 0)}
    assert [row.player for row in club.players()] == ["Ann", "Bo", "Cy", "Di"]


def test_correcting_a_rubber_corrects_the_table(club):
    club.score_fixture(1, rubbers=CARD)
    receipt = club.edit_match(1, "Cy", "Ann")
    assert "Fixture 1, Crown v Anchor, stands at 1-2." in receipt.notices
    assert table(club) == {"Anchor": (2, 1, 3), "Crown": (1, 2, 0)}
    club.void_match(2)
    assert table(club) == {"Anchor": (1, 1, 1), "Crown": (1, 1, 1)}
    club.restore_match(2)
    club.score_fixture(1, rubbers=CARD)
    assert (table(club)["Crown"], len(club.matches()), faults(club)) == ((2, 1, 3), 3, [])


def test_game_points_are_for_each_rubber_whatever_its_own_score(club):
    club.set_competition("T", game_points=1, best_of=3)
    club.score_fixture(1, rubbers=["Ann beat Cy 2-0", "Di beat Bo 2-1", "Ann+Bo beat Cy+Di"])
    assert points(club) == {"Crown": 5, "Anchor": 1}


def test_a_draw_is_a_half_each_and_a_forfeit_rates_nobody(club):
    club.score_fixture(1, rubbers=["Cy drew with Ann", "Anchor w/o", "unplayed"])
    assert table(club) == {"Anchor": (1.5, 0.5, 3), "Crown": (0.5, 1.5, 0)}
    assert summaries(club) == ["Ann drew with Cy"]


def test_a_total_alone_rates_nobody_and_rubbers_can_follow(club):
    club.score_fixture(1, "1-2")
    assert (points(club), club.matches()) == ({"Anchor": 3, "Crown": 0}, [])
    club.score_fixture(1, rubbers=CARD)
    assert (points(club), len(club.matches())) == ({"Crown": 3, "Anchor": 0}, 3)
    assert club.score_fixture(1, "2-1").entry is None
    with refused("contradictory_result", naming="fixture reopen 1"):
        club.score_fixture(1, "1-2")


def test_a_card_entered_again_keeps_each_rubber_with_its_players(club):
    club.set_label("Golf", lowest_wins=True)
    club.score_fixture(1, rubbers=CARD)
    club.edit_match(1, "Ann", "Cy", score="72-75", label="Golf")
    receipt = club.score_fixture(1, rubbers=[CARD[1], "Ann beat Cy 72-75", "Anchor w/o"])
    assert [(row.match, row.label) for row in club.matches()] == [(1, "Golf"), (2, None)]
    assert [row.match for row in club.card(1).rubbers] == [2, 1, None]
    assert "This voids match 3, which the card had." in receipt.notices


def test_a_card_moves_to_another_day_whole(club):
    club.score_fixture(1, rubbers=CARD)
    club.score_fixture(1, on="2026-06-03")
    assert {str(row.date) for row in (*club.matches(), club.card(1))} == {"2026-06-03"}


@pytest.mark.parametrize(
    ("sides", "details"),
    [
        (["Ann+Bo", "Cy"], {}),
        (["Ann+Bo", "Cy+Di"], {}),
        (["Di", "Cy"], {}),
        ([], {"on": "2026-06-03"}),
    ],
)
def test_an_edit_cannot_make_a_rubber_misfit_its_card(club, sides, details):
    club.score_fixture(1, rubbers=CARD)
    with refused("not_applicable", naming="fixture score 1"):
        club.edit_match(1, *sides, **details)


def test_a_void_rubber_shows_as_unplayed(club):
    club.score_fixture(1, rubbers=CARD)
    club.void_match(2)
    assert rubbers(club) == ["Ann beat Cy", "unplayed", "Ann + Bo beat Cy + Di"]


@pytest.mark.parametrize(
    ("card", "code"),
    [
        ({"rubbers": CARD[:2]}, "bad_sides"),
        ({"rubbers": [*CARD, "Bo beat Cy"]}, "bad_sides"),
        ({"rubbers": ["Ann beat Bo", *CARD[1:]]}, "not_a_side"),
        ({"rubbers": ["Ann beat Zed", *CARD[1:]]}, "unknown_player"),
        ({"rubbers": ["Ann beat Cy 1-3", *CARD[1:]]}, "contradictory_result"),
        ({"rubbers": CARD, "score": "3-0"}, "contradictory_result"),
        ({"score": "3-1"}, "bad_score"),
        ({}, "missing"),
    ],
)
def test_a_card_that_cannot_be_right_is_refused_whole(club, card, code):
    before = club.audit()
    with refused(code):
        club.score_fixture(1, **card)
    assert club.audit() == before


def test_a_card_without_any_of_a_squads_players_is_for_another_fixture(club):
    club.add_squad("Swan", "Ed", "Flo", add=True)
    with refused("not_a_side", naming="Anchor"):
        club.score_fixture(1, rubbers=["Ann beat Ed", "Flo beat Bo", "unplayed"])


def test_retiring_a_captain_says_so(club):
    assert club.retire_player("Ann").notices == ["That leaves Crown without a captain."]


def test_a_rubber_counts_only_in_its_own_fixture(club):
    club.add_competition("Singles", kind="round-robin", on="2026-06-01")
    club.score_fixture(1, rubbers=CARD)
    assert set(points(club, "Singles").values()) == {0}
    with refused("not_applicable"):
        club.record("Bo", "Cy", competition="T")


def test_a_squad_is_no_player(club):
    with refused("unknown_player", naming="Crown"):
        club.record("Crown", "Ann")
    with refused("name_taken"):
        club.add_players("crown")
    with refused("bad_sides"):
        club.join_competition("T", "Ann")


def test_players_join_and_leave_on_a_day(club):
    club.leave_squad("Crown", "Bo", on="2026-06-10")
    club.join_squad("Anchor", "Bo", on="2026-06-10")
    assert not club.score_fixture(1, rubbers=CARD, on="2026-06-09").notices[1:]
    receipt = club.score_fixture(2, rubbers=["Bo beat Ann", "Ann beat Cy", "unplayed"])
    (notice,) = club.squad_notices("T")
    assert notice.startswith("Bo has played for Crown and Anchor in T")
    assert notice in receipt.notices
    assert [(row.player, row.squad, row.played, row.wins) for row in club.averages("T")] == [
        ("Ann", "Crown", 4, 3),
        ("Bo", "Crown", 2, 1),
        ("Di", "Anchor", 2, 1),
        ("Cy", "Anchor", 3, 0),
        ("Bo", "Anchor", 1, 1),
    ]


def test_a_captains_card_waits_whole_for_the_other_captain(club):
    ann, cy = signed_in(club, "Ann"), signed_in(club, "Cy")
    for attempt in (
        lambda: signed_in(club, "Bo").score_fixture(1, rubbers=CARD),
        lambda: club.for_visitor(None).score_fixture(1, rubbers=CARD),
    ):
        with pytest.raises(NotAllowedError):
            attempt()
    ann.score_fixture(1, rubbers=CARD)
    assert (club.matches(), club.for_visitor(None).card(1).rubbers) == ([], [])
    for other in (ann, signed_in(club, "Di")):
        with pytest.raises(NotAllowedError):
            other.confirm_card(1)
    seen = cy.card(1).version
    ann.score_fixture(1, rubbers=["Ann beat Cy", "Bo beat Di", CARD[2]])
    with pytest.raises(StaleError):
        cy.confirm_card(1, version=seen)
    cy.confirm_card(1, version=cy.card(1).version)
    assert table(club)["Crown"] == (3, 0, 3)
    with refused("already_counts"):
        ann.score_fixture(1, rubbers=CARD)


def test_both_captains_sending_the_same_card_makes_it_count_once(club):
    signed_in(club, "Ann").score_fixture(1, rubbers=CARD)
    signed_in(club, "Cy").score_fixture(1, rubbers=CARD)
    assert (len(club.matches()), club.open_cards()) == (3, [])


@pytest.mark.parametrize(("is_disputed", "matches"), [(False, 3), (True, 0)])
def test_a_card_counts_in_time_unless_it_is_disputed(club, clock, is_disputed, matches):
    signed_in(club, "Ann").score_fixture(1, rubbers=CARD)
    if is_disputed:
        signed_in(club, "Cy").dispute_card(1, reason="I won")
    clock.advance(days=30)
    club.catch_up()
    assert len(club.matches()) == matches
    club.confirm_card(1)
    assert (len(club.matches()), faults(club)) == (3, [])


def test_sending_a_card_again_does_not_end_a_dispute(club, clock):
    ann, cy = signed_in(club, "Ann"), signed_in(club, "Cy")
    ann.score_fixture(1, rubbers=CARD)
    with refused("missing"):
        cy.score_fixture(1)
    cy.score_fixture(1, rubbers=["Cy beat Ann", *CARD[1:]])
    ann.score_fixture(1, rubbers=["Ann beat Cy 3-0", *CARD[1:]])
    clock.advance(days=30)
    card = club.card(1)
    assert (card.status, card.objection) == (
        "disputed",
        "The captains sent cards that differ in rubber 1.",
    )


@pytest.mark.parametrize("days", [0, 3])
def test_a_card_with_a_guest_counts_only_on_someones_word(club, clock, days):
    club.set_league(confirm_days=days)
    club.add_players("Guest")
    signed_in(club, "Ann").score_fixture(1, rubbers=["Ann beat Guest", *CARD[1:]])
    clock.advance(days=30)
    assert club.matches() == []


def test_a_captain_cannot_run_up_the_ratings_by_a_score(club):
    club.apply_replay(margin="goals")
    with refused("bad_score", naming="rubber 1"):
        signed_in(club, "Ann").score_fixture(1, rubbers=["Ann beat Cy 900-0", *CARD[1:]])


def test_a_rubber_like_the_senders_own_match_is_pointed_out(club):
    club.record("Ann", "Cy")
    notices = club.score_fixture(1, rubbers=CARD).notices
    assert any(notice.startswith("Rubber 1 may be match 1") for notice in notices)


def test_a_new_player_on_a_card_joins_their_squad(club):
    card = ["Ann beat Cy", "Zed beat Bo", "unplayed"]
    signed_in(club, "Cy").score_fixture(1, rubbers=card, add=True)
    assert [row.player for row in club.squad("Anchor").members] == ["Cy", "Di", "Zed"]


def test_a_rubber_that_was_recorded_before_counts_once(club):
    signed_in(club, "Di").report_result(["Di", "Bo"], {"score": "3-1"})
    club.score_fixture(1, rubbers=CARD)
    assert len(club.matches(statuses=["counted", "waiting"])) == 3


def test_a_level_tie_in_a_cup_needs_a_decider(db, ready):
    club = ready(db, add_squads)
    club.add_competition("T", kind="knockout", scorecard="2s")
    with refused("contradictory_result"):
        club.score_fixture(1, rubbers=CARD[:2])
    club.score_fixture(1, rubbers=[*CARD[:2], "Di beat Ann"])
    assert club.fixture(1).winner == "Anchor"


def test_an_exported_sheet_imports_as_the_same_cards(club, ready):
    club.score_fixture(1, rubbers=["Cy drew with Ann", "Crown w/o", "Cy+Di beat Ann+Bo 11-9 11-7"])
    club.score_fixture(2, "2-1", on="2026-06-02")
    club.export("rubbers", "out.csv", competition="T")
    other = ready("other.db", add_squads, add_league)
    assert other.import_results("out.csv", competition="T").added == 2
    assert (rubbers(other), table(other)) == (rubbers(club), table(club))
    assert club.import_results("out.csv", competition="T").already_on_file == 2


SHEETS = {
    "scores": [
        "Date,Home team,Away team,Home player,Away player,Home score,Away score",
        "2026-06-02,Crown,Anchor,Ann,Cy,2,0",
        ",,,Bo,Di,1,2",
        ",,,Ann + Bo,Cy + Di,2,1",
    ],
    "winners": [
        "Date,Winner,Loser,Score",
        "2026-06-02,Ann,Cy,2-0",
        "2026-06-02,Di,Bo,2-1",
        "2026-06-02,Ann & Bo,Cy/Di,2-1",
    ],
    "partners": [
        "Date;Home;Away;Home player 1;Home player 2;Away player 1;Away player 2;Result",
        "2026-06-02;Crown;Anchor;Ann;;Cy;;2-0",
        "2026-06-02;Crown;Anchor;Bo;;Di;;1-2",
        "2026-06-02;Crown;Anchor;Ann;Bo;Cy;Di;2-1",
    ],
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_secretarys_sheet_gives_a_card(club, sheet):
    club.import_results(file(*SHEETS[sheet]), competition="T")
    assert rubbers(club) == ["Ann beat Cy 2-0", "Di beat Bo 2-1", "Ann + Bo beat Cy + Di 2-1"]
    assert club.fixture(1).score == "2-1"


def test_a_sheet_that_differs_asks_and_then_corrects_in_place(club):
    Path("pool.csv").write_text("\n".join(SHEETS["scores"]))
    club.import_results("pool.csv", competition="T")
    Path("pool.csv").write_text("\n".join(SHEETS["scores"]).replace("Di,1,2", "Di,2,1"))
    with refused("sheet_changed"):
        club.import_results("pool.csv", competition="T")
    club.import_results("pool.csv", competition="T", sync=True)
    assert (club.fixture(1).score, [row.match for row in club.matches()]) == ("3-0", [1, 2, 3])


@pytest.mark.parametrize(
    ("row", "score"),
    [
        ("Bo,,,", "3-0"),
        ("No player,Di,0,2", "2-1"),
        (",,2,0", "3-0"),
        (",Di,2,1", None),
        ("Bo,,1,1", None),
    ],
)
def test_a_missing_player_is_a_forfeit_unless_the_score_says_otherwise(club, row, score):
    sheet = file(*(line.replace("Bo,Di,1,2", row) for line in SHEETS["scores"]))
    with nullcontext() if score else refused("bad_rows", naming="Line 3: It lacks"):
        club.import_results(sheet, competition="T")
    assert club.fixture(1).score == score


@pytest.mark.parametrize("day", ["2026-06-03", "2026-06-12"])
def test_a_corrected_day_is_not_the_return_fixture(club, day):
    club.import_results(file(*SHEETS["scores"]), competition="T")
    corrected = [line.replace("2026-06-02", day) for line in SHEETS["scores"]]
    club.import_results(file(*corrected), competition="T", sync=True)
    assert [str(row.date) for row in club.matches()] == [day] * 3


def test_players_under_the_other_squad_are_refused(club):
    turned = [line.replace("Crown,Anchor", "Anchor,Crown") for line in SHEETS["scores"]]
    with refused("bad_rows", naming="wrong way round"):
        club.import_results(file(*turned), competition="T")


def test_a_sheet_with_half_a_card_imports_nothing(club):
    with refused("bad_rows", naming="2 singles and 1 doubles"):
        club.import_results(file(*SHEETS["scores"][:-1]), competition="T")
    assert club.matches() == []


def test_a_list_of_fixtures_starts_a_league_of_squads(db, ready):
    club = ready(db, add_squads)
    listed = file("Date,Home,Away", "2026-06-02,Anchor,Crown")
    club.import_results(listed, competition="T", create=True)
    club.score_fixture(1, rubbers=CARD)
    assert club.fixture(1).score == "1-2"
