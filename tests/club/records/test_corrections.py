import re

import pytest

from ladder import NotFoundError, StorageError
from tests.effort import IS_LONG
from tests.observing import every_report, every_row, faults, file, ratings, sql, summaries
from tests.refusals import refused

ACTIONS = {
    "record": lambda club, **why: club.record("New", "A", on="2026-01-01", add=True, **why).receipt,
    "record many": lambda club, **why: (
        club.record_many(
            [
                {"sides": ["New", "A"], "on": "2026-01-01"},
                {"sides": ["C", "B"]},
                {"sides": ["A", "B"]},
            ],
            newcomers=["New"],
            **why,
        ).receipt
    ),
    "edit": lambda club, **why: club.edit_match(
        1, "C", "A", score="3-0", on="2026-04-01", weight=2, **why
    ),
    "note": lambda club, **why: club.edit_match(1, note="let", **why),
    "void": lambda club, **why: club.void_match(1, **why),
    "restore": lambda club, **why: club.restore_match(3, **why),
    "add": lambda club, **why: club.add_players("E", rating=1700, **why),
    "start": lambda club, **why: club.edit_player("A", rating=1700, games=30, **why),
    "details": lambda club, **why: club.edit_player("A", email="a@example.org", **why),
    "open entries": lambda club, **why: club.set_competition("Squash", open_entries=True, **why),
    "rename": lambda club, **why: club.rename_player("A", "Z", **why),
    "merge": lambda club, **why: club.merge_players("A", "C", **why),
    "retire": lambda club, **why: club.retire_player("A", **why),
    "reinstate": lambda club, **why: club.reinstate_player("D", **why),
    "adjust": lambda club, **why: club.adjust_player("B", to=1000, on="2026-01-15", **why),
    "deduct": lambda club, **why: club.adjust_player("B", points=-6, **why),
    "unadjust": lambda club, **why: club.adjust_player("A", void=1, **why),
    "rules": lambda club, **why: club.set_rules(k=10, since="2026-01-15", **why),
    "rules edit": lambda club, **why: club.edit_rules(2, regress=0.1, since="2026-01-02", **why),
    "rules void": lambda club, **why: club.void_rules(2, **why),
    "replay": lambda club, **why: club.apply_replay(preset="chess", **why),
    "season": lambda club, **why: club.start_season("Summer", **why),
    "season reset": lambda club, **why: club.start_season("Summer", reset=True, **why),
    "season edit reset": lambda club, **why: club.edit_season("Spring", reset=True, **why),
    "season edit": lambda club, **why: club.edit_season(
        "Spring", name="Lent", on="2026-01-20", **why
    ),
    "season void": lambda club, **why: club.void_season("Spring", **why),
    "league": lambda club, **why: club.add_league("doubles", **why),
    "league remove": lambda club, **why: club.remove_league("spare", **why),
    "add to league": lambda club, **why: club.in_league("spare").add_players("B", "E", **why),
    "settings": lambda club, **why: club.set_league(min_games=2, club_name="Ours", **why),
    "season points": lambda club, **why: club.set_league(win_points=2, season="Spring", **why),
    "import": lambda club, **why: (
        club.import_results(
            file("date,winner,loser,season", "2026-01-03,X,A,Winter"), **why
        ).receipt
    ),
    "players": lambda club, **why: club.import_players(
        file("name,rating,date", "X,1400,", "B,1600,2026-01-09"), **why
    ),
    "competition": lambda club, **why: club.add_competition("Tennis", kind="challenge", **why),
    "competition set": lambda club, **why: club.set_competition("Squash", name="S", reach=1, **why),
    "competition close": lambda club, **why: club.close_competition("Squash", **why),
    "competition void": lambda club, **why: club.void_competition("Squash", **why),
    "front page": lambda club, **why: club.set_league(front_page="Squash", **why),
    "join": lambda club, **why: club.join_competition("Squash", "A", to=1, **why),
    "withdraw": lambda club, **why: club.withdraw_entrant("Squash", "B", **why),
    "move": lambda club, **why: club.move_entrant("Squash", "C", to=1, on="2026-01-05", **why),
    "swap": lambda club, **why: club.swap_entrants("Squash", "B", "C", **why),
    "away": lambda club, **why: club.mark_away("Squash", "B", until="2026-07-01", **why),
    "challenge": lambda club, **why: club.issue_challenge("C", "B", on="2026-04-01", **why).receipt,
    "accept": lambda club, **why: club.accept_challenge(1, **why),
    "decline": lambda club, **why: club.decline_challenge(1, **why),
    "cancel": lambda club, **why: club.cancel_challenge(1, **why),
    "award": lambda club, **why: club.award_challenge(1, "C", **why),
    "challenge result": lambda club, **why: club.record("C", "B", **why).receipt,
    "edit in": lambda club, **why: club.edit_match(2, "C", "B", competition="Squash", **why),
}
IN_TOURNAMENTS = {
    **{
        f"add {kind}": lambda club, kind=kind, **why: club.add_competition("T", kind=kind, **why)
        for kind in ("boxes", "round-robin", "knockout", "swiss", "table")
    },
    "set points": lambda club, **why: club.set_competition("Boxes", win_points=9, **why),
    "set start": lambda club, **why: club.set_competition("Boxes", starts="2026-05-01", **why),
    "set draw": lambda club, **why: club.set_competition("Cup", every=7, **why),
    "third place": lambda club, **why: club.set_competition("Cup", third_place=True, **why),
    "next cycle": lambda club, **why: club.next_in_competition("Boxes", **why).receipt,
    "next round": lambda club, **why: club.next_in_competition("Swiss", **why).receipt,
    "draft round": lambda club, **why: club.next_in_competition("Swiss", draft=True, **why).receipt,
    "requested bye": lambda club, **why: club.request_bye("Swiss", "J", round=1, points=0, **why),
    "board's result": lambda club, **why: club.record_boards("Swiss", "1=0-1", **why),
    "fix board": lambda club, **why: club.fix_board("Open", "G", "F", **why),
    "swap seats": lambda club, **why: club.swap_entrants("Open", "F", "G", **why),
    "unpair": lambda club, **why: club.unpair_round("Open", **why),
    "away from round": lambda club, **why: club.mark_away("Open", "F", until="2026-07-01", **why),
    "close Swiss": lambda club, **why: club.close_competition("Swiss", **why),
    "close boxes": lambda club, **why: club.close_competition("Boxes", **why),
    "void boxes": lambda club, **why: club.void_competition("Boxes", **why),
    "join box": lambda club, **why: club.join_competition("Boxes", "J", to=1, **why),
    "join cup": lambda club, **why: club.join_competition("Cup", "J", **why),
    "leave box": lambda club, **why: club.withdraw_entrant("Boxes", "F", **why),
    "expunge": lambda club, **why: club.withdraw_entrant("Boxes", "F", expunge=True, **why),
    "move box": lambda club, **why: club.move_entrant("Boxes", "H", to=1, **why),
    "fixture edit": lambda club, **why: club.edit_fixture(2, on="2026-06-20", home="I", **why),
    "fixture award": lambda club, **why: club.award_fixture(2, "I", **why),
    "fixture reopen": lambda club, **why: club.reopen_fixture(3, **why),
    "fixture result": lambda club, **why: club.record("H", "I", **why).receipt,
    "deduct in": lambda club, **why: club.adjust_player("F", points=-1, competition="Boxes", **why),
    "deduct there": lambda club, **why: club.deduct_points("Boxes", "F", 2, **why),
    "swap seeds": lambda club, **why: club.swap_entrants("Cup", "F", "I", **why),
    "replace": lambda club, **why: club.replace_entrant("Boxes", "H", "J", **why),
    "reschedule": lambda club, **why: club.reschedule_round("Cup", 1, on="2026-07-01", **why),
    "venue": lambda club, **why: club.edit_player("F", venue="The Crown", **why),
    "draft": lambda club, **why: club.next_in_competition("Boxes", draft=True, **why).receipt,
    "move in draft": lambda club, **why: club.move_entrant("Draft", "J", to=1, **why),
    "publish": lambda club, **why: club.publish_competition("Draft", **why),
    "retire entrant": lambda club, **why: club.retire_player("F", **why),
    "merge entrants": lambda club, **why: club.merge_players("H", "F", **why),
}
CARD = ["F beat H 3-1", "I drew with G"]
WITH_SQUADS = {
    "squad add": lambda club, **why: club.add_squad("Swan", "J", "New", add=True, **why),
    "squad edit": lambda club, **why: club.edit_squad("Crown", name="Rose", captain="G", **why),
    "squad join": lambda club, **why: club.join_squad("Crown", "J", **why),
    "squad leave": lambda club, **why: club.leave_squad("Crown", "G", **why),
    "card": lambda club, **why: club.score_fixture(2, rubbers=CARD, **why),
    "card's total": lambda club, **why: club.score_fixture(2, "2-0", **why),
    "card again": lambda club, **why: club.score_fixture(
        1, rubbers=["H beat F", "unplayed"], **why
    ),
    "card taken back": lambda club, **why: club.reopen_fixture(1, **why),
    "rubber": lambda club, **why: club.edit_match(5, "H", "F", **why),
    "merge squad's player": lambda club, **why: club.merge_players("F", "A", **why),
    "add social": lambda club, **why: club.add_competition("T", *"FGHIJ", kind="social", **why),
    "court": lambda club, **why: club.score_fixture(4, "15", **why),
    "latecomer": lambda club, **why: club.join_competition("Padel", "A", **why),
    "early leaver": lambda club, **why: club.withdraw_entrant("Padel", "F", **why),
    "label rename": lambda club, **why: club.rename_label("Darts", "Arrows", **why),
    "label merge": lambda club, **why: club.merge_labels("Darts", "Golf", **why),
    "label set": lambda club, **why: club.set_label("Darts", lowest_wins=True, **why),
    "label edit": lambda club, **why: club.edit_match(1, label="Darts", **why),
}
ACTIONS |= IN_TOURNAMENTS | WITH_SQUADS


