-- The models of format 1 have fewer predictors and nothing on tracks that fit no folder, so they
-- are relearned.
UPDATE views SET model = NULL, generation = NULL, learned = -1 WHERE method IS NOT NULL;
