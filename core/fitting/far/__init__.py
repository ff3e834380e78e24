"""Fitting rows that hold a huge value."""
