"""Rule sets, translations and the JSON Schema of the map file."""
