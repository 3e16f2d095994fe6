"""What a person can do and ask. `api.Club` gathers it."""
