-- How a folder's name compares with the tags of its tracks. See `TagSimilarity` in `folders.py`.
ALTER TABLE folders ADD COLUMN likeness TEXT NOT NULL DEFAULT 'unread';
-- It lies above nearly all of the library.
ALTER TABLE folders ADD COLUMN container INTEGER NOT NULL DEFAULT 0;
-- It holds the library's songs once more, in another format.
ALTER TABLE folders ADD COLUMN transcoded INTEGER NOT NULL DEFAULT 0;

-- The engine reads the tags again. These values keep the role of a folder that is away until then.
UPDATE folders SET likeness = CASE WHEN mirrors THEN 'similar' ELSE 'untagged' END;

CREATE INDEX tracks_guessed ON tracks (folder_id) WHERE guessed;
