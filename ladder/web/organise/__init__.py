"""The pages on which the organiser runs the club."""
