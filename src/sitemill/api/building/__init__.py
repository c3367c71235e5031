"""The steps of a build: gather, decide, publish."""
