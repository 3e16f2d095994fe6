"""The commonest shape: a row for each match, with two sides and a result.

`side_columns.py` finds its fields by their titles, and `matches.py` reads its rows.
"""
