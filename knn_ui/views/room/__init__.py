"""What the projector shows of a room."""
