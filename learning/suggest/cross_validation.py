"""Filing the filed tracks again with their kin held out, to learn how far to trust the votes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Corpus, Floats, Ints, among, classes, evenly
from ..example_weights import folds, reachable, within_folder
from ..model import Calibration
from ..weighted_space import WeightedSpace
from .calibration import PRIOR, Trial, calibrate, chances
from .classifier import ARTIST, FolderClassifier, FolderScores, Rule
from .shared_tokens import Sparse

FOLDS = 5
TRIALS_A_FOLD = 600  # queries; 3,000 in all measure an accuracy to within a point
ALBUM_TRIAL = 0.5  # the weight of a whole album's trial, since its tracks are tried as well
MISPLACED_RIVAL = 0.8  # the confidence in another folder from which a filed track looks misplaced


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """What holding out taught."""

    calibration: Calibration
    quick: Calibration  # the same without the sources
    accuracy: float | None  # of first suggestions for new artists; None if it cannot be measured
    misplaced: Ints  # (m, 2) of (row, the folder that fits better), the clearest first


def cross_validate(
    corpus: Corpus,
    weighted_space: WeightedSpace,
    mass: Floats,
    matrices: Sequence[Sparse],
    rule: Rule,
    seed: int,
) -> CrossValidation:
    """Hold out whole artists to calibrate for new ones, and whole albums for known ones."""

    def polls(kin: Ints) -> Iterator[tuple[FolderClassifier, Ints]]:
        fold = folds(corpus, kin, FOLDS, seed)
        for held_out in range(FOLDS):
            rest = np.where(fold == held_out, 0, mass)
            if len(rows := reachable(corpus, fold == held_out, rest)):
                yield FolderClassifier(corpus, weighted_space, rest, matrices, rule), rows

    singles: list[Trial] = []
    new: list[Trial] = []
    for classifier, rows in polls(corpus.artists):
        some = evenly(rows, TRIALS_A_FOLD)
        singles.append(_trial(classifier, some, np.arange(len(some)), mass[some]))
        new += [singles[-1], *_album_trials(classifier, rows)]
    known: list[Trial] = []
    everyone: list[tuple[Ints, FolderScores]] = []
    for classifier, rows in polls(corpus.albums):
        everyone.append((rows, scores := classifier.vote(rows, np.arange(len(rows)))))
        if len(at := evenly(np.flatnonzero(scores.known), TRIALS_A_FOLD)):
            known.append(Trial(scores[at], corpus.folder[rows[at]], mass[rows[at]]))
            known += _album_trials(classifier, rows[scores.known])
    calibration = calibrate(new, known, ARTIST + len(matrices))
    quick = calibrate(new, known, len(PRIOR)) if len(matrices) > 1 else calibration
    accuracy = _accuracy(singles, calibration)
    return CrossValidation(calibration, quick, accuracy, misplaced(corpus, everyone, calibration))


def _trial(classifier: FolderClassifier, rows: Ints, query: Ints, mass: Floats) -> Trial:
    folder = np.empty(len(mass), np.int64)
    folder[query] = classifier.corpus.folder[rows]
    return Trial(classifier.vote(rows, query), folder, mass)


def _album_trials(classifier: FolderClassifier, rows: Ints) -> list[Trial]:
    """Poll the units among `rows` whole, as unfiled ones are."""
    unit = within_folder(classifier.corpus, classes(classifier.corpus.unit))[rows]
    whole = evenly(np.flatnonzero(np.bincount(unit) > 1), TRIALS_A_FOLD // 3)
    inside = np.isin(unit, whole)
    if not len(whole):
        return []
    query = np.searchsorted(whole, unit[inside])
    return [_trial(classifier, rows[inside], query, np.full(len(whole), ALBUM_TRIAL))]


def likeliest_folder(scores: FolderScores, calibration: Calibration) -> tuple[Ints, Floats]:
    """Return each query's likeliest folder, and its chance."""
    chance = chances(scores, calibration)
    return scores.folders[np.arange(len(chance)), chance.argmax(axis=1)], chance.max(axis=1)


def _accuracy(trials: Sequence[Trial], calibration: Calibration) -> float | None:
    contested = [trial for trial in trials if trial.scores.folders.shape[1] > 1]
    right = [likeliest_folder(trial.scores, calibration)[0] == trial.folder for trial in contested]
    return float(np.concatenate(right).mean()) if right else None


def misplaced(
    corpus: Corpus, polled: Sequence[tuple[Ints, FolderScores]], calibration: Calibration
) -> Ints:
    """Return (row, folder) for the polled rows that another folder clearly suits better.

    A correction is the user's last word, and a copy may be in that other folder on purpose.
    """
    found: list[Ints] = [np.empty((0, 2), np.int64)]
    strength: list[Floats] = [np.empty(0)]
    recording = corpus.copies * (len(corpus.parents) + 1)
    for rows, scores in polled:
        folder, chance = likeliest_folder(scores, calibration)
        odd = (chance >= MISPLACED_RIVAL) & (corpus.weight[rows] <= 1)
        odd &= ~among(recording[rows] + folder, recording + corpus.folder)
        found.append(np.stack([rows[odd], folder[odd]], axis=1))
        strength.append(chance[odd])
    return np.concatenate(found)[np.argsort(-np.concatenate(strength), kind="stable")]


def newly_misplaced(
    classifier: FolderClassifier | None, calibration: Calibration, rows: Ints, teachers: Ints
) -> Ints:
    """Return those of the filed `rows` that would now be filed with one of `teachers` instead."""
    if classifier is None or not len(rows):
        return rows[:0]
    corpus = classifier.corpus
    rest = np.where(np.isin(corpus.albums, corpus.albums[rows]), 0, classifier.mass)
    rest[teachers] = classifier.mass[teachers]
    rows = rows[among(corpus.folder[rows], corpus.folder[rest > 0])]
    if not len(rows):
        return rows
    others = classifier.of(rest)
    found = misplaced(corpus, [(rows, others.vote(rows, np.arange(len(rows))))], calibration)
    return found[np.isin(found[:, 1], corpus.folder[teachers]), 0]
