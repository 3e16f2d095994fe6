"""The pages that visitors and players see, and what draws them."""
