"""The pages that visitors and players see, and their tables, charts and menus."""
