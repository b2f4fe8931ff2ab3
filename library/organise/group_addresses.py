"""How a lesson refers to a group of a learned view."""

from typing import NamedTuple

from ...engine.groups import folder_id_of_key
from ..browse.hierarchies import Node


class Address(NamedTuple):
    """The nearest taste folder at or above a group, and the user's groups that lead down to it."""

    folder: int | None  # its id, or None for the top of the view
    names: tuple[str, ...]


def address_of(node: Node) -> Address:
    """Return the address of a group, or of its nearest ancestor that the user made."""
    folder = None
    names: list[str] = []
    for group in node.path_from_root():
        if group.folder:
            folder, names = folder_id_of_key(str(group.key)), []
        elif group.key:
            names.append(group.name)
    return Address(folder, tuple(names))


def nearest_user_group(node: Node) -> Node:
    """Return the nearest group at or above `node` that the user made, or else the root."""
    return node if node.key or node.parent is None else nearest_user_group(node.parent)
