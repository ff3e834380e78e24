"""Starting the server: what `logitlab` does unless it is asked to score. Start with `serve.py`."""
