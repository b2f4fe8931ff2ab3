-- A suggestion's reason names a second similar track.
ALTER TABLE suggestions ADD COLUMN second_like_id INTEGER;

-- These find the tracks that bear a reason out: those of an artist, and those placed in a group.
CREATE INDEX listings_by_artist ON listings (artist_id);
CREATE INDEX suggestions_placed ON suggestions (group_id) WHERE evidence = 'placed';
