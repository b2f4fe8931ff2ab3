"""Choosing the playlists of an export, and gathering their tracks in the form that writers take."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...integrations.entries import Crate, Entry
from ...storage.derived import views
from ...storage.errors import TunetreeError
from ...storage.queries import track_summaries
from ...storage.queries.track_summaries import TrackSummary
from ...storage.user_data.exports import Export
from ..browse import browsing, query_language, saved_searches
from ..browse.hierarchies import Hierarchy, Node, hierarchy
from ..browse.saved_searches import SavedSearch
from ..library import Library
from .group_playlists import (
    SEARCH_SUFFIX,
    GroupPlaylist,
    Scope,
    group_key,
    group_playlists,
    search_key,
    search_playlists,
)


@dataclass(frozen=True)
class Contents:
    """The top groups of an export, and the paths of the tracks that they hold and leave out."""

    crates: Sequence[Crate]
    groups: int  # how many there are at all levels
    paths: Sequence[str]
    left_out: Sequence[str]
    songs_of_images: int  # among `paths`


def key_of(library: Library, view: str, name: str) -> str:
    """Return the playlist key of the group with this path, name or id, or of such a search."""
    tree = hierarchy(library, view)
    search = saved_searches.find(library, name)
    search = search or saved_searches.find(library, name.removesuffix(SEARCH_SUFFIX))
    if search and tree.find(name) is None:
        return search_key(search.id)
    return group_key(tree.view, tree.require(name).id)


def present_name(library: Library, view: str, name: str, key: str | None) -> str | None:
    """Return what a chosen group or saved search is called by now, or None if it is gone."""
    for search in saved_searches.every(library):
        if search_key(search.id) == key:
            return search.name
    group = _find_group(hierarchy(library, view), name, key)
    return "/".join(node.name for node in group.path_from_root()) if group else None


def includes_search(export: Export, search: SavedSearch) -> bool:
    """Say whether an export has a playlist for a saved search."""
    options = export.options
    by_default = export.view == views.LEARNED and options.group is None
    includes_all = by_default if options.searches is None else options.searches
    return includes_all or options.group_key == search_key(search.id)


def read_contents(library: Library, export: Export, *, songs_of_images: bool) -> Contents:
    """Return what an export holds. Not every format can name the songs of an image."""
    with library.db.reading():
        playlists = _playlists(library, export)
        ids = {track for playlist in playlists if not playlist.parent for track in playlist.tracks}
        tracks = track_summaries.by_ids(library.db, ids, estimates=export.options.estimates)
    entries = {t.id: _entry(t) for t in tracks if songs_of_images or not t.is_song_of_image}
    return Contents(
        _crates(playlists, entries, flat=export.options.flat),
        len(playlists),
        [track.path for track in tracks if track.id in entries],
        sorted(track.path for track in tracks if track.id not in entries),
        sum(track.is_song_of_image for track in tracks if track.id in entries),
    )


def _playlists(library: Library, export: Export) -> list[GroupPlaylist]:
    """Return the playlists of an export's groups, followed by those of its saved searches."""
    options, tree = export.options, hierarchy(library, views.by_id(library.db, export.view).name)
    searches = _searches(library, export)
    if any(search.key == options.group_key for search in searches):
        return searches
    scope = Scope(_chosen_group(tree, export), options.depth, options.query)
    return group_playlists(library, tree.name, scope) + searches


def _chosen_group(tree: Hierarchy, export: Export) -> int | None:
    """Return the id of the one group that is exported, or None if the whole view is."""
    if (name := export.options.group) is None:
        return None
    if (group := _find_group(tree, name, export.options.group_key)) is None:
        raise TunetreeError(
            f"`{name}` is gone, so {export.target} stays as it is;"
            " export another group there, or see `tunetree export stop`"
        )
    return group.id


def _find_group(tree: Hierarchy, name: str, key: str | None) -> Node | None:
    """Return the group with this key. If that is gone, one with this name takes its place."""
    same = (node for node in tree.nodes.values() if group_key(tree.view, node.id) == key)
    return next(same, None) or tree.find(name)


def _searches(library: Library, export: Export) -> list[GroupPlaylist]:
    """Return the playlists of an export's saved searches, narrowed by its query."""
    keys = {search_key(s.id) for s in saved_searches.every(library) if includes_search(export, s)}
    playlists = [p for p in search_playlists(library) if p.key in keys] if keys else []
    if not (export.options.query and playlists):
        return playlists
    wanted = set(browsing.find(library, query_language.require_exact(export.options.query)))
    return [replace(p, tracks=tuple(filter(wanted.__contains__, p.tracks))) for p in playlists]


def _entry(track: TrackSummary) -> Entry:
    return Entry(
        path=track.path,
        title=track.title,
        artist=", ".join(track.artists),
        album=track.album,
        duration=track.duration,
        bpm=track.bpm,
        key=track.key,
        genre=track.genre,
        year=track.year,
        number=track.number,
        id=track.id,
    )


def _crates(
    playlists: Sequence[GroupPlaylist], entries: Mapping[int, Entry], *, flat: bool
) -> tuple[Crate, ...]:
    """Return the playlists as a tree, or with `flat` side by side under their full names."""
    children: dict[str | None, list[GroupPlaylist]] = defaultdict(list)
    for playlist in playlists:
        children[None if flat else playlist.parent].append(playlist)

    def below(parent: str | None) -> tuple[Crate, ...]:
        return tuple(
            Crate(
                playlist.name if flat else playlist.short_name,
                playlist.name,
                tuple(entries[track] for track in playlist.tracks if track in entries),
                below(playlist.key),
            )
            for playlist in children[parent]
        )

    return below(None)
