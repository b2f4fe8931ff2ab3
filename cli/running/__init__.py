"""The commands that run tunetree, or say how it is running."""
