"""Run `ladder`, and stop just before its first commit until a signal comes."""

import signal
import sqlite3
import time

from sqlalchemy import Engine, event

from ladder.__main__ import main


@event.listens_for(Engine, "connect")
def spill_early(connection, _):
    # Uncommitted pages then reach the file itself, as they do in a large import.
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA cache_size = 1")


@event.listens_for(Engine, "commit")
def pause(_):
    print("inside the transaction", flush=True)
    time.sleep(60)


signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
main()
