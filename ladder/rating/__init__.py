"""The arithmetic and the fold. Standard library only: no database, clock or printing."""
