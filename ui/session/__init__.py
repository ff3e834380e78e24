"""A visitor's work, the edits that change it, its address, and the results made from it."""
