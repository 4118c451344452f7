"""The memory of the tuned search. Asking needs no compiler."""

import numpy as np


def screen_bytes(rows: np.ndarray) -> int:
    """What the tuned route keeps: a byte a value and a few numbers a row, filled up to 64 rows."""
    return (len(rows) + 64) * (rows.shape[1] + 16)
