"""Storing playlists in MPD, without touching any that the user has made or edited.

They go through MPD's protocol, so its playlist folder may lie on another machine.
"""

import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ...conventions.progress import counting
from ..entries import Crate, safe_file_name
from ..errors import IntegrationError, printable
from ..path_mappings import PathMapping
from .mpd import connection
from .mpd_database import SONGS_PER_ANSWER, song_names
from .mpd_names import MusicFolder, unknown_track_error

if TYPE_CHECKING:
    from mpd import MPDClient

# A playlist is written under this name and then renamed, so that no client sees half of it.
_DRAFT = "tunetree (unfinished)"
# This many songs fit in a list of commands, for which MPD's default buffer has 2 MB.
_SONGS_PER_COMMAND_LIST = 1000
# MPD looks up every song of a playlist before it answers. For a long one that may take this many
# seconds, on a small computer or where one folder holds thousands of files.
_ANSWER_PATIENCE_S = 300.0


@dataclass(frozen=True, slots=True)
class StoredPlaylist:
    """A playlist as tunetree wrote it. One with this name that has changed since is the user's.

    The songs show a change. Where they are too many to read back, `modified` does, which is the
    time of the last change as MPD gives it, and is otherwise empty.
    """

    name: str
    digest: str  # of its songs
    modified: str = ""


@dataclass(frozen=True)
class PlaylistRecords:
    """What is known of the playlists that tunetree has stored, and a way to update that."""

    of_export: frozenset[StoredPlaylist]  # those of the export that is being written
    of_others: frozenset[StoredPlaylist]
    save: Callable[[Collection[StoredPlaylist]], None]  # replaces `of_export`


def store_in_mpd(
    crates: Sequence[Crate],
    records: PlaylistRecords,
    folder: MusicFolder,
    mappings: Sequence[PathMapping] = (),
) -> set[str]:
    """Replace an export's playlists with one for each crate. Return the paths that MPD lacks.

    `mappings` turn paths into MPD's names. Without them, `folder` does.
    """
    paths = {entry.path for crate in crates for entry in crate.entries}
    with connection() as client:
        present = _modification_times(client)
        client.timeout = _ANSWER_PATIENCE_S
        if present.pop(_DRAFT, None) is not None:  # A crash has left it.
            client.rm(_DRAFT)
        names = song_names(client, paths, folder, mappings) if paths else {}
        if paths and not names:
            raise unknown_track_error(Path(min(paths)))
        ours = _unedited(client, records.of_export | records.of_others, present)
        wanted = dict(_wanted(crates, names, taken=present.keys() - ours.keys()))
        stored = _write_changed(client, wanted, ours, records)
        # Another export knows a playlist as its own only while that holds what it wrote.
        in_use = wanted.keys() | {p.name for p in records.of_others if ours.get(p.name) == p}
        for name in ({playlist.name for playlist in records.of_export} - in_use) & ours.keys():
            client.rm(name)
        records.save(stored)
    return paths - names.keys()


def _modification_times(client: "MPDClient") -> dict[str, str]:
    """Return the time at which each of MPD's playlists last changed, by its name."""
    from mpd import CommandError

    try:
        return {p["playlist"]: p.get("last-modified", "") for p in client.listplaylists()}
    except CommandError as error:
        if "permission" in str(error):
            raise
        raise IntegrationError(
            f"MPD cannot store playlists: {printable(error.msg)}. "
            "Set playlist_directory in mpd.conf to a folder that it may write to."
        ) from None


def _unedited(
    client: "MPDClient", known: Iterable[StoredPlaylist], modified: Mapping[str, str]
) -> dict[str, StoredPlaylist]:
    """Return, by name, those of the known playlists that MPD has as they were written."""
    present = [playlist for playlist in known if playlist.name in modified]
    long = {p.name: p for p in present if p.modified and p.modified == modified[p.name]}
    short_names = {p.name for p in present if not p.modified} - long.keys()
    current = {StoredPlaylist(name, _digest(client.listplaylist(name))) for name in short_names}
    return long | {playlist.name: playlist for playlist in current.intersection(present)}


def _digest(songs: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(songs).encode()).hexdigest()


def _wanted(
    crates: Iterable[Crate], names: Mapping[str, str], taken: set[str]
) -> Iterator[tuple[str, list[str]]]:
    """Yield a name that is not taken, and the songs, for each crate of which MPD has a song."""
    taken = {*taken, _DRAFT}
    for crate in crates:
        if songs := [names[entry.path] for entry in crate.entries if entry.path in names]:
            name = next(name for name in _candidate_names(crate) if name not in taken)
            taken.add(name)
            yield name, songs


def _candidate_names(crate: Crate) -> Iterator[str]:
    name = safe_file_name(crate.full_name)
    yield from (name, f"{name} (tunetree)")
    yield from (f"{name} (tunetree {number})" for number in count(2))


def _write_changed(
    client: "MPDClient",
    wanted: Mapping[str, Sequence[str]],
    ours: Mapping[str, StoredPlaylist],
    records: PlaylistRecords,
) -> list[StoredPlaylist]:
    """Write each wanted playlist that differs from ours of its name. Return the records of all.

    A playlist is recorded before it takes its name, so that a crash disowns neither old nor new.
    """
    stored = {name: StoredPlaylist(name, _digest(songs)) for name, songs in wanted.items()}
    long = {name for name, songs in wanted.items() if len(songs) > SONGS_PER_ANSWER}
    recorded = {*records.of_export, *(stored[name] for name in stored.keys() - long)}
    records.save(recorded)
    for name, songs in counting(wanted.items(), "storing", "playlists"):
        if name in ours and ours[name].digest == stored[name].digest:
            stored[name] = ours[name]
            continue
        _write_draft(client, songs)
        if name in long:
            # Renaming the draft keeps this time.
            stored[name] = replace(stored[name], modified=_modification_times(client)[_DRAFT])
            recorded.add(stored[name])
            records.save(recorded)
        if name in ours:
            client.rm(name)
        client.rename(_DRAFT, name)
    return list(stored.values())


def _write_draft(client: "MPDClient", songs: Sequence[str]) -> None:
    for start in range(0, len(songs), _SONGS_PER_COMMAND_LIST):
        client.command_list_ok_begin()
        for song in songs[start : start + _SONGS_PER_COMMAND_LIST]:
            client.playlistadd(_DRAFT, song)
        client.command_list_end()
