"""The `sitemill` command: one module for each subcommand."""
