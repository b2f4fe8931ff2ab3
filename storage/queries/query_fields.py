"""The fields of the query language, each with the SQL that it stands for."""

from ..user_data.ratings import rating_sql

_FROM_PLAYS = "FROM plays WHERE plays.track_id = listings.track_id"
# The start of a condition on a track and its folder. Each use closes the bracket.
_TRACKS_WHERE = (
    "track_id IN (SELECT tracks.id FROM tracks JOIN folders ON folders.id = folder_id WHERE "
)
_RATED = "SELECT track_id FROM ratings UNION ALL SELECT track_id FROM tags WHERE rating NOTNULL"

LAST_PLAYED = f"(SELECT max(at) {_FROM_PLAYS})"
# Looking only at the few tracks that have a rating is several times faster. No stars are NULL.
STARS = f"CASE WHEN track_id IN ({_RATED}) THEN nullif({rating_sql('listings.track_id')}, 0) END"

# The columns of each field that finds a text anywhere within them.
SUBSTRING_FIELDS = {
    "any": ("path", "title", "artist", "album"),
    "title": ("title",),
    "artist": ("artist",),
    "album": ("album",),
    "path": ("path",),
    "genre": ("genres",),
}
# The SQL condition for each other field that takes a text, for which the ? stands.
TEXT_FIELDS = {
    "style": "instr(' ' || words || ' ', ' ' || ?)",
    "mood": "mood = ?",
    "key": "key = ?",
    "suffix": "suffix = ?",
}
# The SQL expression for each field that is compared with a range of numbers.
NUMBER_FIELDS = {
    "bpm": "bpm",
    "year": "year",
    "valence": "valence",
    "arousal": "arousal",
    "minutes": "duration / 60",
    "plays": f"(SELECT count(*) {_FROM_PLAYS})",
    "rating": STARS,
    "added": "added",
}
# The SQL condition for each range that is not a simple comparison. The two ? stand for its ends.
RANGE_CONDITIONS = {
    "played": "track_id IN (SELECT track_id FROM plays WHERE at BETWEEN ? AND ?)",
    "last_played": """track_id IN (
        SELECT track_id FROM plays GROUP BY 1 HAVING max(at) BETWEEN ? AND ?)""",
}
# The SQL condition for each state that a track either has or lacks, as in `is:unfiled`.
STATES = {
    "unfiled": f"{_TRACKS_WHERE} taste_id IS NULL AND missing_at IS NULL)",
    "filed": f"{_TRACKS_WHERE} taste_id IS NOT NULL AND missing_at IS NULL)",
    "inbox": f"{_TRACKS_WHERE} role = 'inbox' AND missing_at IS NULL)",
    "unconfirmed": f"{_TRACKS_WHERE} guessed)",
    **{s: f"{_TRACKS_WHERE} state = '{s}')" for s in ("pending", "analysed", "failed", "missing")},
    "unplayed": f"NOT EXISTS (SELECT 1 {_FROM_PLAYS})",
}
# The SQL condition for each term that takes no value.
FLAGS = STATES | {"lossless": "lossless", "lossy": "NOT lossless"}
