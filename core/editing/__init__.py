"""The document, its history, and the changes that tools make to a map."""
