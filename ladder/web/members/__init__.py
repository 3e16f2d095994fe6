"""A member's own pages: their details, arranging a match, and a newcomer's way in."""
