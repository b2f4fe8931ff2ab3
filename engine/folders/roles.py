"""Inferring what each folder is for. Everything here is pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...storage.scanned.folders import Folder, Role
from ..catalog import name_kind

# Beside this many catalog folders, an untagged one is merely another artist or album.
MANY_SIBLINGS = 9
# Untagged folders must be the exception for that: nine in ten of the others have telling tags.
SIBLING_SHARE = 0.9


@dataclass(frozen=True, slots=True)
class _Siblings:
    """How many of the folders in one parent are of each kind."""

    catalog: int
    taste: int
    untagged: int
    unread: int

    @classmethod
    def count(cls, folders: Sequence[Folder]) -> "_Siblings":
        counts = Counter(
            "catalog" if folder.mirrors or name_kind(folder.path) else folder.likeness
            for folder in folders
            if name_kind(folder.path) not in ("inbox", "batch")
        )
        return cls(counts["catalog"], counts["different"], counts["untagged"], counts["unread"])

    def suggest_catalog(self, folder: Folder) -> bool:
        """Say whether one of them, whose tags do not decide, is an artist's or an album's."""
        if folder.likeness == "similar":
            needed = max(1.0, self.taste)
        elif folder.likeness == "untagged":
            share = (self.untagged - 1) * SIBLING_SHARE / (1 - SIBLING_SHARE)
            needed = max(MANY_SIBLINGS, self.taste, round(share))
        else:
            return False
        # While the unread siblings could tip the balance, the folder stays what it is.
        return self.catalog + (self.unread if folder.role != "taste" else 0) >= needed


def infer(parent: Folder, children: Sequence[Folder]) -> list[Folder]:
    """Return the folders directly in another, each with its role and its taste folder."""
    siblings = _Siblings.count(children)
    inferred = []
    for folder in children:
        role = folder.chosen_role or _inbox_or_ignore(parent, folder)
        release = role is None and _is_release(parent, folder, siblings)
        role = role or ("catalog" if release or not _may_be_taste(folder) else "taste")
        taste = folder.id if role == "taste" else parent.taste_id if role == "catalog" else None
        same = (role, release, taste) == (folder.role, folder.release, folder.taste_id)
        inferred.append(
            folder if same else replace(folder, role=role, release=release, taste_id=taste)
        )
    return inferred


def _inbox_or_ignore(parent: Folder, folder: Folder) -> Role | None:
    """Return the role of a folder that is an inbox, or lies in an inbox or an ignored folder."""
    if folder.path.startswith("/") or _is_inbox(parent, folder):
        return "inbox"
    return parent.role if parent.path and parent.role in ("inbox", "ignore") else None


def _is_inbox(parent: Folder, folder: Folder) -> bool:
    """Say whether a folder has an inbox's name, and nothing above it but containers."""
    kind = name_kind(folder.path)
    if kind == "inbox" and not parent.path:
        return True
    # Bulk filing empties an inbox, so the tags must first rule out an album of such a name.
    if kind not in ("inbox", "batch") or folder.mirrors or folder.likeness == "unread":
        return False
    if kind == "batch" and parent.chosen_role:
        return False
    return is_top_level(parent)


def is_top_level(parent: Folder) -> bool:
    """Say whether a folder's children have no taste, artist, album or inbox above them."""
    holds_anything = parent.role == "catalog" and not (parent.release or parent.mirrors)
    return not parent.path or (holds_anything and parent.taste_id is None)


def _is_release(parent: Folder, folder: Folder, siblings: _Siblings) -> bool:
    """Say whether a folder is catalog together with all below it."""
    kind = name_kind(folder.path)
    if parent.release or folder.transcoded or kind == "collection":
        return True
    if kind in ("storage", "batch"):
        return False
    return folder.mirrors or (not folder.container and siblings.suggest_catalog(folder))


def _may_be_taste(folder: Folder) -> bool:
    is_storage = folder.container or name_kind(folder.path) in ("storage", "batch")
    return folder.likeness != "unread" and not is_storage
