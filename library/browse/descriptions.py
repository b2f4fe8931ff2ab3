"""Describing a group in a line: its size, main artists and tempos, and why it is a group."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from ...conventions.genre_families import lineage
from ...conventions.genre_tags import distinct_genres, genre_key
from ...conventions.progress import doing
from ...conventions.sampling import evenly_spaced
from ...conventions.style_words import INSTRUMENTAL, most_telling_first
from ...engine.groups import UserGroup, build_user_groups
from ...storage.derived import views
from ...storage.queries import track_facts
from ...storage.queries.track_facts import TrackFacts
from ...storage.scanned import folders
from ...storage.user_data import lessons
from ..library import Library
from ..wording import counted
from . import browsing
from .hierarchies import Hierarchy, Node

# A larger group is described from this many of its tracks, which gives a share to about 4 points.
SAMPLE_SIZE = 200
MAX_ARTISTS = 3  # as many as fit into a line beside the rest
MAX_SOUNDS = 3
# A sound sets a group apart if its share there is this much above its share in the parent.
MIN_SOUND_GAIN = 0.1
# The style words that name something audible. The others guess a genre, and are often wrong.
_AUDIBLE_WORDS = frozenset({
    "acoustic", "banjo", "brass", "choir", "electronic", "female vocals", "flute", "guitar", "harp",
    "harpsichord", "instrumental", "male vocals", "orchestra", "piano", "saxophone", "speech",
    "strings", "synth",
})  # fmt: skip
_REASON_BY_ORIGIN = {
    "folder": "your folder",
    "named": "you named it",
    "merged": "you merged it",
    "split": "you split it off",
    "moved": "you moved it here",
}


@dataclass(frozen=True, slots=True)
class Profile:
    """What a set of tracks has in common."""

    artists: tuple[str, ...]  # those with the most tracks, first the one with most
    tempo_range: str  # of the middle four fifths of the tracks, as in "90–120 BPM"; or empty
    genre: str | None  # the tag that most of the tracks have
    sounds: tuple[str, ...]  # the mood, instruments and voices that most of the tracks have
    sound_shares: Mapping[str, float]  # of the tracks, for each mood, instrument and voice


@dataclass(frozen=True, slots=True)
class Description:
    """The facts about a group that fit into one line."""

    size: int
    profile: Profile
    reason: str  # why its tracks are together; empty for the root, and outside learned views

    def summary(self, artists: int = MAX_ARTISTS) -> str:
        """Return the line without the size, naming at most so many artists."""
        facts = ", ".join(self.profile.artists[:artists]), self.profile.tempo_range, self.reason
        return " · ".join(filter(None, facts))

    def line(self) -> str:
        return " · ".join(filter(None, (counted(self.size, "track"), self.summary())))


@doing("describing the groups")
def describe(
    library: Library, tree: Hierarchy, tracks_by_group: Mapping[int, Sequence[int]]
) -> dict[int, Description]:
    """Describe some groups of a view, given the tracks in and below each by its id."""
    nodes = [tree.nodes[group] for group in tracks_by_group]
    needs_origins = tree.learned and any(node.key and not node.folder for node in nodes)
    user_groups = user_groups_by_key(library, tree) if needs_origins else {}
    profile_by_id = dict(
        zip(tracks_by_group, profiles(library, tracks_by_group.values()), strict=True)
    )

    def profile_of(node: Node) -> Profile:
        if node.id not in profile_by_id:
            (profile_by_id[node.id],) = profiles(library, [browsing.members(library, tree, node)])
        return profile_by_id[node.id]

    return {
        node.id: Description(
            node.size,
            profile_of(node),
            _reason(node, profile_of, user_groups) if tree.learned else "",
        )
        for node in nodes
    }


def user_groups_by_key(library: Library, tree: Hierarchy) -> dict[str, UserGroup]:
    """Return the groups that the user made in a learned view."""
    tastes = folders.tastes(library.db) if tree.view == views.LEARNED else []
    taught = lessons.about_groups(library.db, tree.view)
    return build_user_groups(tastes, taught).by_key


def profiles(library: Library, track_sets: Iterable[Sequence[int]]) -> list[Profile]:
    """Return the profile of each set of track ids."""
    samples = [evenly_spaced(sorted(ids), SAMPLE_SIZE) for ids in track_sets]
    facts = track_facts.by_ids(library.db, set(chain.from_iterable(samples)))
    return [_profile([facts[track] for track in ids if track in facts]) for ids in samples]


def _reason(
    node: Node, profile_of: Callable[[Node], Profile], user_groups: Mapping[str, UserGroup]
) -> str:
    if node.parent is None:
        return ""
    if node.folder:
        return _REASON_BY_ORIGIN["folder"]
    if (group := user_groups.get(node.key or "")) and group.origin != "sound":
        return _REASON_BY_ORIGIN[group.origin]
    profile = profile_of(node)
    if profile.genre:
        tag = genre_key(profile.genre)
        # A tag that the group above has too explains only a section that was formed for it.
        if node.genre in lineage(tag) or tag != genre_key(profile_of(node.parent).genre or ""):
            return f"most are tagged {profile.genre}"
    return _shared_sound(profile, profile_of(node.parent) if node.parent.parent else None)


def _shared_sound(profile: Profile, parent: Profile | None) -> str:
    """Say how a group's tracks sound alike, leaving out what holds for its parent as well."""
    usual = parent.sound_shares if parent else {}
    gains = {word: share - usual.get(word, 0) for word, share in profile.sound_shares.items()}
    gained = sorted((w for w in gains if gains[w] >= MIN_SOUND_GAIN), key=lambda w: -gains[w])
    # A word that repeats the genre tag says nothing, and the vaguest one is only a last resort.
    gained = [word for word in gained if genre_key(word) != genre_key(profile.genre or "")]
    gained = [word for word in gained if word != INSTRUMENTAL] or gained
    if sounds := [word for word in gained if word in profile.sounds]:
        return f"sound alike: {', '.join(sounds)}"
    return f"sound alike: more often {gained[0]}" if parent and gained else "sound alike"


