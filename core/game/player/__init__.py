"""What a player may do and learn. All of it is ruled and worded on the map as the player knows it."""