def add_history(club):
    club.add_players(*"ABCD")
    club.record("A", "B", on="2026-01-10", score="2-1")
    club.record("B", "C", on="2026-02-10")
    club.record("C", "D", on="2026-02-11")
    club.void_match(3)
    club.adjust_player("A", by=40, on="2026-02-20")
    club.set_rules(regress=0.5, since="2026-02-25")
    club.start_season("Spring", on="2026-03-01")
    club.record("B", "C", on="2026-03-10")
    club.retire_player("D")


@pytest.fixture
def busy(db, ready):
    return ready(db, add_history)


def add_ladder(club):
    club.add_competition("Squash", "B", "C", kind="challenge", order="given", on="2026-01-01")
    club.issue_challenge("C", "B")


def add_tournaments(club):
    """Boxes with fixtures 1 and 2, a Swiss whose fixture 3 is awarded, a cup, a draft and more."""
    club.add_players(*"FGHIJ")
    club.add_competition("Boxes", *"FGHI", kind="boxes", group_size=2, on="2026-06-01")
    club.record("F", "G", score="3-1")
    club.add_competition("Swiss", *"FGJ", kind="swiss", order="given")
    club.award_fixture(3, "F")
    club.add_competition("Cup", *"FGHI", kind="knockout", order="given")
    club.add_competition("Draft", *"FGHIJ", kind="round-robin", groups=2, draft=True)
    club.add_competition("Open", *"FGHI", kind="swiss", order="given")


