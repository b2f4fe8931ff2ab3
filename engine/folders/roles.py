"""Inferring each folder's role: taste, catalog, inbox or ignore. Nothing here does I/O."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...storage.scanned.folders import Folder, Role
from ..catalog import folder_name_kind

# A folder of untagged tracks is taken for another artist or album if it has at least this many
# catalog folders as siblings.
MANY_SIBLINGS = 9
# That also requires untagged folders to be the exception. Of the siblings that are catalog or
# untagged, this share must be catalog.
SIBLING_SHARE = 0.9


@dataclass(frozen=True, slots=True)
class _Siblings:
    """The numbers of folders in one parent, by what their names and tags indicate."""

    catalog: int
    taste: int
    untagged: int
    unread: int

    @classmethod
    def count(cls, folders: Sequence[Folder]) -> "_Siblings":
        counts = Counter(
            "catalog"
            if folder.named_after_tags or folder_name_kind(folder.path)
            else folder.tag_similarity
            for folder in folders
            if folder_name_kind(folder.path) not in ("inbox", "batch")
        )
        return cls(counts["catalog"], counts["different"], counts["untagged"], counts["unread"])

    def suggest_catalog(self, folder: Folder) -> bool:
        """Say whether these siblings indicate that `folder` is an artist's or an album's.

        They count only if its tracks are untagged, or its name is merely similar to their tags.
        """
        if folder.tag_similarity == "similar":
            needed = max(1.0, self.taste)
        elif folder.tag_similarity == "untagged":
            share = (self.untagged - 1) * SIBLING_SHARE / (1 - SIBLING_SHARE)
            needed = max(MANY_SIBLINGS, self.taste, round(share))
        else:
            return False
        # Siblings whose tags are unread count in favour of the folder's current role, so that the
        # role does not change back and forth during a scan.
        return self.catalog + (self.unread if folder.role != "taste" else 0) >= needed


def infer_roles(parent: Folder, children: Sequence[Folder]) -> list[Folder]:
    """Return the direct children of a folder, each with its role and nearest taste folder set."""
    siblings = _Siblings.count(children)
    inferred = []
    for folder in children:
        role = folder.chosen_role or _inbox_or_ignore(parent, folder)
        all_catalog = role is None and _is_catalog_subtree(parent, folder, siblings)
        role = role or ("catalog" if all_catalog or not _may_be_taste(folder) else "taste")
        taste = folder.id if role == "taste" else parent.taste_id if role == "catalog" else None
        unchanged = (role, all_catalog, taste) == (
            folder.role,
            folder.subtree_is_catalog,
            folder.taste_id,
        )
        inferred.append(
            folder
            if unchanged
            else replace(folder, role=role, subtree_is_catalog=all_catalog, taste_id=taste)
        )
    return inferred


def _inbox_or_ignore(parent: Folder, folder: Folder) -> Role | None:
    """Return "inbox" or "ignore" if a folder is an inbox or inherits either role, else None."""
    if folder.path.startswith("/") or _is_inbox(parent, folder):
        return "inbox"
    return parent.role if parent.path and parent.role in ("inbox", "ignore") else None


def _is_inbox(parent: Folder, folder: Folder) -> bool:
    """Say whether a folder has the name of an inbox or a dated batch, and is at the top level."""
    kind = folder_name_kind(folder.path)
    if kind == "inbox" and not parent.path:
        return True
    # `file --suggested` moves everything out of an inbox, so the tags must first have shown that
    # this is not an album with such a name.
    if (
        kind not in ("inbox", "batch")
        or folder.named_after_tags
        or folder.tag_similarity == "unread"
    ):
        return False
    if kind == "batch" and parent.chosen_role:
        return False
    return is_top_level(parent)


def is_top_level(parent: Folder) -> bool:
    """Say whether the children of `parent` count as top-level folders.

    They do if `parent` is the root, or has no taste, artist, album or inbox at or above it.
    """
    is_container = parent.role == "catalog" and not (
        parent.subtree_is_catalog or parent.named_after_tags
    )
    return not parent.path or (is_container and parent.taste_id is None)


def _is_catalog_subtree(parent: Folder, folder: Folder, siblings: _Siblings) -> bool:
    """Say whether a folder and everything below it is catalog, as an artist's folder is."""
    kind = folder_name_kind(folder.path)
    if parent.subtree_is_catalog or folder.transcoded or kind == "collection":
        return True
    if kind in ("storage", "batch"):
        return False
    return folder.named_after_tags or (not folder.container and siblings.suggest_catalog(folder))


def _may_be_taste(folder: Folder) -> bool:
    is_storage = folder.container or folder_name_kind(folder.path) in ("storage", "batch")
    return folder.tag_similarity != "unread" and not is_storage
