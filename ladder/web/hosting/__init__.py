"""Putting clubs online: the server, its jobs, setting a club up, and hosting many."""
