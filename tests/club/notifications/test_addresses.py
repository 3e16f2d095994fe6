"""A channel that a visitor adds reaches public addresses only."""

import gc
import socket

import pytest
import requests

from ladder import Club
from ladder.club.notifications.addresses import is_public
from ladder.club.notifications.services import deliver
from ladder.store.database import Database
from tests.observing import sql
from tests.refusals import refused
from tests.store.freeze import fill

NOT_PUBLIC = "Only a channel added in a terminal may reach an address that is not public"


@pytest.fixture
def web(empty):
    """The club as an organiser's link has it."""
    return empty.for_visitor(empty.visitor(empty.add_organiser("Sec").rows[0].token))


def failures(club):
    """How its one channel fails a test, and then some news."""
    club.record("A", "B", add=True)
    return [row.failure for row in club.try_channels() + club.send_messages()]


def limits(club):
    return [row.public_only for row in club.channels()]


@pytest.mark.parametrize(
    "address", ["1.1.1.1", "172.32.0.1", "2606:4700::1111", "::ffff:1.1.1.1", "64:ff9b::101:101"]
)
def test_these_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1"),
        *("100.64.0.1", "169.254.169.254", "168.63.129.16", "192.0.0.192", "198.18.0.1"),
        *("224.0.0.1", "240.0.0.1", "255.255.255.255"),
        *("::", "::1", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001:db8::1"),
        *("::ffff:127.0.0.1", "::ffff:a00:1", "::127.0.0.1", "::ffff:0:a00:1", "2001::1"),
        *("64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "3fff::1"),
        *("0x7f.1", "2130706433", "example.org", "/run/socket", ""),
    ],
)
def test_these_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        "json://127.0.0.1:{port}/x",
        "json://inside.test:{port}/x",
        "json://2130706433:{port}/x",
        "json://0x7f.0.0.1:{port}/x",
        "ntfy://inside.test:{port}/topic",
        "mailto://inside.test:{port}?from=club@example.org",
        "mailtos://club:secret@example.org:{port}?smtp=inside.test",
        "mailtos://club:secret@example.org:{port}?smtp=127.1&mode=ssl",
    ],
)
def test_a_visitor_cannot_add_a_private_address_and_the_terminal_can(empty, web, hook, hosts, url):
    hosts.update({spelling: spelling for spelling in ("2130706433", "0x7f.0.0.1", "127.1")})
    hosts["inside.test"] = "127.0.0.1"
    url = url.format(port=hook.server_port)
    with refused("bad_address", "url", saying="not public"):
        web.add_channel(url)
    empty.add_channel(url)
    assert (limits(empty), hook.posts) == ([False], [])


@pytest.mark.parametrize(
    "url",
    ["syslog://", "rsyslog://host.test", "cups://host.test/printer", "irc://me@host.test/#club"],
)
def test_a_visitor_cannot_add_a_service_that_cannot_be_checked(empty, web, url):
    with refused("bad_address", "url", saying="terminal may use"):
        web.add_channel(url)
    empty.add_channel(url)
    assert limits(empty) == [False]


def test_a_stored_service_that_cannot_be_checked_does_not_send(empty, web, monkeypatch):
    written = []
    monkeypatch.setattr(
        "apprise.plugins.syslog.NotifySyslog.send", lambda *_, **__: written.append(1)
    )
    web.add_channel("json://unknown.test")
    sql(empty, "UPDATE channels SET url = 'syslog://'")
    assert failures(empty) == ["Only a channel added in a terminal may use Syslog"] * 2
    assert written == []


def test_adding_looks_up_the_services_host_and_no_secret(web, monkeypatch):
    asked = []

    def unknown(host, *rest, **options):
        asked.append(host)
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    for url in ("ntfy://s3cret", "slack://T1/B2/C3", "tgram://123456789:abcdefg_hijk/55"):
        web.add_channel(url)
    assert asked == ["ntfy.sh", "hooks.slack.com", "api.telegram.org"]


def test_a_public_address_gets_nothing_when_added_and_then_its_messages(web, public_hook):
    web.add_channel(f"json://public.test:{public_hook.server_port}/x")
    assert (limits(web), public_hook.posts) == ([True], [])
    assert failures(web) == [None, None]
    assert len(public_hook.posts) == 2


@pytest.mark.parametrize("address", ["127.0.0.1", "::ffff:127.0.0.1"])
def test_a_name_that_turns_private_gets_nothing(empty, web, hosts, hook, public_hook, address):
    if ":" in address and not requests.urllib3.util.connection.HAS_IPV6:
        pytest.skip("This computer has no IPv6")
    web.add_channel(f"json://public.test:{hook.server_port}/x")
    hosts["public.test"] = address
    assert (failures(empty), hook.posts) == ([NOT_PUBLIC] * 2, [])


