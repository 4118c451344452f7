"""From a picture to rows: picture -> ink -> without lines -> marks -> digits -> redraw."""
