"""Storing what the learner made of a view: its tree, its suggestions and what it overruled."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ..learning.corpus import Corpus, Ints
from ..learning.pipeline import Suggestions
from ..learning.tree import Tree
from ..storage import groups, lessons, suggestions, views
from ..storage.database import Database
from ..storage.groups import ROOT, Group
from ..storage.suggestions import PLACED, UNHEARD, Candidate
from .destinations import sort_key
from .snapshot import Snapshot, homes


def store_tree(
    db: Database, snapshot: Snapshot, tree: Tree, names: list[str], others: Iterable[int] = ()
) -> dict[str, int]:
    """Write what differs from the snapshot, and return the group of each destination.

    Tracks that the learner has not seen go where the user has put them: the `others`, and any
    whose group is gone.
    """
    view, ids = snapshot.view.id, _numbered(db, snapshot, tree)
    rows = list(_groups(snapshot, tree, ids, names))
    groups.save(db, view, (group for group in rows if group != snapshot.groups.get(group.id)))
    gone = snapshot.groups.keys() - set(ids.tolist())
    groups.delete(db, view, gone)
    members = ids[tree.group]
    moved = members != snapshot.members
    pairs = zip(snapshot.ids[moved].tolist(), members[moved].tolist(), strict=True)
    groups.set_members(db, view, dict(pairs))
    group_of = {group.key: group.id for group in rows if group.key}
    strays = homes(db, view, snapshot.destinations, [*others, *groups.tracks_in(db, view, gone)])
    groups.set_members(db, view, {t: group_of.get(key or "", ROOT) for t, key in strays.items()})
    return group_of


def _numbered(db: Database, snapshot: Snapshot, tree: Tree) -> Ints:
    ids = tree.ids.copy()
    ids[0] = ROOT
    taken = set(ids.tolist())
    keyed = {g.key: g.id for g in snapshot.groups.values() if g.key and g.id not in taken}
    for group in np.flatnonzero((ids < 0) & (tree.folder >= 0)):
        ids[group] = keyed.get(snapshot.keys[tree.folder[group]], -1)
    new = ids < 0
    ids[new] = views.take_group_ids(db, snapshot.view.id, int(new.sum()))
    return ids


def _groups(snapshot: Snapshot, tree: Tree, ids: Ints, names: list[str]) -> Iterator[Group]:
    parents = [None, *ids[tree.parent[1:]].tolist()]
    prototypes = np.append(snapshot.ids, 0)[tree.prototype].tolist()
    for group, parent, folder, name, prototype in zip(
        ids.tolist(), parents, tree.folder.tolist(), names, prototypes, strict=True
    ):
        if folder < 0:
            # These come after the user's own groups.
            yield Group(group, parent, None, name, f"~{name}", None, prototype or None)
        else:
            own = snapshot.destinations.by_key[snapshot.keys[folder]]
            taste = own.folder if own.is_folder else None
            yield Group(
                group, parent, own.key, name, sort_key(name), taste, prototype or None, own.path
            )


def store_suggestions(
    db: Database,
    snapshot: Snapshot,
    corpus: Corpus,
    found: Suggestions,
    group_of: Mapping[str, int],
    outdated: list[int] | None,
) -> None:
    """Replace the suggestions of the `outdated` tracks, or of all, and of those in `found`."""
    if snapshot.view.id != views.LEARNED:
        return
    group = [group_of[key] for key in snapshot.keys]
    if outdated is not None:
        outdated = outdated + snapshot.ids[found.rows].tolist()
    suggestions.replace(db, outdated, _candidates(snapshot, found, group))
    rows = np.arange(len(corpus)) if outdated is None else snapshot.rows(outdated)
    if group and not (corpus.folder >= 0).any():
        blind = (Candidate(t, 0, group[0], 0.0, None, UNHEARD) for t in snapshot.ids[rows].tolist())
        suggestions.replace(db, (), blind)
    # An unfiled track that the user has placed is suggested there, and nowhere else.
    rows = rows[(snapshot.tracks.taste[rows] < 0) & (corpus.folder[rows] >= 0)]
    placed = dict(zip(snapshot.ids[rows].tolist(), corpus.folder[rows].tolist(), strict=True))
    own = (Candidate(track, 0, group[f], 1.0, None, PLACED) for track, f in placed.items())
    suggestions.replace(db, placed, own)


def _candidates(snapshot: Snapshot, found: Suggestions, group: list[int]) -> Iterator[Candidate]:
    ids = np.append(snapshot.ids, 0)
    columns = (found.folders, found.confidence, ids[found.like], found.evidence)
    for i, track in enumerate(ids[found.rows].tolist()):
        choices = zip(*(column[i].tolist() for column in columns), strict=True)
        for rank, (folder, confidence, like, evidence) in enumerate(choices):
            if folder >= 0:
                why = found.evidence_names[evidence]
                yield Candidate(track, rank, group[folder], confidence, like or None, why)


def store_overruled(db: Database, snapshot: Snapshot, answers: Ints) -> None:
    overruled = [snapshot.answered[answer].id for answer in answers]
    lessons.set_overruled(db, snapshot.view.id, [*overruled, *snapshot.overruled_placements])
