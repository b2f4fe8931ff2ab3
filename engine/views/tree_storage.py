"""Storing what the learner made of a view: its tree, its suggestions and what it overruled."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ...learning.corpus import Corpus, Ints
from ...learning.hierarchy import Tree
from ...learning.pipeline import Suggestions
from ...storage.database import Database
from ...storage.derived import groups, suggestions, views
from ...storage.derived.groups import ROOT, Group
from ...storage.derived.suggestions import PLACED, UNHEARD, Candidate
from ...storage.user_data import lessons
from ..groups import user_group_sort_key
from ..model import ViewData, user_groups_of_tracks


def store_tree(
    db: Database, view_data: ViewData, tree: Tree, names: list[str], others: Iterable[int] = ()
) -> dict[str, int]:
    """Write what differs from the snapshot, and return the group of each destination.

    Tracks that the learner has not seen go where the user has put them: the `others`, and any
    whose group is gone.
    """
    view, ids = view_data.view.id, _numbered(db, view_data, tree)
    rows = list(_groups(view_data, tree, ids, names))
    groups.save(db, view, (group for group in rows if group != view_data.groups.get(group.id)))
    gone = view_data.groups.keys() - set(ids.tolist())
    groups.delete(db, view, gone)
    members = ids[tree.group]
    moved = members != view_data.members
    pairs = zip(view_data.ids[moved].tolist(), members[moved].tolist(), strict=True)
    groups.set_members(db, view, dict(pairs))
    group_of = {group.key: group.id for group in rows if group.key}
    strays = user_groups_of_tracks(
        db, view, view_data.destinations, [*others, *groups.tracks_in(db, view, gone)]
    )
    groups.set_members(db, view, {t: group_of.get(key or "", ROOT) for t, key in strays.items()})
    return group_of


def _numbered(db: Database, view_data: ViewData, tree: Tree) -> Ints:
    ids = tree.ids.copy()
    ids[0] = ROOT
    taken = set(ids.tolist())
    keyed = {g.key: g.id for g in view_data.groups.values() if g.key and g.id not in taken}
    for group in np.flatnonzero((ids < 0) & (tree.folder >= 0)):
        ids[group] = keyed.get(view_data.keys[tree.folder[group]], -1)
    new = ids < 0
    ids[new] = views.take_group_ids(db, view_data.view.id, int(new.sum()))
    return ids


def _groups(view_data: ViewData, tree: Tree, ids: Ints, names: list[str]) -> Iterator[Group]:
    parents = [None, *ids[tree.parent[1:]].tolist()]
    prototypes = np.append(view_data.ids, 0)[tree.prototype].tolist()
    for group, parent, folder, name, prototype in zip(
        ids.tolist(), parents, tree.folder.tolist(), names, prototypes, strict=True
    ):
        if folder < 0:
            # These come after the user's own groups.
            yield Group(group, parent, None, name, f"~{name}", None, prototype or None)
        else:
            own = view_data.destinations.by_key[view_data.keys[folder]]
            taste = own.folder if own.is_folder else None
            yield Group(
                group,
                parent,
                own.key,
                name,
                user_group_sort_key(name),
                taste,
                prototype or None,
                own.path,
            )


def store_suggestions(
    db: Database,
    view_data: ViewData,
    corpus: Corpus,
    found: Suggestions,
    group_of: Mapping[str, int],
    outdated: list[int] | None,
) -> None:
    """Replace the suggestions of the `outdated` tracks, or of all, and of those in `found`."""
    if view_data.view.id != views.LEARNED:
        return
    group = [group_of[key] for key in view_data.keys]
    if outdated is not None:
        outdated = outdated + view_data.ids[found.rows].tolist()
    suggestions.replace(db, outdated, _candidates(view_data, found, group))
    rows = np.arange(len(corpus)) if outdated is None else view_data.rows(outdated)
    if group and not (corpus.folder >= 0).any():
        blind = (
            Candidate(t, 0, group[0], 0.0, None, UNHEARD) for t in view_data.ids[rows].tolist()
        )
        suggestions.replace(db, (), blind)
    # An unfiled track that the user has placed is suggested there, and nowhere else.
    rows = rows[(view_data.tracks.taste[rows] < 0) & (corpus.folder[rows] >= 0)]
    placed = dict(zip(view_data.ids[rows].tolist(), corpus.folder[rows].tolist(), strict=True))
    own = (Candidate(track, 0, group[f], 1.0, None, PLACED) for track, f in placed.items())
    suggestions.replace(db, placed, own)


def _candidates(view_data: ViewData, found: Suggestions, group: list[int]) -> Iterator[Candidate]:
    ids = np.append(view_data.ids, 0)
    columns = (found.folders, found.confidence, ids[found.like], found.evidence)
    for i, track in enumerate(ids[found.rows].tolist()):
        choices = zip(*(column[i].tolist() for column in columns), strict=True)
        for rank, (folder, confidence, like, evidence) in enumerate(choices):
            if folder >= 0:
                why = found.evidence_names[evidence]
                yield Candidate(track, rank, group[folder], confidence, like or None, why)


def store_overruled(db: Database, view_data: ViewData, answers: Ints) -> None:
    overruled = [view_data.answered[answer].id for answer in answers]
    lessons.set_overruled(db, view_data.view.id, [*overruled, *view_data.overruled_placements])
