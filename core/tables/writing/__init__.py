"""A table as CSV or .xlsx."""
