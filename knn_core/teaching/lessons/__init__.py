"""The small experiments behind the Lessons page, one subject a module."""
