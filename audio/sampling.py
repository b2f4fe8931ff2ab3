"""The sample rate of the analysis, and how many seconds of a track it uses in what pieces."""

# Hz. Nothing above 11 kHz survives every codec.
RATE = 22_050
HEARD = 30.0
# The opening is the one place that every decoder reaches exactly, so the fingerprint rests on it.
OPENING = 6.0
# A stretch holds four bars at 120 BPM.
STRETCH = 8.0
STRETCHES = 3
# A track up to this long is heard in one piece, as its stretches would all but touch.
UNBROKEN = 36.0
