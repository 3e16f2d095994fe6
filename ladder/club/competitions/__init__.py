"""Competitions inside a league: who is in them, and where a match counts."""
