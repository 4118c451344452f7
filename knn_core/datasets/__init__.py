"""The named datasets: what they are, how they arrive, and how their files are read."""
