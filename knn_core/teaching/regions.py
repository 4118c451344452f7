"""The decision regions for every k: the vote on a grid, which is finer along the borders."""

import numpy as np

from knn_core.knn import algorithm, votes
from knn_core.teaching.plane import Plane

Span = tuple[tuple[float, float], tuple[float, float]]  # (left, right), (bottom, top)
SIDES = (65, 129, 257, 513)  # in nodes. Each grid halves the last one's cells, down to 2 pixels.
# Work is counted in distances, so that a link gives the same picture on every computer.
WORK_PER_GRID = 6_000_000  # about 40 ms
WORK_PER_VOTE = 3
WORK_PER_NODE = 0.2  # for each k, to store a node that keeps its coarser answer
NEW_NODES_PER_CELL = 3.5  # its centre, and the middles of its sides, which neighbours share


def by_k(plane: Plane, span: Span) -> list[np.ndarray]:
    """A square of `outcomes` for each k, from the top left.

    Every k gets the coarsest grid. Each finer grid goes to as many of the smallest k as its work
    allows: they have the most intricate borders, and are the cheapest.
    """
    side = SIDES[0]
    squares = outcomes(plane, nodes(span, side), plane.largest_k)
    squares = squares.reshape(-1, side, side)
    finest = list(squares)
    for side in SIDES[1:]:
        cells, depth = _doubtful_cells(plane, span, squares)
        if not depth:
            break
        squares = squares[:depth].repeat(2, axis=2).repeat(2, axis=1)[:, :side, :side]
        asked = _new_nodes(cells)
        squares[:, asked] = outcomes(plane, nodes(span, side)[asked.ravel()], depth)
        finest[:depth] = squares
    return finest


def outcomes(plane: Plane, places: np.ndarray, k: int) -> np.ndarray:
    """Per k and place: winner × classes + rival.

    The rival is the largest label with as many votes as the winner. Without a tie, they are one.
    """
    y, classes, parts = plane.data.y_train, len(plane.data.class_names), []

    def outcome(tally: np.ndarray) -> np.ndarray:
        return algorithm.winner(tally) * classes + votes.runner_up_in_a_tie(tally)

    for table in plane.survey(places, k):
        by_k = votes.by_k(outcome, table, y, plane.weights, classes)
        parts.append(by_k.T.astype(np.min_scalar_type(classes**2)))
    return np.hstack(parts)


def nodes(span: Span, side: int) -> np.ndarray:
    """The places of a grid that reaches the span's edges, row by row from the top left."""
    across, up = np.linspace(*span[0], side), np.linspace(*span[1], side)
    return np.stack(np.meshgrid(across, up[::-1]), axis=-1).reshape(-1, 2)


def _doubtful_cells(plane: Plane, span: Span, squares: np.ndarray) -> tuple[np.ndarray, int]:
    """The cells that a border may cross at some k, and up to which k they can be afforded."""
    points, side = plane.data.X_train, squares.shape[1]
    # An island too small to touch a corner lies around a training point.
    cells = np.histogram2d(points[:, 1], points[:, 0], side - 1, span[::-1])[0][::-1] > 0
    for k, square in enumerate(squares, 1):
        corner = square[:-1, :-1]
        more = cells | (corner != square[1:, :-1]) | (corner != square[:-1, 1:])
        more |= corner != square[1:, 1:]
        asking = NEW_NODES_PER_CELL * np.count_nonzero(more) * (len(points) + WORK_PER_VOTE * k)
        if asking + WORK_PER_NODE * k * (2 * side) ** 2 > WORK_PER_GRID:
            return cells, k - 1
        cells = more
    return cells, len(squares)


def _new_nodes(cells: np.ndarray) -> np.ndarray:
    """On the next grid: the centres of these cells, and the middles of their sides."""
    new = np.zeros((2 * len(cells) + 1, 2 * len(cells) + 1), bool)
    centres, tops, bottoms = new[1::2, 1::2], new[:-1:2, 1::2], new[2::2, 1::2]
    lefts, rights = new[1::2, :-1:2], new[1::2, 2::2]
    for some in (centres, tops, bottoms, lefts, rights):
        some |= cells
    return new
