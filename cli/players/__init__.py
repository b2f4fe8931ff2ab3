"""The commands that take playlists and views to other players."""
