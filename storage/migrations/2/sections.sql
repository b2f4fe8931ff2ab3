-- A group of a learned view may stand for a genre. See `groups.Group.section`.
ALTER TABLE groups ADD COLUMN section TEXT;

-- The trees of format 1 have no such groups, so each is built afresh once. The names that the user
-- gave are lessons, and are applied to the new tree.
UPDATE views
SET learned = -1, report = replace(report, '"provisional": false', '"provisional": true')
WHERE method IS NOT NULL;
