"""From bytes to sheets of text cells. `sources.py` chooses the reader of each format."""
