"""Finding the files on disk that go along with tracks: lyrics, covers, and an album's folder."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ...conventions.file_names import may_be_audio
from ...storage.user_data.journal import Kind, Transfer
from ..paths import within

_IMAGES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
# What belongs to the loose track of the same name.
_SIDECARS = (*_IMAGES, ".lrc", ".txt", ".cue", ".log", ".nfo", ".pdf")
# What comes with a rip or a release, and seldom with a folder of odds and ends.
_RELEASE_FILES = (*_IMAGES, ".cue", ".log", ".nfo", ".sfv", ".pdf", ".accurip")
_COVERS = ("cover", "folder", "front", "album", "albumart", "artwork")


class Companions:
    """Lists each folder once, so it is valid for one plan. Paths are relative to the root."""

    def __init__(self, root: str, *, copies: bool) -> None:
        self._root, self._copies = root, copies
        self._names_by_stem = cache(self._read_names)

    def whole_folder(self, source: str, target: str) -> list[Transfer]:
        """Return a transfer for a folder, and then for everything below it. Raises OSError."""
        return list(self._walk(source, target, source))

    def holds_release_files(self, folder: str) -> bool:
        """Say whether a folder has a cover, a log or the like that is not one track's own."""
        return any(
            any(_suffix(name) in _RELEASE_FILES for name in names)
            and not (stem.startswith(".") or any(map(may_be_audio, names)))
            for stem, names in self._names_by_stem(folder).items()
        )

    def of_tracks(self, tracks: Sequence[Transfer], going: Collection[str]) -> Iterator[Transfer]:
        """Yield the files named like loose tracks of one folder, and its cover with the last.

        `going` are the paths that leave earlier. A file that a remaining track needs is copied.
        """
        source, target = (os.path.dirname(path) for path in (tracks[0].source, tracks[0].target))
        by_stem, leaving = self._names_by_stem(source), {step.source for step in tracks}

        def stays(name: str) -> bool:
            path = os.path.join(source, name)
            return may_be_audio(name) and path not in leaving and path not in going

        def bring(name: str, *, shared: bool) -> Transfer:
            paths = os.path.join(source, name), os.path.join(target, name)
            return Transfer(None, *paths, self._copies or shared)

        stems = dict.fromkeys(_stem(os.path.basename(step.source)) for step in tracks)
        for names in (by_stem.get(stem, []) for stem in stems):
            shared = any(map(stays, names))
            yield from (bring(name, shared=shared) for name in names if _suffix(name) in _SIDECARS)
        # Tracks leave in the order of their names, so the reversed listing ends this at once.
        if not any(stays(name) for names in by_stem.values() for name in names):
            covers = (stem for stem in by_stem if stem.lower() in _COVERS and stem not in stems)
            images = (name for stem in covers for name in by_stem[stem] if _suffix(name) in _IMAGES)
            yield from (bring(name, shared=False) for name in images)

    def leftovers(self, source: str, target: str, going: Collection[str]) -> list[Transfer]:
        """Return transfers for what a folder holds besides `going`, or none if that has music."""
        try:
            rest = [step for step in self._walk(source, target, source) if step.source not in going]
        except OSError:
            return []
        return [] if any(may_be_audio(step.source) for step in rest) else rest

    def _walk(self, source: str, target: str, top: str) -> Iterator[Transfer]:
        yield Transfer(None, source, target, self._copies, "folder")
        with os.scandir(os.path.join(self._root, source)) as found:
            entries = sorted(found, key=lambda entry: entry.name)
        for entry in entries:
            old, new = os.path.join(source, entry.name), os.path.join(target, entry.name)
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(old, new, top)
            else:
                yield Transfer(None, old, new, self._copies, _kind(entry, source, top))

    def _read_names(self, folder: str) -> dict[str, list[str]]:
        try:
            with os.scandir(os.path.join(self._root, folder)) as entries:
                names = [entry.name for entry in entries if entry.is_file()]
        except OSError:
            return {}
        by_stem = defaultdict(list)
        for name in sorted(names, reverse=True):
            by_stem[_stem(name)].append(name)
        return dict(by_stem)


def _kind(entry: os.DirEntry[str], folder: str, top: str) -> Kind:
    """A link keeps its text, unless that is a relative path to something outside `top`."""
    if not entry.is_symlink():
        return "file"
    text = os.readlink(entry)
    inside = within(os.path.normpath(os.path.join(folder, text)), top)
    return "link" if inside or os.path.isabs(text) or not os.path.exists(entry) else "file"


def _stem(name: str) -> str:
    return os.path.splitext(name)[0]


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()
