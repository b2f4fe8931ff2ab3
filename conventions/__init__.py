"""Names and notations that several layers must agree on. It uses only the standard library."""
