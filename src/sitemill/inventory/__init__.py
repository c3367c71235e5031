"""The SQLite state, and the rules for listing and dating."""
