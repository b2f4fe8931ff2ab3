"""The fields of the query language, each with the SQL that it stands for."""

_FROM_PLAYS = "FROM plays WHERE plays.track_id = listings.track_id"
# The start of a condition on a track and its folder. Each use closes the bracket.
_TRACKS_WHERE = (
    "track_id IN (SELECT tracks.id FROM tracks JOIN folders ON folders.id = folder_id WHERE "
)

# The SQL condition for each field that is searched by text. Each ? stands for the term's text.
TEXT_FIELDS = {
    "any": "instr(path, ?) OR instr(title, ?) OR instr(artist, ?) OR instr(album, ?)",
    "title": "instr(title, ?)",
    "artist": "instr(artist, ?)",
    "album": "instr(album, ?)",
    "path": "instr(path, ?)",
    "genre": "instr(genres, ?)",
    "style": "instr(' ' || words, ' ' || ?)",
    "mood": "instr(mood, ?) = 1",
    "key": "key = ?",
}
# The SQL expression for each field that is compared with a range of numbers.
NUMBER_FIELDS = {
    "bpm": "round(bpm)",
    "year": "year",
    "valence": "valence",
    "arousal": "arousal",
    "minutes": "duration / 60",
    "plays": f"(SELECT count(*) {_FROM_PLAYS})",
}
# The SQL condition for each property that a track either has or lacks, as in `is:unfiled`.
FLAGS = {
    "unfiled": f"{_TRACKS_WHERE} taste_id IS NULL AND missing_at IS NULL)",
    "filed": f"{_TRACKS_WHERE} taste_id IS NOT NULL AND missing_at IS NULL)",
    "inbox": f"{_TRACKS_WHERE} role = 'inbox' AND missing_at IS NULL)",
    "unconfirmed": f"{_TRACKS_WHERE} guessed)",
    **{s: f"{_TRACKS_WHERE} state = '{s}')" for s in ("pending", "analysed", "failed", "missing")},
    "nothing": "false",
    "unplayed": f"NOT EXISTS (SELECT 1 {_FROM_PLAYS})",
}
