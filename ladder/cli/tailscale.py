"""Tailscale's Funnel, which gives this computer a lasting HTTPS address on the internet.

The funnel runs in the foreground, and Tailscale ends such a one when its process ends.
"""

import json
import shutil
import signal
import subprocess
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from ladder.club.access.addresses import clean_address
from ladder.errors import LadderError
from ladder.text import printable

_ON_A_MAC = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"
_IS_OPEN = "Available on the internet"
_STATUS_SECONDS = 20


def _program() -> str:
    if program := shutil.which("tailscale") or shutil.which(_ON_A_MAC):
        return program
    raise LadderError(
        "Tailscale is not installed. Get it from https://tailscale.com/download, sign in, and "
        "run this again.",
        code="not_installed",
    )


def funnel_address() -> str:
    """Return the address that a funnel from this computer has."""
    try:
        command = [_program(), "status", "--json"]
        answer = subprocess.run(command, capture_output=True, timeout=_STATUS_SECONDS)
        status = json.loads(answer.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        raise _refusal("Tailscale is not running. Start it, and run this again.") from None
    if status.get("BackendState") != "Running":
        raise _refusal(
            "Tailscale is signed out, or switched off. Sign in with its app or with "
            "`tailscale up`, and run this again."
        )
    if not (name := (status.get("Self") or {}).get("DNSName", "").rstrip(".")):
        raise _refusal("Tailscale has no name for this computer. Turn MagicDNS on in its settings.")
    return clean_address(f"https://{name}")


@contextmanager
def funnel(port: int, say: Callable[[str], None]) -> Iterator[None]:
    """Let the internet reach a port during the block, which is interrupted if the funnel ends."""
    with subprocess.Popen(
        [_program(), "funnel", str(port)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        is_ending, has_failed, lines = Event(), Event(), iter(process.stdout or ())

        def watch() -> None:
            for _ in lines:
                pass
            if not is_ending.wait(3):  # Ctrl-C reaches both programs.
                has_failed.set()
                interrupt_main(signal.SIGTERM)  # A background job ignores Ctrl-C.

        try:
            # The first time, it gives a link that allows the funnel, and may wait for that.
            while _IS_OPEN not in (line := next(lines, "")):
                if not line:
                    raise _refusal(
                        "Tailscale did not open the funnel, and says why above. Your Tailscale "
                        "account must allow Funnel, as https://tailscale.com/kb/1223/funnel "
                        "explains. If access is denied on Linux, run "
                        "`sudo tailscale set --operator=$USER` once."
                    )
                if line.strip():
                    say(f"Tailscale: {printable(line.strip())}")
            Thread(target=watch, daemon=True).start()
            yield
        finally:
            is_ending.set()
            process.terminate()
            process.wait()
            if has_failed.is_set():
                raise _refusal("Tailscale's funnel has ended, and so has the server. Start again.")


def _refusal(problem: str) -> LadderError:
    return LadderError(problem, code="cannot_listen")
