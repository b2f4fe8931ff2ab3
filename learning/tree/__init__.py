"""Building a view's tree, as near to the previous one as the changes allow."""

from .builder import TreeBuilder

__all__ = ["TreeBuilder"]
