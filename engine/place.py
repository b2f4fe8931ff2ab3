"""The quick speed of learning: showing each change in every view, with the current models."""

import logging
import sqlite3
from dataclasses import replace

import numpy as np

from ..learning import pipeline
from ..storage import analyses, facts, files, groups, lessons, listings, suggestions, views
from ..storage.arrays import Ids
from ..storage.database import Database
from ..storage.views import View
from . import catalogue, effects, naming, trees
from .generations import Generation, packed
from .home import Home
from .learner_errors import describe
from .snapshot import Snapshot, destinations_of, homes, read_vectors
from .vector_file import VectorFile, Vectors

log = logging.getLogger(__name__)


def place(db: Database, home: Home) -> None:
    """Bring every view up to the latest tick. Call it within the transaction of the change.

    If the learner fails, the view is placed without its model and is due for relearning.
    """
    tick = facts.count(db, "tick")
    behind = [view.id for view in views.every(db) if view.placed < tick]
    faults, used_model = [], False
    # The listings come first, since the other views build on them.
    for view_id in sorted(behind, key=lambda view_id: view_id != views.ARTIST):
        view = views.by_id(db, view_id)
        try:
            with db.savepoint():
                used_model |= _place_view(db, home, view)
        except sqlite3.OperationalError:
            raise  # the database itself cannot be written
        except Exception as error:
            faults.append(f"learning failed in the view {view.name}: {describe(error)}")
            log.error(faults[-1], exc_info=not isinstance(error, OSError))
            # The mood view spreads corrections with the model of the main learned view.
            views.drop_generation(db, view.id if view.method else views.LEARNED)
            _place_view(db, home, views.by_id(db, view_id))
        views.set_placed(db, view_id, tick)
    if faults or used_model:
        facts.set_notice(db, "placing", faults[0] if faults else "")


def _place_view(db: Database, home: Home, view: View) -> bool:
    """Show the changes that a view has not shown yet. Say whether its model placed them."""
    touched = files.touched_since(db, view.placed)
    groups.drop_missing(db, view.id)
    if view.method is None:
        catalogue.place(db, home, view.id, touched)
    elif touched or facts.count(db, "lesson_tick") > view.placed:
        if generation := Generation.of(home, view):
            _place_by_model(db, view, generation, touched)
            return True
        views.drop_generation(db, view.id)
        _place_by_hand(db, view, touched)
    return False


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
        lessons.explain(db, lesson.id, "recorded; it counts once its tracks have been learned")


def _place_by_model(db: Database, view: View, generation: Generation, touched: list[int]) -> None:
    snapshot = Snapshot(db, view)
    undescribed = np.setdiff1d(np.array(touched, np.int64), snapshot.ids)
    space, file = _updated_space(db, snapshot, generation, undescribed)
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
    report = replace(view.report, facets=placed.model.facet_shares(), vectors=file.extent)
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


def _updated_space(
    db: Database, snapshot: Snapshot, generation: Generation, gone: Ids
) -> tuple[Vectors, VectorFile]:
    """Store new vectors and erase those that are gone. Return the snapshot's rows and the file."""
    ids, stored = snapshot.ids, generation.space()
    gone = gone[gone < len(stored)]
    gone = gone[stored[gone].any(axis=1)]
    file = generation.file.append(gone, np.zeros((len(gone), stored.shape[1]), np.float32))
    space = np.take(stored, ids, axis=0, mode="clip")
    new = (ids >= len(stored)) | ~space[:, :4].any(axis=1)
    if new.any():
        vectors, _ = read_vectors(db, ids[new], snapshot.view.report.families)
        space[new] = pipeline.embed(generation.model, vectors)
        file = file.append(ids[new], space[new])
    return space, file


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
