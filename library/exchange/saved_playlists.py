"""Saving tracks as an M3U8 file, which follows them when they move until the user edits it."""

import hashlib
import logging
import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...integrations import m3u
from ...integrations.entries import Entry
from ...integrations.errors import IntegrationError
from ...integrations.files import write_file
from ...storage import facts
from ...storage.errors import TunetreeError
from ...storage.queries.tracks import Track
from ...storage.user_data import saved_playlists
from ...storage.user_data.saved_playlists import SavedPlaylist
from ..legacy_text import legacy_decoder
from ..library import Library
from .path_styles import count_unmapped, leads_somewhere, path_style, paths_in, resolve_mappings

log = logging.getLogger(__name__)

_SUFFIXES = (".m3u", ".m3u8")
# A player would fail to read an M3U file under the name of another kind of playlist.
_OTHER_KINDS = (".pls", ".xspf", ".wpl", ".asx")
# Another process rewrites its playlists within this many seconds, unless their disk hangs.
_LOCK_PATIENCE_S = 5.0


def save(
    library: Library,
    tracks: Sequence[Track],
    target: Path,
    *,
    relative: bool = False,
    mappings: Sequence[str] = (),
    after: Path | None = None,
) -> None:
    """Write tracks to an M3U8 file. If the playlist `after` is given, its lines come first.

    An existing file is overwritten only if it is empty, or its name or its content is a playlist's.
    Each of `mappings` is FROM=TO, and rewrites the start of paths.
    """
    target = target.absolute()
    if target.suffix.lower() in _OTHER_KINDS:
        raise TunetreeError(f"only M3U is written, so name {target.name} with .m3u8 or .m3u")
    if target.suffix.lower() not in _SUFFIXES and _is_other_file(target):
        raise TunetreeError(f"{target} exists and is no playlist; choose a name that ends in .m3u8")
    earlier = _earlier_lines(library, after, mappings) if after else []
    mappings = resolve_mappings(library, mappings)
    style = path_style(library, relative, mappings)
    count_unmapped(style, [track.path for track in tracks])
    formatter, folder = m3u.PlaylistFormatter(style), target.parent
    opening = [formatter.location(str(path), folder) if path else text for text, path in earlier]
    content = formatter.playlist(map(_entry, tracks), folder, opening=opening)
    write_file(target, content)
    digest = _digest(content)
    # The tracks may have moved since the caller read them, so no tick counts as checked.
    playlist = SavedPlaylist(
        secrets.randbits(63), _stored_path(library, target), relative, mappings,
        digest, digest, library.root, tick=-1,
    )  # fmt: skip
    lines = {
        index: track
        for index, (_, path) in enumerate(earlier, 1)
        if path and (track := library.find(str(path)))
    }
    lines |= {len(opening) + m3u.location_line(at): track.id for at, track in enumerate(tracks)}
    with library.db.writing():
        saved_playlists.add(library.db, playlist, lines)


def stop_following(library: Library, target: Path) -> bool:
    """Leave a saved playlist as it is from now on, and return whether `target` was one."""
    with library.db.writing():
        return saved_playlists.delete(library.db, _stored_path(library, target))


def any_outdated(library: Library) -> bool:
    """Say whether a track of some saved playlist may have moved since that was last checked."""
    return bool(_outdated(library))


def refresh(library: Library) -> None:
    """Give each unedited saved playlist the current paths of its tracks."""
    if not any_outdated(library):
        return
    with library.state_dirs.playlists_lock.attempt(_LOCK_PATIENCE_S) as locked:
        for playlist in _outdated(library) if locked else ():
            _refresh(library, playlist)


def _outdated(library: Library) -> list[SavedPlaylist]:
    """Return the playlists to check.

    One waits while its disk is away, or while it serves another music folder.
    """
    return [
        playlist
        for playlist in saved_playlists.outdated(library.db)
        if os.path.isfile(library.absolute(playlist.path))
        and not _serves_another_root(library, playlist)
    ]


def _serves_another_root(library: Library, playlist: SavedPlaylist) -> bool:
    """Say whether a playlist was saved for another music folder, which still has its tracks.

    That is so when a backup is restored to a copy of the music. A playlist that lies within the
    root was copied too, and so belongs to this library.
    """
    same_root = os.path.realpath(playlist.root) == os.path.realpath(library.root)
    if same_root or not os.path.isabs(playlist.path):
        return False
    tracks = saved_playlists.tracks_by_line(library.db, playlist.id).values()
    return any(
        os.path.exists(playlist.root / Path(path).relative_to(library.root))
        for path in library.paths(tracks).values()
        if Path(path).is_relative_to(library.root)
    )


def _refresh(library: Library, playlist: SavedPlaylist) -> None:
    """Rewrite the paths in one playlist. The line of a purged track stays as it is."""
    db, file = library.db, Path(library.absolute(playlist.path))
    with db.reading():
        tracks = saved_playlists.tracks_by_line(db, playlist.id)
        paths = library.paths(tracks.values())
        checked = replace(playlist, root=library.root, tick=facts.count(db, "tick"))
    try:
        old = file.read_bytes()
        if (earlier := _digest(old)) in (playlist.digest, playlist.earlier_digest):
            style = path_style(library, playlist.relative, playlist.mappings)
            formatter = m3u.PlaylistFormatter(style)
            lines = old.split(b"\n")
            for line, track in tracks.items():
                lines[line] = formatter.location(paths[track], file.parent).encode()
            new = b"\n".join(lines)
            digest = _digest(new)
            playlist = replace(playlist, digest=digest, earlier_digest=earlier)
            saved_playlists.save_progress(db, playlist)
            write_file(file, new)
            checked = replace(checked, digest=digest, earlier_digest=digest)
    except (OSError, IntegrationError) as error:
        log.warning("the playlist %s was not updated: %s", file, error)
    saved_playlists.save_progress(db, checked)


def _entry(track: Track) -> Entry:
    return Entry(track.path, track.title, track.artist, duration=track.duration)


def _earlier_lines(
    library: Library, playlist: Path, mappings: Sequence[str]
) -> list[tuple[str, Path | None]]:
    """Return the text of each line of a playlist, and its path if that leads somewhere.

    Titles, streams and the paths of other machines have none, and so are copied as they are.
    """
    paths = paths_in(library, playlist, mappings)
    local = {line: path for line, path in paths.items() if leads_somewhere(library, path)}
    body = m3u.body_by_line(playlist, legacy_decoder())
    return [(text, local.get(line)) for line, text in body.items()]


def _stored_path(library: Library, target: Path) -> str:
    """Return a file's path as it is stored, which lets one within the root move with the root."""
    folder = os.path.realpath(target.parent)
    return os.path.join(folder, target.name).removeprefix(f"{os.path.realpath(library.root)}/")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _is_other_file(path: Path) -> bool:
    """Say whether a file exists at `path` that is neither empty nor an extended M3U playlist."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(7) not in (b"", b"#EXTM3U")
