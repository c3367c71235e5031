"""The places where URLs live, one module each."""
