"""Glicko-2, one match at a time. docs/rules.md gives the formulas."""
