"""The traits that a group's tracks share, and names for groups that are made from those traits."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count

from ...conventions.spelling import fold
from ...storage.queries.tracks import Track
from .moods import mood_shade

Trait = tuple[str, str]  # a kind ("style", "mood" or "pace") and a word, such as "jazz"
TraitShares = Mapping[Trait, float]  # the share of a group's tracks that have each trait

# A group's traits are estimated from at most this many tracks, which is enough to name it.
SAMPLE_SIZE = 40
# A trait is used in a name only if this share of the group has it, so that the name is true. If no
# trait is that common, the commonest ones are used.
MIN_TRAIT_SHARE = 0.35
# How much a trait's share in the parent group counts against it. Being below 1, it leaves some
# value to a trait that the group and its parent have equally.
PARENT_DISCOUNT = 0.8
# The word for each range of tempo, after the range's upper limit in beats a minute.
_PACES = ((85, "slow"), (112, "mid-tempo"), (135, "upbeat"), (float("inf"), "fast"))
_ADJECTIVE_KINDS = ("mood", "pace")


def _traits(track: Track) -> set[Trait]:
    traits = {("style", word) for word in track.words[:3]}
    if track.mood:
        traits |= {("mood", track.mood.name), ("mood", mood_shade(track.mood))}
    if track.bpm:
        traits.add(("pace", next(word for limit, word in _PACES if track.bpm < limit)))
    return traits


def sample_for_traits(ids: list[int]) -> list[int]:
    """Return at most `SAMPLE_SIZE` of the ids, evenly spaced."""
    return ids[:: len(ids) // SAMPLE_SIZE + 1]


def trait_shares(tracks: Sequence[Track]) -> TraitShares:
    """Return, for each trait, the share of the tracks that have it."""
    counts = Counter(trait for track in tracks for trait in _traits(track))
    return {trait: count / len(tracks) for trait, count in counts.items()}


def distinctive_traits(shares: TraitShares, parent_shares: TraitShares) -> list[Trait]:
    """Return a group's common traits, first those that most set it apart from its parent."""
    threshold = min(MIN_TRAIT_SHARE, max(shares.values(), default=0))
    common = sorted(trait for trait, share in shares.items() if share >= threshold)
    return sorted(
        common,
        key=lambda trait: (
            -shares[trait] * (shares[trait] - PARENT_DISCOUNT * parent_shares.get(trait, 0))
        ),
    )


def _candidate_names(tracks: Sequence[Track], parent_shares: TraitShares) -> Iterator[str]:
    """Yield names for a group of tracks, best first. The last are numbered, and never run out."""
    traits = distinctive_traits(trait_shares(tracks), parent_shares)
    styles = [word for kind, word in traits if kind == "style"] or ["music"]
    adjectives = [word for kind, word in traits if kind in _ADJECTIVE_KINDS]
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


def name_for_tracks(
    tracks: Sequence[Track], parent_shares: TraitShares, taken: Collection[str]
) -> str:
    """Return a name, such as "Mellow jazz", that tells a group apart from its parent.

    `tracks` is a sample of the group that begins with its most typical track. `taken` holds the
    names to avoid, as `fold` gives them: without case or accents.
    """
    return next(name for name in _candidate_names(tracks, parent_shares) if fold(name) not in taken)
