"""The terminal: a thin face over `ladder.club`."""
