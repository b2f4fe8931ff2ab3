"""Names and notations that several layers must agree on.

This package imports only the standard library.
"""
