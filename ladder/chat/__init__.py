"""The bots in Slack and Discord: a thin face on `Club`, with no rule of its own."""