def add_squads(club):
    """A league whose fixture 1 has a card, an evening whose fixture 3 has a score, and labels."""
    club.add_players(*"FGHIJ")
    club.add_squad("Crown", "F", "G", captain="F")
    club.add_squad("Anchor", "H", "I")
    club.add_competition("Pool", kind="round-robin", scorecard="2s", meetings=2)
    club.score_fixture(1, rubbers=CARD)
    club.add_competition("Padel", *"FGHIJ", kind="social", total=24)
    club.score_fixture(3, "20")
    club.set_rules(label_weight=[("Golf", 0.5)], since="2026-06-01")
    club.record("F", "J", label="Darts")
    club.record("H", "J", label="Golf")


_REPORTS_AT_THE_START = {}
"""Most actions start from the same rows, and reading every report is most of their test."""


@pytest.mark.parametrize("name", ACTIONS)
def test_every_action_can_be_tried_done_undone_and_redone(db, ready, name):
    tournaments = [add_tournaments] if name in IN_TOURNAMENTS else []
    tournaments += [add_squads] if name in WITH_SQUADS else []
    busy = ready(db, add_history, *tournaments, add_ladder)
    if "league" in name:
        busy.add_league("spare")
        busy.in_league("spare").adjust_player("A", by=5)
    entries, stored = busy.audit(), every_row(busy)
    if (start := repr(stored)) not in _REPORTS_AT_THE_START:
        _REPORTS_AT_THE_START[start] = every_report(busy)
    before = _REPORTS_AT_THE_START[start]
    tried = ACTIONS[name](busy, reason="a test", dry_run=True)
    assert every_row(busy) == stored

    done = ACTIONS[name](busy, reason="a test")
    after = every_report(busy)
    assert done._replace(entry=None) == tried
    assert after != before
    assert [(row.id, row.reason) for row in busy.audit()[len(entries) :]] == [
        (done.entry, "a test")
    ]
    assert faults(busy) == []

    undone = busy.undo()
    assert undone.summary.startswith(f"Undid entry {done.entry}: {done.summary[:20]}")
    assert (every_report(busy), faults(busy)) == (before, [])
    if IS_LONG:
        busy.undo(undone.entry)
        assert (every_report(busy), faults(busy)) == (after, [])


