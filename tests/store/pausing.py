"""Run `ladder`, and stop just before its first commit until a signal comes."""

import signal
import time

from sqlalchemy import Engine, event

from ladder.__main__ import main
from ladder.store import database

# Uncommitted pages then reach the file itself, as they do in a large import.
database._WRITE_CACHE_KB = 1


@event.listens_for(Engine, "commit")
def pause(_):
    print("inside the transaction", flush=True)
    time.sleep(60)


signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
main()
