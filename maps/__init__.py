"""The sample maps."""
