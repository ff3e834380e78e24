"""What stands in for the pages that need training rows, while a saved model is in use."""
