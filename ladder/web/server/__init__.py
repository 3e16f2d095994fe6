"""The checks on every request, and the server's cookies, limits and connections."""
