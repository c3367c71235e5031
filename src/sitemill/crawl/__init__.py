"""Walks a live site and reports what it saw."""
