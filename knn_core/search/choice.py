"""Which screen suits which rows, and its memory. Asking needs no compiler."""

import numpy as np

PART_BYTES = 64_000_000  # a larger screen is built part by part, and is not kept
FEW_QUERIES = 4  # for fewer, a matrix product is no quicker than a loop over the pairs
NARROWEST_FOR_PRODUCT = 16  # fewer bytes tell too few rows apart
NARROWEST_FOR_LOOP = 32  # fewer bytes fill no vector register
WIDEST_BYTES = 33_000  # up to this width, sums of products of bytes fit in 32 bits


def screen_for(rows: np.ndarray, metric: str, query_type: np.dtype, query_count: int) -> str:
    """The quickest screen, unless the search is large enough to project."""
    few = query_count < FEW_QUERIES
    by_product = metric != "l1" and not few  # no matrix product gives L1
    narrowest = NARROWEST_FOR_PRODUCT if by_product else NARROWEST_FOR_LOOP
    if rows.dtype == query_type == np.uint8 and not by_product:
        return "none"  # they are as small as any screen of them
    if not narrowest <= rows.shape[1] <= WIDEST_BYTES:
        name = "none" if metric == "l1" else "sketch"
    elif rows.dtype == query_type == np.uint8 and metric == "l2":
        name = "bytes"
    else:
        name = "rounded"
    is_kept = rows.dtype != np.uint8 and _fits(rows, name)
    return "none" if few and not is_kept else name  # building it would take longer than it saves


def screen_bytes(rows: np.ndarray, screen: str) -> int:
    count, width = rows.shape
    return count * {"none": 8, "bytes": 16, "rounded": width + 24, "sketch": 4 * width + 28}[screen]


def kept_screens(rows: np.ndarray, metric: str) -> set[str]:
    """Those that a trained model builds once, so that it answers further queries at once."""
    usual = (screen_for(rows, metric, rows.dtype, count) for count in (1, FEW_QUERIES))
    return {"none", *(name for name in usual if _fits(rows, name))}


def _fits(rows: np.ndarray, screen: str) -> bool:
    return screen_bytes(rows, screen) <= PART_BYTES
