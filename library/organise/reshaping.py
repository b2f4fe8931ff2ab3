"""Merging, splitting and moving the groups of a learned view. Each is one lesson; no file moves.

A filed track always stays under its taste folder, so a reshaping that would take it out is refused.
"""

from dataclasses import replace

from ...conventions.spelling import fold
from ...storage.derived import groups, views
from ...storage.derived.groups import Group
from ...storage.errors import TunetreeError
from .. import engine_requests
from ..browse import browsing, descriptions
from ..browse.hierarchies import Hierarchy, Node, hierarchy
from ..library import Library
from ..wording import counted, listed
from .group_adoption import tracks_outside_user_subgroups
from .lessons import Lesson, once_applied
from .part_names import name_parts, unique_name
from .reshaping_lesson import ReshapingLesson
from .teaching import MAX_NAME_LENGTH

MAX_PARTS = 12  # of one split, so that they can be read at a glance


def merge(library: Library, first: str | int, second: str | int, view: str = "learned") -> Lesson:
    """Make one group of two, given by their paths, names or ids.

    The result takes the place of `second`, unless only `first` is a folder, holds filed tracks or
    is the user's. It keeps a name that the user gave, and otherwise has both names.
    """
    engine_requests.stored_model(library, view)
    with library.db.writing():
        tree = hierarchy(library, view)
        source, target = _merge_order(library, tree, _group(tree, first), _group(tree, second))
        _require_same_folder(library, tree, source, target)
        name = _merged_name(library, tree, source, target)
        lesson = ReshapingLesson(library, tree)
        lesson.adopt(target)
        lesson.select(source)
        lesson_id = lesson.finish("merge", source, target, name=name, other=target.name)
        _hand_over(library, tree, source, target)
    return once_applied(library, lesson_id)


def split(library: Library, group: str | int, count: int = 2, view: str = "learned") -> Lesson:
    """Divide a group by sound into `count` parts.

    The parts replace a group that formed by sound, and lie below one of the user's.
    """
    from ...engine.reports import divide_tracks

    if not 2 <= count <= MAX_PARTS:
        raise TunetreeError(f"a group splits into 2 to {MAX_PARTS} parts; choose such a number")
    stored_model = engine_requests.stored_model(library, view)
    with library.db.writing():
        tree = hierarchy(library, view)
        node = _group(tree, group)
        tracks = tracks_outside_user_subgroups(library, tree, node)
        parts = divide_tracks(library.db, library.view(view), stored_model, tracks, count)
        _require_parts(node, len(parts), count)
        names = name_parts(
            descriptions.profiles(library, parts),
            {fold(other.name) for other in tree.nodes.values()},
            node.name if node.is_section else None,
        )
        parent = node if node.key or node.parent is None else node.parent
        lesson = ReshapingLesson(library, tree)
        lesson.adopt(parent)
        for name, part in zip(names, parts, strict=True):
            lesson.add_part(parent, name, part)
        lesson_id = lesson.finish("split", node, parent, name=node.name, other=listed(names))
    return once_applied(library, lesson_id)


def move(
    library: Library, group: str | int, under: str | int | None, view: str = "learned"
) -> Lesson:
    """Move a group with all its subgroups under another, or to the top if `under` is None."""
    engine_requests.stored_model(library, view)
    with library.db.writing():
        tree = hierarchy(library, view)
        node, parent = _group(tree, group), tree.root if under is None else tree.require(under)
        place = f"under `{parent.name}`" if parent.parent else "at the top"
        if node in parent.path_from_root():
            raise TunetreeError(f"`{node.name}` cannot move into itself; choose a group outside it")
        if node.parent is parent:
            raise TunetreeError(f"`{node.name}` is already {place}; choose another place")
        if (namesake := parent.child(node.name)) and namesake.key:
            raise TunetreeError(
                f"a group {place} is already called `{node.name}`; rename one, or merge them"
            )
        _require_same_folder(library, tree, node, parent)
        name, lesson = node.name, ReshapingLesson(library, tree)
        lesson.adopt(parent)
        lesson.select(node)
        other = parent.name if parent.parent else ""
        lesson_id = lesson.finish("regroup", node, parent, name=name, other=other)
    return once_applied(library, lesson_id)


