"""Building a view's tree, which differs from the previous one as little as the changes allow."""

from .builder import TreeBuilder

__all__ = ["TreeBuilder"]
