"""The rules of `audit`, a module for each group."""
