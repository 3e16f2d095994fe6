"""The pages and the JSON API: a thin face over `ladder.club`."""
