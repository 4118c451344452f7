"""The room's phones: the light page at `/join`, and the connection that keeps it true."""
