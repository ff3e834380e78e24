"""The mathematics, on plain arrays. Start with formulas.py, then descent.py."""
