-- Single facts about the library, such as its root. See `facts.py`.
CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The disk ----------------------------------------------------------------------------------------

CREATE TABLE folders (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    path        BLOB NOT NULL,
    inode       INTEGER NOT NULL DEFAULT 0,
    mirrors     INTEGER NOT NULL DEFAULT 0,  -- its name repeats the tags of its tracks
    release     INTEGER NOT NULL DEFAULT 0,  -- it is an artist's or an album's, so holds no taste
    role        TEXT NOT NULL DEFAULT 'inbox', -- in force, inferred or chosen
    chosen_role TEXT,
    taste_id    INTEGER REFERENCES folders   -- the nearest taste folder, itself included
);
CREATE INDEX folders_by_path ON folders (path);
CREATE INDEX folders_chosen ON folders (path) WHERE chosen_role IS NOT NULL;
CREATE INDEX folders_by_taste ON folders (taste_id);

CREATE TABLE tracks (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id   INTEGER NOT NULL REFERENCES folders,
    touched     INTEGER NOT NULL,            -- the tick of its last change that views must show
    missing_at  REAL,
    error       TEXT,
    analysis_id INTEGER REFERENCES analyses,
    recording   INTEGER,                     -- shared by copies; null unless it is described
    guessed     INTEGER NOT NULL DEFAULT 0,  -- filed on our suggestion, and not yet confirmed
    state       TEXT AS (CASE WHEN missing_at IS NOT NULL THEN 'missing'
                              WHEN error IS NOT NULL THEN 'failed'
                              WHEN analysis_id IS NOT NULL THEN 'analysed'
                              ELSE 'pending' END),
    name        BLOB NOT NULL,
    inode       INTEGER NOT NULL,
    size        INTEGER NOT NULL,
    mtime       INTEGER NOT NULL,
    ctime       INTEGER NOT NULL,
    added_at    REAL NOT NULL,
    written_at  REAL NOT NULL,               -- when the file last changed, by our clock
    probed      INTEGER NOT NULL DEFAULT 0,  -- sound and tags have been read since then
    sound       BLOB
);
CREATE INDEX tracks_by_path ON tracks (folder_id, name);
CREATE INDEX tracks_by_sound ON tracks (sound);
CREATE INDEX tracks_by_analysis ON tracks (analysis_id);
CREATE INDEX tracks_by_recording ON tracks (recording);
CREATE INDEX tracks_by_tick ON tracks (touched);
CREATE INDEX tracks_by_state ON tracks (state, probed, written_at);

CREATE TABLE tags (
    track_id     INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    song_key     TEXT,                       -- artist and title, folded
    album_key    TEXT,                       -- the album's name, folded
    title        TEXT,
    artists      TEXT NOT NULL,              -- JSON list, as are genres and personnel
    album_artist TEXT,
    album        TEXT,
    compilation  INTEGER NOT NULL,
    disc         INTEGER,
    number       INTEGER,
    year         INTEGER,
    genres       TEXT NOT NULL,
    personnel    TEXT NOT NULL,
    bpm          REAL,
    key          TEXT,
    duration     REAL,
    bitrate      INTEGER,
    lossless     INTEGER NOT NULL,
    lyric_words  TEXT NOT NULL               -- JSON list of the lyrics' most frequent words
);
CREATE INDEX tags_by_song ON tags (song_key);
CREATE INDEX tags_by_album ON tags (album_key);

-- What was heard, by sound ------------------------------------------------------------------------

CREATE TABLE analyses (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    sound     BLOB NOT NULL UNIQUE,
    recipe    TEXT NOT NULL,                 -- the versions of everything that it holds
    described INTEGER NOT NULL,              -- false if silent or too short
    duration  REAL NOT NULL,
    bpm       REAL,
    key       TEXT,
    valence   REAL,
    arousal   REAL,
    words     TEXT NOT NULL,
    highlight REAL NOT NULL
);
CREATE INDEX analyses_by_recipe ON analyses (recipe);

CREATE TABLE features (
    analysis_id INTEGER NOT NULL REFERENCES analyses ON DELETE CASCADE,
    family      TEXT NOT NULL,
    version     INTEGER NOT NULL,
    vector      BLOB NOT NULL,               -- little-endian float16
    PRIMARY KEY (analysis_id, family)
) WITHOUT ROWID;

-- What the user gave ------------------------------------------------------------------------------

CREATE TABLE views (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL UNIQUE COLLATE NOCASE,
    method     TEXT,                         -- null unless the view is learned
    facets     TEXT NOT NULL DEFAULT '[]',   -- JSON list; empty means all
    albums     INTEGER NOT NULL DEFAULT 1,   -- an unfiled album is placed as one
    placed     INTEGER NOT NULL DEFAULT 0,   -- it shows every change up to this tick
    learned    INTEGER NOT NULL DEFAULT -1,  -- its model knows every change up to this tick
    revision   INTEGER NOT NULL DEFAULT 0,
    last_group INTEGER NOT NULL DEFAULT 0,
    generation TEXT,                         -- names the file of its vectors in the cache
    model      BLOB,                         -- NumPy's .npz
    report     TEXT NOT NULL DEFAULT '{}'    -- JSON: what its model weighs, and how well it does
);
INSERT INTO views (name, method)
VALUES ('learned', 'default'), ('artist', NULL), ('mood', NULL), ('folders', NULL);

