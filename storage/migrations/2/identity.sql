-- The missing tracks that have not yet been compared with earlier copies.
CREATE TABLE newly_missing (track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE);
INSERT INTO newly_missing SELECT id FROM tracks WHERE missing_at IS NOT NULL;

-- Fingerprints of sounds that have no analysis. See `fingerprints.py`.
CREATE TABLE fingerprints (
    sound   BLOB PRIMARY KEY,
    version INTEGER NOT NULL,
    vector  BLOB NOT NULL
) WITHOUT ROWID;

-- The file that a track had before it took over a copy, and goes back to if that file returns.
CREATE TABLE former_files (
    track_id  INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    folder_id INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    name      BLOB NOT NULL,
    sound     BLOB NOT NULL
);
CREATE INDEX former_files_by_sound ON former_files (sound);

CREATE INDEX analyses_by_duration ON analyses (duration);
