"""This package makes tokens: it holds the tool and its panel, the sheet, and the library."""
