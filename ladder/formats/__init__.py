"""The formats of competition, a module for each, with the draws and tables that they share.

`interface.py` says what a format is, and `catalogue.py` lists them. Nothing here reads a database
or a file.
"""
