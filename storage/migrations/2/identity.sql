-- The missing tracks that have not yet been compared with earlier copies.
CREATE TABLE newly_missing (track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE);
INSERT INTO newly_missing SELECT id FROM tracks WHERE missing_at IS NOT NULL;

-- Fingerprints of sounds that have no analysis. See `fingerprints.py`.
CREATE TABLE fingerprints (
    sound   BLOB PRIMARY KEY,
    version INTEGER NOT NULL,
    vector  BLOB NOT NULL
) WITHOUT ROWID;
