"""The commands that suggest folders for tracks, and move files into them."""
