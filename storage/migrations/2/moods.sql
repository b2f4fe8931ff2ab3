-- The next update of the mood view computes every track's coordinates on the scale of this format.
UPDATE views SET placed = -1 WHERE name = 'mood';
