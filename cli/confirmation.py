"""Asking before a command does something drastic."""

import sys

import click

from ..library import TunetreeError


def confirm(action: str) -> None:
    """Ask whether to do `action`, such as "forget 3 tracks". Raise unless the answer is yes."""
    if not sys.stdin.isatty():
        raise TunetreeError(f"nothing was changed; add --yes to {action}")
    if not click.confirm(f"{action.capitalize()}?", err=True):
        raise TunetreeError("nothing was changed")
