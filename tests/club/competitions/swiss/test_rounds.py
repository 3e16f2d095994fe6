import pytest

from ladder import Club, NotFoundError
from ladder.formats.swiss import pairing
from tests.club.competitions.swiss.events import boards
from tests.observing import faults, pairings, points, signed_in, sql, statuses
from tests.refusals import refused


@pytest.fixture
def club(chess):
    """Six players, of whom A, B and C have won round 1."""
    club = chess()
    assert boards(club) == "AD EB CF"
    club.record_boards("T", "1=1-0", "2=0-1", "3=1-0")
    return club


def results(club, **which):
    return [row.result for row in club.pairings("T", **which).boards]


# Drafts


def test_a_draft_round_is_seen_only_by_organisers_until_it_is_published(club):
    assert club.next_in_competition("T", draft=True).round == 2
    drafted, player = club.pairings("T"), signed_in(club, "A")
    assert (drafted.round, drafted.is_draft, boards(club)) == (2, True, "BA DC FE")
    assert (player.pairings("T").round, player.tournament_overview("T").draft_round) == (1, None)
    assert pairings(club) == "AD EB CF"
    for ask in (lambda: player.pairings("T", round=2), lambda: player.fixture(4)):
        with refused("not_found", kind=NotFoundError):
            ask()
    club.publish_competition("T")
    assert player.pairings("T").boards == drafted.boards


def test_a_draft_round_takes_no_result(club):
    club.next_in_competition("T", draft=True)
    for enter in (
        lambda: club.record_boards("T", "1=1-0"),
        lambda: club.record("A", "B", competition="T"),
        lambda: club.award_fixture(4, "A"),
    ):
        with refused("draft"):
            enter()
    assert "still a draft" in club.record("A", "B").receipt.notices[0]
    with refused("already_done"):
        club.next_in_competition("T")


@pytest.mark.parametrize(("choice", "top"), [("keep", "AB"), ("redraw", "BC")])
def test_publishing_stops_if_a_result_has_changed_since_the_draft(club, choice, top):
    club.next_in_competition("T", draft=True)
    club.record_boards("T", "1=draw", round=1)
    assert club.pairings("T").is_stale
    with refused("stale"):
        club.publish_competition("T")
    club.publish_competition("T", **{choice: True})
    assert sorted(boards(club)[:2]) == list(top)


def test_a_draft_follows_its_entrants_and_goes_with_the_close(club):
    club.next_in_competition("T", draft=True)
    club.withdraw_entrant("T", "B")
    assert "B" not in boards(club)
    club.add_players("G")
    club.join_competition("T", "G")
    assert sorted(boards(club).replace(" ", "")) == list("ACDEFG")
    assert not club.pairings("T").is_stale
    club.close_competition("T")
    assert club.pairings("T").round == 1


def test_publishing_a_round_cannot_be_undone_from_under_a_result(club):
    club.next_in_competition("T", draft=True)
    published = club.publish_competition("T").entry
    club.record_boards("T", "1=draw")
    with refused("in_use"):
        club.undo(published)


# Pairing by hand


def test_the_rest_are_paired_around_a_fixed_board_which_outlasts_a_change(chess):
    club = chess("ABCDEFGH")
    club.fix_board("T", "H", "A", board=4)
    assert boards(club) == "BE FC DG HA"
    club.request_bye("T", "B", round=1)
    assert boards(club) == "CE FD HA G"
    club.unpair_round("T")
    club.next_in_competition("T")
    assert boards(club) == "AE FC DG H"


def test_the_bye_can_be_given_by_hand(chess):
    club = chess("ABCDE")
    club.fix_board("T", "A", "bye")
    assert (boards(club), points(club)["A"], points(club)["E"]) == ("BD EC A", 1, 0)
    club.request_bye("T", "B", round=1)
    assert boards(club) == "AD EC"
    with refused("not_applicable"):
        club.fix_board("T", "A", "bye")


@pytest.mark.parametrize(
    ("one", "other", "after"), [("A", "C", "CA DB E"), ("C", "D", "AD CB E"), ("E", "A", "EC DB A")]
)
def test_a_swap_changes_no_other_seat(chess, one, other, after):
    club = chess("ABCDE")
    club.swap_entrants("T", one, other)
    assert boards(club) == after
    assert [row.player for row in club.wall_chart("T")] == list("ABCDE")


def test_once_a_result_is_in_only_those_who_lose_their_opponent_are_paired_again(chess):
    club = chess("ABCDEFGHIJ")
    club.record_boards("T", "1=1-0")
    club.fix_board("T", "C", "E")
    assert boards(club) == "AF GB CE ID HJ"
    with refused("already_begun", "white"):
        club.fix_board("T", "A", "B")
    with refused("already_begun"):
        club.unpair_round("T")


