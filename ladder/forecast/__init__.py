"""Tuning, simulation and pairing: pure functions over `ladder.rating`."""
