"""How many seconds of a track are heard, and in what pieces."""

HEARD = 30.0
# The opening is the one place that every decoder reaches exactly, so the fingerprint rests on it.
OPENING = 6.0
# A stretch holds four bars at 120 BPM.
STRETCH = 8.0
STRETCHES = 3
# A track up to this long is heard in one piece, as its stretches would all but touch.
UNBROKEN = 36.0
