"""What an organiser can change. Each task is a form, and a request of the API."""