def test_a_broken_rule_gets_a_notice_and_the_arbiters_word_stands(chess):
    club = chess("ABCDE", rounds=5)
    club.record_boards("T", "1=1-0", "2=1-0")
    club.next_in_competition("T")
    assert "A and C meet again in round 2" in club.fix_board("T", "A", "C").notices[-1]
    assert "E has the bye in round 2" in club.fix_board("T", "E", "bye").notices[-1]
    club.record_boards("T", "1=1-0", "2=draw")
    club.next_in_competition("T")
    notices = " ".join(club.fix_board("T", "A", "E").notices)
    assert "A has White for the third time running" in notices
    assert any("A and C meet again" in remark for remark in club.pairings("T", round=2).remarks)


@pytest.mark.parametrize(
    ("sides", "options", "code", "field"),
    [
        ("AA", {}, "repeated", "black"),
        ("AZ", {}, "unknown_player", "black"),
        ("AB", {"board": 4}, "out_of_range", "board"),
    ],
)
def test_a_board_that_cannot_be_is_refused(chess, sides, options, code, field):
    club = chess()
    with refused(code, field):
        club.fix_board("T", *sides, **options)


def test_only_a_swiss_has_boards(draw):
    club = draw("round-robin")
    with refused("not_applicable"):
        club.fix_board("T", "A", "B")


def test_a_first_round_that_is_taken_back_waits_to_be_paired(chess):
    club = chess("ABCD")
    club.unpair_round("T")
    club.add_players("E")
    club.join_competition("T", "E")
    assert club.fixtures(competition="T") == []
    club.next_in_competition("T")
    assert boards(club) == "AC DB E"


def test_a_fixed_board_of_a_draft_event_stays_as_entrants_change(chess):
    club = chess(draft=True)
    club.fix_board("T", "B", "A")
    club.withdraw_entrant("T", "F")
    club.publish_competition("T")
    assert boards(club) == "BA CD E"


# Byes and absences


def test_a_requested_bye_earns_its_points_once_its_round_is_paired(club):
    club.request_bye("T", "A", round=2, points=0.5)
    club.request_bye("T", "D", round=2, points=0)
    assert points(club)["A"] == 1
    club.next_in_competition("T")
    assert (points(club)["A"], points(club)["D"]) == (1.5, 0)
    assert results(club) == [None, None, "half-point bye", "zero-point bye"]
    club.request_bye("T", "A", round=2, cancel=True)
    assert (points(club)["A"], "A" in boards(club)) == (1, True)


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"round": 2, "points": 1}, "out_of_range", "points"),
        ({"round": 4}, "out_of_range", "round"),
        ({"round": 1}, "already_begun", "round"),
        ({"round": 2, "cancel": True}, "not_found", "round"),
    ],
)
def test_a_bye_that_cannot_be_is_refused(club, options, code, field):
    with refused(code, field):
        club.request_bye("T", "A", **options)


def test_a_latecomer_is_seeded_as_the_rest_were_and_can_have_a_missed_round(empty):
    empty.set_league(sport="chess", win_points=1, draw_points=0.5)
    for name, rating in zip("ABCD", (2000, 1800, 1600, 0), strict=True):
        empty.add_players(name, official_rating=rating)
    empty.add_competition("T", kind="swiss", order="official", rounds=3)
    empty.record_boards("T", "1=1-0", "2=1-0")
    empty.add_players("E", official_rating=1700)
    empty.join_competition("T", "E")
    empty.request_bye("T", "E", round=1)
    chart = [(row.player, row.rounds) for row in empty.wall_chart()]
    assert chart == [("A", "4w1"), ("B", "5b0"), ("E", "-½"), ("C", "1b0"), ("D", "2w1")]


def test_someone_who_goes_away_leaves_a_round_only_until_it_has_a_result(chess):
    club = chess()
    assert "paired again" in club.mark_away("T", "B", until="2026-03-02").notices[0]
    assert boards(club) == "AD EC F"
    club.mark_away("T", "B", until="yesterday")
    assert boards(club) == "AD EB CF"
    club.record_boards("T", "1=1-0")
    assert "still have fixture" in club.mark_away("T", "B", until="2026-03-02").notices[0]
    assert boards(club) == "AD EB CF"


def test_going_away_changes_no_round_whose_day_is_past(chess, clock):
    club = chess(every=7)
    clock.advance(days=2)
    club.mark_away("T", "A", until="2026-03-20")
    assert boards(club) == "AD EB CF"


