"""Reading a table by its cells, where its titles do not say enough.

`sides.py` and `groups.py` propose readings, as do the shapes that have a `propose`. `gate.py`
judges the matches that each one gives, and `choices.py` takes the only good one, or asks.

Evidence is counted in doubts. A reading with none is taken if it has no rival, one with one or
two is shown to a person, and one with three is dropped.
"""
