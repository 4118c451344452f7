"""What the distance is measured on: the raw values, or something computed from them.

Each has a module with one shape: `fit(data)` looks at the training rows only, and returns the
function from rows to features. `extractors.py` lists them.
"""
