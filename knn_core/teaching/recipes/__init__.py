"""The code behind a view, written from its `Experiment`: with `knn_core`, and with scikit-learn.

A recipe is a list of cells. Those of `ours.py` and `scikit.py` have the same names and arguments,
and leave their results in the same variables, so that they can be read side by side and compared.
"""
