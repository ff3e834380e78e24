"""What a cell, or a run of cells, means."""
