-- Format 1 holds Last.fm's answers for the wrong artist where a name has a plus sign, which the
-- service read as a space. Without these rows, those artists are fetched again.
DELETE FROM artist_facts WHERE source = 'last.fm' AND instr(artist, '+');
