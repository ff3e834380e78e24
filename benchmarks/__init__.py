"""Each figure is measured beside its baseline in the same run. Start with `python3 run.py bench`."""
