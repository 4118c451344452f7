"""A recipe as a Jupyter notebook."""

import json
import re

from knn_core.teaching.recipes.writing import Cells

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_notebook(caption: str, advice: str, cells: Cells) -> bytes:
    """`advice` is Markdown. The caption is plain text, since it may hold a user's file name."""
    plain = re.sub(r"[^\w .,/·]|_", lambda sign: f"&#{ord(sign[0])};", caption)
    words = {"cell_type": "markdown", "metadata": {}, "source": f"### {plain}\n\n{advice}"}
    empty: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "outputs": [],
    }
    content = {
        "nbformat": 4,
        "nbformat_minor": 4,
        "metadata": {"kernelspec": KERNEL},
        "cells": [words, *(empty | {"source": source} for source in cells)],
    }
    return json.dumps(content, indent=1).encode()
