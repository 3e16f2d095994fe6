"""Drafts: changing them freely, publishing them, and what comes in meanwhile."""

import pytest

from ladder import NotAllowedError, NotFoundError
from tests.observing import faults, file, groups, order, pairings, play, signed_in, sql
from tests.refusals import refused

pytestmark = pytest.mark.no_case_on_postgres
KINDS = ["challenge", "boxes", "round-robin", "knockout", "swiss", "table"]


def seats(club, name="T"):
    """A draft's entrants, with a space between groups."""
    rows = club.draft(name).rows
    return "".join(
        " " * (at > 0 and row.group != rows[at - 1].group) + row.player
        for at, row in enumerate(rows)
    )


@pytest.mark.parametrize("kind", [*KINDS, "social"])
def test_only_organisers_see_a_draft_and_it_takes_no_result(draw, kind):
    club = draw(kind, draft=True)
    for reader in (signed_in(club, "A"), club.for_visitor(None)):
        assert reader.competitions() == reader.competition_names() == reader.draft_names() == []
        assert reader.fixtures() == []
        with refused("not_found", kind=NotFoundError) as caught:
            reader.competition("t")
        assert "T" not in str(caught.value).replace("To ", "")
        with refused("organiser_only", kind=NotAllowedError):
            reader.draft("T")
    assert [(row.competition, row.is_draft) for row in club.competitions()] == [("T", True)]
    assert club.match(club.record("A", "D").match).competition is None
    for attempt in (
        lambda: club.record("A", "B", competition="T"),
        lambda: club.edit_match(1, competition="T"),
        lambda: club.close_competition("T"),
        lambda: club.set_league(front_page="T"),
    ):
        with refused("draft", naming="competition publish T"):
            attempt()
    with refused("bad_rows", saying="still a draft"):
        club.import_results(file("winner,loser", "B,C"), competition="T")


@pytest.mark.parametrize("kind", KINDS)
def test_a_draft_is_changed_published_and_taken_back(draw, kind):
    club = draw(kind, draft=True)
    club.add_players("Y", "Z")
    club.join_competition("T", "Z")
    club.withdraw_entrant("T", "B")
    club.replace_entrant("T", "C", "Y")
    if kind != "table":
        club.swap_entrants("T", "A", "D")
        club.swap_entrants("T", "A", "D")
    assert seats(club) == "AYDZ"
    published = club.publish_competition("T")
    assert (order(club) if kind == "challenge" else groups(club)) == "AYDZ"
    with refused("already_done"):
        club.publish_competition("T")
    club.record("A", "D" if kind == "swiss" else "Z", competition="T")
    with refused("in_use"):
        club.undo(published.entry)
    club.undo()
    club.undo(published.entry)
    assert (seats(club), faults(club)) == ("AYDZ", [])


def test_a_published_ladder_shows_nothing_of_its_drafting(draw):
    club = draw("challenge", draft=True)
    club.move_entrant("T", "D", to=1)
    club.withdraw_entrant("T", "B")
    club.publish_competition("T")
    assert (order(club), len(club.position_history())) == ("DAC", 3)


def test_boxes_take_any_size_and_close_up_over_an_empty_one(draw):
    club = draw("boxes", "ABCDEF", group_size=2, draft=True)
    club.move_entrant("T", "C", to=1)
    assert club.draft("T").notices == ["Box 2 has only one entrant."]
    with refused("too_few", naming="Box 2"):
        club.publish_competition("T")
    club.move_entrant("T", "D", to=3)
    assert seats(club) == "ABC DEF"
    club.move_entrant("T", "F", to=3)
    club.move_entrant("T", "A", to=3)
    assert (seats(club), sorted(pairings(club).split())) == ("BC DE AF", ["AF", "BC", "DE"])
    with refused("out_of_range", "to"):
        club.move_entrant("T", "A", to=5)


def test_any_two_slots_of_a_bracket_can_be_swapped(draw):
    club = draw("knockout", "ABCDE", draft=True)
    club.swap_entrants("T", "A", "E")
    assert pairings(club) == "DA E? BC ??"
    with refused("repeated"):
        club.swap_entrants("T", "A", "a")


