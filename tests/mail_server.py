"""A real mail server on loopback, for the tests to start."""

import email
import email.policy
import re
import socket
import time
from contextlib import contextmanager

from aiosmtpd.controller import Controller

SITE = "http://localhost"


class Inbox:
    """A mail server's handler. It keeps each recipient's copy, and refuses those `unknown`."""

    def __init__(self, port):
        self.port, self.mails, self.unknown = port, [], set()

    def url(self, recipients):
        return f"mailto://127.0.0.1:{self.port}?from=club@example.org&{recipients}"

    def names(self):
        return sorted(address.partition("@")[0] for address, _ in self.mails)

    def serve(self, club, address=SITE):
        """Become a club's mail sender."""
        club.set_address(address)
        club.set_mail_sender(self.url(""))

    def take(self, club, **options):
        """Send what waits, and return the text for each address since this was last asked."""
        club.send_messages(**options)
        mails, self.mails = self.mails, []
        texts = {to: "" for to, _ in mails}
        for to, mail in mails:
            texts[to] += mail.get_content().replace("\r\n", "\n")
        return texts

    def wait_for(self, pattern):
        """Return the first text that fits, once a running server has sent it."""
        for _ in range(300):
            texts = (mail.get_content() for _, mail in self.mails)
            if hit := re.search(pattern, "\n".join(texts)):
                return hit[0]
            time.sleep(0.1)
        raise AssertionError("No such mail has come.")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.mails += [(address, mail) for address in envelope.rcpt_tos]
        return "250 OK"


@contextmanager
def running(**options):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        inbox = Inbox(free.getsockname()[1])
    server = Controller(
        inbox, hostname="127.0.0.1", port=inbox.port, server_hostname="localhost", **options
    )
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


def token_in(text):
    return re.search(r"#(\S+)", text)[1]


def stop_key_in(text):
    return re.search(r"/stop/(\S+)", text)[1]
