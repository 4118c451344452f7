"""Which screen suits which rows, and its memory. Asking needs no compiler."""

import numpy as np

PART_BYTES = 64_000_000  # a larger screen is built part by part, and is not kept
NARROWEST_BYTES = 32  # fewer bytes fill no vector register, and tell too few rows apart
WIDEST_BYTES = 33_000  # up to this width, sums of products of bytes fit in 32 bits


def screen_for(rows: np.ndarray, metric: str, query_type: np.dtype) -> str:
    """The quickest screen for a batch of queries, unless the search is large enough to project."""
    if not NARROWEST_BYTES <= rows.shape[1] <= WIDEST_BYTES:
        return "none" if metric == "l1" else "sketch"
    if rows.dtype == query_type == np.uint8 and metric != "cosine":
        return "none" if metric == "l1" else "bytes"  # no matrix product gives L1
    return "rounded"


def screen_bytes(rows: np.ndarray, screen: str) -> int:
    count, width = rows.shape
    return count * {"none": 8, "bytes": 16, "rounded": width + 24, "sketch": 4 * width + 28}[screen]


def kept_screens(rows: np.ndarray, metric: str) -> set[str]:
    """Those that a trained model builds once, so that it answers further queries at once."""
    usual = screen_for(rows, metric, rows.dtype)
    return {"none", usual} if screen_bytes(rows, usual) <= PART_BYTES else {"none"}
