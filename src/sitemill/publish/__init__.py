"""Puts finished files in place."""
