"""The command `tunetree tree`."""

import shutil
from collections.abc import Iterator

import click
from rich.cells import cell_len

from ...library import engine_requests
from ...library.browse import descriptions
from ...library.browse.descriptions import MAX_ARTISTS, Description
from ...library.browse.hierarchies import Node, hierarchy_with_members
from ..options import COUNT, Command, open_given_library, shared_option, view_name
from ..output import empty_library_remark, print_remark, print_result

# In a terminal at least this many cells wide, a description stands beside its group's name.
WIDE_TERMINAL = 120
INDENT = 3  # cells for each level of the tree


def _fitted_summary(description: Description, width: int) -> str:
    """Return a description with as many artists as fit into `width` cells, which may be none."""
    summaries = [description.summary(artists) for artists in range(MAX_ARTISTS, -1, -1)]
    return next((summary for summary in summaries if cell_len(summary) <= width), summaries[-1])


def _heading(node: Node, description: Description | None, columns: int, level: int) -> list[str]:
    """Return the line with a group's name, and its description beside it or on a second line."""
    title = f"{node.name}{'/' if node.folder else ''} ({node.size:,})"
    if description is None or node.parent is None:
        return [title]
    width = columns - INDENT * level
    if columns >= WIDE_TERMINAL:
        return [f"{title}  {_fitted_summary(description, width - cell_len(title) - 2)}"]
    return [title, _fitted_summary(description, width)]


@click.command(
    cls=Command,
    views=True,
    examples=["tree", "tree --depth 1", "tree Rock --tracks", "tree --view mood"],
)
@click.argument("group", required=False)
@click.option("--tracks", "listed", is_flag=True, help="List the tracks too.")
@click.option("--depth", type=COUNT, default=1000, metavar="N", help="Show only so many levels.")
def tree(group: str | None, listed: bool, depth: int) -> None:
    """Print a view's groups, or those below one GROUP.

    A name that ends in / is one of your folders. Each group of a learned view is described by its
    main artists, its tempos, and why its tracks are together.
    """
    library = open_given_library()
    name = engine_requests.view_with_model(library, view_name()).name
    wants_json, columns = shared_option("json"), shutil.get_terminal_size().columns
    with library.snapshot():
        hierarchy, members = view = hierarchy_with_members(library, name)
        top = hierarchy.root if group is None else hierarchy.require(group)
        deepest = len(top.path_from_root()) + depth
        paths = library.paths(view.tracks_below(top) if wants_json else ())
        tracks_by_group = {
            node.id: view.tracks_below(node)
            for node in top.walk()
            if wants_json or (hierarchy.learned and len(node.path_from_root()) <= deepest)
        }
        described = descriptions.describe(library, hierarchy, tracks_by_group)

    def as_json(node: Node) -> dict[str, object]:
        return {
            "id": node.id,
            "name": node.name,
            "folder": node.folder,
            "description": described[node.id].line(),
            "prototype": paths.get(node.prototype or 0),
            "children": list(map(as_json, node.children)),
            "tracks": [paths[track] for track in members[node.id]],
        }

    def lines(node: Node, level: int) -> Iterator[str]:
        yield from _heading(node, described.get(node.id), columns, level)
        branches = [list(lines(child, level + 1)) for child in node.children if level < depth]
        if listed:
            branches += [[track.label] for track in library.tracks(members[node.id])]
        for branch in branches:
            first, rest = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
            yield from (f"{rest if i else first}{line}" for i, line in enumerate(branch))

    print_result(as_json(top) if wants_json else None, lambda: lines(top, 0))
    if not hierarchy.root.size:
        print_remark(empty_library_remark(library))
