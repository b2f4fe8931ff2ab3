"""Building a view's tree, which differs from the previous one as little as the changes allow."""

from .builder import TreeBuilder
from .section_folders import SectionFolders

__all__ = ["SectionFolders", "TreeBuilder"]