@pytest.mark.parametrize("leave", ["withdraw", "retire"])
def test_a_leaver_loses_their_byes_to_come_and_their_place_in_a_draft(club, leave):
    club.request_bye("T", "A", round=3)
    club.next_in_competition("T", draft=True)
    club.withdraw_entrant("T", "A") if leave == "withdraw" else club.retire_player("A")
    club.publish_competition("T")
    club.record_boards("T", "1=draw", "2=draw")
    club.next_in_competition("T")
    assert club.wall_chart()[0].rounds == "4w1 -0 -0"


def test_merging_a_second_entry_away_gives_its_opponent_another(chess):
    club = chess("ABCDE")
    club.merge_players("C", "B")
    assert boards(club) == "AD EB"


def test_a_drafts_bye_counts_from_its_publishing(chess, clock):
    club = chess("ABCDE")
    club.record_boards("T", "1=1-0", "2=1-0")
    club.next_in_competition("T", draft=True)
    then = points(club)
    clock.advance(days=6)
    club.publish_competition("T")
    assert points(club, as_of="2026-03-02") == then != points(club)


def test_a_game_that_replaces_an_earlier_rounds_forfeit_has_that_rounds_day(chess, clock):
    club = chess("ABCD")
    club.record_boards("T", "1=1-0", "2=+/-")
    clock.advance(days=7)
    club.next_in_competition("T")
    club.record_boards("T", "2=draw", round=1)
    assert {str(row.date) for row in club.matches()} == {"2026-03-01"}


def test_a_board_shows_the_colours_that_were_played(chess):
    club = chess("ABCD")
    club.record("A", "C", home="C")
    assert (boards(club), results(club)[0], club.wall_chart()[0].rounds) == ("CA DB", "0-1", "3b1")


def test_an_earlier_day_counts_no_later_round_as_missed(club, clock):
    then = club.competition_table("T")
    clock.advance(days=7)
    club.request_bye("T", "A", round=2)
    club.request_bye("T", "B", round=2)
    club.next_in_competition("T")
    club.record_boards("T", "1=draw")
    assert club.competition_table("T", as_of="2026-03-02") == then


# Results


def test_a_boards_result_replaces_whatever_it_had(club):
    club.record_boards("T", "1=draw", "2=-/-", "3=1-0")
    assert (results(club), statuses(club)) == (
        ["½-½", "-/-", "1-0"],
        ["counted", "void", "counted"],
    )
    club.record_boards("T", "1 = NONE", "2=1–0", "3:-/+")
    assert results(club) == [None, "1-0", "-/+"]
    assert [(row.side1, row.home_side) for row in club.matches()] == [("E", 1)]
    assert club.record_boards("T", "2=1-0").entry is None
    assert faults(club) == []


@pytest.mark.parametrize("result", ["1-0", "½-½"])
def test_a_tap_confirms_or_corrects_a_players_own_entry(chess, result):
    club = chess()
    signed_in(club, "A").report_result(["A", "D"], {})
    club.record_boards("T", f"1={result}")
    assert (results(club)[0], statuses(club)) == (result, ["counted"])


@pytest.mark.parametrize(
    ("given", "code"),
    [
        (["1=1-0", "9=1-0"], "not_found"),
        (["1=1-0", "1=0-1"], "repeated"),
        (["1=1-0", "2=2-0"], "bad_score"),
        (["1-0"], "bad_score"),
        ([], "missing"),
    ],
)
def test_one_bad_result_stops_them_all(chess, given, code):
    club = chess()
    with refused(code, "results"):
        club.record_boards("T", *given)
    assert club.matches() == []


@pytest.mark.parametrize(
    "meanwhile",
    [lambda club: club.swap_entrants("T", "A", "D"), lambda club: club.record_boards("T", "1=0-1")],
    ids=["colours", "result"],
)
def test_a_result_for_a_board_that_has_changed_since_is_refused(chess, meanwhile):
    club = chess()
    seen = club.pairings("T").versions
    meanwhile(club)
    with refused("stale"):
        club.record_boards("T", "1=1-0", versions={1: seen[1]})
    club.record_boards("T", "2=1-0", versions={2: seen[2]})


def test_a_board_takes_its_result_though_a_player_entered_a_friendly_of_the_two(chess):
    club = chess()
    friendly = signed_in(club, "D").report_result(["A", "D"], {"friendly": True}).match.match
    receipt = club.record_boards("T", "1=0-1", "2=1-0")
    assert results(club) == ["0-1", "1-0", None]
    assert f"match void {friendly}" in receipt.notices[0]


