"""Run `ladder` against a stand-in: `python -m tests.chat.stand_ins slack HOST:PORT serve`."""

import sys
from importlib import import_module

from ladder.__main__ import main

import_module(f"tests.chat.stand_ins.{sys.argv.pop(1)}").use(sys.argv.pop(1))
main()
