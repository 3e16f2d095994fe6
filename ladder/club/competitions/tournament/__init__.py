"""Tournaments: every competition that is not a challenge ladder, with its fixtures and table."""
