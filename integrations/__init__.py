"""Other programs and their formats: playlists, exports, players, histories and Last.fm."""
