"""The command `tunetree demo`."""

import os
import tempfile
from pathlib import Path

import click

from ...library import registry
from ..options import Command
from .browse import require_terminal, run_browser


@click.command(cls=Command, examples=["demo"])
def demo() -> None:
    """Browse a small synthesised library in a temporary folder."""
    require_terminal()
    from ...library.demo import build

    with tempfile.TemporaryDirectory(prefix="tunetree-") as folder:
        for kind in ("data", "config", "cache"):
            os.environ[f"XDG_{kind.upper()}_HOME"] = os.path.join(folder, f".{kind}")
        root = Path(folder, "Music")
        command = build(root)
        library = registry.open_library(str(root))
        run_browser(library, hint=f"Try this in another terminal: {command}")
