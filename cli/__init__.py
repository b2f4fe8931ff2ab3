"""The command line: argument parsing and printing.

Each command has a module of its name, in the package for its section of `tunetree --help`.
"""

from .main import main

__all__ = ["main"]
