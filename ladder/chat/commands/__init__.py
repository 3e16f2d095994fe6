"""What each command of a chat does, and what it answers."""