def _profile(tracks: Sequence[TrackFacts]) -> Profile:
    artists = Counter(track.artists[0] for track in tracks if track.artists)
    sounds = Counter(track.mood for track in tracks if track.mood)
    sounds.update(filter(_AUDIBLE_WORDS.__contains__, chain.from_iterable(t.words for t in tracks)))
    return Profile(
        artists=tuple(artist for artist, _ in artists.most_common(MAX_ARTISTS)),
        tempo_range=_tempo_range(sorted(track.bpm for track in tracks if track.bpm)),
        genre=next(_majority(_genre_counts(tracks), len(tracks)), None),
        sounds=tuple(most_telling_first(_majority(sounds, len(tracks))))[:MAX_SOUNDS],
        sound_shares={word: count / len(tracks) for word, count in sounds.items()},
    )


def _majority(counts: Counter[str], total: int) -> Iterator[str]:
    """Yield the values that more than half of `total` tracks have, the commonest first."""
    return (value for value, count in counts.most_common() if 2 * count > total)


def _genre_counts(tracks: Sequence[TrackFacts]) -> Counter[str]:
    """Count the tracks that have each genre tag, under the commonest of its spellings."""
    spellings: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for genres, count in Counter(track.genres for track in tracks).most_common():
        for key, spelling in distinct_genres(genres).items():
            counts[spellings.setdefault(key, spelling)] += count
    return counts


def _tempo_range(ascending: Sequence[float]) -> str:
    if not ascending:
        return ""
    tenth = len(ascending) // 10
    ends = dict.fromkeys(f"{bpm:.0f}" for bpm in (ascending[tenth], ascending[-1 - tenth]))
    return f"{'–'.join(ends)} BPM"
