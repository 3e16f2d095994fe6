"""A real server to time, and a crowd of phones."""

import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

LADDER = [sys.executable, "-m", "ladder"]


@contextmanager
def running(arguments, folder=None):
    """Run a command that serves, and give its process and its port."""
    command = [*LADDER, *arguments, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, cwd=folder
    ) as server:
        try:
            yield server, int(re.search(r"http://[^/]+:(\d+)", server.stdout.readline())[1])
        finally:
            server.terminate()


@contextmanager
def serving(db, folder, *, backups=False):
    """Serve a club, and give the port. With `backups`, its first seconds go to making one."""
    with running(["serve", "--db", db, *([] if backups else ["--no-backups"])], folder) as (
        _,
        port,
    ):
        yield port


def phone(port):
    return closing(HTTPConnection("127.0.0.1", port, timeout=60))


def fetch(connection, path, headers=(), body=None):
    """Return the seconds that a request takes. Anything but success is a failure."""
    start = time.perf_counter()
    connection.request("POST" if body else "GET", path, body, dict(headers))
    response = connection.getresponse()
    answer = response.read()
    if response.status not in (200, 201):
        raise RuntimeError(f"{path} answered {response.status}: {answer[-500:]}")
    return time.perf_counter() - start


def crowd(port, phones, path="/"):
    """Time a page on each of many phones, while all of them hold a connection open."""
    with ExitStack() as stack:
        connections = [stack.enter_context(phone(port)) for _ in range(phones)]
        for connection in connections:
            connection.connect()
        # The last comes first: had the server not accepted it, it would wait for the others to go.
        return [fetch(connection, path) for connection in reversed(connections)]
