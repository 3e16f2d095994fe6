"""Reports of matches: who gave them, whether two are one match, and what a second one does."""
