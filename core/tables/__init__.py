"""Bytes to a table: files as people save them, and what their cells mean."""
