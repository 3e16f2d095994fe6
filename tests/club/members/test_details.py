import csv
import stat
from pathlib import Path

import pytest

from ladder import Club
from tests.observing import file, groups, signed_in
from tests.refusals import refused


def details(club, name):
    return club.member(name)[1:5]


def seen_by(club):
    return [row.player for row in club.contacts()]


@pytest.mark.parametrize(
    ("email", "phone"),
    [
        ("eve@example.org", "07700 900123"),
        (" Eve@Example.ORG ", "+44 (0)7700-900123"),
        ("Eve Lee <eve@example.org>", "7700900123"),
        ("mailto:eve@example.org", "0044 7700 900 123"),
    ],
)
def test_details_as_people_type_them_are_stored_in_one_form(club, email, phone):
    club.add_players("Eve", email=email, phone=phone)
    assert details(club, "Eve") == ("eve@example.org", "+44 7700 900123", "organisers", {})


@pytest.mark.parametrize(
    ("field", "text", "code"),
    [
        ("email", "secret@example", "bad_address"),
        ("email", "secret@example.org; b@example.org", "bad_address"),
        ("email", "secret@example.org\nBcc: b@example.org", "bad_address"),
        ("phone", "900123", "bad_number"),
        ("phone", "07700 900123 900123", "bad_number"),
    ],
)
def test_a_bad_detail_is_refused_without_being_quoted(club, field, text, code):
    with refused(code, field) as caught:
        club.edit_player("Ann", **{field: text})
    assert text[:6] not in str(caught.value)


def test_a_number_needs_its_country_where_the_time_zone_has_none(empty):
    with refused("bad_number", "phone", naming="UTC"):
        empty.add_players("Eve", phone="07700 900123")


def test_the_audit_says_that_details_changed_and_an_undo_brings_them_back(club):
    before = details(club, "Ann")
    receipt = club.edit_player("Ann", email="new@example.org", phone="none", fields=["Box=Top"])
    assert receipt.summary == "Changed Ann's mail address, phone number and Box."
    assert details(club, "Ann") == ("new@example.org", None, "organisers", {"Box": "Top"})
    assert not any(text in str(club.audit()) for text in ("@", "7700", "Top"))
    club.undo()
    assert details(club, "Ann") == before


def test_a_list_updates_details_and_keeps_only_the_columns_that_are_named(club):
    lines = (
        "Name,Home phone,E-mail,Mobile,Box,Age",
        "Ann,,,07700 900999,2,40",
        "Eve,,e@example.org,,1,9",
    )
    club.import_players(file(*lines), fields=["box"], share="opponents")
    assert details(club, "Ann") == ("ann@example.org", "+44 7700 900999", "opponents", {"Box": "2"})
    assert details(club, "Eve") == ("e@example.org", None, "opponents", {"Box": "1"})
    assert club.import_players(file(*lines), fields=["box"]).entry is None
    with refused("not_found", "fields", naming='"Age"'):
        club.import_players(file(*lines), fields=["Division"])


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["Name,Email", "Eve,secret@"], "bad_rows"),
        (["Eve,secret@example.org", "Fay,f@example.org"], "unclear_file"),
        (["Name,Email", "Eve,secret@example.org", "Eve,other@example.org"], "bad_rows"),
    ],
)
def test_a_bad_list_is_refused_without_quoting_an_address(club, lines, code):
    with refused(code) as caught:
        club.import_players(file(*lines))
    assert "secret" not in str(caught.value)


def test_neither_a_list_nor_an_undo_overrules_a_member(club):
    entry = club.edit_player("Ann", share="members").entry
    signed_in(club, "Ann").change_own_details(email="", phone="07700 900555", share="opponents")
    own = None, "+44 7700 900555", "opponents", {}
    lines = "Name,Email,Phone", "Ann,ann@example.org,07700 900001"
    assert "Kept what Ann had set" in club.import_players(file(*lines), share="members").notices[-1]
    club.undo(entry)
    club.edit_player("Ann", share="members")
    assert details(club, "Ann") == own
    club.edit_player("Ann", phone="07700 900777")
    assert club.member("Ann").phone == "+44 7700 900777"
    club.undo()
    assert details(club, "Ann") == own


def test_a_merge_gives_the_survivor_what_they_lack(club):
    club.add_players("Anne", phone="07700 900888")
    club.edit_player("Ann", fields=["Box=1"])
    club.merge_players("Ann", "Anne")
    assert details(club, "Anne") == (
        "ann@example.org",
        "+44 7700 900888",
        "organisers",
        {"Box": "1"},
    )
    club.undo()
    assert details(club, "Anne") == (None, "+44 7700 900888", "organisers", {})


