"""The commonest shape: a row for each match, with two sides and a result.

`side_columns.py` detects its header, and `matches.py` reads its rows.
"""