def _group(tree: Hierarchy, name: str | int) -> Node:
    node = tree.require(name)
    if node.parent is None:
        raise TunetreeError("the whole view cannot be reshaped; choose a group in it")
    return node


def _holds_filed_tracks(library: Library, tree: Hierarchy, node: Node) -> bool:
    """Return whether a group holds a taste folder, or a track whose file is in one."""
    return tree.view == views.LEARNED and (
        any(group.folder for group in node.walk())
        or bool(browsing.find(library, "is:filed", within=(tree, node)))
    )


def _nearest_folder(node: Node | None) -> Node | None:
    return node if node is None or node.folder else _nearest_folder(node.parent)


def _require_same_folder(library: Library, tree: Hierarchy, node: Node, parent: Node) -> None:
    """Raise if putting a group under `parent` would contradict where its files are."""
    old, new = _nearest_folder(node.parent), _nearest_folder(parent)
    if old is new or not _holds_filed_tracks(library, tree, node):
        return
    if node.folder or old is None:
        subject = "is one of your folders" if node.folder else "holds one of your folders"
        remedy = "move the folder on disk, and the view follows"
    else:
        subject = f"holds tracks filed in `{old.name}`"
        remedy = "move them with `tunetree file`, or choose a group in that folder"
    raise TunetreeError(f"`{node.name}` {subject}, and folders come first; {remedy}")


def _merge_order(library: Library, tree: Hierarchy, first: Node, second: Node) -> tuple[Node, Node]:
    """Return the group that a merge removes, and the one that takes its tracks."""
    if first is second:
        raise TunetreeError(f"both are `{first.name}`; give two different groups")

    def precedence(node: Node) -> tuple[bool, ...]:
        holds_both = node in first.path_from_root() and node in second.path_from_root()
        filed = _holds_filed_tracks(library, tree, node)
        return holds_both, bool(node.folder), filed, bool(node.key)

    source, target = sorted((first, second), key=precedence)
    if source.folder:
        raise TunetreeError(
            f"`{source.name}` is one of your folders, and folders come first;"
            " move its files to the other group with `tunetree file`"
        )
    if not source.key and target in source.path_from_root():
        raise TunetreeError(f"`{source.name}` is already part of `{target.name}`; choose another")
    return source, target


def _hand_over(library: Library, tree: Hierarchy, source: Node, target: Node) -> None:
    """Give one stored group's tracks and subgroups to another, as the learner's previous tree.

    If only one of the two has subgroups, the tracks of the other become a further one.
    """
    db, subgroups = library.db, {child.id for child in source.children if not child.key}
    stored = [group for group in groups.of_view(db, tree.view) if group.id in subgroups]
    groups.save(db, tree.view, (replace(group, parent=target.id) for group in stored))
    holder, undivided = target.id, [node for node in (source, target) if not node.children]
    if len(undivided) == 1 and not target.folder:
        holder, name = views.take_group_ids(db, tree.view, 1)[0], undivided[0].name
        groups.save(db, tree.view, [Group(holder, target.id, None, name, f"~{name}")])
    tracks = groups.tracks_in(db, tree.view, [source.id, target.id])
    groups.set_members(db, tree.view, dict.fromkeys(tracks, holder))


def _merged_name(library: Library, tree: Hierarchy, source: Node, target: Node) -> str:
    """Return a name that the user gave to one of two groups, or else both names joined."""
    if target.folder or target in source.path_from_root():
        return target.name
    user_groups = descriptions.user_groups_by_key(library, tree)
    candidates = [
        node.name
        for node in (target, source)
        if node.key in user_groups and user_groups[node.key].named_by_user
    ]
    candidates.append(f"{source.name} & {target.name}"[:MAX_NAME_LENGTH].strip())
    siblings = target.parent.children if target.parent else []
    return unique_name(candidates, {fold(n.name) for n in siblings if n not in (source, target)})


def _require_parts(node: Node, possible: int, wanted: int) -> None:
    if possible >= wanted:
        return
    if possible > 1:
        raise TunetreeError(
            f"`{node.name}` splits into at most {counted(possible, 'part')}, since albums stay"
            " whole; ask for fewer"
        )
    if any(child.key for child in node.children):
        raise TunetreeError(
            f"`{node.name}` is already divided into your groups; split one of those"
        )
    raise TunetreeError(
        f"`{node.name}` holds only one album or track, which stays whole;"
        " place single tracks in other groups instead"
    )
