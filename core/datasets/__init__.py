"""The built-in and generated datasets."""
