"""The rounds of a social evening."""
