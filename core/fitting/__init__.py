"""The mathematics, on plain arrays. Start with objective.py, then descent.py."""
