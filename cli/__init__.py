"""Argument parsing and printing: a module for each family of commands."""

from .main import main

__all__ = ["main"]
