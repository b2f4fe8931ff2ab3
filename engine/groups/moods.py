"""The names of moods, and where each lies on the plane of valence and arousal."""

from ...storage.derived.groups import Step
from ...storage.queries.tracks import Mood

# The signs of valence and arousal.
QUADRANTS = {"happy": (1, 1), "tense": (-1, 1), "sad": (-1, -1), "calm": (1, -1)}
# For each quadrant: near the centre, strong in valence, strong in arousal, and strong in both.
_SHADES = {
    "happy": ("easy-going", "cheerful", "energetic", "euphoric"),
    "tense": ("restless", "dark", "driving", "fierce"),
    "sad": ("wistful", "sombre", "subdued", "desolate"),
    "calm": ("mellow", "warm", "still", "serene"),
}
# Halfway from the centre to the edge, less a little because few tracks lie near the edge.
STRONG = 0.4


def mood_at(valence: float, arousal: float) -> Mood:
    # No coordinate is zero, so that the name always follows from the signs as they are printed.
    valence, arousal = (round(max(-1.0, min(1.0, x)), 3) or 0.001 for x in (valence, arousal))
    signs = (1 if valence > 0 else -1, 1 if arousal > 0 else -1)
    return Mood(next(name for name, own in QUADRANTS.items() if own == signs), valence, arousal)


def shade(mood: Mood) -> str:
    return _SHADES[mood.name][(abs(mood.valence) > STRONG) + 2 * (abs(mood.arousal) > STRONG)]


def mood_path(mood: Mood | None) -> tuple[Step, ...]:
    """Return a track's way in the mood view."""
    if mood is None:
        return ()
    fine = shade(mood)
    return (
        Step(mood.name, mood.name, str(list(QUADRANTS).index(mood.name))),
        Step(fine, fine, str(_SHADES[mood.name].index(fine))),
    )
