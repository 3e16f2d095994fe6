"""A real `ladder serve` on a free loopback port."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served(*options):
    """Serve the club in this folder, and give the address printed. The server must log no error."""
    command = [sys.executable, "-m", "ladder", "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\S+", server.stdout.readline())[0].rstrip("/")
        finally:
            server.terminate()
            logged = server.communicate()[1]
    assert "Traceback" not in logged, logged
