"""Sitemaps: reading any, and writing ours."""
