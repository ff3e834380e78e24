"""Looking around a run, and at what went wrong with it."""
