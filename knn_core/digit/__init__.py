"""From a picture to a row of pixels: picture -> sheet -> ink -> marks -> digit -> redraw."""
