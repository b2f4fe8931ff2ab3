"""Finding the folders that hold a library's songs once more, converted for a phone.

Everything here is pure.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from ...storage.scanned.folders import Contents, Folder
from ...storage.scanned.tags import TaggedFile
from ..catalog import is_for_portable_player
from ..paths import within

# With this share of all tracks, a folder is too large for a selection. A full mirror has a half.
MIRROR_SIZE_SHARE = 0.3
# In a tiny library any folder has such a share.
LEAST_MIRROR_TRACKS = 10
# This share of a mirror's songs lie elsewhere too. The rest have been retagged or deleted there.
DUPLICATED_SHARE = 0.8
# This share were converted. Converters copy the files that are small already.
CONVERTED_SHARE = 0.25
# Two encodings of one song differ in length by their padding, and by a header's estimate.
LENGTH_SLACK_S = 2.0


def suspects(tops: Mapping[Folder, Sequence[Contents]], total: int) -> list[Folder]:
    """Return the folders whose name, size or subfolders are those of a mirror.

    `tops` has the top-level folders and the root, each with the contents at and below it. A crate
    of converted songs is none of these suspects, and so stays a taste.
    """
    subpaths = Counter(
        _subpath(contents, top)
        for top, inside in tops.items()
        for contents in inside
        if not contents.in_inbox
    )
    found = []
    for top, inside in tops.items():
        size = sum(contents.tracks for contents in inside)
        repeated = sum(
            contents.tracks
            for contents in inside
            if contents.path != top.path and subpaths[_subpath(contents, top)] > 1
        )
        named = is_for_portable_player(os.path.basename(top.path))
        large = size >= max(LEAST_MIRROR_TRACKS, MIRROR_SIZE_SHARE * total)
        if top.path and (named or large or 2 * repeated > size):
            found.append(top)
    return found


def _subpath(contents: Contents, top: Folder) -> str:
    return contents.path[len(top.path) :].lstrip("/")


def is_mirror(folder: Folder, sample: Sequence[TaggedFile], others: Sequence[TaggedFile]) -> bool:
    """Say whether a suspect is a mirror, from some of its files and those that share a name.

    A mirror stays one while its originals are away.
    """
    by_song, by_stem = defaultdict(list), defaultdict(list)
    for other in others:
        if not within(other.folder, folder.path) and (folder.transcoded or not other.missing):
            by_song[other.song].append(other)
            by_stem[other.stem].append(other)
    duplicated = converted = 0
    for file in sample:
        namesakes = by_song[file.song] if file.song else _same_stem(file, by_stem[file.stem])
        twins = [other for other in namesakes if _same_length(file, other)]
        copied = any(twin.sound == file.sound and twin.track < file.track for twin in twins)
        duplicated += bool(twins)
        converted += not copied and any(_is_converted(file, twin) for twin in twins)
    if not sample or duplicated < DUPLICATED_SHARE * len(sample):
        return False
    named = is_for_portable_player(os.path.basename(folder.path))
    return named or converted >= CONVERTED_SHARE * len(sample)


def _same_stem(file: TaggedFile, namesakes: list[TaggedFile]) -> list[TaggedFile]:
    """Return the likely originals of an untagged file. Many albums have a `Track 01`."""
    if len(namesakes) == 1:
        return namesakes
    album = os.path.basename(file.folder)
    return [other for other in namesakes if os.path.basename(other.folder) == album]


def _same_length(file: TaggedFile, other: TaggedFile) -> bool:
    lengths = file.tags.duration, other.tags.duration
    return not (lengths[0] and lengths[1]) or abs(lengths[0] - lengths[1]) <= LENGTH_SLACK_S


def _is_converted(file: TaggedFile, original: TaggedFile) -> bool:
    """Say whether a file was made from another encoding of its song, and not the reverse."""
    if file.sound == original.sound or original.folder.endswith(f"/{file.folder}"):
        return False
    if file.folder.endswith(f"/{original.folder}"):
        return True
    # A better copy in the inbox is an upgrade, and one for a phone is never the original.
    if original.in_inbox or any(map(is_for_portable_player, original.folder.split("/"))):
        return False
    if file.tags.lossless != original.tags.lossless:
        return original.tags.lossless
    return (file.tags.bitrate or 0) < (original.tags.bitrate or 0) and file.mtime > original.mtime
