"""Bytes to rows and rows to bytes. Knows no database."""
