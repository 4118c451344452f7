"""Datasets: the named ones, how they arrive, and those that users bring."""
