"""What the distance is measured on: the raw values, or something computed from them.

Each kind has a module with one shape: `fit(data, features)` looks at the training rows only, and
returns the function from rows to features. `kinds.py` lists them.
"""
