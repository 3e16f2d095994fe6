"""The invented sample club that `ladder demo` loads."""
