"""A phone that is in use stays signed in, and its requests get through a proxy."""

import struct

import pytest

from ladder import Club
from ladder.web.app import create_app
from ladder.web.hosting import listener
from tests.web.forms import open_page

CADDYS_KEEPALIVE_SECONDS = 120


def test_each_page_renews_the_sign_in_cookie(phone):
    player = phone("A")
    cookie, *attributes = player.get("/").headers["Set-Cookie"].split("; ")
    assert cookie == f"{player.cookie.key}={player.cookie.value}"
    assert {f"Max-Age={400 * 24 * 3600}", "HttpOnly", "SameSite=Lax"} <= set(attributes)


def test_the_cookie_goes_by_the_club_and_not_by_the_port(phone):
    player = phone("A")
    assert "Signed in as A" in player.get("/", base_url="http://localhost:8123").text
    other = create_app(Club.create("other.db")).extensions["ladder"]
    assert other.cookie_name != player.cookie.key


def test_a_cookie_under_an_earlier_name_signs_in_until_its_browser_signs_out(club, phone):
    browser = phone()
    browser.client.set_cookie("ladder-8000", club.issue_links("A").rows[0].token)
    browser.client.set_cookie("ladder-8001", "of another club")
    page = open_page(browser, "/me")
    assert ("Signed in as A" in page.text, bool(browser.client.get_cookie("ladder-8000"))) == (
        True,
        True,
    )
    assert "Signed in as" not in page.press("Sign out").text
    assert browser.client.get_cookie("ladder-8001")


def test_the_site_can_go_on_a_home_screen_even_if_it_is_for_members(club, phone):
    club.set_league(readers="members", club_name="Oak <Lane>")
    player = phone("A")
    assert 'rel="manifest" href="/manifest.json" crossorigin="use-credentials"' in player.text("/")
    manifest = player.get("/manifest.json").json
    assert (manifest["name"], manifest["start_url"]) == ("Oak <Lane>", "/")
    for icon in manifest["icons"]:
        with phone().get(icon["src"]) as answer:
            width, height = struct.unpack(">II", answer.data[16:24])
        assert icon["sizes"] == f"{width}x{height}"


def test_nothing_else_sets_it(club, phone):
    player = phone("A")
    for answer in (phone().get("/"), player.get("/embed"), player.api_get("/standings")):
        assert (answer.status_code, answer.headers.get("Set-Cookie")) == (200, None)
    club.revoke_links("A")
    assert "Set-Cookie" not in player.get("/").headers


def test_signing_out_is_not_taken_back(phone):
    player = phone("A")
    player.post("/sign-out")
    assert "Signed in as" not in player.text("/")


@pytest.mark.parametrize(
    ("host", "address", "outlasts_caddy"),
    [
        ("127.0.0.1", None, True),
        ("0.0.0.0", "https://ladder.example.org", True),
        ("0.0.0.0", "http://192.168.1.20:8000", False),
    ],
)
def test_behind_a_proxy_the_server_is_never_the_first_to_close_a_connection(
    monkeypatch, host, address, outlasts_caddy
):
    class NotStartedError(Exception):
        pass

    def create_server(_app, **options):
        raise NotStartedError(options["channel_timeout"])

    monkeypatch.setattr(listener, "create_server", create_server)
    with pytest.raises(NotStartedError) as stopped:
        listener.Listener(host, 0, address)
    assert (stopped.value.args[0] > CADDYS_KEEPALIVE_SECONDS) == outlasts_caddy
