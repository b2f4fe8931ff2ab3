"""The entry point for `python -m tunetree.cli`."""

from .main import main

main()
