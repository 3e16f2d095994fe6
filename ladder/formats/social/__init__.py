"""A social evening: who rests, who partners whom, and the table of points scored."""
