"""The tables, and opening, locking, upgrading and copying a database."""
