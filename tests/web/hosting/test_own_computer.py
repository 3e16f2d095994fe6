"""Serving from the organiser's own computer. Its networks and Tailscale are stand-ins."""

import json
import os
import subprocess
import sys
from pathlib import Path

import ifaddr
import pytest

from ladder import Club
from ladder.web.hosting.listener import Listener
from tests.effort import long_only
from tests.web.browsing import Browser
from tests.web.serving import stand_in

FUNNEL = "https://pc.tail1234.ts.net"
SIGNED_IN = {"BackendState": "Running", "Self": {"DNSName": "pc.tail1234.ts.net."}}
OPENS = f"""
import signal
def end(*_):
    open("funnel", "a").write(" ended")
    sys.exit()
signal.signal(signal.SIGTERM, end)
open("funnel", "w").write(sys.argv[2])
print("Available on the internet:\\n\\n{FUNNEL}/", flush=True)
signal.pause()
"""


@pytest.fixture
def serve(run, monkeypatch):
    """Runs `serve` on loopback as far as its first request, which is for the Organise page."""

    def serve(options, **running):
        pages = []

        def look(listener, server):
            if not server.is_vacant():
                browser = Browser(server)
                token = Club().add_organiser("Sec").rows[0].token
                cookie = {"Cookie": f"{server.site().cookie_name}={token}"}
                client = type(browser.client)(server, use_cookies=False)
                pages.append(client.get("/organise", headers=cookie).text)

        monkeypatch.setattr(Listener, "__init__", lambda self, *_: setattr(self, "port", 8000))
        monkeypatch.setattr(Listener, "serve", look)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        return run(f"serve --no-backups {options}", **running), "".join(pages)

    return serve


@pytest.fixture
def networks(monkeypatch):
    def networks(**addresses):
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
            for name, address in {"lo": "127.0.0.1", **addresses}.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    return networks


def test_lan_prints_this_computers_address_with_its_code(club, serve, networks):
    networks(docker0="172.17.0.1", eth0="10.1.2.3", wlan0="192.168.1.20", tun0="10.8.0.2")
    printed, page = serve("--lan")
    assert printed.stdout.startswith("Ladder is at http://192.168.1.20:8000/\n\n█")
    assert printed.stderr.count("If phones cannot open it") == 1
    assert ("10.1.2.3:8000" in printed.stderr, "still lead" in printed.stderr) == (True, False)
    assert ("Phones on the same network" in page, "serve --tailscale" in page) == (True, True)


def test_lan_keeps_an_address_that_it_has_and_says_when_links_lead_elsewhere(club, serve, networks):
    club.issue_links("A", address="http://10.1.2.3:8000")
    networks(eth0="10.1.2.3", wlan0="192.168.1.20")
    assert "still lead" not in serve("--lan")[0].stderr
    networks(wlan0="192.168.1.21")
    said = serve("--lan")[0].stderr
    assert "was http://10.1.2.3:8000, and the links that were given out still lead there" in said
    assert club.about().address == "http://192.168.1.21:8000"


def test_lan_does_not_open_a_club_on_a_public_address(club, serve, networks):
    networks(eth0="203.0.113.5", eth1="169.254.3.4")
    assert "no local network" in serve("--lan", exit_code=1)[0].stderr


@pytest.mark.parametrize("address", [None, "http://192.168.1.20:8000", FUNNEL])
def test_a_plain_serve_reaches_only_this_computer_whatever_it_did_before(club, serve, address):
    if address:
        club.set_address(address)
    assert "Only the computer that it runs on" in serve("")[1]


@pytest.fixture
def tailscale(monkeypatch):
    monkeypatch.setenv("PATH", str(Path.cwd()))
    monkeypatch.setattr("ladder.cli.tailscale._ON_A_MAC", "none")

    def install(status=SIGNED_IN, funnel=OPENS):
        answer = f"print({json.dumps(status)!r})" if status else "sys.exit('No daemon')"
        stand_in(
            "tailscale", f"if sys.argv[1] == 'status':\n    {answer}\n    sys.exit()\n{funnel}"
        )

    return install


def test_a_funnel_opens_only_once_it_is_known_who_may_read_and_ends_with_the_server(
    club, serve, tailscale
):
    tailscale()
    asked, _ = serve("--tailscale", exit_code=1)
    assert (FUNNEL in asked.stderr, "--readers members" in asked.stderr) == (True, True)
    assert not Path("funnel").exists()
    printed, page = serve("--tailscale --readers members")
    assert printed.stdout.startswith(f"Ladder is at {FUNNEL}/")
    assert (club.about().address, club.about().readers) == (FUNNEL, "members")
    assert (Path("funnel").read_text(), "from anywhere" in page) == ("8000 ended", True)


def test_a_terminal_is_asked_once_and_the_harmless_answer_comes_first(club, tailscale):
    tailscale()
    command = [sys.executable, "-m", "ladder", "serve", "--tailscale", "--port", "0"]
    for answer, readers in ((b"n\n", "anyone"), (b"", "anyone"), (b"\n", "members")):
        if answer:
            club.set_address("http://localhost")
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE) as server:
            assert FUNNEL.encode() in server.stdout.readline()
            server.terminate()
            server.communicate()  # It may still be printing, and a closed pipe would stop it twice.
        os.close(keyboard), os.close(terminal)
        assert (club.about().readers, Path("funnel").read_text()[-5:]) == (readers, "ended")


@pytest.mark.parametrize(
    ("state", "said"),
    [
        (None, "not installed"),
        ({"status": None}, "not running"),
        ({"status": {"BackendState": "NeedsLogin", "Self": None}}, "signed out"),
        # It ends with success when the account does not allow a funnel.
        ({"funnel": "print('Funnel is not enabled.')"}, "Tailscale: Funnel is not enabled."),
        ({"funnel": "sys.exit('Access denied')"}, "--operator"),
    ],
)
def test_what_keeps_a_funnel_from_opening_is_explained(club, serve, tailscale, state, said):
    if state is not None:
        tailscale(**state)
    assert said in serve("--tailscale --readers anyone", exit_code=1)[0].stderr
    assert club.about().address is None


@long_only
def test_the_server_ends_with_its_funnel(club, tailscale):
    tailscale(funnel="print('Available on the internet:')")
    command = [
        sys.executable,
        "-m",
        "ladder",
        "serve",
        "--tailscale",
        "--readers=members",
        "--port=0",
    ]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, "funnel has ended" in ended.stderr) == (1, True)


def test_a_new_club_is_set_up_at_the_funnels_address(serve, tailscale):
    tailscale()
    printed, _ = serve("--new --tailscale --readers members --db new.db")
    assert (printed.stdout.startswith(f"{FUNNEL}/set-up#"), "strangers" in printed.stderr) == (
        True,
        True,
    )
