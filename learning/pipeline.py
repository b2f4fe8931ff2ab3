"""The one learning pipeline at its two speeds: `learn` refits everything, `update` a few rows."""

from dataclasses import dataclass, replace

import numpy as np

from .constraints import count_constraints, obeyed
from .corpus import Corpus, Floats, Ints, Rows, evenly
from .example_weights import example_mass
from .fitting import build_classifier, fit
from .hierarchy import Tree
from .method_steps import METHOD_STEPS
from .metric import sample_triples
from .model import Model, embed
from .similarity import best
from .suggest import (
    UNSEEN,
    Suggestions,
    artist_source,
    incidence,
    newly_misplaced,
    settled_folders,
    suggest,
)
from .tree import TreeBuilder
from .weighted_space import WeightedSpace

__all__ = ["Learned", "Model", "Suggestions", "Updated", "embed", "learn", "update"]

NEIGHBOURS = 20  # unfiled, and as many filed, that are looked at again for each row that teaches
MOST_TEACHERS = 8  # rows of one lesson whose neighbours are sought
MOST_KIN = 200  # unfiled rows by the same artists that are looked at again


@dataclass(frozen=True, eq=False)
class Learned:
    """A whole view."""

    model: Model
    space: Floats  # (n, d')
    tree: Tree
    suggestions: Suggestions
    overruled: Ints  # indices of the binding answers that the tree does not obey
    accuracy: float | None  # of first suggestions with artists held out, if it can be measured
    misplaced: Ints  # (m, 2) of (row, the folder that fits better), the clearest first


@dataclass(frozen=True, eq=False)
class Updated:
    """A view after a few rows were placed, and what that did."""

    model: Model
    tree: Tree
    suggestions: Suggestions  # for the rows that were looked at again
    overruled: Ints
    constraints: int  # how many involve the rows
    followers: Ints  # other unfiled rows that went to another folder, or joined one of the rows
    misplaced: Ints  # filed neighbours that now look as if they belonged with the rows


def learn(
    corpus: Corpus, previous: Tree | None, *, method: str = "default", seed: int = 0
) -> Learned:
    """Fit the metric, file the unfiled rows, and arrange all of them as near `previous` as fits."""
    recipe = METHOD_STEPS[method]
    fitted = fit(corpus, recipe, seed)
    folders = settled_folders(corpus)
    rows = np.flatnonzero(folders < 0)
    suggestions, folders[rows] = fitted.suggest(rows, _folders_before(corpus, previous)[rows])
    model, space, validation = fitted.model, fitted.space, fitted.validation
    del fitted  # the voters' tables are large
    weighted_space = WeightedSpace(space, model.weights)
    tree = TreeBuilder(
        corpus, weighted_space, folders, recipe.splitter, recipe.obeys, previous, seed
    ).relearned()
    overruled = _overruled(corpus, tree)
    return Learned(
        model, space, tree, suggestions, overruled, validation.accuracy, validation.misplaced
    )


def update(
    model: Model, corpus: Corpus, tree: Tree, rows: Rows, *, method: str = "default"
) -> Updated:
    """Apply what is new about `rows`, and touch only them and their neighbours.

    `corpus.vectors` is the view's space. Rows that `tree` has not placed count as given too.
    """
    recipe, space = METHOD_STEPS[method], corpus.vectors
    rows = np.union1d(np.asarray(rows, np.int64), np.flatnonzero(tree.group < 0))
    evidence = sample_triples(corpus, example_mass(corpus), rows, seed=0)
    model = replace(model, weights=recipe.fit(model, space, evidence, nudge=True))
    weighted_space = WeightedSpace(space, model.weights)
    before, settled = _folders_before(corpus, tree), settled_folders(corpus)
    teachers = rows[corpus.teaching[rows] | (before[rows] >= 0)]
    unfiled_near, filed_near = _neighbours(corpus, weighted_space, teachers)
    bundles = corpus.bundles
    touched = np.isin(bundles, bundles[rows])
    again = np.flatnonzero((touched | np.isin(bundles, bundles[unfiled_near])) & (settled < 0))
    matrices = [incidence(artist_source(corpus), len(corpus))]
    classifier = build_classifier(corpus, model, space, matrices, recipe)
    suggestions, homes = suggest(
        classifier, model.calibration, model.sound, (), again, before[again]
    )
    # A bystander moves only as the lesson points. Other changes of mind may come from the sources'
    # being out of sight here, and relearning would take them back.
    follows = np.isin(homes, corpus.folder[teachers]) | np.isin(before[again], before[teachers])
    accepted = touched[again] | follows | (homes == before[again])
    folders = np.where(settled >= 0, settled, np.maximum(before, -1))
    folders[again[accepted]] = homes[accepted]
    after = TreeBuilder(
        corpus, weighted_space, folders, recipe.splitter, recipe.obeys, tree
    ).touched(rows)
    return Updated(
        model=model,
        tree=after,
        suggestions=suggestions[accepted] if classifier else suggestions,
        overruled=_overruled(corpus, after),
        constraints=count_constraints(corpus, rows),
        followers=_followers(corpus, tree, after, rows),
        misplaced=newly_misplaced(classifier, model.calibration, filed_near, teachers),
    )


def _folders_before(corpus: Corpus, tree: Tree | None) -> Ints:
    if tree is None:
        return np.full(len(corpus), UNSEEN)
    return np.append(tree.enclosing_folders(), UNSEEN)[tree.group]


def _overruled(corpus: Corpus, tree: Tree) -> Ints:
    binding = np.array([answer.binding for answer in corpus.answers], bool)
    return np.flatnonzero(binding & ~obeyed(tree.parent, tree.group, corpus.answers))


def _neighbours(corpus: Corpus, weighted_space: WeightedSpace, teachers: Ints) -> tuple[Ints, Ints]:
    """Return the unfiled and the filed rows on which `teachers` may have a bearing."""
    if not len(teachers):
        return teachers, teachers
    cosines = weighted_space.cosines(weighted_space.points(evenly(teachers, MOST_TEACHERS))).T
    unfiled, filed = np.flatnonzero(corpus.folder < 0), np.flatnonzero(corpus.teaching)
    near = [np.unique(rows[best(cosines[:, rows], NEIGHBOURS)]) for rows in (unfiled, filed)]
    artists = np.setdiff1d(corpus.artist[teachers], [-1])
    kin = unfiled[np.isin(corpus.artist[unfiled], artists)][:MOST_KIN]
    return np.union1d(near[0], kin), np.setdiff1d(near[1], teachers)


def _followers(corpus: Corpus, before: Tree, after: Tree, rows: Ints) -> Ints:
    changed_folder = _folders_before(corpus, before) != _folders_before(corpus, after)
    was, now = before.ids[before.group], after.ids[after.group]
    # The parts of a leaf that was divided have no id yet, and nobody went to them.
    joined = np.isin(after.group, after.group[rows]) & (now >= 0) & (now != was)
    return np.setdiff1d(np.flatnonzero((changed_folder | joined) & (corpus.folder < 0)), rows)
