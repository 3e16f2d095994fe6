"""Importing files. Results are merged three ways: the sheet as it was, as it is, and the club."""
