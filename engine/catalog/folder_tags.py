"""Comparing a folder's name with the tags of the tracks below it. Everything here is pure."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

from ...conventions.artist_names import all_names, leading_names
from ...storage.scanned.folders import Likeness
from ...storage.scanned.tags import TaggedFile, Tags
from .folder_names import FORMAT, core_words, folded_words, is_genre_or_occasion

# The share of a folder's tagged tracks that must repeat its name; the rest are guests and strays.
MIRROR_SHARE = 0.6
# With this share by an artist of the folder's very name, the rest may well be guest albums.
NAMESAKE_SHARE = 0.2
# Taggers cut long names short, but never to fewer letters than this.
SHORTEST_CUT = 20
# The `difflib` ratio from which two names are one: a slip in seven letters, but not `Dinner` for
# `Sinner`.
MISSPELLING_RATIO = 0.85

_BRACKETS = re.compile(r"[(\[{].*?[)\]}]")
_DASH = re.compile(r"[ _][-–—][ _]")
# Classical releases put the composer first, as in `Bach: Cello Suites`. In a title, a dash more
# often sets off a version, as in `Sunday - Live`.
_COMPOSER_OF_ALBUM = re.compile(r"(.+?)(?::| [-–—] )")
_COMPOSER_OF_TITLE = re.compile(r"(.+?):")
_EXTRA = re.compile(
    rf"\d+\w*|{FORMAT}|(?:cd|dis[ck])\d*|ep|lp|single|albums?|discography|web|vinyl|ost|va|deluxe"
    "|edition|remaster(?:ed)?|reissue"
)


def name_matches_tags(name: str, tracks: Sequence[Tags]) -> bool:
    """Say whether a folder's name repeats the artist or the album of the tracks below it."""
    credits = Counter(
        (_artists(tags), tags.album) for tags in tracks if _artists(tags) or tags.album
    )
    repeated = sum(count for credit, count in credits.items() if _repeats(name, *credit))
    return repeated > 0 and repeated >= MIRROR_SHARE * credits.total()


def name_likeness(path: str, tracks: Sequence[TaggedFile]) -> Likeness:
    """Compare the name of a folder that does not mirror its tags with some of its tracks."""
    name = path.rpartition("/")[2]
    tagged = [track for track in tracks if _artists(track.tags)]
    if 2 * len(tagged) < len(tracks):
        return "untagged"
    credits = Counter(_artists(track.tags) for track in tagged)
    namesakes = sum(count for artists, count in credits.items() if _repeats(name, artists, None))
    if namesakes >= NAMESAKE_SHARE * len(tagged):
        return "similar"
    resembling = sum(_resembles(path, track) for track in tagged)
    return "similar" if resembling >= MIRROR_SHARE * len(tagged) else "different"


def _artists(tags: Tags) -> tuple[str, ...]:
    return tuple(filter(None, (tags.album_artist, *tags.artists)))


def _spells(part: str, tag: str) -> bool:
    """Say whether part of a folder's name is a tag, give or take a year, a format or an edition."""
    for spelling in {core_words(tag), core_words(_BRACKETS.sub("", tag).strip() or tag)}:
        kept = [word for word in core_words(part) if word in spelling or not _EXTRA.fullmatch(word)]
        if "".join(kept) == "".join(spelling) or sorted(kept) == sorted(spelling):  # Davis, Miles
            return True
    return len(part) >= SHORTEST_CUT and folded_words(tag).startswith(folded_words(part))


def _misspells(name: str, artist: str) -> bool:
    matcher = SequenceMatcher(None, "".join(core_words(name)), "".join(core_words(artist)))
    return matcher.quick_ratio() >= MISSPELLING_RATIO and matcher.ratio() >= MISSPELLING_RATIO


def _repeats(folder: str, credits: tuple[str, ...], album: str | None) -> bool:
    bare = _BRACKETS.sub("", folder).strip() or folder
    parts = {folder, bare, *_DASH.split(bare)}
    # `Dance` is no short form of `Dance With The Dead`, nor `Electronic` a slip for `Electronica`.
    exactly = is_genre_or_occasion(bare)
    artists = [
        name for credit in credits for name in leading_names(credit)[: 1 if exactly else None]
    ]
    if any(_spells(part, tag) for part in parts for tag in (*artists, album) if tag):
        return True
    # The folder may be the one with the longer credit: `Prince & The Revolution` for `Prince`.
    if set(map(core_words, leading_names(bare))) & set(map(core_words, credits)):
        return True
    # With both the artist and the album in it, the rest of a name may be anything.
    held = set(core_words(folder))
    if album and any(held.issuperset(core_words(f"{artist} {album}")) for artist in artists):
        return True
    return not exactly and any(_misspells(bare, credit) for credit in credits)


def _resembles(path: str, track: TaggedFile) -> bool:
    """Say whether a folder may be named after one of a track's people, or after its album."""
    name, tags = path.rpartition("/")[2], track.tags
    if is_genre_or_occasion(name) or folded_words(name) in map(folded_words, tags.genres):
        return False
    prefixes = (
        _COMPOSER_OF_ALBUM.match(tags.album or ""),
        _COMPOSER_OF_TITLE.match(tags.title or ""),
    )
    people = [*tags.personnel, *(prefix[1] for prefix in prefixes if prefix)]
    # If a folder further down is the artist's, this one is not.
    subfolders = track.folder[len(path) :].split("/")[1:-1]
    if not any(_repeats(subfolder, _artists(tags), None) for subfolder in subfolders):
        people += [artist for credit in _artists(tags) for artist in all_names(credit)]
    if any(_overlap(name, person, least=1) for person in people):
        return True
    return bool(track.folder == path and tags.album and _overlap(name, tags.album, least=2))


def _overlap(name: str, tag: str, *, least: int) -> bool:
    """Say whether one name holds all of the other, which has `least` words besides initials."""
    first, second = ({word for word in core_words(text) if len(word) > 1} for text in (name, tag))
    return len(first & second) >= max(least, min(len(first), len(second)))