def test_a_correction_reports_whose_rating_and_rank_moved(club):
    for sides in ("AB", "BC", "CA"):
        club.record(*sides)
    moves = [
        (move.player, round(move.rating_after, 2), move.rank_after)
        for move in club.void_match(1).moves
    ]
    assert moves == [("B", 1516, 1), ("C", 1500.74, 2), ("A", 1483.26, 3)]


@pytest.mark.parametrize(
    ("first", "sides", "options", "summary"),
    [
        ({"score": "1-3"}, ["C", "A"], {}, "C beat A 3-1"),
        ({"score": "9-11 9-11"}, ["A", "B"], {}, "A beat B 11-9 11-9"),
        ({"score": "1-3"}, [], {"score": "2-3"}, "B beat A 3-2"),
        ({"score": "3-1"}, [], {"score": "none"}, "A beat B"),
        ({"score": "3-1"}, [], {"draw": True}, "A drew with B"),
        ({"score": "1-1"}, ["A", "C"], {}, "A drew with C 1-1"),
        ({"draw": True}, [], {"score": "0-2"}, "B beat A 2-0"),
        ({"draw": True}, ["B", "A"], {}, "B beat A"),
        ({"score": "1-3"}, [], {"score": "2-1 ret"}, "B beat A 1-2 ret"),
        ({"score": "1-3"}, [], {"score": "6-4 3-6 (8-10)"}, "B beat A 4-6 6-3 [10-8]"),
        ({"draw": True}, [], {"score": "1-1 (3-4 pens)"}, "B beat A 1-1 (4-3) pens"),
    ],
)
def test_an_edit_keeps_what_is_not_given(club, first, sides, options, summary):
    club.record("A", "B", **first, weight=2, note="kept", on="2026-01-01 19:30")
    club.edit_match(1, *sides, **options)
    row = club.matches()[0]
    assert (row.summary, row.weight, row.note, str(row.time)) == (summary, 2, "kept", "19:30:00")