def test_a_draft_without_a_day_starts_when_it_is_published(draw, clock):
    draw("boxes", name="B", draft=True)
    draw("boxes", name="Fixed", ends="2026-03-20", draft=True)
    draw("round-robin", name="Dated", every=7, on="2026-03-10", draft=True)
    club = draw("round-robin", every=7, draft=True)
    club.edit_fixture(club.fixtures(competition="T")[-1].fixture, on="2026-05-01")
    clock.advance(days=3)
    for row in club.draft_names():
        club.publish_competition(row.name)
    assert [(str(row.started), str(row.ends)) for row in club.competitions()] == [
        ("2026-03-04", "2026-04-01"),
        ("2026-03-04", "2026-03-20"),
        ("2026-03-10", "None"),
        ("2026-03-04", "None"),
    ]
    assert [f"{row.date:%m-%d}" for row in club.fixtures(competition="T")][1:] == [
        *["03-04", "03-11", "03-11", "03-18", "05-01"]
    ]


@pytest.fixture
def boxes(draw, clock):
    """Boxes of ABC and DEF in which C is to go down and F up, with the next cycle drafted."""
    club = draw("boxes", "ABCDEF", group_size=3, up=1, down=1)
    play(club, "FD3-0 AB3-0 BC3-0")
    clock.advance(days=20)
    club.next_in_competition("T", "U", draft=True)
    return club


def test_a_next_cycle_says_why_each_is_there(boxes):
    boxes.add_players("N")
    boxes.join_competition("U", "N")
    boxes.move_entrant("U", "E", to=1)
    assert [(row.player, row.arrival, row.why) for row in boxes.draft().rows] == [
        ("B", "stayed", "Stayed, 1st in box 1"),
        ("A", "stayed", "Stayed, 2nd in box 1"),
        ("F", "up", "Up, from 1st in box 2"),
        ("E", "up", "Up, from 3rd in box 2, without playing; placed by hand"),
        ("C", "down", "Down, from 3rd in box 1"),
        ("D", "stayed", "Stayed, 2nd in box 2"),
        ("N", "new", "New"),
    ]


def test_the_cycle_before_stays_open_until_the_next_is_published(boxes, clock):
    boxes.set_league(front_page="T")
    assert boxes.match(boxes.record("A", "C", score="3-0").match).competition == "T"
    with refused("already_done", naming="competition publish U"):
        boxes.next_in_competition("T")
    clock.advance(days=2)
    assert boxes.publish_competition("U").summary.startswith("Closed T. Published U")
    old, new = boxes.competitions()
    assert (str(old.closed), str(new.started), new.is_front_page) == (*["2026-03-23"] * 2, True)


@pytest.mark.parametrize(("answer", "after"), [("redraw", "ABE CDF"), ("keep", "ABF CDE")])
def test_results_since_it_was_drafted_are_shown_first(boxes, answer, after):
    play(boxes, "EF3-0 ED3-0")
    changes = ["E would be in box 1, not box 2.", "F would be in box 2, not box 1."]
    assert (boxes.draft().changes, seats(boxes, "U")) == (changes, "BAF CDE")
    with refused("stale", naming=[*changes, "--redraw", "--keep"]):
        boxes.publish_competition("U")
    boxes.publish_competition("U", **{answer: True})
    boxes.edit_match(1, note="The organiser's answer holds.")
    assert " ".join("".join(sorted(box)) for box in groups(boxes, "U").split()) == after


def test_a_move_by_hand_outlasts_a_redraw(boxes):
    boxes.withdraw_entrant("U", "A")
    boxes.move_entrant("U", "E", to=3)
    boxes.move_entrant("U", "D", to=3)
    play(boxes, "EF3-0 ED3-0")
    assert boxes.draft().changes == ["F would be in box 2, not box 1."]
    assert "E would be in box 1, not box 3, but stays where they were put." in boxes.draft().notices


def test_those_who_join_or_leave_the_old_cycle_meanwhile_are_shown_too(boxes):
    boxes.add_players("N")
    boxes.join_competition("T", "N")
    boxes.withdraw_entrant("T", "A")
    assert sorted(boxes.draft().changes) == [
        "A would be out, having left T.",
        "C would be in box 1, not box 2.",
        "N would be in box 2, having joined T.",
    ]
    boxes.publish_competition("U", redraw=True)
    assert groups(boxes, "U") == "BFC DEN"


