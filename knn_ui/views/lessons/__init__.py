"""The scenes of the Lessons page. `knn_core.teaching.lessons` computes every number in them."""
