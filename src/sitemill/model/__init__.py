"""Values that every layer shares. Nothing here fetches or stores."""
