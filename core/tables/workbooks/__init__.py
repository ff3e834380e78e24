"""Excel and ODS workbooks to a grid of cells."""
