"""One file a page: layout and wording."""
