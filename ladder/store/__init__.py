"""The models, and opening, locking, upgrading and copying a database."""
