"""One HTML parse gives every fact about a page."""
