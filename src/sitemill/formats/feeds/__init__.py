"""RSS, Atom and OAI-PMH."""
