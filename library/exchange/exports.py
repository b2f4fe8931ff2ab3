"""Exporting the groups of a view for other programs."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...conventions.progress import doing
from ...conventions.spelling import key_id
from ...integrations.path_mappings import is_absolute
from ...storage import facts
from ...storage.derived import views
from ...storage.errors import TunetreeError
from ...storage.user_data import exports
from ...storage.user_data.exports import Export, ExportOptions
from .. import engine_requests
from ..browse import saved_searches
from ..library import Library
from ..wording import counted
from . import export_contents, exported_playlists
from .export_contents import Contents
from .export_lock import sole_exporter
from .path_styles import count_unmapped, path_style, resolve_mappings

__all__ = ["ExportOptions"]

FORMATS = {
    "m3u": "a folder of M3U8 playlists",
    "links": "a tree of symbolic links",
    "rekordbox": "Rekordbox XML",
    "mpd": "MPD's own playlists",
}
# The other formats name only whole files, and so leave out the songs of images.
_FORMATS_WITH_SONGS = ("m3u", "mpd")
# Plays, stars and the clock change no view. They cause an export only if a query has such a field.
_CHANGING_FIELD = re.compile("play|rating|added", re.IGNORECASE)
# A kept export that fails or is incomplete is tried again after each of these pauses, in seconds,
# and then at the last one. MPD soon learns of moved files, but a server that is off may stay so.
RETRY_PAUSES_S = (15.0, 60.0, 300.0, 900.0, 3600.0)


@dataclass(frozen=True)
class Exported:
    """What an export wrote and what it could not. The fields are keys of the JSON output."""

    tracks: int
    groups: int
    left_out: Sequence[str]  # the songs of images, which the format cannot name
    unknown: Sequence[str]  # the tracks that are not in MPD's database
    unmapped: int  # how many tracks lie outside the folders that were mapped
    mpd_only: int  # how many entries of M3U files are songs of images, which only MPD can play

    @property
    def omissions(self) -> str:
        """Remarks on what was left out, to append to a message, or "" if nothing was."""
        remarks = []
        if self.left_out:
            remarks.append(
                f"left out {counted(len(self.left_out), 'song')} of cue sheets, such as"
                f" {self.left_out[0]}, since this format cannot name part of a file"
            )
        if self.unknown:
            remarks.append(
                f"MPD does not know {len(self.unknown):,} more, such as {self.unknown[0]}"
                " (run `mpc update`)"
            )
        if self.mpd_only:
            remarks.append(f"only MPD can play the {counted(self.mpd_only, 'song')} of cue sheets")
        if self.unmapped:
            remarks.append(f"no mapping fits {counted(self.unmapped, 'path')}")
        return "".join(f"; {remark}" for remark in remarks)


def export(
    library: Library,
    format: str,
    target: Path | None,
    *,
    view: str = "learned",
    options: ExportOptions | None = None,
    keep: bool = False,
) -> Exported:
    """Write a view in one of `FORMATS`, to `target` or, if that is None, to MPD.

    With `keep`, the daemon writes it again whenever it would differ. A target that is kept already
    stays so, with the new options.
    """
    record = _checked(library, format, target, view, options or ExportOptions())
    with sole_exporter(library):
        earlier = kept_at(library, target) if target else _kept_in_mpd(library, record)
        if earlier and not target:  # The playlists that it has stored are recorded by this name.
            record = replace(record, target=earlier[0].target)
        record = replace(record, revision=current_revision(library, record))
        contents = read(library, record)
        if not (keep or contents.paths or contents.left_out) and record.options.query:
            raise TunetreeError(
                f"no track matches `{record.options.query}` there; change the query"
            )
        exported = write(library, record, contents)
        if keep or earlier:
            retry_at = time.time() + RETRY_PAUSES_S[0] if exported.unknown else None
            with library.db.writing():
                for replaced in earlier:
                    exports.delete(library.db, replaced.target)
                exports.save(library.db, replace(record, retry_at=retry_at))
    return exported


def _kept_in_mpd(library: Library, new: Export) -> list[Export]:
    """Return the kept export to MPD of the same group by whatever name, or else of that name."""
    kept = [export for export in exports.every(library.db) if export.format == "mpd"]
    wanted = new.view, new.options.group_key
    same_group = [export for export in kept if (export.view, export.options.group_key) == wanted]
    return same_group or [export for export in kept if export.target == new.target]


def kept_at(library: Library, target: Path) -> list[Export]:
    """Return the kept exports that write to a file or a folder, by whatever path."""
    return [
        export
        for export in exports.every(library.db)
        if export.format != "mpd" and os.path.realpath(export.target) == os.path.realpath(target)
    ]


def _checked(
    library: Library, format: str, target: Path | None, view: str, options: ExportOptions
) -> Export:
    """Return the export that the user has asked for, or raise `TunetreeError` if it cannot work."""
    if target and Path(library.root).resolve().is_relative_to(target.resolve()):
        raise TunetreeError(f"{target} holds the library itself; export to a folder of its own")
    options = replace(options, mappings=resolve_mappings(library, options.mappings))
    for mapping in path_style(library, options.relative, options.mappings).mappings:
        if format == "rekordbox" and not is_absolute(mapping.target):
            raise TunetreeError("Rekordbox needs whole paths; map to one such as 'D:\\Music'")
        if format == "links" and not os.path.isabs(mapping.target):
            raise TunetreeError("links need whole Unix paths; map to one such as /music")
    stored = engine_requests.view_with_model(library, view)
    if options.group is not None and options.group_key is None:
        options = replace(options, group_key=export_contents.key_of(library, view, options.group))
    if target and os.pardir in target.parts:  # The folder that it starts from may not last.
        target = target.resolve()
    name = str(target.absolute()) if target else _mpd_target(stored.name, options.group)
    return Export(name, format, stored.id, replace(options, flat=options.flat or not target))


def _mpd_target(view: str, group: str | None) -> str:
    """Return the name by which an export to MPD is known, so that each view may have its own."""
    return f"mpd:{view}" if group is None else f"mpd:{view}/{group}"


def current_revision(library: Library, export: Export) -> int:
    """Return a number that changes whenever an export may come out differently. This is cheap."""
    with library.db.reading():
        revisions = {view.id: view.revision for view in views.every(library.db)}
        state: list[object] = [library.root, revisions.get(export.view)]
        query, searches = export.options.query, saved_searches.every(library)
        if query or any(export_contents.includes_search(export, search) for search in searches):
            # A query may refer to any saved search, to other views, and to any fact of a track.
            state += [searches, revisions, facts.count(library.db, "tick")]
            wording = [query, *(f"{search.query} {search.order}" for search in searches)]
            if any(map(_CHANGING_FIELD.search, wording)):
                state.append(saved_searches.inputs(library))
    return key_id(ascii(state))


@doing("gathering the tracks to export")
def read(library: Library, export: Export) -> Contents:
    with_songs = export.format in _FORMATS_WITH_SONGS
    return export_contents.read_contents(library, export, songs_of_images=with_songs)


@doing("writing the export")
def write(library: Library, export: Export, contents: Contents) -> Exported:
    from ...integrations.exports import export_links, export_m3u, export_rekordbox
    from . import mpd_exports

    style = path_style(library, export.options.relative, export.options.mappings)
    target = Path(export.target)
    unmapped, unknown = count_unmapped(style, contents.paths), []
    if export.format == "m3u":
        export_m3u(contents.crates, target, style, f".{export.options.suffix}")
    elif export.format == "links":
        export_links(contents.crates, target, style.mappings)
    elif export.format == "rekordbox":
        export_rekordbox(contents.crates, target, style.mappings)
    else:
        unknown = mpd_exports.store(library, export.target, contents.crates, style.mappings)
    exported_playlists.remember(library.db, contents.crates)
    tracks = len(contents.paths) - len(unknown)
    mpd_only = contents.songs_of_images if export.format == "m3u" else 0
    return Exported(tracks, contents.groups, contents.left_out, unknown, unmapped, mpd_only)
