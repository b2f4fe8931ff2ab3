"""Writing a whole view for other programs, once or whenever it changes."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...engine.state_dirs import StateDirs
from ...integrations.entries import Crate
from ...storage.derived import views
from ...storage.errors import TunetreeError
from ...storage.user_data import exports
from ...storage.user_data.exports import Export
from .. import engine_requests
from ..browse.hierarchies import Node, with_members
from ..library import Library
from .playlists import entry

FORMATS = {
    "m3u": "a folder of M3U8 playlists",
    "links": "a tree of symbolic links",
    "rekordbox": "Rekordbox XML",
}


@dataclass(frozen=True)
class Kept:
    target: str
    format: str
    view: str


def export(
    library: Library,
    format: str,
    target: Path,
    *,
    view: str = "learned",
    relative: bool = False,
    keep: bool = False,
) -> int:
    """Write a view, and return how many tracks it has. With `keep`, the daemon keeps it current."""
    target = target.absolute()
    if Path(library.root).resolve().is_relative_to(target.resolve()):
        raise TunetreeError(f"{target} holds the library itself; export to a folder of its own")
    own = Export(str(target), format, engine_requests.settled_view(library, view).id, relative, 0)
    count, revision = _write(library, own)
    if keep:
        exports.keep(library.db, replace(own, revision=revision))
    return count


def _write(library: Library, export: Export) -> tuple[int, int]:
    from ...integrations.exports import export_links, export_m3u, export_rekordbox

    with library.db.reading():
        tree, members = with_members(library, views.by_id(library.db, export.view).name)

        def crate(node: Node) -> Crate:
            entries = tuple(map(entry, library.tracks(members[node.id])))
            return Crate(node.name, entries, tuple(map(crate, node.children)))

        whole = crate(tree.root)
    target = Path(export.target)
    if export.format == "m3u":
        export_m3u(whole, target, relative=export.relative)
    elif export.format == "links":
        export_links(whole, target)
    else:
        export_rekordbox(whole, target)
    return tree.root.size, tree.revision


def kept(library: Library) -> list[Kept]:
    names = {view.id: view.name for view in views.every(library.db)}
    return [Kept(own.target, own.format, names[own.view]) for own in exports.every(library.db)]


def stop_keeping(library: Library, target: Path) -> None:
    if not exports.drop(library.db, str(target.absolute())):
        raise TunetreeError(f"{target} is not kept current; see `tunetree export list`")


def outdated(library: Library) -> list[Export]:
    revisions = {view.id: view.revision for view in views.every(library.db)}
    return [own for own in exports.every(library.db) if own.revision != revisions.get(own.view)]


def refresh(state_dirs: StateDirs, export: Export) -> None:
    """Write a kept export again. One that fails is not retried until its view changes."""
    with closing(Library(state_dirs)) as library:
        revision = views.by_id(library.db, export.view).revision
        try:
            _write(library, export)
        finally:
            exports.set_revision(library.db, export.target, revision)
