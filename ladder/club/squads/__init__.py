"""Squads, and the cards of the fixtures between them."""
