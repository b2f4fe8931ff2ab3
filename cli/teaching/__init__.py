"""The commands that give, list and forget lessons, and that import other evidence."""
