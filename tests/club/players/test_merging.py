"""A merge leaves nothing behind with the player who is gone."""

import pytest

from ladder.store.models import metadata
from tests.observing import every_report, faults, file, signed_in, sql
from tests.refusals import refused

# These rows keep the old id, and whatever reads them follows the merge.
FOLLOWED = {"claims.reporter_id", "disputes.player_id", "reporters.player_id"}
FOLLOWED |= {"proposals.player_id", "proposals.agreed_by_id", "forgotten_names.player_id"}
# Nothing reads these. They are copied to the player who is kept, and stay for an undo.
KEPT_FOR_UNDO = {"contacts.player_id", "accounts.player_id"}
# A squad is never merged.
OF_SQUADS = {"squad_members.squad_id", "cards.first_id", "cards.second_id"}
REFERENCES = {
    f"{table.name}.{key.parent.name}"
    for table in metadata.sorted_tables
    for key in table.foreign_keys
    if key.column.table.name == "players"
} - OF_SQUADS


def references_to(club, player):
    """The columns in which a row that is in force refers to a player."""
    found = set()
    for reference in REFERENCES:
        table, column = reference.split(".")
        in_force = "AND NOT voided" if "voided" in metadata.tables[table].c else ""
        if sql(club, f"SELECT 1 FROM {table} WHERE {column} = {player} {in_force}"):
            found.add(reference)
    return found


def test_a_merge_deals_with_every_table_that_refers_to_a_player(club):
    club.add_players("Old", "Older", rating=1600)
    club.merge_players("Older", "Old")
    club.record("Old", "B", on="2026-01-05")
    club.adjust_player("Old", by=10)
    old = signed_in(club, "Old")
    entered = old.report_result(["Old", "C"], {}).match.match
    disputed = signed_in(club, "D").report_result(["D", "Old"], {}).match.match
    old.dispute_match(disputed, reason="We never played")
    club.add_players("E")
    # A pair's first column holds whichever player was added first.
    for name, pair in (("Early", "Old+E"), ("Late", "B+Old")):
        club.add_competition(name, "C+D", pair, kind="challenge", order="given")
        club.decline_challenge(club.issue_challenge(pair, "C+D", competition=name).challenge)
        club.issue_challenge("C+D", pair, competition=name)
        for sides in (("C+D", pair), (pair, "C+D")):
            club.add_competition(f"{name} {sides[0]}", *sides, kind="knockout", order="given")
    club.edit_player("Old", email="old@example.org")
    first, second = (row.challenge for row in club.challenges(unsettled=True))
    old.propose_times("2026-06-20 19:00", challenge=first)
    signed_in(club, "C").propose_times("2026-06-21 19:00", challenge=second)
    old.agree_time(2, "2026-06-21 19:00")
    old.go_away("2026-06-18")
    club.add_squad("Crown", "Old", captain="Old")
    club.add_squad("Anchor", "B")
    club.add_competition("Pool", kind="round-robin", scorecard="1s")
    old.score_fixture(club.fixtures(competition="Pool")[0].fixture, rubbers=["Old beat B"])
    club.retire_player("Old")
    [(old_id,)] = sql(club, "SELECT id FROM players WHERE name = 'Old'")
    # Retiring signs a player out and ends their mail, so those rows are put back by hand.
    for table, columns, values in [
        ("links", "token_hash, organiser", "'left over', false"),
        ("channels", "id, url, service, organiser", "1, 'json://', 'JSON', false"),
        ("outbox", "id, channel_id, body, queued_at, attempts", "1, 1, '', 0, 0"),
        (
            "mailed_links",
            "token_hash, purpose, mailed_to, made_at, is_spent",
            "'left over', 'sign in', '', 0, false",
        ),
        ("forgotten_names", "name_hash, since", "'', 0"),
    ]:
        sql(club, f"INSERT INTO {table} (player_id, {columns}) VALUES ({old_id}, {values})")
    assert references_to(club, old_id) == REFERENCES, "Give Old a row in each new table."

    club.merge_players("Old", "A")

    assert references_to(club, old_id) == FOLLOWED | KEPT_FOR_UNDO
    assert club.contacts() == [("A", "old@example.org", None)]
    assert [(row.sent_by, row.rubbers[0].summary) for row in club.open_cards()] == [
        ("A", "A beat B")
    ]
    assert club.squad("Crown").row.captain == "A"
    assert str(club.member("A").away_until) == "2026-06-18"
    assert club.result_state(entered).reporter == "A"
    assert [each.player for each in club.result_state(disputed).disputes] == ["A"]
    assert faults(club) == []


@pytest.fixture
def twice(club):
    """A match that was typed under one spelling and imported under another, and one more."""
    club.record("Jon", "B", on="2026-03-01", note="typed", add=True)
    club.record("Jon", "B", on="2026-03-20")
    club.import_results(file("date,winner,loser,score", "2026-03-01,John,B,3-1"), add=True)
    return club


def test_a_merge_that_may_double_a_match_lists_it_and_stops(twice):
    before = every_report(twice)
    with refused(
        "same_match", "duplicates", naming=["Match 1: Jon", "may be match 3: John"]
    ) as question:
        twice.merge_players("John", "Jon")
    assert "Match 2" not in str(question.value)
    assert every_report(twice) == before
    twice.merge_players("John", "Jon", duplicates="add")
    assert len(twice.matches()) == 3


@pytest.mark.parametrize(("source", "into"), [("John", "Jon"), ("Jon", "John")])
def test_a_merge_makes_two_reports_one_match_which_both_reporters_still_know(twice, source, into):
    before = every_report(twice)
    twice.merge_players(source, into, duplicates="skip")
    merged = [(row.summary, row.note) for row in twice.matches()]
    assert merged == [(f"{into} beat B 3-1", "typed"), (f"{into} beat B", None)]
    again = twice.import_results(
        file("date,winner,loser,score", "2026-03-01,John,B,3-1"), sync=True
    )
    assert (again.receipt.entry, faults(twice)) == (None, [])
    twice.undo()
    assert every_report(twice) == before
    twice.merge_players(source, into, duplicates="skip")
    assert twice.record(into, "B", on="2026-03-01").match == 4
