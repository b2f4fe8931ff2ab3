"""The quick speed of learning: showing each change in every view, with the current models."""

import logging
from dataclasses import replace

import numpy as np

from ..learning import pipeline
from ..storage import analyses, facts, files, groups, lessons, listings, suggestions, views
from ..storage.arrays import Ids
from ..storage.database import Database
from ..storage.views import View
from . import catalogue, effects, naming, trees
from .generations import Generation, Vectors, packed
from .home import Home
from .snapshot import Snapshot, destinations_of, homes, read_vectors

log = logging.getLogger(__name__)


def place(db: Database, home: Home) -> None:
    """Bring every view up to the latest tick. Call it within the transaction of the change."""
    tick = facts.count(db, "tick")
    behind = [view for view in views.every(db) if view.placed < tick]
    # The listings come first, since the other views build on them.
    for view in sorted(behind, key=lambda view: view.id != views.ARTIST):
        touched = files.touched_since(db, view.placed)
        groups.drop_missing(db, view.id)
        if view.method is None:
            catalogue.place(db, home, view.id, touched)
        elif touched or facts.count(db, "lesson_tick") > view.placed:
            if generation := Generation.of(home, view):
                _place_by_model(db, view, generation, touched)
            else:
                _place_by_hand(db, view, touched)
        views.set_placed(db, view.id, tick)


def _place_by_hand(db: Database, view: View, touched: list[int]) -> None:
    """Without a model, each track goes where the user has put it, or else into the root."""
    destinations = destinations_of(db, view.id)
    own = homes(db, view.id, destinations, touched)
    ways = {key: [d.step for d in destinations.way(key)] for key in set(own.values())}
    groups.file_under(db, view.id, {track: ways[key] for track, key in own.items()})
    groups.prune(db, view.id)
    if view.id == views.LEARNED:
        suggestions.replace(db, touched, ())
    for lesson in lessons.unexplained(db, view.id):
        lessons.explain(db, lesson.id, "recorded; it counts once its tracks have been analysed")


def _place_by_model(db: Database, view: View, generation: Generation, touched: list[int]) -> None:
    snapshot = Snapshot(db, view)
    undescribed = np.setdiff1d(np.array(touched, np.int64), snapshot.ids)
    space = _updated_space(db, snapshot, generation, undescribed)
    corpus = snapshot.corpus(space, generation.model.facets)
    previous = snapshot.tree()
    outdated = touched + analyses.copies_of(db, touched)
    if view.id == views.LEARNED:
        outdated += _affected_by_destinations(db, snapshot)
    rows = np.union1d(snapshot.rows(outdated), np.flatnonzero(previous.group < 0))
    placed = pipeline.place(generation.model, corpus, previous, rows, method=str(view.method))

    names = naming.names_for(db, snapshot, placed.tree, keep=True)
    group_of = trees.store_tree(db, snapshot, placed.tree, names, undescribed.tolist())
    trees.store_suggestions(db, snapshot, corpus, placed.suggestions, group_of, outdated)
    trees.store_overruled(db, snapshot, placed.overruled)
    report = replace(view.report, facets=placed.model.facet_shares())
    views.set_model(db, view.id, packed(placed.model), report)
    _explain(db, view, placed)


def _affected_by_destinations(db: Database, snapshot: Snapshot) -> list[int]:
    """Return the tracks whose suggestions lead to what is gone, or that had nowhere to go."""
    before = {group.key: group.id for group in snapshot.groups.values() if group.key}
    if snapshot.keys and not before:
        return [int(track) for track in snapshot.ids[snapshot.tracks.taste < 0]]
    return suggestions.leading_to(
        db, (before[key] for key in before.keys() - snapshot.index.keys())
    )


def _updated_space(db: Database, snapshot: Snapshot, generation: Generation, gone: Ids) -> Vectors:
    """Return the vectors of the snapshot's rows, after storing the new and erasing the gone."""
    ids, stored = snapshot.ids, generation.space()
    gone = gone[gone < len(stored)]
    generation.put(gone, np.zeros((len(gone), stored.shape[1]), np.float32))
    space = np.take(stored, ids, axis=0, mode="clip")
    new = (ids >= len(stored)) | ~space[:, :4].any(axis=1)
    if new.any():
        vectors, _ = read_vectors(db, ids[new], snapshot.view.report.families)
        space[new] = pipeline.embed(generation.model, vectors)
        generation.put(ids[new], space[new])
    return space


def _explain(db: Database, view: View, placed: pipeline.Placed) -> None:
    new = lessons.unexplained(db, view.id)
    shared = effects.summary(
        constraints=placed.constraints,
        before=view.report.facets,
        after=placed.model.facet_shares(),
        followers=len(placed.followers),
        misplaced=len(placed.misplaced),
        others=len(new) - 1,
    )
    for lesson in new:
        effect, tracks = shared, len(lesson.tracks)
        if lesson.kind == "rename":
            effect = "the name stays"
        elif lesson.kind == "move" and lesson.folder is None:
            effect = f"learned “not here”; {shared}"
        if lesson.kind == "move" and (albums := listings.album_count(db, lesson.tracks)) < tracks:
            effect += f"; {tracks} tracks weighed as {albums}"
        lessons.explain(db, lesson.id, effect)
        log.info("lesson %d (%s): %s", lesson.id, lesson.destination or lesson.kind, effect)
