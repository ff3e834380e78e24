"""Training and fitting a model, scoring with it, and its file."""