def test_the_exported_list_is_private_and_reads_back(club):
    club.edit_player("Ann", fields=["Shirt size==L"])
    club.export("players", "list.csv")
    with Path("list.csv").open(encoding="utf-8-sig") as written:
        first = next(csv.DictReader(written))
    assert (first["phone"], first["Shirt size"]) == ("'+44 7700 900001", "'=L")
    assert stat.S_IMODE(Path("list.csv").stat().st_mode) == 0o600
    other = Club.create("other.db", timezone="UTC")
    other.import_players("list.csv", fields=["Shirt size"])
    assert details(other, "Ann") == details(club, "Ann")
    with refused("file_exists"):
        club.export("players", "list.csv")
    with refused("organiser_only"):
        signed_in(club, "Ann").export_rows("players")


# Who sees them


def test_details_are_seen_as_far_as_their_member_has_agreed(club):
    ann, bo, cy = (signed_in(club, name) for name in ("Ann", "Bo", "Cy"))
    club.add_competition("T", "Ann", "Bo", kind="boxes")
    assert seen_by(bo) == ["Bo"]
    ann.change_own_details(share="opponents")
    assert (seen_by(bo), seen_by(cy)) == (["Ann", "Bo"], ["Cy"])
    club.record("Ann", "Bo")
    assert seen_by(bo) == ["Bo"]
    ann.change_own_details(share="members")
    assert seen_by(cy) == ["Ann", "Cy"]
    club.retire_player("Ann")
    assert (seen_by(cy), len(seen_by(club))) == (["Cy"], 4)
    with refused("needs_link"):
        club.for_visitor(None).contacts()
    for ask in (cy.member, cy.member_data):
        with refused("organiser_only"):
            ask("Bo")


def test_a_challenge_makes_an_opponent_and_a_draft_or_a_partner_does_not(club):
    club.edit_player("Ann", share="opponents")
    bo = signed_in(club, "Bo")
    club.add_competition("Draft", kind="boxes", draft=True)
    club.add_competition("Pairs", "Ann+Bo", "Cy+Di", kind="knockout")
    club.add_competition("L", kind="challenge", order="given")
    assert bo.contacts(opponents=True) == []
    club.issue_challenge("Bo", "Ann")
    assert [row.player for row in bo.contacts(opponents=True)] == ["Ann"]


# Groups from a field


@pytest.mark.parametrize("kind", ["boxes", "round-robin"])
def test_a_field_makes_the_groups_of_a_draw(empty, kind):
    lines = "Name,Box", "A,Box 10", "B,box 2", "C,Box 10", "D,Box 2", "E,Box 10", "F,"
    empty.import_players(file(*lines), fields=["Box"])
    notices = empty.add_competition("T", kind=kind, groups_from="box").notices
    assert groups(empty) == "BD ACE"
    assert notices[0].startswith("Left out F")
    assert empty.next_in_competition("T").competition == "T 2"


@pytest.mark.parametrize(
    ("sides", "options", "code"),
    [
        ("ABD", {"kind": "boxes"}, "not_applicable"),
        ("ABC", {"kind": "boxes"}, "not_applicable"),
        ("AB", {"kind": "knockout"}, "not_applicable"),
        ("AB", {"kind": "round-robin", "groups": 1}, "conflicting_options"),
        ("AB", {"kind": "boxes", "groups_from": "Age"}, "not_found"),
    ],
)
def test_groups_that_a_field_cannot_make_are_refused(empty, sides, options, code):
    empty.import_players(file("Name,Box", "A,1", "B,1", "C,2", "D,"), fields=["Box"])
    with refused(code):
        empty.add_competition("T", *sides, **{"groups_from": "Box", **options})


def test_a_list_updates_the_fields_that_the_club_has_and_says_what_it_replaces(club):
    club.import_players(file("Name,Box", "Ann,1", "Bo,1"), fields=["Box"])
    again = club.import_players(file("Name,Email,box", "Ann,a@example.org,2", "Bo,,1", "Cy,,2"))
    assert again.notices[-1] == "It replaces details of Ann (mail address, Box)."
    assert [club.member(name).fields["Box"] for name in ("Ann", "Bo", "Cy")] == ["2", "1", "2"]


def test_a_list_without_headers_is_refused_without_quoting_a_number(club):
    with refused("unclear_file", naming="first row of headers"):
        club.import_players(file("Eve,07700 900123", "Fay,07700 900124"))


def test_a_merge_keeps_the_more_private_choices(club):
    signed_in(club, "Ann").change_own_details(share="organisers", hears=[])
    club.add_players("Anne", share="members")
    club.merge_players("Ann", "Anne")
    assert (signed_in(club, "Bo").contacts("Anne"), club.member("Anne").hears) == ([], [])


def test_a_members_adding_cannot_be_undone_once_they_have_set_their_details(club):
    entry = club.add_players("Eve", phone="07700 900005", share="members").entry
    signed_in(club, "Eve").change_own_details(share="organisers")
    with refused("in_use", naming="Eve set their own"):
        club.undo(entry)
