"""Validation and audit rules."""