@pytest.mark.parametrize(
    ("played", "back"),
    [("2026-06-10", "2026-06-10"), (None, "today"), (None, "2026-06-15 12:00")],
)
def test_a_match_whose_day_is_changed_and_changed_back_keeps_its_place(club, clock, played, back):
    for sides in ("AB", "BC", "CD", "DA"):
        clock.advance(seconds=5)
        club.record(*sides, on=played)
    club.edit_match(2, on=back)
    before = every_report(club)
    club.edit_match(2, on="2026-06-01")
    club.edit_match(2, on="2026-06-02 10:00")
    club.edit_match(2, on=back)
    assert every_report(club) == before
    assert [row.match for row in club.matches()] == [1, 2, 3, 4]


def test_a_walkover_that_is_given_a_score_gets_its_weight_back(club):
    club.record("A", "B", score="w/o")
    club.edit_match(1, score="3-0")
    assert ratings(club)["A"] == 1516


@pytest.mark.parametrize(("sides", "home"), [("BA", "A"), ("CB", "C"), ("CA", "A")])
def test_home_follows_its_side_through_an_edit(club, sides, home):
    club.record("A", "B", home="A")
    club.edit_match(1, *sides)
    assert [row.player for row in club.match(1).players if row.home] == [home]


def test_a_match_lists_its_corrections_in_words(club):
    club.record("A", "B", score="3-1", on="2026-01-01")
    club.record("C", "D")
    club.acting_as("Sam").edit_match(1, "B", "A", reason="swapped")
    _, edit = club.match(1).entries
    assert (edit.actor, edit.reason) == ("Sam", "swapped")
    assert (edit.before, edit.after) == ("A beat B 3-1 on 2026-01-01", "B beat A 3-1 on 2026-01-01")


def test_the_audit_filters_by_player_match_and_day(club, clock):
    club.record("A", "B")
    clock.advance(days=2)
    club.record("C", "D")
    club.merge_players("A", "C")

    def ids(**filters):
        return [row.id for row in club.audit(**filters)]

    assert (ids(player="B"), ids(player="C"), ids(match=2)) == ([2, 3], [2, 3, 4, 5], [4])
    assert (ids(since="2026-06-16"), ids(until="2026-06-15")) == ([4, 5], [1, 2, 3])


def test_a_former_name_gets_the_new_one_and_is_not_given_away(club):
    club.rename_player("A", "Z")
    with refused("unknown_player", "sides", kind=NotFoundError, naming='"Z"', saying="now goes by"):
        club.record("A", "B", add=True)
    with refused("name_taken", naming='"Z"'):
        club.add_players("a")
    club.rename_player("Z", "a")
    assert (club.players()[0].player, club.players()[0].former_names) == ("a", "Z")


def test_a_merge_keeps_intos_start_and_voids_and_lists_the_others_adjustments(club):
    club.edit_player("A", rating=2000)
    club.edit_player("B", rating=1600)
    club.adjust_player("A", by=50)
    notices = club.merge_players("A", "B").notices
    assert "Voided adjustment 1: A's rating goes up by 50" in notices[1]
    assert ratings(club) == {"B": 1600, "C": 1500, "D": 1500}


def test_undo_takes_the_callers_own_actions_one_further_back_each_time(club):
    sam = club.acting_as("Sam")
    sam.record("A", "B")
    sam.record("B", "C")
    club.record("C", "D")
    sam.undo()
    sam.undo()
    assert summaries(club) == ["C beat D"]
    with refused("already_done"):
        sam.undo()


def test_undo_refuses_and_names_what_depends_on_an_entry(club):
    club.record("A", "B")
    club.record("C", "D")
    voided = club.void_match(1)
    for entry, dependants in ((3, ["5"]), (2, ["5", "4", "3"])):
        with refused("in_use", naming=voided.summary) as refusal:
            club.undo(entry)
        assert re.findall(r"\n  (\d+): ", str(refusal.value)) == dependants
    club.undo(4)
    club.undo(5)
    club.undo(3)
    assert summaries(club) == []


def test_a_rename_can_be_undone_although_the_player_has_played_since(club):
    entry = club.rename_player("A", "Z").entry
    club.record("Z", "B")
    club.undo(entry)
    assert summaries(club) == ["A beat B"]


