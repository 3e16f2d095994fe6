"""Services on loopback. Nothing here may reach any other host."""

import json
import socket
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
import requests


@pytest.fixture(autouse=True)
def hosts(monkeypatch):
    """The names that resolve, each to a loopback address. No name server is asked."""
    resolve, known = socket.getaddrinfo, {"127.0.0.1": "127.0.0.1"}

    def only_loopback(host, port, family=0, type=0, proto=0, flags=0):
        if host not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Not a name of this test")
        return resolve(known[host], port, family, type, proto, socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *args, **options: None)
    return known


class Hook(ThreadingHTTPServer):
    """Takes JSON at any path. It answers with `status`, and at /slow only once `released`."""

    def __init__(self, address):
        super().__init__((address, 0), _Handler)
        self.posts, self.status, self.location = [], 200, None
        self.arrived, self.stalled, self.released = Event(), Event(), Event()

    def url(self, path):
        return f"json://127.0.0.1:{self.server_port}/{path}?rto=60"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook, path = self.server, self.path[1:]
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if path == "slow":
            hook.stalled.set()
            hook.released.wait(60)
        if hook.status == 200:
            hook.posts.append((path, sent["message"]))
        self.send_response(hook.status)
        if hook.location:
            self.send_header("Location", hook.location)
        self.end_headers()
        hook.arrived.set()

    def log_message(self, *args):
        pass


@contextmanager
def _serving(server):
    with server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def hook():
    with _serving(Hook("127.0.0.1")) as server:
        yield server


@pytest.fixture
def public_hook(monkeypatch, hosts):
    """A hook at public.test, whose loopback address is the only one that counts as public."""
    try:
        server = Hook("127.0.0.2")
    except OSError:
        pytest.skip("This computer has only one loopback address")
    hosts["public.test"] = "127.0.0.2"
    monkeypatch.setattr("ladder.club.notifications.addresses.is_public", "127.0.0.2".__eq__)
    with _serving(server):
        yield server


class Service:
    """Stands in for every HTTP service. `answer` gives the status and body for a payload."""

    def __init__(self):
        self.requests, self.taken = [], []
        self.answer = lambda payload: (200, {"ok": True, "result": {}})

    def send(self, request, **options):
        self.requests.append(request)
        payload = json.loads(request.body or "{}")
        response = requests.Response()
        response.status_code, body = self.answer(payload)
        response._content = (body if isinstance(body, str) else json.dumps(body)).encode()
        if response.ok:
            self.taken.append(payload)
        return response


@pytest.fixture
def service(monkeypatch):
    service = Service()
    monkeypatch.setattr(requests.Session, "send", service.send)
    return service


@pytest.fixture
def club(empty, clock, hook):
    """A ladder of A to D on 1 March, with channels for the club, A and B."""
    clock.now = datetime(2026, 3, 1, 12, tzinfo=UTC)
    empty.add_players(*"ABCD")
    empty.add_competition("Squash", *"ABCD", kind="challenge", order="given", on="2025-01-01")
    empty.add_channel(hook.url("club"))
    for name in "AB":
        empty.add_channel(hook.url(name), player=name)
    return empty


@pytest.fixture
def heard(club, hook):
    """Sends, and returns what each channel has got since it was last asked."""

    def send(**options):
        club.send_messages(**options)
        posts, hook.posts = hook.posts, []
        return {path: [text for at, text in posts if at == path] for path, _ in posts}

    return send
