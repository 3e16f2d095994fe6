"""One small model of each sport: the exact chance of each score, and which scores can happen."""
