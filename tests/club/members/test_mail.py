from threading import Event

import pytest

from ladder import Club
from ladder.club.notifications.mail import sender_url
from ladder.club.notifications.plugins import load_plugin
from tests.mail_server import stop_key_in, token_in
from tests.observing import file, sql
from tests.refusals import refused

ANN, BO, CY, DI = (f"{name}@example.org" for name in ("ann", "bo", "cy", "di"))


@pytest.fixture
def invited(club, mailed):
    """The token that each member was mailed, by their address."""
    club.mail_invitations()
    return {to: token_in(text) for to, text in mailed().items()}


def as_holder(club, token):
    return club.for_visitor(club.visitor(token))


def every_cell(club):
    tables = ("links", "mailed_links", "outbox", "accounts", "audit", "changes")
    return str([sql(club, f"SELECT * FROM {table}") for table in tables])


def test_nothing_is_mailed_to_those_who_were_only_imported(club, mailed):
    club.import_players(file("Name,Email", "Eve,eve@example.org"))
    club.add_competition("T", kind="boxes")
    club.ask_for_link(ANN)
    assert mailed() == {}
    with refused("too_few", naming="not invited yet"):
        club.write_to_members("Hello", "All")


def test_invitations_go_once_to_each_with_a_token_that_is_made_as_it_is_sent(club, mailed):
    club.add_players("Eve")
    own = club.issue_links("Ann", organiser=True).rows[0].token
    trial = club.mail_invitations(dry_run=True)
    assert (trial.after, trial.notices) == (
        "Ann, Bo, Cy and Di",
        ["Left out, with no mail address: Eve."],
    )
    assert mailed() == {}
    club.mail_invitations()
    assert sql(club, "SELECT count(*) FROM links") == [(1,)]
    token = token_in(mailed()[ANN])
    assert (club.visitor(token)[1:3], club.visitor(own).organiser) == (("Ann", False), True)
    assert token not in every_cell(club)
    club.edit_player("Eve", email="eve@example.org")
    assert club.mail_invitations().after == "Eve"


def test_a_mail_is_plain_text_for_one_with_the_headers_that_stop_it(club, inbox, invited):
    club.set_league(club_name="Café Club")
    club.write_to_members("Night\nBcc: x@example.org", "Hall <b> @ 7\n\nBring a bat")
    club.send_messages()
    to, mail = inbox.mails[0]
    assert (len(inbox.mails), mail["To"], mail["From"]) == (4, to, "Café Club <club@example.org>")
    assert (mail["Subject"], mail.get_content_type()) == ("Night Bcc: x@example.org", "text/plain")
    text = mail.get_content()
    assert text.splitlines()[:3] == ["Hall <b> @ 7", "", "Bring a bat"]
    assert mail["List-Unsubscribe"].strip() == f"<http://localhost/stop/{stop_key_in(text)}>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert club.visitor(stop_key_in(text)) is None


def test_members_get_their_own_news_as_far_as_they_choose(club, clock, mailed, invited):
    as_holder(club, invited[BO]).change_own_details(hears=["results"])
    club.add_competition("T", "Ann", "Bo", "Cy", kind="boxes", ends="2026-06-25")
    news = mailed()
    assert (news.keys(), "Ann v Bo by 2026-06-25" in news[ANN]) == ({ANN, CY}, True)
    club.stop_mail(stop_key_in(news[CY]))
    as_holder(club, invited[ANN]).report_result(["Ann", "Bo"], {})
    assert list(mailed()) == [BO]
    clock.advance(days=5)
    assert {to: text[:8] for to, text in mailed().items()} == {ANN: "Reminder"}
    with refused("not_found"):
        club.stop_mail(stop_key_in(news[ANN])[:-1] + "x")


@pytest.mark.parametrize(
    ("whom", "expected"),
    [
        ({}, [ANN, BO, CY, DI]),
        ({"competition": "T", "group": 2}, [CY, DI]),
        ({"to_play": True}, [CY, DI]),
        ({"competition": "T", "group": 1}, [ANN, BO]),
    ],
)
def test_the_organiser_writes_to_all_or_to_some(club, mailed, invited, whom, expected):
    club.add_competition("T", kind="boxes", group_size=2, order="given")
    club.record("Ann", "Bo")
    mailed()
    club.write_to_members("Hello", "Text", **whom)
    assert sorted(mailed()) == expected


def test_a_refused_address_holds_up_nobody_and_is_shown(club, clock, inbox, mailed):
    inbox.unknown = {ANN}
    club.mail_invitations()
    assert sorted(mailed()) == [BO, CY, DI]
    assert [row[:2] for row in club.failed_mail()] == [("Ann", "invitation")]
    assert sql(club, "SELECT count(*) FROM links") == [(3,)]
    assert "ann@" not in str([club.failed_mail(), club.channels()])
    club.edit_player("Ann", email="anne@example.org")
    clock.advance(minutes=2)
    assert (list(mailed()), club.failed_mail()) == (["anne@example.org"], [])


