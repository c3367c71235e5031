"""Clients of the search engines' services."""
