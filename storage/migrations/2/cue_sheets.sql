-- The songs of an image are tracks that share its folder, name and stat. See `Part` in `files.py`.
ALTER TABLE tracks ADD COLUMN part_sheet BLOB;
ALTER TABLE tracks ADD COLUMN part_position INTEGER;
ALTER TABLE tracks ADD COLUMN part_start REAL;
ALTER TABLE tracks ADD COLUMN part_end REAL;
ALTER TABLE tracks ADD COLUMN image_sound BLOB;
-- Why the file's cue sheet, embedded or beside it, does not divide it.
ALTER TABLE tracks ADD COLUMN sheet_error TEXT;
-- The track's path below its folder: the file's name, or for a song `Album.cue/track0001`.
ALTER TABLE tracks ADD COLUMN track_name BLOB AS (
    CASE WHEN part_position IS NULL THEN name
         ELSE CAST(coalesce(part_sheet, name) || printf('/track%04d', part_position) AS BLOB) END
);
CREATE INDEX tracks_by_image ON tracks (image_sound) WHERE image_sound NOTNULL;
CREATE INDEX tracks_with_sheet_error ON tracks (sheet_error) WHERE sheet_error NOTNULL;

-- The cue sheets on disk, with their bytes, so that each is read once.
CREATE TABLE cue_sheets (
    folder  BLOB NOT NULL,
    name    BLOB NOT NULL,
    inode   INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    mtime   INTEGER NOT NULL,
    ctime   INTEGER NOT NULL,
    error   TEXT,
    content BLOB NOT NULL,
    PRIMARY KEY (folder, name)
);
CREATE INDEX cue_sheets_with_error ON cue_sheets (error) WHERE error NOTNULL;

-- The sheet that describes each image, and the image's index among that sheet's files.
CREATE TABLE cue_images (
    folder BLOB NOT NULL,
    name   BLOB NOT NULL,
    sheet  BLOB NOT NULL,
    file   INTEGER NOT NULL,
    PRIMARY KEY (folder, name)
) WITHOUT ROWID;
