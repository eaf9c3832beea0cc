"""Plain, immutable data: the grid, its layers, walls, tokens and the map that holds them."""