def test_someone_who_was_entered_in_the_draft_takes_a_leavers_place(boxes):
    boxes.add_players("N")
    boxes.join_competition("U", "N", to=1)
    assert boxes.draft().changes == []
    boxes.retire_player("A")
    assert boxes.draft().changes == []


def test_retiring_and_merging_reach_a_draft(draw):
    club = draw("knockout", "ABCDE", draft=True)
    assert club.retire_player("A").notices == ["A left the draft T."]
    club.merge_players("B", "C")
    assert (seats(club), pairings(club)) == ("CDE", "DE C?")


def test_the_news_goes_out_once_on_publishing_even_after_a_newer_competition(draw):
    club = draw("table", name="First")
    club.add_channel("json://hook.test")
    draw("boxes", draft=True)
    club.move_entrant("T", "A", to=2)
    club.move_entrant("T", "A", to=1)
    draw("table", name="Later")
    signed_in(club, "A").report_result(["B", "A"], {})

    def news():
        return [text for (text,) in sql(club, "SELECT body FROM outbox") if " T" in text]

    assert news() == []
    club.publish_competition("T")
    club.set_competition("T", win_points=3)
    assert news() == ["A new competition, T, starts on 2026-03-01, with 4 entrants."]


@pytest.fixture
def pools(draw):
    club = draw("round-robin", "ABCDEF", groups=2)
    play(club, "AB AC BC DE")
    return club


def test_play_offs_take_the_top_of_each_group_and_keep_them_apart(pools):
    play(pools, "DF EF")
    receipt = pools.add_competition("Finals", kind="knockout", source="T", top=2)
    assert (pairings(pools, "Finals"), receipt.notices) == ("AE DB ??", [])
    (notice,) = pools.edit_match(3, "C", "B").notices
    assert notice.startswith("C would now qualify for Finals, which stays as it was drawn.")
    assert pools.edit_match(3, note="Said once").notices == []


def test_drafted_play_offs_follow_the_last_results(pools):
    receipt = pools.add_competition("Finals", kind="knockout", source="T", top=2, draft=True)
    assert "T still has 2 fixtures to settle." in receipt.notices
    assert pools.draft().rows[1].why == "1st in division 2"
    play(pools, "DF FE")
    assert pools.draft().changes == ["E would be out.", "F would be in, as seed 4."]
    pools.publish_competition("Finals", redraw=True)
    assert pairings(pools, "Finals") == "AF DB ??"


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda club: club.retire_player("B"), "ACDE"),
        (lambda club: club.replace_entrant("Cup", "B", "E"), "AECD"),
        (lambda club: club.swap_entrants("Cup", "A", "D"), "DBCA"),
        (lambda club: club.withdraw_entrant("Cup", "C"), "BAD"),
    ],
    ids=["retire", "replace", "swap", "withdraw"],
)
def test_redrawn_play_offs_keep_every_qualifier_and_what_the_organiser_did(draw, change, after):
    club = draw("round-robin", "ABCDE")
    play(club, "AB AC AD AE BC BD BE CD CE DE")
    club.add_competition("Cup", kind="knockout", source="T", top=4, draft=True)
    change(club)
    club.edit_match(1, "B", "A")
    club.redraw_draft("Cup")
    assert (seats(club, "Cup"), club.draft().changes) == (after, [])


def test_a_draft_is_not_published_with_a_round_before_its_first_day(draw, clock):
    club = draw("round-robin", every=7, draft=True)
    club.reschedule_round("T", 2, on="2026-03-10")
    clock.advance(days=20)
    with refused("dates_out_of_order", naming="competition reschedule"):
        club.publish_competition("T")


@pytest.mark.parametrize(
    ("sides", "options", "code"),
    [
        ("", {"top": 2}, "conflicting_options"),
        ("AB", {"source": "T"}, "conflicting_options"),
        ("", {"source": "Nothing"}, "not_found"),
        ("", {"source": "T", "top": 0}, "out_of_range"),
    ],
)
def test_qualifiers_that_make_no_sense_are_refused(pools, sides, options, code):
    with refused(code):
        pools.add_competition("Finals", *sides, kind="knockout", **options)


def test_a_newcomer_joins_a_draft_with_add(draw):
    club = draw("swiss", draft=True)
    with refused("unknown_player", naming="--add"):
        club.join_competition("T", "Zoe")
    club.join_competition("T", "Zoe", add=True)
    assert "Zoe" in seats(club)
