"""The server engine."""
