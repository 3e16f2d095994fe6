"""Labels: listing and changing them, and the ratings that one label's matches give."""