def test_a_server_that_is_down_is_tried_once_and_not_for_every_mail(club, mailed, inbox):
    club.set_mail_sender("mailto://127.0.0.1:9?from=club@example.org")
    club.mail_invitations()
    club.send_messages()
    assert sql(club, "SELECT sum(attempts) FROM outbox") == [(1,)]
    inbox.serve(club)
    assert len(mailed()) == 4


def test_mail_is_paced_and_a_link_that_someone_waits_for_goes_first(
    club, inbox, invited, monkeypatch
):
    pauses = []
    monkeypatch.setattr("ladder.club.notifications.delivery.MAIL_PAUSE_SECONDS", 0.001)
    wait = Event.wait
    monkeypatch.setattr(
        Event, "wait", lambda event, timeout=None: pauses.append(timeout) or wait(event, timeout)
    )
    club.write_to_members("Hello", "Text")
    club.ask_for_link(DI)
    club.send_messages()
    assert (inbox.mails[0][0], pauses.count(0.001)) == (DI, 5)


def test_a_sender_must_be_for_mail_and_a_failed_trial_saves_nothing(club, inbox):
    with refused("bad_address", "url"):
        club.set_mail_sender("json://127.0.0.1:9")
    with refused("bad_address", "url"):
        club.set_mail_sender("mailto://127.0.0.1:9?from=club@example.org", trial=True)
    assert club.channels() == []
    club.set_mail_sender(inbox.url(""), trial=True)
    assert inbox.names() == ["club"]
    with refused("missing", naming="--address"):
        club.mail_invitations()


@pytest.mark.parametrize(
    ("server", "port", "mode"),
    [("smtp.gmail.com", 587, "starttls"), ("mx.example.org:465", 465, "ssl")],
)
def test_the_pages_three_answers_reach_apprise_whole(server, port, mode):
    plugin = load_plugin(sender_url(server, "club+x@example.org", "p@ss/w&rd%20#? +"))
    assert (plugin.smtp_host, plugin.port, plugin.secure_mode) == (server.split(":")[0], port, mode)
    assert (plugin.user, plugin.password) == ("club+x@example.org", "p@ss/w&rd%20#? +")
    assert plugin.from_addr[1] == "club+x@example.org"


# Signing in by mail


def link_for(club, mailed, address):
    club.ask_for_link(address)
    return token_in(mailed()[address.lower()])


def test_a_mailed_link_works_once_gives_no_role_and_signs_nobody_out(club, mailed):
    own = club.issue_links("Ann", organiser=True).rows[0].token
    token = link_for(club, mailed, ANN.upper())
    assert (club.visitor(token), token in every_cell(club)) == (None, False)
    device = club.sign_in_by_mail(token, "Ann", "A phone")
    assert (club.visitor(device).organiser, club.visitor(own).organiser) == (False, True)
    assert not club.visitor(club.sign_in(device, "Another")).organiser
    assert "email" in club.member("Ann").own
    with refused("needs_link"):
        club.sign_in_by_mail(token, "Ann", "A phone")


@pytest.mark.parametrize("meanwhile", ["time", "revoked", "other address"])
def test_a_mailed_link_ends(club, clock, mailed, invited, meanwhile):
    token = link_for(club, mailed, ANN)
    clock.advance(minutes=30 if meanwhile == "time" else 29)
    assert club.mailed_link_names(link_for(club, mailed, BO)) == ["Bo"]
    if meanwhile == "revoked":
        club.revoke_links("Ann")
    elif meanwhile == "other address":
        club.edit_player("Ann", email="anne@example.org")
    with refused("needs_link"):
        club.mailed_link_names(token)


def test_a_family_chooses_among_those_who_share_its_address(club, mailed, invited):
    club.edit_player("Bo", email=ANN)
    club.add_players("Kid", email=ANN)
    token = link_for(club, mailed, ANN)
    assert club.mailed_link_names(token) == ["Ann", "Bo"]
    with refused("needs_link"):
        club.sign_in_by_mail(token, "Cy", "A phone")
    assert club.visitor(club.sign_in_by_mail(token, "Bo", "A phone")).name == "Bo"


def test_requests_are_limited_by_address_and_in_all(club, clock, inbox, invited, monkeypatch):
    monkeypatch.setattr("ladder.club.access.mailed_links.MOST_IN_ALL", 5)
    for address in ["nobody@example.org"] * 6 + [ANN] * 4 + [BO] * 3:
        club.ask_for_link(address)
        if address == ANN:
            club.send_messages()
    club.send_messages()
    assert inbox.names() == ["ann", "ann", "ann", "bo", "bo"]
    clock.advance(hours=1)
    club.ask_for_link(ANN)
    assert ANN in inbox.take(club)


