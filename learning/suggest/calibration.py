"""From votes to honest confidences: a conditional logit, fitted on held-out examples.

With five examples a folder the held-out votes are few, so every coefficient has a prior. The
priors of the sound's voters were chosen on the labelled clips, with artists held out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..corpus import Floats, Ints
from ..model import Calibration
from ..similarity import softmax
from .classifier import ARTIST, DISCRIMINANT, ELSEWHERE, REFUSED, SHORTLIST, FolderScores

# The mean and standard deviation of the coefficient of each voter up to the artist.
PRIOR = np.array([(1.9, 0.4), (0.8, 0.6), (0.3, 0.12), (0.1, 0.25), (0.0, 2.0), (2.0, 0.7)])
# A source is useless with the first probability, else its coefficient is any of the others.
SOURCE_COEFFICIENTS = np.array([0.0, 0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0])
SOURCE_PRIOR = np.array([0.79, *[0.03] * 7])
LEAST_HEED = 0.05  # coefficient of the sound, so that it still ranks folders that nothing else does
NEWTON_STEPS = 12  # at most; it usually ends after five
USUAL_CLOSENESS = 0.25  # a cosine, for folders so small that nothing can be held out
USUAL_SPREAD = 0.12  # of closeness, in cosines; counts as three examples
# Strangeness is in standard deviations below the usual closeness. Each nat by which the library at
# large explains a track better than any folder does adds UNLIKE to it.
UNLIKE = 2.5
STRANGE = 2.8  # the strangeness at which a fit is 50% likely
STRANGE_TO_ONE = 1.3  # the same with a single folder, where no rival lowers the confidence
KNOWN_FITS = 2.0  # log odds that some folder fits, merely because the artist is in one
FIT_SLOPE = 1.5  # log odds for each unit of strangeness


@dataclass(frozen=True, eq=False)
class Trial:
    """Held-out queries, with the folder that each is really in and its weight."""

    scores: FolderScores
    folder: Ints
    mass: Floats


def _outcomes(scores: FolderScores) -> tuple[Floats, Floats]:
    """Return the votes and the fixed logits of each candidate, and then of "elsewhere"."""
    count, width, voters = scores.votes.shape
    votes = np.zeros((count, SHORTLIST + 1, voters))
    votes[:, :width] = scores.votes - scores.votes.mean(axis=1, keepdims=True)
    votes[:, -1, ELSEWHERE] = 1
    fixed = np.full(votes.shape[:2], -10 * REFUSED)
    fixed[:, :width] = -REFUSED * scores.refused
    fixed[scores.partial, -1] = 0
    return votes, fixed


def chances(scores: FolderScores, calibration: Calibration) -> Floats:
    """Return the (q, c) probability of each candidate, given that some folder fits."""
    votes, fixed = _outcomes(scores)
    coefficients = calibration.coefficients[scores.known.astype(int), :, None]
    chance = softmax((votes @ coefficients)[..., 0] + fixed)[:, : scores.folders.shape[1]]
    return np.where(scores.refused, 0, chance)


def fit(scores: FolderScores, calibration: Calibration) -> Floats:
    """Return the (q,) probability that some folder fits.

    It is low for a track that is far from every example, or that looks more like the library at
    large than like any folder, unless its artist or a source speaks for one.
    """
    sound = np.where(scores.refused, -REFUSED, scores.votes[..., DISCRIMINANT]).max(axis=1)
    strangeness = (calibration.closeness - scores.closeness) / calibration.spread
    strangeness += UNLIKE * np.maximum(-sound, 0)
    limit = STRANGE if scores.folders.shape[1] > 1 else STRANGE_TO_ONE
    coefficients = calibration.coefficients[scores.known.astype(int), ARTIST:, None]
    support = (scores.votes[..., ARTIST:] @ coefficients).max(
        axis=(1, 2)
    ) + KNOWN_FITS * scores.known
    odds = FIT_SLOPE * (limit - strangeness) + support
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))


def calibrate(new: Sequence[Trial], known: Sequence[Trial], voters: int) -> Calibration:
    """Fit the first `voters` on trials of new artists, then adjust them on those of known ones."""
    sources = voters - len(PRIOR)
    mean = np.append(PRIOR[:, 0], np.full(sources, SOURCE_PRIOR @ SOURCE_COEFFICIENTS))
    deviation = np.append(PRIOR[:, 1], np.full(sources, 1e-6))
    for_new = mean
    if new:
        likelihood = _Likelihood(new, voters)
        for_new = likelihood.maximise(np.append(PRIOR[:, 0], np.zeros(sources)), deviation)
        for _ in range(2 if sources else 0):
            for voter in range(len(PRIOR), voters):
                mean[voter] = for_new[voter] = likelihood.expect_source(for_new, voter)
            for_new = likelihood.maximise(mean, deviation)
    deviation[len(PRIOR) :] += for_new[len(PRIOR) :] / 2
    for_known = _Likelihood(known, voters).maximise(for_new, deviation) if known else for_new
    closeness = np.concatenate([trial.scores.closeness for trial in new] or [np.zeros(0)])
    usual = float(closeness.mean()) if len(closeness) else USUAL_CLOSENESS
    variance = (np.square(closeness - usual).sum() + 3 * USUAL_SPREAD**2) / (len(closeness) + 3)
    return Calibration(np.stack([for_new, for_known]), usual, float(np.sqrt(variance)))


class _Likelihood:
    """How well some coefficients foretell the true folders of the trials."""

    def __init__(self, trials: Sequence[Trial], voters: int) -> None:
        votes, fixed = zip(*(_outcomes(trial.scores) for trial in trials), strict=True)
        self.votes, self.fixed = np.concatenate(votes)[..., :voters], np.concatenate(fixed)
        hits = [trial.scores.folders == trial.folder[:, None] for trial in trials]
        self.truth = np.concatenate([np.where(h.any(axis=1), h.argmax(axis=1), -1) for h in hits])
        self.mass = np.concatenate([trial.mass for trial in trials])
        self.each = np.arange(len(self.mass))

    def log(self, coefficients: Floats) -> float:
        chance = softmax(self.votes @ coefficients + self.fixed)[self.each, self.truth]
        return float(self.mass @ np.log(chance + 1e-200))

    def maximise(self, mean: Floats, deviation: Floats) -> Floats:
        """Return the likeliest coefficients under a normal prior. No voter counts negatively."""

        def posterior(at: Floats) -> float:
            return self.log(at) - float(np.square((at - mean) / deviation).sum()) / 2

        least = np.zeros(len(mean))
        least[[DISCRIMINANT, ELSEWHERE]] = LEAST_HEED, -np.inf
        now, height = mean.copy(), posterior(mean)
        for _ in range(NEWTON_STEPS):
            chance = softmax(self.votes @ now + self.fixed)
            surprise = self.votes - chance[:, None] @ self.votes
            slope = self.mass @ surprise[self.each, self.truth] - (now - mean) / deviation**2
            flat = (surprise * np.sqrt(chance * self.mass[:, None])[..., None]).reshape(
                -1, len(now)
            )
            free = (now > least) | (slope > 0)
            curvature = flat.T @ flat * np.outer(free, free) + np.diag(deviation**-2.0)
            step = np.linalg.solve(curvature, slope * free)
            tries = (np.maximum(now + step / 2**halvings, least) for halvings in range(8))
            better = next((at for at in tries if posterior(at) > height + 1e-3), None)
            if better is None:
                break
            now, height = better, posterior(better)
        return now

    def expect_source(self, coefficients: Floats, voter: int) -> float:
        """Return the posterior mean of one source's coefficient, with the others held."""
        tried = np.tile(coefficients, (len(SOURCE_COEFFICIENTS), 1))
        tried[:, voter] = SOURCE_COEFFICIENTS
        belief = softmax(np.log(SOURCE_PRIOR) + [self.log(at) for at in tried])
        return float(belief @ SOURCE_COEFFICIENTS)
