"""Each recipient gets a message once, however often it is tried."""

import smtplib

import pytest

from ladder import Club
from ladder.club.notifications.services import deliver
from ladder.store.database import Database
from tests.observing import sql
from tests.store.freeze import fill

TELEGRAM = "tgram://123456789:abcdefg_hijk"
OK, DOWN = (200, {"ok": True, "result": {}}), (503, {})


def queue(club, url):
    """Add a channel, and one message for it."""
    club.add_channel(url)
    club.record("A", "B", add=True)


@pytest.mark.parametrize(
    "recipients",
    [
        "to=ann@example.org,bob@example.org,cy@example.org",
        "to=ann@example.org&cc=bob@example.org&bcc=cy@example.org",
        "to=ann@example.org,bob@example.org&cc=cy@example.org,ann@example.org",
        "to=ann@example.org,cy@example.org,ann@example.org&bcc=bob@example.org",
    ],
)
def test_a_refused_address_sends_the_others_no_second_mail(empty, clock, inbox, recipients):
    queue(empty, inbox.url(recipients))
    inbox.unknown.add("bob@example.org")
    for _ in range(2):
        [row] = empty.send_messages()
        assert inbox.names() == ["ann", "cy"]
        assert row.failure == "Sent in part. The service did not answer, or refused"
        clock.advance(hours=1)
    inbox.unknown.clear()
    assert [row.sent for row in empty.send_messages()] == [1]
    assert inbox.names() == ["ann", "bob", "cy"]


def test_a_mail_service_sends_a_copied_address_one_mail(service):
    url = "sendgrid://key:club@example.org/ann@example.org/bob@example.org?cc=cy@example.org"
    assert deliver(url, "Riverside", "News", None) is None
    assert [str(service.taken).count(f"{name}@") for name in ("ann", "bob", "cy")] == [1, 1, 1]


def test_a_channel_of_an_older_club_sends_once_too(db, clock, inbox):
    fill(db, "0011")
    url = inbox.url("to=ann@example.org,bob@example.org")
    with Database(db).writing() as connection:
        connection.exec_driver_sql(f"UPDATE channels SET url = '{url}' WHERE id = 2")
        connection.exec_driver_sql("DELETE FROM outbox WHERE channel_id = 1")
        connection.exec_driver_sql("DELETE FROM channels WHERE id = 1")
        connection.commit()
    inbox.unknown.add("bob@example.org")
    Club(db, clock=clock).send_messages()
    first = inbox.names()
    Club(db, clock=clock).send_messages(again=True)
    assert inbox.names() == first != []


def test_a_bad_recipient_delays_no_later_message_to_the_others(empty, clock, inbox):
    queue(empty, inbox.url("to=ann@example.org,bob@example.org"))
    inbox.unknown.add("bob@example.org")
    empty.send_messages()
    empty.record("A", "B", score="3-0")
    empty.send_messages()
    assert inbox.names() == ["ann", "ann"]
    [row] = empty.channels()
    assert (row.waiting, f"{row.next_try:%H:%M}") == (2, "12:01")
    assert empty.send_messages() == []
    for _ in range(7):
        clock.advance(hours=12)
        empty.send_messages()
    assert empty.channels()[0].given_up == 2
    inbox.unknown.clear()
    empty.send_messages(again=True)
    assert inbox.names() == ["ann", "ann", "bob", "bob"]


@pytest.mark.parametrize(
    ("url", "field"), [(f"{TELEGRAM}/11/22", "chat_id"), ("ntfy://ntfy.test/11/22", "topic")]
)
def test_a_failing_chat_sends_the_other_no_second_copy(empty, service, url, field):
    queue(empty, url)
    service.answer = lambda payload: DOWN if str(payload[field]) == "22" else OK
    empty.send_messages()
    service.answer = lambda payload: OK
    empty.send_messages(again=True)
    assert [str(payload[field]) for payload in service.taken] == ["11", "22"]


@pytest.mark.parametrize("url", [f"{TELEGRAM}/11/22", "workflows://teams.test/abc/def"])
def test_each_piece_of_a_long_message_arrives_once(empty, service, url):
    queue(empty, url)
    body = " ".join(f"Word{number}" for number in range(1000))
    sql(empty, f"UPDATE outbox SET body = '{body}'")
    service.answer = lambda payload: DOWN if len(service.requests) == 3 else OK
    assert empty.send_messages()[0].failure
    assert empty.send_messages(again=True)[0].sent == 1
    in_two_tries, service.taken = service.taken, []
    assert deliver(url, empty.about().name, body, None) is None
    assert sorted(map(str, in_two_tries)) == sorted(map(str, service.taken))


def test_progress_is_stored_before_the_next_recipient_and_names_nobody(empty, service):
    queue(empty, "ntfy://ntfy.test/s3cret1/s3cret2")
    stored = []

    def answer(payload):
        stored.append(sql(empty, "SELECT delivered FROM outbox")[0][0])
        return OK

    service.answer = answer
    empty.send_messages()
    assert [bool(each) for each in stored] == [False, True]
    assert "s3cret" not in str(stored)


def test_a_long_send_keeps_its_channel_from_other_senders(empty, clock, service):
    queue(empty, f"{TELEGRAM}/11/22/33")

    def slowly(payload):
        if len(service.requests) <= 3:
            clock.advance(minutes=10)
            empty.send_messages()
        return OK

    service.answer = slowly
    empty.send_messages()
    assert [payload["chat_id"] for payload in service.taken] == [11, 22, 33]


@pytest.mark.parametrize("option", ["", "&cto=1&rto=1"])
def test_a_mail_server_that_takes_90_seconds_is_waited_for(empty, inbox, monkeypatch, option):
    hand_over = smtplib.SMTP.data

    def slowly(connection, message):
        answer = hand_over(connection, message)
        if connection.sock.gettimeout() < 90:
            raise TimeoutError
        return answer

    monkeypatch.setattr(smtplib.SMTP, "data", slowly)
    queue(empty, inbox.url(f"to=ann@example.org{option}"))
    empty.send_messages()
    empty.send_messages(again=True)
    assert inbox.names() == ["ann"]


def test_a_hook_that_takes_90_seconds_is_waited_for(service, monkeypatch):
    def slowly(session, request, timeout, **options):
        if timeout[1] < 90:
            raise TimeoutError
        return service.send(request)

    monkeypatch.setattr("requests.Session.send", slowly)
    assert deliver("json://hook.test", "Riverside", "News", None) is None