def test_revoking_ends_mail_its_sign_in_and_the_calendar_until_the_next_invitation(
    club, mailed, invited
):
    key = as_holder(club, invited[ANN]).calendar_key()
    club.write_to_members("Hello", "Text")
    club.revoke_links("Ann")
    club.ask_for_link(ANN)
    assert ANN not in mailed()
    club.mail_invitations("Ann")
    mailed()
    assert club.mailed_link_names(link_for(club, mailed, ANN)) == ["Ann"]
    with refused("not_found"):
        club.own_calendar(key)


def test_inviting_everyone_leaves_out_whoever_was_revoked_by_name(club, mailed, invited):
    club.revoke_links("Ann")
    club.revoke_links()
    assert club.mail_invitations().notices == ["Left out, because their link was revoked: Ann."]
    card = club.issue_links().rows[0].token
    club.ask_for_link(ANN)
    assert sorted(mailed()) == [BO, CY, DI]
    assert as_holder(club, club.sign_in(card, "A phone")).member().is_invited


@pytest.mark.parametrize("strangers_address", [None, "", "thief@example.org"])
def test_correcting_an_address_shuts_out_whoever_was_mailed_at_the_wrong_one(
    club, mailed, invited, strangers_address
):
    paper, device = club.issue_links().rows[0].token, club.sign_in(invited[ANN], "A phone")
    calendar = as_holder(club, device).calendar_key()
    as_holder(club, device).change_own_details(email=strangers_address, hears=[])
    confirmation = mailed().get("thief@example.org")

    notices = club.edit_player("Ann", email="anne@example.org").notices

    assert "The mail address of Ann has changed" in notices[-1]
    assert [own for own in (device, invited[ANN], paper) if club.visitor(own)] == [paper]
    with refused("not_found"):
        club.own_calendar(calendar)
    with refused("needs_link"):
        club.confirm_address(token_in(confirmation) if confirmation else "")
    club.mail_invitations("Ann")
    assert list(mailed()) == ["anne@example.org"]


def test_an_undo_that_changes_an_address_shuts_its_mailbox_out_too(club, mailed):
    entry = club.edit_player("Ann", email="typo@example.org").entry
    club.mail_invitations("Ann")
    token = token_in(mailed()["typo@example.org"])
    club.undo(entry)
    assert club.visitor(token) is None


def test_an_invitation_that_failed_goes_once_to_the_corrected_address(club, inbox, mailed):
    inbox.unknown.add(ANN)
    for _ in range(2):
        club.mail_invitations()
        mailed()
    club.edit_player("Ann", email="anne@example.org")
    assert mailed(again=True)["anne@example.org"].count("sign-in#") == 1


def test_an_organiser_who_came_in_by_mail_cannot_end_their_organisers_link(club, mailed, invited):
    link = club.issue_links("Ann", organiser=True).rows[0].token
    key = as_holder(club, link).devices()[0].key
    by_mail = as_holder(club, club.sign_in_by_mail(link_for(club, mailed, ANN), "Ann", "A phone"))
    assert [row.device for row in by_mail.devices()] == ["A phone"]
    assert by_mail.sign_out_device(key).entry is None


def test_a_new_address_counts_once_it_is_confirmed_from_there(club, mailed, invited):
    device = club.sign_in(invited[ANN], "A phone")
    as_holder(club, device).change_own_details(email="typo@example.org")
    wrong = mailed()["typo@example.org"]
    club.stop_mail(stop_key_in(wrong))
    assert (club.member("Ann").new_email, len(club.member("Ann").hears)) == (None, 5)
    as_holder(club, device).change_own_details(email="anne@example.org")
    with refused("needs_link"):
        club.confirm_address(token_in(wrong))
    token = token_in(mailed()["anne@example.org"])
    assert club.member("Ann").email == ANN
    with refused("needs_link"):
        club.mailed_link_names(token)
    club.confirm_address(token)
    assert (club.member("Ann").email, club.visitor(device).name) == ("anne@example.org", "Ann")
    assert club.visitor(invited[ANN]) is None


def test_a_restore_keeps_what_members_have_chosen_since(club, db, clock, mailed, invited):
    as_holder(club, invited[ANN]).change_own_details(share="members")
    assert "members' details" in club.backup("copy.db").notices[0]
    as_holder(club, invited[ANN]).change_own_details(share="organisers", hears=[])
    club.revoke_links("Bo")
    Club.restore("copy.db", db=db, clock=clock)
    club.write_to_members("Hello", "Text")
    assert (club.member("Ann").share, sorted(mailed())) == ("organisers", [CY, DI])
