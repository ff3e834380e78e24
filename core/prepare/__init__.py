"""From a table and settings to rows that can be trained on."""
