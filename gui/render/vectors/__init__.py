"""A map as SVG. The line styles are drawn by the usual art, on a sheet that keeps its strokes."""
