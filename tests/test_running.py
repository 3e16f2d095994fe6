"""The files in deploy/ and the manual's proxy, on loopback and with Caddy's own certificates."""

import configparser
import json
import os
import shlex
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

from ladder import Club
from tests.test_docs import ROOT, blocks
from tests.web.serving import eventually, free_port, stand_in

PAGE, HOST = ROOT / "docs/running.md", "ladder.example.org"
ON_LOOPBACK = """{{
    admin off
    default_bind 127.0.0.1
    https_port {port}
    auto_https disable_redirects
    local_certs
    skip_install_trust
}}
"""


@contextmanager
def service(port):
    """Run the service file's command, and give its first line. It must stop without a failure."""
    unit = configparser.ConfigParser()
    unit.read(ROOT / "deploy/ladder.service")
    _, *arguments = shlex.split(unit["Service"]["ExecStart"].replace("8000", str(port)))
    command = [sys.executable, "-m", "ladder", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline()
        finally:
            server.terminate()
    assert server.returncode == 0


@contextmanager
def proxy(behind):
    """Run the Caddyfile, and give what makes a request through it."""
    port, (site,) = free_port(), blocks(PAGE, "caddyfile")
    Path("Caddyfile").write_text(ON_LOOPBACK.format(port=port) + site.replace("8000", str(behind)))
    own_folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(Path.cwd()))

    def request(path, body=None, **headers):
        trust = ssl.create_default_context(cafile="caddy/pki/authorities/local/root.crt")
        with (
            socket.create_connection(("127.0.0.1", port)) as plain,
            closing(HTTPConnection(HOST)) as connection,
        ):
            connection.sock = trust.wrap_socket(plain, server_hostname=HOST)
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("POST" if body else "GET", path, body, headers)
            answer = connection.getresponse()
            return answer, answer.read().decode()

    with subprocess.Popen(["caddy", "run"], env=os.environ | own_folders) as caddy:
        try:
            eventually(lambda: request("/"))
            yield request
        finally:
            caddy.terminate()


def test_without_a_club_the_service_prints_a_link_at_the_public_address():
    with service(free_port()) as printed:
        assert printed.startswith(f"https://{HOST}/")


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
def test_a_player_signs_in_and_enters_a_result_over_https_and_the_club_is_backed_up():
    club, port = Club.create(name="Riverside"), free_port()
    club.add_players("Ann", "Bo")
    with service(port), proxy(port) as request:
        (link,) = club.issue_links("Bo").rows
        assert link.link.startswith(f"https://{HOST}/sign-in#")
        answer, _ = request(
            "/sign-in",
            f"token={link.token}",
            Origin=f"https://{HOST}",
            Content_Type="application/x-www-form-urlencoded",
        )
        cookie, *attributes = answer.getheader("Set-Cookie").split("; ")
        assert (answer.getheader("Location"), "Secure" in attributes) == ("/", True)
        assert "Signed in as Bo" in request("/", Cookie=cookie)[1]
        answer, _ = request(
            "/api/matches",
            json.dumps({"sides": ["Ann", "Bo"]}),
            Authorization=f"Bearer {link.token}",
            Content_Type="application/json",
        )
        assert answer.status == 201
        backup = eventually(lambda: next(Path("ladder.db.backups").glob("*.db")))
    assert [row.summary for row in club.matches()] == ["Ann beat Bo"]
    assert Club(backup).about().name == "Riverside"


@pytest.mark.parametrize(
    ("db", "mount", "starts"),
    [
        ("/data/ladder.db", "/data ext4", True),
        ("/data/ladder.db", "/ overlay", False),
        ("/data/ladder.db", "/data tmpfs", False),
        ("postgresql://db/club", "/ overlay", True),
    ],
)
def test_a_container_refuses_to_start_a_club_that_it_would_lose(db, mount, starts):
    stand_in("findmnt", f"print({mount!r})")
    stand_in("ladder", "print('Started', *sys.argv[1:])")
    environment = {"PATH": f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}", "LADDER_DB": db}
    command = ["sh", ROOT / "deploy/start.sh", "serve"]
    ended = subprocess.run(command, env=environment, capture_output=True, text=True)
    expected = (0, "Started serve\n", False) if starts else (1, "", True)
    assert (ended.returncode, ended.stdout, "not on a volume" in ended.stderr) == expected
