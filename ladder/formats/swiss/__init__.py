"""A Swiss. `format.py` has its rules, and the rest works on the pairing cards of `cards.py`."""