def test_an_edit_cannot_be_undone_once_the_player_it_replaced_is_merged_away(club):
    club.record("A", "B")
    entry = club.edit_match(1, "C", "B").entry
    later = club.merge_players("A", "D")
    with refused("in_use", naming=later.summary):
        club.undo(entry)


def test_a_redo_is_refused_if_the_name_has_been_taken_since(club):
    club.add_players("E")
    undone = club.undo().entry
    later = club.add_players("e")
    with refused("in_use", naming=later.summary):
        club.undo(undone)


def test_an_undo_cannot_put_two_seasons_on_one_day(club):
    club.start_season("One", on="2026-02-01")
    entry = club.void_season("One").entry
    later = club.start_season("Two", on="2026-02-01")
    with refused("in_use", naming=f"{later.entry}: Season Two"):
        club.undo(entry)


def test_after_a_redo_undo_takes_back_the_redo(club):
    first = club.record("A", "B").receipt.entry
    club.record("C", "D")
    club.undo(club.undo(first).entry)
    club.undo()
    assert summaries(club) == ["C beat D"]


def test_after_an_undone_import_the_mended_file_imports_afresh_with_new_ids(club):
    club.import_results(file("date,winner,loser", "2026-01-01,A,B"))
    undone = club.undo().entry
    club.import_results(file("date,winner,loser", "2026-01-01,B,A"))
    assert [(row.match, row.summary) for row in club.matches()] == [(2, "B beat A")]
    with refused("in_use"):
        club.undo(undone)


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        (
            "UPDATE history SET rating = rating + 0.001 WHERE match_id = 2 AND slot = 1",
            "C in match 2 on 2026-02-10 has rating",
        ),
        (
            "DELETE FROM history WHERE match_id = 1 AND slot = 0",
            "A in match 1 on 2026-01-10 is missing",
        ),
        (
            "DELETE FROM history WHERE cause = 'season' AND slot = 2",
            "C in the season on 2026-03-01 is missing",
        ),
        (
            "UPDATE matches SET status = 'void' WHERE id = 2",
            "a row for B in match 2 that no fact gives",
        ),
        (
            "UPDATE standings SET wins = 9 WHERE player_id = 2",
            "line of B has wins 9, but a replay gives 2",
        ),
        ("DELETE FROM standings WHERE player_id = 1", "line of A is missing"),
    ],
)
@pytest.mark.every_case_on_postgres
def test_verify_names_the_first_row_that_differs_and_repair_mends_it_on_record(
    busy, statement, named
):
    sql(busy, statement)
    assert named in faults(busy)[0]
    entry = busy.repair().entry
    assert (faults(busy), busy.audit()[-1].action) == ([], "repair")
    with refused("cannot_undo"):
        busy.undo(entry)


@pytest.mark.parametrize(("match", "slot"), [(1, 0), (1, 1), (2, 3)])
def test_a_match_that_has_lost_a_player_is_named_and_never_read_as_another(club, match, slot):
    club.record("A", "B")
    club.record("A+B", "C+D")
    sql(club, f"DELETE FROM participants WHERE match_id = {match} AND slot = {slot}")
    for report in (club.matches, club.replay):
        with refused("damaged", kind=StorageError, naming=f"Match {match}"):
            report()


def test_verify_finds_a_lost_fact_which_no_repair_can_mend(busy):
    sql(busy, "DELETE FROM participants WHERE match_id = 2 AND slot = 1")
    assert "Match 2 has lost" in faults(busy)[0]
    with refused("damaged", naming="ladder restore BACKUP"):
        busy.repair()


@pytest.mark.parametrize(("first", "then"), [("0-3", "3-1"), ("3-0", "1-3")])
def test_a_score_alone_never_turns_the_winner(club, first, then):
    club.record("Lu", "Mei Lin", score=first, add=True)
    before = summaries(club)
    commands = ["match edit 1 Lu 'Mei Lin' --score 3-1", "match edit 1 'Mei Lin' Lu --score 3-1"]
    with refused("ambiguous_score", "score", naming=commands):
        club.edit_match(1, score=then)
    assert summaries(club) == before
