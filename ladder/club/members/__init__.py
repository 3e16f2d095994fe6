"""Members: who sees their details, mailing them, what they do for themselves, and forgetting."""