CREATE TABLE lessons (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    kind         TEXT NOT NULL,
    source       TEXT NOT NULL,
    view_id      INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
    at           REAL NOT NULL,
    until        REAL NOT NULL,              -- when its gesture last went on
    origin       BLOB,
    destination  BLOB,
    folder_id    INTEGER REFERENCES folders, -- the taste folder that it leads to
    filing_id    INTEGER REFERENCES filings, -- the filing that gave it
    names        TEXT NOT NULL DEFAULT '[]', -- JSON list: named groups below that folder
    value        TEXT,                       -- a mood, a new name, or 'more' or 'less'
    effect       TEXT,                       -- null until the views show it
    overruled    INTEGER NOT NULL DEFAULT 0,
    retracted_at REAL
);
CREATE INDEX lessons_by_time ON lessons (until);
CREATE INDEX lessons_unexplained ON lessons (view_id) WHERE effect IS NULL;

CREATE TABLE lesson_tracks (
    lesson_id     INTEGER NOT NULL REFERENCES lessons ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    track_id      INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    came_from     TEXT NOT NULL DEFAULT '[]', -- JSON list: its taste folders before, top first
    superseded_by INTEGER,                    -- a later lesson, or this one if it was moved back
    PRIMARY KEY (lesson_id, position)
) WITHOUT ROWID;
CREATE INDEX lesson_tracks_by_track ON lesson_tracks (track_id);

CREATE TABLE filings (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    at      REAL NOT NULL,
    guessed INTEGER NOT NULL,
    state   TEXT NOT NULL CHECK (state IN ('planned', 'done', 'undoing'))
);

CREATE TABLE journal (
    filing_id   INTEGER NOT NULL REFERENCES filings ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    track_id    INTEGER REFERENCES tracks ON DELETE SET NULL, -- null for lyrics and covers
    source      BLOB NOT NULL,
    target      BLOB NOT NULL,
    copies      INTEGER NOT NULL,
    new_folders INTEGER NOT NULL,            -- how many levels above the target it makes
    done        INTEGER NOT NULL DEFAULT 0,
    error       BLOB,
    PRIMARY KEY (filing_id, position)
) WITHOUT ROWID;
CREATE INDEX journal_by_track ON journal (track_id);

CREATE TABLE plays (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    at       INTEGER NOT NULL,
    listener TEXT NOT NULL,
    PRIMARY KEY (track_id, at, listener)
) WITHOUT ROWID;

CREATE TABLE playlist_tracks (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    playlist BLOB NOT NULL,
    PRIMARY KEY (track_id, playlist)
) WITHOUT ROWID;

CREATE TABLE artist_facts (
    artist TEXT NOT NULL,                    -- folded, as is the value
    kind   TEXT NOT NULL CHECK (kind IN ('similar', 'tag', 'fetched')),
    value  TEXT NOT NULL,
    source TEXT NOT NULL,
    PRIMARY KEY (artist, kind, value, source)
) WITHOUT ROWID;

CREATE TABLE exports (
    target   BLOB PRIMARY KEY,
    format   TEXT NOT NULL,
    view_id  INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
    relative INTEGER NOT NULL,
    revision INTEGER NOT NULL                -- of the view, when it was last written
) WITHOUT ROWID;

-- What can be rebuilt -----------------------------------------------------------------------------

-- A track as people search and sort it: tags, analysis and corrections combined.
CREATE TABLE listings (
    track_id    INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    artist_id   INTEGER NOT NULL,            -- hashes of the names, -1 if there is none
    album_id    INTEGER NOT NULL,
    compilation INTEGER NOT NULL,
    duration    REAL,
    bpm         REAL,
    key         TEXT,
    year        INTEGER,
    mood        TEXT,
    valence     REAL,
    arousal     REAL,
    words       TEXT NOT NULL,               -- this and the rest are folded
    genres      TEXT NOT NULL,
    title       TEXT NOT NULL,
    artist      TEXT NOT NULL,
    album       TEXT NOT NULL,
    path        TEXT NOT NULL,
    sort_key    TEXT NOT NULL
);
CREATE INDEX listings_in_order ON listings (sort_key, title, artist, album, path);

CREATE TABLE groups (
    view_id   INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
    id        INTEGER NOT NULL,              -- the root is 0
    parent_id INTEGER,
    key       TEXT,                          -- what it stands for; null if it formed by sound
    name      TEXT NOT NULL,
    sort_key  TEXT NOT NULL,
    folder_id INTEGER,
    path      BLOB,                          -- where filing to it leads
    prototype INTEGER,
    PRIMARY KEY (view_id, id)
) WITHOUT ROWID;
CREATE INDEX groups_by_parent ON groups (view_id, parent_id, key);
INSERT INTO groups (view_id, id, name, sort_key) SELECT id, 0, name, '' FROM views;

CREATE TABLE members (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    view_id  INTEGER NOT NULL REFERENCES views ON DELETE CASCADE,
    group_id INTEGER NOT NULL,
    PRIMARY KEY (track_id, view_id)
) WITHOUT ROWID;
CREATE INDEX members_by_group ON members (view_id, group_id);

CREATE TABLE suggestions (
    track_id   INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    rank       INTEGER NOT NULL,
    group_id   INTEGER NOT NULL,             -- of the learned view
    confidence REAL NOT NULL,
    like_id    INTEGER,
    evidence   TEXT NOT NULL,
    PRIMARY KEY (track_id, rank)
) WITHOUT ROWID;

CREATE TABLE requests (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL CHECK (kind IN ('place', 'relearn', 'scan')),
    answered INTEGER NOT NULL DEFAULT 0,
    error    BLOB
);
