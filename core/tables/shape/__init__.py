"""Finding the table among a file's rows."""
