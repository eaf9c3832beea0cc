"""The benchmark: `python packaging/dev.py bench --help`."""
