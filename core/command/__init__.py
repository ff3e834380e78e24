"""`logitlab score`."""
