"""Putting back the tree that a view had before a lesson that has been forgotten reshaped it."""

from ...storage.database import Database
from ...storage.derived import groups, suggestions, tree_snapshots, views
from ...storage.derived.views import View
from ..model import read_user_groups


def restore_tree(db: Database, view: View) -> list[int]:
    """Restore the snapshot that is due in a view, if any. Return the tracks to update after it.

    The snapshot only serves as the previous tree, so the update that follows applies the folders
    and the lessons that have changed since it was taken.
    """
    snapshot = tree_snapshots.to_restore(db, view.id, view.updated_tick)
    if snapshot is None:
        return []
    current, user_groups = tree_snapshots.take(db, view.id), read_user_groups(db, view.id).by_key
    # The groups that other lessons have made the user's keep their keys, and so their ids.
    kept = {group.id: group for group in current.groups if group.key in user_groups}
    staying = {*kept, *(group.id for group in snapshot.groups)}
    removed = {group.id for group in current.groups} - staying
    dissolved = [group.id for group in current.groups if group.key and group.id not in kept]
    groups.delete(db, view.id, removed)
    groups.save(db, view.id, snapshot.groups)
    for group in snapshot.groups:
        if group.id in kept:
            groups.set_key(db, view.id, group.id, str(kept[group.id].key))
    moved = {
        track: snapshot.group_by_track.get(track, group_id)
        for track, group_id in current.group_by_track.items()
        if group_id in removed or snapshot.group_by_track.get(track, group_id) != group_id
    }
    groups.set_members(db, view.id, moved)
    outdated = suggestions.leading_to(db, [*dissolved, *removed])
    return [*moved, *(outdated if view.id == views.LEARNED else ())]
