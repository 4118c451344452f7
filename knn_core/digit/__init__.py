"""From a picture of a digit to a row of a dataset: picture -> ink -> strokes -> redraw."""
