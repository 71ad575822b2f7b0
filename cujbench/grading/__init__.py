"""Labels, scores and statistics: pure functions."""
