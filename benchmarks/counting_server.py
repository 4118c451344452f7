"""The dashboard, writing a line to the file that SEARCH_LOG names for every search that it runs."""

import os
from pathlib import Path
from typing import Any

from knn_core.knn.neighbours import Neighbours
from knn_core.search.index import Index
from knn_ui import launcher

if __name__ == "__main__":
    nearest = Index.nearest

    def logged(index: Index, queries: Any, *rest: Any) -> Neighbours:
        with Path(os.environ["SEARCH_LOG"]).open("a") as log:
            print(index.rows.shape, len(queries), file=log)
        return nearest(index, queries, *rest)

    Index.nearest = logged  # type: ignore[method-assign, assignment]
    launcher.main()
