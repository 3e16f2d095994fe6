"""Real servers on free loopback ports."""

import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path


@contextmanager
def served(*options, command="serve"):
    """Serve the club in this folder, and give the address printed. The server must log no error."""
    line = [sys.executable, "-m", "ladder", command, "--port", "0", *options]
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0].rstrip("/")
        finally:
            server.terminate()
            logged = server.communicate()[1]
    assert "Traceback" not in logged, logged


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def eventually(attempt):
    """Return what an attempt gives, once it stops failing."""
    for _ in range(600):
        try:
            return attempt()
        except (OSError, HTTPException, StopIteration):
            time.sleep(0.1)
    return attempt()


def stand_in(name, code):
    """Write a program of this name in the test's folder."""
    Path(name).write_text(f"#!{sys.executable}\nimport sys\n{code}\n")
    Path(name).chmod(0o755)
