"""Notifications: finding the news, queueing it for each channel, and sending it."""
