"""The one renderer, for the canvas, the player view and pictures."""