def test_a_mail_server_that_turns_private_gets_nothing(empty, web, hosts, inbox, public_hook):
    web.add_channel(f"mailto://example.org:{inbox.port}?from=club@example.org&smtp=public.test")
    hosts["public.test"] = "127.0.0.1"
    assert (failures(empty), inbox.mails) == ([NOT_PUBLIC] * 2, [])


def test_a_redirect_to_a_private_address_is_not_followed(empty, web, hook, public_hook):
    web.add_channel(f"json://public.test:{public_hook.server_port}/x")
    public_hook.status, public_hook.location = 307, f"http://127.0.0.1:{hook.server_port}/inside"
    assert (failures(empty), hook.posts) == ([NOT_PUBLIC] * 2, [])


def test_only_the_terminals_channels_use_a_proxy(empty, web, hook, public_hook, monkeypatch):
    monkeypatch.setenv("no_proxy", "nowhere.test")
    monkeypatch.setenv("http_proxy", f"http://public.test:{public_hook.server_port}")
    web.add_channel(f"json://inside.test:{hook.server_port}/visitor")
    empty.add_channel(f"json://inside.test:{hook.server_port}/terminal")
    empty.try_channels()
    assert [path.rpartition("/")[2] for path, _ in public_hook.posts] == ["terminal"]


def test_a_visitors_channel_is_lent_no_password(empty, web, service, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login server password s3cret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    web.add_channel("json://hook.test/visitor")
    empty.add_channel("json://hook.test/terminal")
    empty.try_channels()
    lent = [request.path_url for request in service.requests if "Authorization" in request.headers]
    assert lent == ["/terminal"]


def test_a_service_that_logs_out_is_checked_then_too(hook, monkeypatch):
    monkeypatch.setattr("apprise.plugins.emby.NotifyEmby.send", lambda *_, **__: True)
    monkeypatch.setattr(
        "apprise.plugins.emby.NotifyEmby.logout",
        lambda _: requests.post(f"http://127.0.0.1:{hook.server_port}/out", json={"message": ""}),
    )
    deliver("emby://me@host.test", "Riverside", "News", None, public_only=True)
    gc.collect()
    assert hook.posts == []
    deliver("emby://me@host.test", "Riverside", "News", None)
    gc.collect()
    assert hook.posts == [("out", "")]


def test_adding_a_url_again_in_the_terminal_lifts_its_limit(empty, web, hosts, hook):
    url = f"json://inside.test:{hook.server_port}/x"
    web.add_channel(url)
    assert web.add_channel(url).summary == "That is already channel 1."
    hosts["inside.test"] = "127.0.0.1"
    assert failures(empty) == [NOT_PUBLIC] * 2
    assert empty.add_channel(url).summary == "Channel 1 may now reach any address."
    assert [row.sent for row in empty.send_messages(again=True)] == [1]


def test_a_restore_keeps_each_channels_limit(empty, web, db, hook):
    empty.backup("copy.db")
    web.add_channel("json://unknown.test")
    empty.add_channel(hook.url("club"))
    Club.restore("copy.db", db=db)
    assert limits(Club(db)) == [True, False]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([("root", "notify add", "Added channel 3: JSON for the club.")], [False, False, False]),
        ([("Sec (web)", "notify add", "Added channel 3: JSON for Bo.")], [False, False, True]),
        ([("root", "notify add", "Added channel 33: JSON for Bo.")], [False, False, True]),
        (
            [("root", "restore", "Restored."), ("root", "notify add", "Added channel 3: JSON.")],
            [True, True, False],
        ),
    ],
)
@pytest.mark.every_case_on_postgres
def test_an_upgrade_limits_a_channel_unless_the_terminal_added_it(db, entries, expected):
    fill(db, "0011")
    with Database(db).writing() as connection:
        connection.exec_driver_sql(
            "INSERT INTO channels VALUES (3, 'json://x', 'JSON', NULL, NULL, false, NULL, NULL)"
        )
        for number, (actor, action, summary) in enumerate(entries, 100):
            connection.exec_driver_sql(
                "INSERT INTO audit (id, at, actor, action, summary) "
                f"VALUES ({number}, '2026-06-15 00:00:00', '{actor}', '{action}', '{summary}')"
            )
        connection.commit()
    assert limits(Club(db)) == expected


def test_a_restore_over_a_club_of_an_older_format_limits_its_channels(db):
    Club.create("other.db")
    fill(db, "0011")
    Club.restore("other.db", db=db)
    assert limits(Club(db)) == [True]
