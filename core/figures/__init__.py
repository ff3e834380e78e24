"""Plotly figures as plain dictionaries. Building them as Plotly objects costs more than training does."""