def test_the_arbiter_is_told_what_a_player_entered(chess):
    club = chess()
    signed_in(club, "A").report_result(["A", "D"], {})
    assert club.pairings("T").boards[0].waiting == "1-0"
    assert signed_in(club, "B").pairings("T").boards[0].waiting is None
    assert club.record_boards("T", "1=0-1").after.endswith("in place of a player's entry of 1-0")


def test_the_results_of_a_round_whose_day_is_past_are_of_that_day(chess):
    club = chess(on="2026-02-02", every=7)
    receipt = club.record_boards("T", "1=1-0", "2=1-0", "3=0-0")
    assert receipt.summary == "Entered 3 results in round 1 of T, on 2026-02-02."
    assert {str(row.date) for row in club.matches()} == {"2026-02-02"}


def test_pairing_again_says_what_points_it_takes_back(chess):
    club = chess()
    club.withdraw_entrant("T", "A")
    notices = club.request_bye("T", "B", round=1).notices
    assert "That takes back D's win by forfeit." in notices
    club.request_bye("T", "B", round=1, cancel=True)
    with_bye = club.pairings("T").boards[2].side1
    assert "replaces the bye for 1 point" in club.request_bye("T", with_bye, round=1).notices[0]


def test_a_bye_for_a_latecomer_gives_back_the_boards_of_round_1(chess):
    club = chess()
    before = club.pairings("T").boards
    club.add_players("G")
    assert "competition bye T G --round 1" in club.join_competition("T", "G", to=1).notices[-1]
    club.request_bye("T", "G", round=1)
    assert [row[:7] for row in club.pairings("T").boards[:3]] == [row[:7] for row in before]


def test_the_byes_to_come_are_listed(club):
    club.request_bye("T", "A", round=3)
    club.request_bye("T", "B", round=3, points=0)
    assert club.tournament_overview("T").coming_byes == [
        "Byes requested for round 3: A and B (no points)."
    ]


# Other sports, and the lock


def test_another_sport_has_its_own_points_and_no_colours(draw):
    club = draw("swiss", "ABCDE", rounds=3)
    club.request_bye("T", "E", round=1)
    club.record("A", "C", score="2-0")
    club.record("D", "B", score="1-1")
    assert points(club) == {"A": 3, "B": 1, "D": 1, "E": 1, "C": 0}
    assert [row.rounds for row in club.wall_chart()] == ["W3", "D4", "L1", "D2", "bye"]
    assert {row.colour for row in club.pairings().by_name} == {None}
    assert {row.home_side for row in club.matches()} == {None}


def test_the_club_is_not_locked_while_a_round_is_paired(club, db, clock, monkeypatch):
    """Someone withdraws meanwhile, without waiting, and the round is then paired without them."""
    calls, pair_round = [], pairing.pair_round

    def interrupted(round):
        if not calls:
            Club(db, clock=clock, wait=0).withdraw_entrant("T", "A")
        calls.append(sorted(round.players))
        return pair_round(round)

    monkeypatch.setattr(pairing, "pair_round", interrupted)
    club.next_in_competition("T")
    assert (calls, "A" in boards(club)) == ([[1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6]], False)


def test_an_event_that_closed_under_the_old_rules_keeps_its_tie_breaks(chess):
    club = chess("ABCDE", rounds=1)
    club.record_boards("T", "1=1-0", "2=+/-")
    club.close_competition("T")

    def buchholz():
        return {row.player: row.buchholz for row in club.competition_table("T")}

    assert buchholz() == {"A": 0, "B": 0, "C": 1, "D": 0, "E": 0.5}
    sql(club, "UPDATE competitions SET has_old_closing = true")
    assert buchholz() == {"A": 0, "B": 1, "C": 1, "D": 0, "E": 0}


def test_closing_keeps_the_ratings_that_the_table_went_by(chess):
    club = chess("ABCD", rounds=1, tiebreaks="average-rating")
    club.edit_player("C", official_rating=1801)
    club.record_boards("T", "1=1-0", "2=0-1")

    def leaders():
        return [(row.player, row.average_rating) for row in club.competition_table("T")[:2]]

    assert leaders() == [("A", 1801), ("B", 1500)]
    club.close_competition("T")
    club.edit_player("C", official_rating=1400)
    club.edit_player("D", rating=1900, official_rating=2000)
    assert leaders() == [("A", 1801), ("B", 1500)]
    assert [row.official_rating for row in club.wall_chart("T")] == [None, None, 1801, None]


@pytest.mark.parametrize(("kind", "tiebreak"), [("swiss", "koya"), ("boxes", "progressive")])
def test_a_tie_break_that_means_nothing_in_a_format_is_refused(draw, kind, tiebreak):
    with refused("not_applicable", "tiebreaks"):
        draw(kind, tiebreaks=tiebreak)
