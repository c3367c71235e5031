"""Bytes to values and back. Nothing here fetches."""
