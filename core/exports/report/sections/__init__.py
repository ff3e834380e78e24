"""What each part of a report says. Each is a function from the findings to its blocks."""
