"""Filing the filed tracks again with their kin held out, to learn how far to trust the votes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from .calibration import PRIOR, Trial, calibrate, chances
from .cloud import Cloud
from .corpus import Corpus, Floats, Ints, among, classes, evenly
from .examples import folds, reachable, within_folder
from .model import Calibration
from .sources import Sparse
from .voters import ARTIST, Ballot, Electorate, Rule

FOLDS = 5
TRIALS_A_FOLD = 600  # queries; 3,000 in all measure an accuracy to within a point
ALBUM_TRIAL = 0.5  # the weight of a whole album's trial, since its tracks are tried as well
MISPLACED_RIVAL = 0.8  # the confidence in another folder from which a filed track looks misplaced


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """What holding out taught."""

    calibration: Calibration
    quick: Calibration  # the same without the sources
    accuracy: float | None  # of first suggestions for new artists; None if it cannot be measured
    misplaced: Ints  # (m, 2) of (row, the folder that fits better), the clearest first


def rehearse(
    corpus: Corpus, cloud: Cloud, mass: Floats, matrices: Sequence[Sparse], rule: Rule, seed: int
) -> Rehearsal:
    """Hold out whole artists to calibrate for new ones, and whole albums for known ones."""

    def polls(kin: Ints) -> Iterator[tuple[Electorate, Ints]]:
        fold = folds(corpus, kin, FOLDS, seed)
        for held_out in range(FOLDS):
            rest = np.where(fold == held_out, 0, mass)
            if len(rows := reachable(corpus, fold == held_out, rest)):
                yield Electorate(corpus, cloud, rest, matrices, rule), rows

    singles: list[Trial] = []
    new: list[Trial] = []
    for electorate, rows in polls(corpus.artists):
        some = evenly(rows, TRIALS_A_FOLD)
        singles.append(_trial(electorate, some, np.arange(len(some)), mass[some]))
        new += [singles[-1], *_album_trials(electorate, rows)]
    known: list[Trial] = []
    everyone: list[tuple[Ints, Ballot]] = []
    for electorate, rows in polls(corpus.albums):
        everyone.append((rows, ballot := electorate.vote(rows, np.arange(len(rows)))))
        if len(at := evenly(np.flatnonzero(ballot.known), TRIALS_A_FOLD)):
            known.append(Trial(ballot[at], corpus.folder[rows[at]], mass[rows[at]]))
            known += _album_trials(electorate, rows[ballot.known])
    calibration = calibrate(new, known, ARTIST + len(matrices))
    quick = calibrate(new, known, len(PRIOR)) if len(matrices) > 1 else calibration
    accuracy = _accuracy(singles, calibration)
    return Rehearsal(calibration, quick, accuracy, misplaced(corpus, everyone, calibration))


def _trial(electorate: Electorate, rows: Ints, query: Ints, mass: Floats) -> Trial:
    folder = np.empty(len(mass), np.int64)
    folder[query] = electorate.corpus.folder[rows]
    return Trial(electorate.vote(rows, query), folder, mass)


def _album_trials(electorate: Electorate, rows: Ints) -> list[Trial]:
    """Poll the units among `rows` whole, as unfiled ones are."""
    unit = within_folder(electorate.corpus, classes(electorate.corpus.unit))[rows]
    whole = evenly(np.flatnonzero(np.bincount(unit) > 1), TRIALS_A_FOLD // 3)
    inside = np.isin(unit, whole)
    if not len(whole):
        return []
    query = np.searchsorted(whole, unit[inside])
    return [_trial(electorate, rows[inside], query, np.full(len(whole), ALBUM_TRIAL))]


def favourite(ballot: Ballot, calibration: Calibration) -> tuple[Ints, Floats]:
    """Return each query's likeliest folder, and its chance."""
    chance = chances(ballot, calibration)
    return ballot.folders[np.arange(len(chance)), chance.argmax(axis=1)], chance.max(axis=1)


def _accuracy(trials: Sequence[Trial], calibration: Calibration) -> float | None:
    contested = [trial for trial in trials if trial.ballot.folders.shape[1] > 1]
    right = [favourite(trial.ballot, calibration)[0] == trial.folder for trial in contested]
    return float(np.concatenate(right).mean()) if right else None


def misplaced(
    corpus: Corpus, polled: Sequence[tuple[Ints, Ballot]], calibration: Calibration
) -> Ints:
    """Return (row, folder) for the polled rows that another folder clearly suits better.

    A correction is the user's last word, and a copy may be in that other folder on purpose.
    """
    found: list[Ints] = [np.empty((0, 2), np.int64)]
    strength: list[Floats] = [np.empty(0)]
    recording = corpus.copies * (len(corpus.parents) + 1)
    for rows, ballot in polled:
        folder, chance = favourite(ballot, calibration)
        odd = (chance >= MISPLACED_RIVAL) & (corpus.weight[rows] <= 1)
        odd &= ~among(recording[rows] + folder, recording + corpus.folder)
        found.append(np.stack([rows[odd], folder[odd]], axis=1))
        strength.append(chance[odd])
    return np.concatenate(found)[np.argsort(-np.concatenate(strength), kind="stable")]


def newly_misplaced(
    electorate: Electorate | None, calibration: Calibration, rows: Ints, teachers: Ints
) -> Ints:
    """Return those of the filed `rows` that would now be filed with one of `teachers` instead."""
    if electorate is None or not len(rows):
        return rows[:0]
    corpus = electorate.corpus
    rest = np.where(np.isin(corpus.albums, corpus.albums[rows]), 0, electorate.mass)
    rest[teachers] = electorate.mass[teachers]
    rows = rows[among(corpus.folder[rows], corpus.folder[rest > 0])]
    if not len(rows):
        return rows
    others = electorate.of(rest)
    found = misplaced(corpus, [(rows, others.vote(rows, np.arange(len(rows))))], calibration)
    return found[np.isin(found[:, 1], corpus.folder[teachers]), 0]
