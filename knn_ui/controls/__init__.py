"""What a visitor can set. Every setting lives in the link."""
