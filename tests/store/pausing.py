"""Run `ladder`, and stop at one point until a signal or a line of input comes.

PAUSE_AT names a function as module:name, and the pause comes before its first call. Otherwise it
comes just before the first commit.
"""

import os
import signal
import sys
from importlib import import_module
from select import select

from sqlalchemy import Engine, event

from ladder.__main__ import main
from ladder.store import database

# Uncommitted pages then reach the file itself, as they do in a large import.
database._WRITE_CACHE_KB = 1


def pause(*_):
    print("paused", flush=True)
    # A signal that came just before a blocking read would not be handled until that read ended.
    while not select([sys.stdin], [], [], 0.05)[0]:
        pass


def pause_before(module, name):
    function = getattr(module, name)

    def paused(*arguments, **options):
        setattr(module, name, function)
        pause()
        return function(*arguments, **options)

    setattr(module, name, paused)


if point := os.environ.get("PAUSE_AT"):
    module, _, name = point.partition(":")
    pause_before(import_module(module), name)
else:
    event.listen(Engine, "commit", pause)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits "ignore".
main()
