"""k-nearest-neighbours itself: distances, neighbours, votes, models and evaluation."""
