"""What a Swiss has beyond other tournaments: rounds on boards, byes, a wall chart and a report."""
