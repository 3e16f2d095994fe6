"""Importing a file that an organiser has uploaded."""
