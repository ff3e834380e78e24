"""A grid's cells as typed columns."""
