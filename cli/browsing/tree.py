"""The command `tunetree tree`."""

from collections.abc import Iterator

import click

from ...library import engine_requests
from ...library.browse.hierarchies import Node, hierarchy_with_members
from ..options import COUNT, Command, open_given_library, view_name
from ..output import print_result


@click.command(
    cls=Command, views=True, examples=["tree", "tree --view mood --tracks", "tree --depth 1"]
)
@click.option("--tracks", "listed", is_flag=True, help="List the tracks too.")
@click.option("--depth", type=COUNT, default=1000, metavar="N", help="Show only so many levels.")
def tree(listed: bool, depth: int) -> None:
    """Print a view. A name that ends in / is one of your folders."""
    library = open_given_library()
    name = engine_requests.view_with_model(library, view_name()).name
    with library.snapshot():
        hierarchy, members = hierarchy_with_members(library, name)
        paths = library.paths(track for ids in members.values() for track in ids)

    def as_json(node: Node) -> dict[str, object]:
        return {
            "id": node.id,
            "name": node.name,
            "folder": node.folder,
            "prototype": paths.get(node.prototype or 0),
            "children": list(map(as_json, node.children)),
            "tracks": [paths[track] for track in members[node.id]],
        }

    def lines(node: Node, levels: int) -> Iterator[str]:
        yield f"{node.name}{'/' if node.folder else ''} ({node.size:,})"
        branches = [list(lines(child, levels - 1)) for child in node.children if levels]
        branches += [[track.label] for track in library.tracks(members[node.id] if listed else ())]
        for branch in branches:
            first, rest = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
            yield from (f"{rest if i else first}{line}" for i, line in enumerate(branch))

    print_result(as_json(hierarchy.root), lambda: lines(hierarchy.root, depth))
