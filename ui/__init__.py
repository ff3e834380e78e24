"""Widgets, session state, figures and the stage that draws them."""
