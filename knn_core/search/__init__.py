"""The one exact search behind every model and page."""
