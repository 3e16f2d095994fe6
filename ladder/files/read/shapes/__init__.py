"""The shapes in which a table can hold matches. `detection.py` chooses among them.

A shape has a `detect`, which recognises its header, and a `read`, which yields its matches.
"""
