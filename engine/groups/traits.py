"""What some tracks have in common, and a name that says what sets them apart. This is pure."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from ...conventions.spelling import fold
from ...storage.queries.tracks import Track
from .moods import shade

Trait = tuple[str, str]  # its kind, and its word
Profile = Mapping[Trait, float]  # the share of a group's tracks that have each trait

# Tracks that are enough to tell a group's character.
SAMPLE = 40
# A name says only what holds for this share of a group.
LEAST_SHARE = 0.35
# The upper ends of each pace, in beats a minute.
_PACES = ((85, "slow"), (112, "mid-tempo"), (135, "upbeat"), (float("inf"), "fast"))
_ADJECTIVES = ("mood", "pace")


def _traits(track: Track) -> set[Trait]:
    traits = {("style", word) for word in track.words[:3]}
    if track.mood:
        traits |= {("mood", track.mood.name), ("mood", shade(track.mood))}
    if track.bpm:
        traits.add(("pace", next(word for limit, word in _PACES if track.bpm < limit)))
    return traits


def sample_of(ids: list[int]) -> list[int]:
    return ids[:: len(ids) // SAMPLE + 1]


def trait_shares(tracks: Sequence[Track]) -> Profile:
    counts = Counter(trait for track in tracks for trait in _traits(track))
    return {trait: count / len(tracks) for trait, count in counts.items()}


def distinctive_traits(own: Profile, around: Profile) -> list[Trait]:
    """Return a group's common traits, those first that are rarer around it."""
    least = min(LEAST_SHARE, max(own.values(), default=0))
    common = sorted(trait for trait, share in own.items() if share >= least)
    return sorted(common, key=lambda trait: -own[trait] * (own[trait] - 0.8 * around.get(trait, 0)))


def _candidates(tracks: Sequence[Track], around: Profile) -> Iterator[str]:
    traits = distinctive_traits(trait_shares(tracks), around)
    styles = [word for kind, word in traits if kind == "style"] or ["music"]
    adjectives = [word for kind, word in traits if kind in _ADJECTIVES]
    phrases = [f"{adjective} {style}" for style in styles[:2] for adjective in adjectives[:2]]
    phrases = [phrase[0].upper() + phrase[1:] for phrase in phrases or styles]
    artists = Counter(track.artists[0] for track in tracks if track.artists).most_common(1)
    if artists and artists[0][1] > len(tracks) / 2:
        yield f"{phrases[0]} ({artists[0][0]})"
    yield from phrases
    if len(styles) > 1:
        yield f"{phrases[0]} and {styles[1]}"
    if tracks:
        yield f"{phrases[0]} like {tracks[0].label[:40]}"
    yield from (f"{phrases[0]} {number}" for number in count(2))


def name_for_tracks(tracks: Sequence[Track], around: Profile, taken: Collection[str]) -> str:
    """Name a sample of tracks, the prototype first. `taken` holds names to avoid, folded."""
    return next(name for name in _candidates(tracks, around) if fold(name) not in taken)
