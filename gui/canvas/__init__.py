"""The widgets that show a map."""
