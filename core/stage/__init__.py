"""What charts are made of, and the scripts that draw them, on a page or in a file."""
