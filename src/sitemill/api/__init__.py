"""One module for each use case, wiring the layers below."""
