"""What members bring to a competition: entries, absences, times and their fields."""
