"""Exchanging music and evidence with other programs: playlists, exports and imports."""
