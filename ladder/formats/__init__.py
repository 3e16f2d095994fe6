"""Who stands where, from matches alone. Nothing here reads a database or a file."""
